"""The tables, rows and columns that a query can reach."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, lru_cache

from tracetui.analysis.sql_text import quoted_name
from tracetui.model import ColumnSettings, TableSettings
from tracetui.tables.load.cells import Cells
from tracetui.tables.load.source import Source
from tracetui.tables.load.table import Column, Table
from tracetui.tables.sql.engine import Cell, Database, SqlResult, Stored
from tracetui.tables.sql.parsing import name_key
from tracetui.tables.sql.schema import Outline
from tracetui.text.dates import read_date

WHOLE_ROWS = 20_000
"""Of a longer table in a database file, only a sample and the cells near a value are read."""
_SAMPLED_ROWS = 2000
_NEAR_ROWS = 2000
_LONGEST_CELL = 1000


class ViewTable:
    def __init__(self, outline: Outline, database: Database, sheet: Table | None, shape: TableSettings) -> None:
        self.name, self.columns, self.outline, self.sheet = outline.name, outline.columns, outline, sheet
        self.is_narrowed = False
        self._database = database
        self._sources = _visible(sheet, shape) if sheet else {}
        self._cells: dict[str, Cells] = {}

    @cached_property
    def _names(self) -> dict[bytes, str]:
        return {name_key(name): name for name in self.columns}

    def spelling(self, written: str) -> str | None:
        """The column's own name."""
        return self._names.get(name_key(written))

    @cached_property
    def row_count(self) -> int:
        if self.sheet:
            return len(self.sheet.row_numbers)
        rows = self._database.run(f"SELECT COUNT(*) FROM {quoted_name(self.name)}").rows
        return int(rows[0][0] or 0) if rows else WHOLE_ROWS + 1

    @property
    def is_large(self) -> bool:
        return self.sheet is None and self.row_count > WHOLE_ROWS

    def cells(self, written: str) -> Cells | None:
        name = self.spelling(written)
        if name is not None and name not in self._cells:
            self._cells[name] = self._of_sheet(name) if self.sheet and not self.is_narrowed else self._queried(name)
        return None if name is None else self._cells[name]

    def cells_near(self, sample: Cells, text: str, until: float) -> Cells:
        """For a large table: the sample, and the cells that hold the text or else a half of it. SQLite finds them."""
        column = quoted_name(sample.name)
        for patterns in _patterns(text) if not sample.is_numeric else ():
            tests = " OR ".join(f"{column} GLOB '{pattern}'" for pattern in patterns)
            if near := self._values(sample.name, f"WHERE {tests} LIMIT {_NEAR_ROWS}", until):
                fresh = set(near)
                return self._made(sample.name, [*near, *(cell for cell in sample.values if cell not in fresh)])
        return sample

    def _of_sheet(self, name: str) -> Cells:
        assert self.sheet
        source, is_numeric = self._sources[name]
        values = _stored(source, is_numeric)
        return Cells(self.name, name, values, is_numeric, self.sheet.row_numbers, self.sheet.decimal_mark, source)

    def _queried(self, name: str) -> Cells:
        if not self.is_large:
            return self._made(name, self._values(name, ""))
        table, step = quoted_name(self.name), self.row_count // _SAMPLED_ROWS | 1
        spread = f"SELECT MIN(rowid) FROM {table} UNION ALL SELECT i + {step} FROM n LIMIT {_SAMPLED_ROWS}"
        values = self._values(name, f"WHERE rowid IN (WITH RECURSIVE n(i) AS ({spread}) SELECT i FROM n)")
        is_spread = len(values) * 2 > _SAMPLED_ROWS
        return self._made(name, values if is_spread else self._values(name, f"LIMIT {_SAMPLED_ROWS}"))

    def _values(self, name: str, rest: str, until: float = math.inf) -> list[Cell]:
        column = quoted_name(name)
        is_long = f"typeof({column}) IN ('text', 'blob')" if self.sheet is None else "0"
        cell = f"CASE WHEN {is_long} THEN substr({column}, 1, {_LONGEST_CELL}) ELSE {column} END"
        result = self._database.run(f"SELECT {cell} FROM {quoted_name(self.name)} {rest}", self.row_count, until)
        return [row[0] for row in result.rows]

    def _made(self, name: str, cells: Sequence[Cell]) -> Cells:
        values = ["" if cell is None else str(cell).replace("\0", "") for cell in cells]
        is_numeric = not any(isinstance(cell, str) and cell for cell in cells)
        if self.sheet is None or name not in self._sources:
            return Cells(self.name, name, values, is_numeric, is_partial=self.is_large)
        source, was_numeric = self._sources[name]
        first_rows = dict(zip(reversed(_stored(source, was_numeric)), reversed(self.sheet.row_numbers), strict=True))
        rows = [first_rows.get(value, 0) for value in values]
        return Cells(self.name, name, values, is_numeric, rows, self.sheet.decimal_mark, source)


