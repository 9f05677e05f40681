"""A user's table: its header, and what each column holds."""

import threading
from collections import OrderedDict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import dropwhile, zip_longest
from pathlib import Path
from typing import NamedTuple

from tracetui.locale import Phrase, phrase
from tracetui.model import fleeting
from tracetui.model.files import InputError, os_cause
from tracetui.tables.load.grid import MAX_CELLS, Grid, column_letters, read_grid
from tracetui.text import numbers

MAX_COLUMNS = 1000
JOURNALS = ("-wal", "-journal")
_ENDINGS = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods")
_MAX_TITLE_ROWS = 30
_KEPT_TABLES = 128


@dataclass(frozen=True, slots=True, kw_only=True)
class Column:
    name: str
    """Unique in the table, even where the header is empty or repeated."""
    header: str
    letters: str
    cells: Sequence[str]
    numbers: Sequence[str] | None
    """The cells as SQL writes numbers, if all are numbers."""
    is_ambiguous: bool = False
    """Its numbers look like `1,234`, and nothing in the file says whether that is a thousand."""
    errors: tuple[tuple[int, str], ...] = ()
    """The rows of a workbook in which a formula failed, with what they show. Their cells are empty."""

    @property
    def is_plain(self) -> bool:
        """It holds numbers that no program would take for text, as some would `27,000`."""
        return self.numbers is self.cells


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Table:
    name: str
    columns: tuple[Column, ...]
    row_numbers: Sequence[int]
    """Where a spreadsheet shows each row."""
    header_row: int
    decimal_mark: str = "."
    merged: tuple[str, ...] = ()
    sheet: str = ""
    other_sheets: tuple[str, ...] = ()
    separator: str = ""
    is_utf8: bool = True

    def faults_for_suvvy(self) -> list[Phrase]:
        """Why Suvvy cannot read the file as it is saved."""
        reasons = [
            phrase("table-unfit.header", row=self.header_row) if self.header_row > 1 else None,
            None if self.is_utf8 else phrase("table-unfit.encoding"),
            phrase("table-unfit.separator", separator=repr(self.separator))
            if self.separator not in ("", ",")
            else None,
        ]
        return list(filter(None, reasons))

    @property
    def cell_count(self) -> int:
        return len(self.columns) * len(self.row_numbers)


class TableVersion(NamedTuple):
    """A file, or a folder of tables, as it is now."""

    path: Path
    sheet: str | int | None
    size: int
    modified: int
    changed: int


def version_of(path: Path, sheet: str | int | None = None) -> TableVersion:
    size = modified = changed = -1
    for part in (path, *parts_of(path)):
        with suppress(OSError):
            status = part.stat()
            size, modified = size + status.st_size, max(modified, status.st_mtime_ns)
            changed = max(changed, status.st_ctime_ns)
    return TableVersion(path, sheet, size, modified, changed)


def parts_of(path: Path) -> list[Path]:
    """The other files that hold some of its data."""
    return files_in(path) if path.is_dir() else [Path(f"{path}{ending}") for ending in JOURNALS]


def files_in(folder: Path) -> list[Path]:
    """Its own tables. `~$` and `.~lock` mark a file that is open in a spreadsheet."""
    with suppress(OSError):
        return sorted(f for f in folder.iterdir() if f.suffix.lower() in _ENDINGS and f.name[0] not in "~.")
    return []


_loaded: OrderedDict[TableVersion, Table | InputError] = OrderedDict()
_loading = threading.Lock()


def load_table(version: TableVersion) -> Table:
    """Raises InputError, naming the file. Recent tables are kept, up to the cells of one that is as big as allowed."""
    with _loading:
        table = _loaded[version] = _loaded.pop(version) if version in _loaded else _read(version)
        while len(_loaded) > _KEPT_TABLES or sum(map(_cell_count, _loaded.values())) > MAX_CELLS:
            _loaded.popitem(last=False)
    if isinstance(table, InputError):
        raise InputError(*table.args)
    return table


@lru_cache(maxsize=1024)
def column_names(version: TableVersion) -> tuple[str, ...]:
    """Empty if the table cannot be read."""
    try:
        return tuple(column.name for column in load_table(version).columns)
    except InputError:
        return ()


@lru_cache(maxsize=1024)
def other_sheets(version: TableVersion) -> tuple[str, ...]:
    return load_table(version).other_sheets if column_names(version) else ()


@lru_cache(maxsize=4)
def texts_in(version: TableVersion) -> frozenset[str]:
    """The cells that are not numbers, trimmed and in lower case."""
    columns = (column for column in load_table(version).columns if column.numbers is None)
    return frozenset(cell.strip().lower() for column in columns for cell in set(column.cells))


def _cell_count(table: Table | InputError) -> int:
    return 0 if isinstance(table, InputError) else table.cell_count


