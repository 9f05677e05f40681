"""What is untidy in the table itself."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from tracetui.model import Finding, RuleDoc, Severity, counted
from tracetui.tables.causes.fix import finding
from tracetui.tables.causes.quoting import listed, names, shown
from tracetui.tables.load.table import Column, Table
from tracetui.text.dates import read_date
from tracetui.text.numbers import decimal_marks

MERGED = RuleDoc("table-merged-cells", Severity.NOTE)
HEADER = RuleDoc("table-header", Severity.NOTE)
DUPLICATES = RuleDoc("table-duplicate-rows", Severity.NOTE)
SCATTERED = RuleDoc("table-scattered-cells", Severity.NOTE)
TOTAL = RuleDoc("table-total-row", Severity.NOTE)
WORDS = RuleDoc("table-mixed-column", Severity.NOTE)
AMBIGUOUS = RuleDoc("table-ambiguous-numbers", Severity.NOTE)
SETTINGS = RuleDoc("table-settings", Severity.WARNING)
DOCS = (MERGED, HEADER, DUPLICATES, SCATTERED, TOTAL, WORDS, AMBIGUOUS, SETTINGS)

_LABEL_COLUMNS = 3
_WORD = re.compile(r"[^\d\s.,+\-−'’]|^\D+$")
_TOTAL = re.compile(
    r"\s*(?:(?:итого?|всего|подытог|общий итог)(?: (?:по|за|к) .*)?|(?:grand |sub)?totals?|sum)[: ]*", re.I
)


@lru_cache(maxsize=4)
def check(table: Table) -> tuple[Finding, ...]:
    found = [*_headers(table), *_second_header(table), *_totals(table), *_rows(table)]
    if table.merged:
        found.append(finding(MERGED, f"{table.name} has merged cells: {listed(table.merged)}."))
    for column in table.columns:
        found += _numbers(table, column)
    return tuple(found)


def stray_settings(table: Table, strays: list[str]) -> Finding:
    columns = names([column.name for column in table.columns])
    return finding(
        SETTINGS,
        f"There are settings for {names(strays)}, but {table.name} has no such column.",
        "",
        f"Its columns are {columns}.",
    )


def _headers(table: Table) -> Iterator[Finding]:
    # A header that is a year, or a date above numbers, is a name. One like the cells below it is data.
    like_data = [column for column in table.columns if _is_like_its_cells(column)]
    if like_data and len(like_data) * 2 >= sum(c.numbers is not None and any(c.cells) for c in table.columns):
        message = (
            f"{table.name} seems to have no header: row {table.header_row} holds data such as "
            f"{shown(like_data[0].header)}."
        )
        yield finding(HEADER, message, "Add a first row that names the columns.")
        return
    strays: list[str] = []
    for column in table.columns:
        if column.header and column.name != column.header:
            yield finding(
                HEADER,
                (
                    f"Column {column.letters} of {table.name} repeats the header `{column.header}`; the replay calls "
                    f"it `{column.name}`."
                ),
                column=column.name,
            )
        elif not column.header:
            filled = [row for row, cell in zip(table.row_numbers, column.cells, strict=True) if cell.strip()]
            if len(filled) * 2 > len(table.row_numbers):
                yield finding(
                    HEADER,
                    f"Column {column.letters} of {table.name} has no header; the replay calls it `{column.name}`.",
                    column=column.name,
                )
            else:
                strays += [f"{column.letters}{row}" for row in filled]
    if strays:
        yield finding(SCATTERED, f"{table.name} has cells outside its columns: {listed(strays)}.")


def _is_like_its_cells(column: Column) -> bool:
    if read_date(column.header):
        return any(map(read_date, column.cells[:5]))
    is_year = len(column.header) == 4 and column.header.startswith(("19", "20"))
    return column.numbers is not None and bool(column.header) and bool(decimal_marks([column.header])) and not is_year


def _second_header(table: Table) -> Iterator[Finding]:
    if len(table.row_numbers) < 3:
        return
    numeric = [column for column in table.columns if any(column.cells[1:20]) and _are_numbers(column.cells[1:20])]
    if numeric and not any(column.cells[0] and _are_numbers(column.cells[:1]) for column in numeric):
        words = [column.cells[0] for column in numeric if column.cells[0]]
        if words:
            message = (
                f"Row {table.row_numbers[0]} of {table.name} looks like a second header or a row of units: it has "
                f"{shown(words[0])} above numbers."
            )
            yield finding(HEADER, message, "Keep a single header row, and put any units in the headers.")


def _totals(table: Table) -> Iterator[Finding]:
    for column in table.columns[:_LABEL_COLUMNS]:
        labels = set() if column.numbers else set(filter(_TOTAL.fullmatch, set(column.cells)))
        rows = [(row, cell) for row, cell in zip(table.row_numbers, column.cells, strict=True) if cell in labels]
        if rows:
            (row, label), more = rows[0], f" and {len(rows) - 1:,} more" if len(rows) > 1 else ""
            yield finding(TOTAL, f"Row {row}{more} of {table.name}: queries count {shown(label)} as one more item.")
            return


def _are_numbers(cells: Sequence[str]) -> bool:
    return bool(decimal_marks([cell for cell in cells if cell]))


def _rows(table: Table) -> Iterator[Finding]:
    rows = list(zip(*(column.cells for column in table.columns), strict=True))
    header = tuple(column.header for column in table.columns)
    distinct = set(rows)
    if header in distinct and len(header) > 1:
        yield finding(SCATTERED, f"Row {table.row_numbers[rows.index(header)]} of {table.name} repeats the header.")
    if len(distinct) == len(rows) or len(header) == 1:
        return
    first: dict[tuple[str, ...], int] = {}
    copy, original = next(
        (n, first[row]) for n, row in zip(table.row_numbers, rows, strict=True) if first.setdefault(row, n) != n
    )
    yield finding(
        DUPLICATES,
        f"{table.name} has {counted(len(rows) - len(distinct), 'duplicate row')}: row {copy} repeats row {original}.",
    )


def _numbers(table: Table, column: Column) -> Iterator[Finding]:
    if column.is_ambiguous and column.numbers:
        index = next(index for index, cell in enumerate(column.cells) if "," in cell or "." in cell)
        cell = f"{shown(column.cells[index])} in `{column.name}` (row {table.row_numbers[index]})"
        yield finding(AMBIGUOUS, f"{cell} was read as {float(column.numbers[index]):.15g}.", column=column.name)
    sample = [cell for cell in column.cells[:: len(column.cells) // 50 + 1] if cell]
    if column.numbers is not None or sum(_are_numbers([cell]) for cell in sample) * 4 < len(sample) * 3:
        return
    words = {cell for cell in set(column.cells) if _WORD.search(cell) and not _TOTAL.fullmatch(cell)}
    places = [
        f"{shown(cell)} (row {row})" for row, cell in zip(table.row_numbers, column.cells, strict=True) if cell in words
    ]
    if places:
        yield finding(WORDS, f"`{column.name}` holds numbers, except for {listed(places, 3)}.", column=column.name)
