"""The distinct cells of one column, as the agent sees it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from tracetui.tables.load.table import Column
from tracetui.text.dates import Date, month_comes_first, read_date
from tracetui.text.likeness import Ignoring, respell_all
from tracetui.text.numbers import number_in

_SAMPLE = 200


@dataclass(eq=False)
class Cells:
    table: str
    name: str
    values: Sequence[str]
    is_numeric: bool
    _rows: Sequence[int] = ()
    _usual_mark: str = "."
    source: Column | None = None
    """The sheet's column. None in a database file, and for one that a pre-query made."""
    is_partial: bool = False
    """The column is too long to read, and these are some of its cells."""
    _respelled: dict[Ignoring, list[str]] = field(default_factory=dict)

    @cached_property
    def counts(self) -> Counter[str]:
        counts = Counter(self.values)
        del counts[""]
        return counts

    @cached_property
    def distinct(self) -> list[str]:
        return list(self.counts)

    @property
    def empty_count(self) -> int:
        return len(self.values) - self.counts.total()

    @property
    def is_unique(self) -> bool:
        return len(self.counts) == self.counts.total() > 0

    def respelled(self, level: Ignoring) -> list[str]:
        """In the order of `distinct`."""
        if level not in self._respelled:
            self._respelled[level] = respell_all(self.distinct, level)
        return self._respelled[level]

    def holding(self, text: str, level: Ignoring = Ignoring.CASE) -> dict[str, str]:
        """The cells that hold the text when they are respelled, each with that spelling."""
        return {cell: key for cell, key in zip(self.distinct, self.respelled(level), strict=True) if text in key}

    def row_of(self, cell: str) -> int:
        """The first row that holds it; 0 if the rows have no numbers."""
        return self._rows[self.values.index(cell)] if self._rows else 0

    def rows_with(self, cells: Iterable[str]) -> int:
        return sum(self.counts[cell] for cell in cells)

    @cached_property
    def sample(self) -> list[str]:
        """Distinct cells from all over the column."""
        return self.distinct[:: len(self.distinct) // _SAMPLE + 1]

    @cached_property
    def decimal_mark(self) -> str:
        """The one with which more cells are amounts."""
        marks = sorted(".,", key=lambda mark: mark != self._usual_mark)
        return max(marks, key=lambda mark: sum(number_in(cell, mark) is not None for cell in self.sample))

    @cached_property
    def holds_amounts(self) -> bool:
        """Mostly numbers, perhaps with a currency or a unit."""
        with_digits = [cell for cell in self.sample if any(map(str.isdecimal, cell))]
        amounts = [cell for cell in with_digits if number_in(cell, self.decimal_mark) is not None]
        is_mostly = len(amounts) * 2 >= len(self.sample) and len(amounts) * 4 >= len(with_digits) * 3
        return bool(amounts) and is_mostly and not self.holds_dates

    @cached_property
    def holds_dates(self) -> bool:
        """`2011-12` is left out: it is as likely a season."""
        dates = [cell for cell in self.sample if len(cell) > 7 and read_date(cell)]
        return len(dates) * 2 > len(self.sample)

    @cached_property
    def is_month_first(self) -> bool | None:
        return month_comes_first(self.distinct)

    @cached_property
    def dates(self) -> dict[str, Date]:
        is_month_first = bool(self.is_month_first)
        return {cell: date for cell in self.distinct if (date := read_date(cell, is_month_first))}
