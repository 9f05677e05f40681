"""A CSV file or a worksheet as rows of text."""

import csv
import datetime
import io
import re
import zipfile
import zlib
from collections import Counter
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from tracetui.locale import phrase
from tracetui.model.decoding import decode_file
from tracetui.model.files import InputError
from tracetui.tables.load import workbook_xml

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

MAX_FILE_BYTES = 50_000_000
MAX_UNPACKED_BYTES = 500_000_000
MAX_CELLS = 10_000_000
TOO_MANY_CELLS = phrase("table.file.too-many-cells", limit=MAX_CELLS)

_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_SEPARATOR_HINT = re.compile(r'"?sep=(.)"?[,;]*\r?\n', re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Grid:
    rows: list[list[str]]
    separator: str = ""
    merged: dict[str, int] = field(default_factory=dict)
    """Merged cells, such as `A2:A3`, each with its last row."""
    sheet: str = ""
    other_sheets: tuple[str, ...] = ()
    errors: dict[tuple[int, int], str] = field(default_factory=dict)
    is_utf8: bool = True


def read_grid(path: Path, sheet: str | int | None) -> Grid:
    if path.stat().st_size > MAX_FILE_BYTES:
        raise InputError(phrase("table.file.too-large", limit=MAX_FILE_BYTES // 1_000_000))
    data = path.read_bytes()
    if data.startswith(_WORKBOOK_SIGNATURES):
        return _read_workbook(data, sheet)
    if path.suffix.lower() in (".xlsx", ".xlsm", ".ods"):
        raise InputError(phrase("table.file.not-a-workbook"))
    text = decode_file(data, path) if data else ""
    return replace(_read_csv(text), is_utf8=data.decode("utf-8-sig", "replace") == text)


def _read_csv(text: str) -> Grid:
    text = text.lstrip("\ufeff").rstrip("\x1a").replace("\0", "").replace("\r\n", "\n")
    if re.match(r"\s*<(?:!doctype|html|\?xml)", text, re.IGNORECASE):
        raise InputError(phrase("table.file.web-page"))
    if hint := _SEPARATOR_HINT.match(text):
        separator, text = hint[1], text[hint.end() :]
    else:
        separator = max("\t;,|", key=lambda candidate: _fitness(text[:100_000], candidate))
    # Spaces in cells are evidence, so they go only where they pad every separator of the first line.
    first_line = text.partition("\n")[0]
    is_padded = 0 < first_line.count(separator) == first_line.count(separator + " ")
    if text.count(separator) > 2 * MAX_CELLS:  # One line can hold them all.
        raise InputError(TOO_MANY_CELLS)
    # The added line ends up inside a cell only if a quote is never closed.
    lines = io.StringIO(text + "\n\0", newline="")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=is_padded)
    rows: list[list[str]] = []
    width = 1
    try:
        for row in reader:
            width = max(width, len(row))
            if len(rows) * width > MAX_CELLS:
                raise InputError(TOO_MANY_CELLS)
            rows.append(row)
    except csv.Error:
        cause = phrase("table.file.long-cell", line=reader.line_num, limit=csv.field_size_limit())
        raise InputError(cause) from None
    if rows.pop() != ["\0"]:
        raise InputError(phrase("table.file.open-quote", row=len(rows) + 1))
    return Grid(rows, separator)


def _fitness(sample: str, separator: str) -> tuple[int, bool]:
    """How many rows it cuts into the usual number of cells, and whether the first of them reads like a header."""
    rows = [row for row in islice(csv.reader(io.StringIO(sample, newline=""), delimiter=separator), 200) if any(row)]
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths:
        return 0, separator == ","
    width, count = widths.most_common(1)[0]
    header = next(row for row in rows if len(row) == width)
    is_header = not any(re.fullmatch(r"[\d.\s-]+", cell) for cell in header)
    # A separator that leaves most rows whole, or the header, is only a character in some cells.
    is_separator = widths.total() * 2 > len(rows) and (is_header or len(rows[0]) > 1)
    return (widths.total() + count if is_separator or (separator == "," and is_header) else -1), is_header


def _read_workbook(data: bytes, wanted: str | int | None) -> Grid:
    from python_calamine import CalamineError, CalamineWorkbook, MergedCellsNotSupported, SheetVisibleEnum

    try:
        archive = zipfile.ZipFile(io.BytesIO(data)) if data.startswith(b"PK") else None
        if archive:
            _check_size(archive)
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
            visible = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
            for name in visible if wanted is None else [_sheet_name(book.sheet_names, wanted)]:
                try:
                    sheet = book.get_sheet_by_name(name, load_merged_cells=True)
                    merged = sheet.merged_cell_ranges or []
                except MergedCellsNotSupported:
                    sheet = book.get_sheet_by_name(name, load_merged_cells=False)
                    merged = list(workbook_xml.ods_merged(archive, name)) if archive else []
                if sheet.height:
                    others = tuple(each for each in visible if each != name)
                    errors = workbook_xml.error_cells(archive, name) if archive else {}
                    return replace(_grid_of(sheet, merged), sheet=name, other_sheets=others, errors=errors)
    except (CalamineError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(phrase("table.file.damaged", error=str(error))) from None
    return Grid([])


def _grid_of(sheet: "CalamineSheet", merged: list[workbook_xml.Area]) -> Grid:
    if sheet.end and (sheet.end[0] + 1) * (sheet.end[1] + 1) > MAX_CELLS:
        raise InputError(TOO_MANY_CELLS)
    rows = [list(map(_text, row)) for row in sheet.to_python(skip_empty_area=False)]
    return Grid(rows, merged={f"{_address(*first)}:{_address(*last)}": last[0] + 1 for first, last in merged})


def _check_size(archive: zipfile.ZipFile) -> None:
    """The reader allocates a sheet's whole extent, and aborts the process if it cannot."""
    if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
        raise InputError(phrase("table.file.unpacks-too-large", limit=MAX_UNPACKED_BYTES // 1_000_000))
    for height, width in workbook_xml.extents(archive):
        if height * width > MAX_CELLS:
            raise InputError(phrase("table.file.far-corner", limit=MAX_CELLS, cell=_address(height - 1, width - 1)))


def _sheet_name(names: list[str], wanted: str | int) -> str:
    for name in names:
        if name.strip().lower() == str(wanted).strip().lower():
            return name
    if str(wanted).isdecimal() and int(wanted) < len(names):
        return names[int(wanted)]
    raise InputError(phrase("table.file.no-sheet", wanted=wanted, sheets=", ".join(names)))


def _text(cell: object) -> str:
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, float):
        return str(int(cell)) if cell.is_integer() else f"{cell:.15g}"
    if isinstance(cell, datetime.datetime):
        return cell.isoformat(" ").removesuffix(" 00:00:00")
    if isinstance(cell, datetime.timedelta):
        minutes, seconds = divmod(abs(round(cell.total_seconds())), 60)
        return f"{'-' * (cell.days < 0)}{minutes // 60}:{minutes % 60:02}:{seconds:02}".removesuffix(":00")
    if isinstance(cell, datetime.time):
        return str(cell).removesuffix(":00")
    return str(cell).replace("\0", "")


def _address(row: int, column: int) -> str:
    return f"{column_letters(column)}{row + 1}"


def column_letters(index: int) -> str:
    """A spreadsheet's name for a column: 0 is `A`, 26 is `AA`."""
    return (column_letters(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)
