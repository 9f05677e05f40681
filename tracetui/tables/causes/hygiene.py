"""What is untidy in the table itself."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from tracetui.locale import phrase, sentences
from tracetui.model import Finding, RuleDoc, Severity, TableSettings
from tracetui.tables.causes.fix import finding
from tracetui.tables.causes.outcomes import not_run
from tracetui.tables.causes.quoting import listed, names, shown
from tracetui.tables.load import totals
from tracetui.tables.load.source import Source, fitted, strays
from tracetui.tables.load.table import Column, Table
from tracetui.text.dates import read_date
from tracetui.text.numbers import decimal_marks

MERGED = RuleDoc("table-merged-cells", Severity.NOTE, fixed_in="table")
HEADER = RuleDoc("table-header", Severity.NOTE, fixed_in="table")
DUPLICATES = RuleDoc("table-duplicate-rows", Severity.NOTE, fixed_in="table")
SCATTERED = RuleDoc("table-scattered-cells", Severity.NOTE, fixed_in="table")
TOTAL = RuleDoc("table-total-row", Severity.NOTE, fixed_in="table")
WORDS = RuleDoc("table-mixed-column", Severity.NOTE, fixed_in="table")
AMBIGUOUS = RuleDoc("table-ambiguous-numbers", Severity.NOTE, fixed_in="table")
SETTINGS = RuleDoc("table-settings", Severity.WARNING, fixed_in="settings")
UNFIT = RuleDoc("table-unfit", Severity.WARNING, fixed_in="table")
DOCS = (UNFIT, MERGED, HEADER, DUPLICATES, SCATTERED, TOTAL, WORDS, AMBIGUOUS, SETTINGS)

_WORD = re.compile(r"[^\d\s.,+\-−'’]|^\D+$")


def check(source: Source, settings: TableSettings, sheets: Iterable[Table | None]) -> list[Finding]:
    """Of the settings, of the files that were left out, and of these sheets."""
    found = [*_stray_settings(source, settings), *map(not_run.unread, source.unread)]
    return found + [each for sheet in sheets if sheet for each in _of_sheet(sheet)]


@lru_cache(maxsize=16)
def _of_sheet(table: Table) -> tuple[Finding, ...]:
    found = [*_headers(table), *_second_header(table), *_totals(table), *_rows(table)]
    if table.merged:
        found.append(finding(MERGED, phrase("table-merged-cells.found", table=table.name, areas=listed(table.merged))))
    for column in table.columns:
        found += _numbers(table, column)
    return tuple(found)


def _stray_settings(source: Source, settings: TableSettings) -> Iterator[Finding]:
    if unknown := strays(settings, source):
        message = phrase("table-settings.found", columns=names(unknown), table=source.name)
        yield finding(SETTINGS, message, phrase("table.columns", columns=names([*fitted(settings, source).columns])))


def _headers(table: Table) -> Iterator[Finding]:
    # A header that is a year, or a date above numbers, is a name. One like the cells below it is data.
    like_data = [column for column in table.columns if _is_like_its_cells(column)]
    if like_data and len(like_data) * 2 >= sum(c.numbers is not None and any(c.cells) for c in table.columns):
        cell = shown(like_data[0].header)
        message = phrase("table-header.missing", table=table.name, row=table.header_row, cell=cell)
        yield finding(HEADER, message, advice=phrase("table-header.add"))
        return
    outside: list[str] = []
    for column in table.columns:
        facts = {"letters": column.letters, "table": table.name, "column": column.name}
        if column.header and column.name != column.header:
            yield finding(HEADER, phrase("table-header.repeated", header=column.header, **facts), column=column.name)
        elif not column.header:
            filled = [row for row, cell in zip(table.row_numbers, column.cells, strict=True) if cell.strip()]
            if len(filled) * 2 > len(table.row_numbers):
                yield finding(HEADER, phrase("table-header.empty", **facts), column=column.name)
            else:
                outside += [f"{column.letters}{row}" for row in filled]
    if outside:
        yield finding(SCATTERED, phrase("table-scattered-cells.found", table=table.name, cells=listed(outside)))


def _is_like_its_cells(column: Column) -> bool:
    if read_date(column.header):
        return any(map(read_date, column.cells[:5]))
    is_year = len(column.header) == 4 and column.header.startswith(("19", "20"))
    return column.numbers is not None and bool(column.header) and bool(decimal_marks([column.header])) and not is_year


def _second_header(table: Table) -> Iterator[Finding]:
    if len(table.row_numbers) < 3:
        return
    numeric = [column for column in table.columns if any(column.cells[1:20]) and _are_numbers(column.cells[1:20])]
    tops = [column.cells[0] for column in numeric if column.cells[0]]
    if tops and not any(_are_numbers([cell]) for cell in tops):
        message = phrase("table-header.second", row=table.row_numbers[0], table=table.name, cell=shown(tops[0]))
        yield finding(HEADER, message, advice=phrase("table-header.keep-one"))


def _totals(table: Table) -> Iterator[Finding]:
    if found := totals.totals_in(table):
        row, *others = found.row_numbers
        key = "table-total-row.several" if others else "table-total-row.one"
        yield finding(TOTAL, phrase(key, row=row, count=len(others), table=table.name, cell=shown(found.marks[0])))


def unfit_for_suvvy(table: Table) -> Finding | None:
    reasons = table.faults_for_suvvy()
    return finding(UNFIT, sentences(phrase("table-unfit.found", table=table.name), *reasons)) if reasons else None


def _are_numbers(cells: Sequence[str]) -> bool:
    return bool(decimal_marks([cell for cell in cells if cell]))


def _rows(table: Table) -> Iterator[Finding]:
    rows = list(zip(*(column.cells for column in table.columns), strict=True))
    header = tuple(column.header for column in table.columns)
    distinct = set(rows)
    if header in distinct and len(header) > 1:
        number = table.row_numbers[rows.index(header)]
        yield finding(SCATTERED, phrase("table-scattered-cells.header", row=number, table=table.name))
    if len(distinct) == len(rows) or len(header) == 1:
        return
    first: dict[tuple[str, ...], int] = {}
    for number, row in zip(table.row_numbers, rows, strict=True):
        if first.setdefault(row, number) != number:
            facts = {"count": len(rows) - len(distinct), "copy": number, "original": first[row]}
            yield finding(DUPLICATES, phrase("table-duplicate-rows.found", table=table.name, **facts))
            return


def _numbers(table: Table, column: Column) -> Iterator[Finding]:
    if column.is_ambiguous and column.numbers:
        index = next(index for index, cell in enumerate(column.cells) if "," in cell or "." in cell)
        cell, row, number = shown(column.cells[index]), table.row_numbers[index], float(column.numbers[index])
        message = phrase("table-ambiguous-numbers.found", cell=cell, column=column.name, row=row, number=number)
        yield finding(AMBIGUOUS, message, column=column.name)
    sample = [cell for cell in column.cells[:: len(column.cells) // 50 + 1] if cell]
    if column.numbers is not None or sum(_are_numbers([cell]) for cell in sample) * 4 < len(sample) * 3:
        return
    words = {cell for cell in set(column.cells) if _WORD.search(cell) and not totals.LABEL.fullmatch(cell)}
    cells = zip(table.row_numbers, column.cells, strict=True)
    if places := [phrase("table-mixed-column.cell", cell=shown(cell), row=row) for row, cell in cells if cell in words]:
        message = phrase("table-mixed-column.found", column=column.name, cells=listed(places, 3))
        yield finding(WORDS, message, column=column.name)