def _read(version: TableVersion) -> Table | InputError:
    try:
        if version.path.exists() and not version.path.is_file():
            raise InputError(phrase("table.file.not-a-file"))
        return table_of(version.path.name, read_grid(version.path, version.sheet))
    except (OSError, InputError) as error:
        if isinstance(error, OSError) and not isinstance(error, FileNotFoundError):
            fleeting.note()
        return unreadable(version.path, os_cause(error) if isinstance(error, OSError) else error.args[0])


def unreadable(path: Path, cause: Phrase | str) -> InputError:
    return InputError(phrase("table.file.unreadable", path=str(path), cause=cause))


def table_of(name: str, grid: Grid) -> Table:
    row_numbers = [number for number, row in enumerate(grid.rows, 1) if "".join(row).strip()]
    if not row_numbers:
        raise InputError(phrase("table.file.empty"))
    header_row, *row_numbers = row_numbers[_title_rows(grid, row_numbers) :]
    rows = (grid.rows[number - 1] for number in (header_row, *row_numbers))
    filled = {
        index: cells for index, cells in enumerate(zip_longest(*rows, fillvalue="")) if any(map(str.strip, cells))
    }
    if len(filled) > MAX_COLUMNS:
        raise InputError(phrase("table.file.too-many-columns", limit=MAX_COLUMNS))
    distinct = {index: set(cells[1:]) - {""} for index, cells in filled.items()}
    is_plain = {index: numbers.are_plain(cells) for index, cells in distinct.items()}
    marks = {index: _decimal_marks(cells, is_plain[index]) for index, cells in distinct.items()}
    shown = {found[0] for found in marks.values() if len(found) == 1}
    usual_mark = min(shown) if len(shown) == 1 else "," if grid.separator == ";" else "."

    columns: list[Column] = []
    taken: set[str] = set()
    for index, header_and_cells in filled.items():
        header, cells = header_and_cells[0].strip(), header_and_cells[1:]
        mark = usual_mark if usual_mark in marks[index] else "".join(marks[index])
        is_open = len(marks[index]) == 2 and any("," in cell or "." in cell for cell in distinct[index])
        values: Sequence[str] | None = None
        # `1.250` is a thousand and more only where semicolons and decimal commas show such a locale.
        if is_plain[index] and not (is_open and shown == {","} and grid.separator == ";"):
            values, is_open = cells, is_open and grid.separator == ";"
        elif mark:
            values = numbers.plain("\0".join(cells), mark).split("\0")
        columns.append(
            Column(
                name=_unique(header or f"column_{column_letters(index)}", taken),
                header=header,
                letters=column_letters(index),
                cells=cells,
                numbers=values,
                is_ambiguous=is_open and not shown and grid.separator in (";", "\t"),
                errors=tuple((row, text) for (row, at), text in grid.errors.items() if at == index),
            )
        )
    return Table(
        name=name,
        columns=tuple(columns),
        row_numbers=row_numbers,
        header_row=header_row,
        decimal_mark=usual_mark,
        merged=tuple(area for area, last_row in grid.merged.items() if last_row >= header_row),
        sheet=grid.sheet,
        other_sheets=grid.other_sheets,
        separator=grid.separator,
        is_utf8=grid.is_utf8,
    )


def _decimal_marks(cells: set[str], is_plain: bool) -> list[str]:
    """Whole numbers say nothing about the mark, so the usual column is spared two more passes."""
    return [".", ","] if is_plain and "." not in "".join(cells) else numbers.decimal_marks(cells)


def _title_rows(grid: Grid, row_numbers: list[int]) -> int:
    """How many filled rows stand above the header: they are much shorter than the table's own."""
    rows = [[cell for cell in grid.rows[number - 1] if cell.strip()] for number in row_numbers[:50]]
    widths = [len(row) for row in rows]
    # A letterhead may have more lines than the table has rows.
    below_lines = list(dropwhile(lambda width: width == 1, widths))
    widths = below_lines if len(below_lines) > 2 else widths
    width = sorted(widths)[len(widths) * 3 // 4]
    if width == 1:
        is_set_apart = len(rows) > 2 and row_numbers[1] - row_numbers[0] > 1 == row_numbers[2] - row_numbers[1]
        return int(is_set_apart)
    for index, row in enumerate(rows[:_MAX_TITLE_ROWS]):
        is_set_apart = row_numbers[index + 1 : index + 2] != [row_numbers[index] + 1]
        if len(row) >= width or (len(row) * 2 > width and not is_set_apart):
            is_data = any(numbers.are_plain([cell]) for cell in row) and len(rows[index - 1]) > 1
            return index - 1 if index and is_data and row_numbers[index - 1] + 1 == row_numbers[index] else index
    return 0


def _unique(name: str, taken: set[str]) -> str:
    unique, copy = name, 1
    while unique.lower() in taken:
        copy += 1
        unique = f"{name}_{copy}"
    taken.add(unique.lower())
    return unique