class View:
    def __init__(self, source: Source, shape: TableSettings) -> None:
        sheets, pre_query = dict(source.sheets), shape.pre_query
        stored = [_as_stored(name, sheet, shape) for name, sheet in source.sheets]
        stored += [Stored(each.name, dict.fromkeys(each.columns, False), ()) for each in source.declared]
        self.database = Database.of_file(source.file.connect()) if source.file else Database.in_memory(stored)
        self.pre_query = self.database.narrow(stored[0].name, pre_query) if pre_query else SqlResult()
        self.tables = {o.name: ViewTable(o, self.database, sheets.get(o.name), shape) for o in source.outlines}
        for table in (self.tables[name] for name in sheets):
            table.columns = self.database.run(f"SELECT * FROM {quoted_name(table.name)} LIMIT 0").columns
            table.is_narrowed = bool(pre_query) and not self.pre_query.has_failed
        self.columns = tuple(dict.fromkeys(name for table in self.tables.values() for name in table.columns))
        """The names of all, each once."""
        self._names = {name_key(name): table for name, table in self.tables.items()}

    def table(self, written: str) -> ViewTable | None:
        return self._names.get(name_key(written))


_view_of_file = lru_cache(maxsize=16)(View)
_view_of_sheets = lru_cache(maxsize=4)(View)
"""Fewer are kept, since each holds its rows."""


def view_of(source: Source, settings: TableSettings) -> View:
    """Settings that differ only in how columns are searched share one."""
    shaped = {
        name: replace(column, partial=None, ignore_case=None)
        for name, column in settings.columns.items()
        if column.header or column.always_string or column.hidden
    }
    shape = TableSettings(pre_query=settings.pre_query.strip(), columns=shaped)
    return (_view_of_sheets if source.sheets else _view_of_file)(source, shape)


def _visible(sheet: Table, shape: TableSettings) -> dict[str, tuple[Column, bool]]:
    """Each column by its name in SQL, and whether it is numeric there."""
    names = {settings.header: name for name, settings in shape.columns.items()}
    named = {names.get(column.name, column.name): column for column in sheet.columns}
    shaped = ((name, column, shape.columns.get(name, ColumnSettings())) for name, column in named.items())
    return {name: (c, c.numbers is not None and not s.always_string) for name, c, s in shaped if not s.hidden}


def _stored(column: Column, is_numeric: bool) -> Sequence[str]:
    return column.numbers if is_numeric and column.numbers else column.cells


def _as_stored(name: str, sheet: Table, shape: TableSettings) -> Stored:
    visible = _visible(sheet, shape)
    values = ([cell or None for cell in _stored(*each)] for each in visible.values())
    return Stored(name, {name: is_numeric for name, (_, is_numeric) in visible.items()}, zip(*values, strict=True))


def _patterns(text: str) -> list[list[str]]:
    """For GLOB, which SQLite runs many times faster than it would a function of ours. The strictest come first."""
    if (date := read_date(text)) and date.year and date.day:
        year, month, day = date.iso.split("-")
        return [[f"{year}?{month}?{day}*", f"{day}?{month}?{year}*", f"{month}?{day}?{year}*"]]
    words = re.findall(r"[^\W_]+", text[:100])
    longest = max(words, key=len, default="")
    halves = [[longest[: len(longest) // 2 + 1]], [longest[len(longest) // 2 - 1 :]]] if len(longest) > 5 else []
    return [[_any_case(each) for each in group] for group in ([words], halves) if group and words]


def _any_case(words: list[str]) -> str:
    def either(letter: str) -> str:
        return letter if letter.lower() == letter.upper() else f"[{letter.lower()}{letter.upper()}]"

    return "*" + "*".join("".join(map(either, word)) for word in words) + "*"
