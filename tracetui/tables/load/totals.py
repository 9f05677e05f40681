"""The rows of a sheet that hold totals of its other rows."""

import math
from collections import Counter
from functools import lru_cache
from itertools import compress, pairwise
from typing import NamedTuple

from tracetui.tables.load.table import Column, Table
from tracetui.text.numbers import number_in
from tracetui.text.words import wording

LABEL = wording("TOTAL_LABEL", r"\s*{}[: ]*")
_LABEL_START = wording("TOTAL_LABEL", r"\s*{}\b")


class Totals(NamedTuple):
    column: str
    marks: list[str]
    """The cells of that column by which the rows are known."""
    row_numbers: list[int]


@lru_cache(maxsize=16)
def totals_in(table: Table) -> Totals | None:
    """A word such as "Total" may also be a brand, so it must stand alone in its row, or the row must add up."""
    texts = [column for column in table.columns if column.numbers is None]
    for column in texts:
        labels = set(filter(_LABEL_START.match, set(column.cells)))
        places = list(compress(range(len(column.cells)), map(labels.__contains__, column.cells))) if labels else []
        proven = {at for at in places if LABEL.fullmatch(column.cells[at]) and _words_at(at, texts) <= labels}
        if len(proven) < len(places):
            proven |= _adding_up(places, table)
        # The total of a group of one row proves nothing, so a label goes by half of its rows.
        votes, counts = (Counter(column.cells[at] for at in each) for each in (proven, places))
        marks = {label for label in votes if votes[label] * 2 >= counts[label]}
        if rows := [at for at in places if column.cells[at] in marks]:
            in_order = list(dict.fromkeys(column.cells[at] for at in rows))
            return Totals(column.name, in_order, [table.row_numbers[at] for at in rows])
    return _unlabelled(table, texts)


def _unlabelled(table: Table, texts: list[Column]) -> Totals | None:
    """A last row that has sums and no text, below rows that all have some."""
    last = len(table.row_numbers) - 1
    if last < 0 or any(column.cells[last].strip() for column in texts) or not any(all(c.cells[:last]) for c in texts):
        return None
    for column in table.columns:
        if (cells := column.numbers) and _sums([last], column, ".").get(last) and cells.count(cells[last]) == 1:
            return Totals(column.name, [cells[last]], [table.row_numbers[last]])
    return None


def _words_at(place: int, texts: list[Column]) -> set[str]:
    return {cell for column in texts if (cell := column.cells[place])[:1].isalpha()}


def _adding_up(places: list[int], table: Table) -> set[int]:
    """Those at which at least half of the numbers are sums: one among several may be so by chance."""
    columns = [_sums(places, column, table.decimal_mark) for column in table.columns]
    verdicts = {at: [column[at] for column in columns if at in column] for at in places}
    return {at for at, are_sums in verdicts.items() if sum(are_sums) * 2 >= len(are_sums) > 0}


def _sums(places: list[int], column: Column, mark: str) -> dict[int, bool]:
    """Whether each place's number is the sum of several rows: of all the others, or those since the place before."""
    mark, cells = ("." if column.numbers else mark), column.numbers or column.cells
    stated = {at: total for at in places if (total := number_in(cells[at], mark))}
    numbers = [number_in(cell, mark) for cell in cells] if stated else []
    if numbers[:3] in ([0, 1, 2], [1, 2, 3]) and numbers[-1] in (len(numbers) - 1, len(numbers)):
        return {}  # The column numbers the rows.
    parts = [[*filter(None, numbers[start + 1 : end])] for start, end in pairwise([-1, *places, len(cells)])]
    whole = [number for part in parts for number in part]
    sums = [math.fsum(each) if len(each) > 1 else math.nan for each in (*parts, whole)]
    own = dict(zip(places, sums, strict=False))
    return {at: any(abs(total - each) < 0.005 for each in (own[at], sums[-1])) for at, total in stated.items()}
