"""A table as the agent sees it: hidden and renamed columns, the pre-query, the rewrite and the row limit."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

from sqlglot import exp

from tracetui.analysis.sql_text import quoted_name
from tracetui.locale import phrase
from tracetui.model import ColumnSettings, TableSettings
from tracetui.model.files import InputError
from tracetui.tables.load.cells import Cells
from tracetui.tables.load.table import Column, Table
from tracetui.tables.replay.recorded import is_blank_row
from tracetui.tables.sql.engine import KEPT_ROWS, Database, SqlResult
from tracetui.tables.sql.parsing import SqlNode, SqlQuery, name_key, query_of
from tracetui.tables.suvvy_settings import TABLE_NAME, Switches, rewrite, switched


@dataclass(frozen=True, slots=True, kw_only=True)
class Replayed(SqlResult):
    """`rows` and `count` are what the agent gets."""

    sql: str
    """As run."""
    total: int = 0
    """How many there were before the row limit."""
    is_empty: bool = False
    """No rows, or an aggregate over none."""

    @property
    def has_rows(self) -> bool:
        return not self.is_empty and not self.has_failed


class _Visible(NamedTuple):
    name: str
    position: int
    is_text: bool


class View:
    """The rows and columns that a query can reach."""

    def __init__(self, table: Table, name: str, visible: tuple[_Visible, ...], pre_query: str) -> None:
        self._table = table
        self._sources = {column.name: table.columns[column.position] for column in visible}
        self._is_numeric = {c.name: self._sources[c.name].numbers is not None and not c.is_text for c in visible}
        self._cells: dict[str, Cells] = {}
        values = ([cell or None for cell in self._values(name)] for name in self._sources)
        self.database = Database(name, self._is_numeric, zip(*values, strict=True))
        self.pre_query = self.database.narrow(pre_query) if pre_query else SqlResult()
        self._is_narrowed = bool(pre_query) and not self.pre_query.has_failed
        self.columns = self.database.run(f"SELECT * FROM {quoted_name(name)} LIMIT 0").columns
        self._names = {name_key(name): name for name in self.columns}

    def source(self, name: str) -> Column | None:
        """None for a column that the pre-query made."""
        return self._sources.get(name)

    def cells(self, written: str) -> Cells | None:
        name = self._names.get(name_key(written))
        if name is None:
            return None
        if name not in self._cells:
            values, is_numeric, rows = self._narrowed(name) if self._is_narrowed else self._whole(name)
            self._cells[name] = Cells(name, values, is_numeric, rows, self._table.decimal_mark)
        return self._cells[name]

    def _values(self, name: str) -> Sequence[str]:
        source = self._sources[name]
        return source.numbers if self._is_numeric[name] and source.numbers else source.cells

    def _whole(self, name: str) -> tuple[Sequence[str], bool, Sequence[int]]:
        return self._values(name), self._is_numeric[name], self._table.row_numbers

    def _narrowed(self, name: str) -> tuple[Sequence[str], bool, Sequence[int]]:
        cells = self.database.column(name)
        values = ["" if cell is None else str(cell).replace("\0", "") for cell in cells]
        first_rows: dict[str, int] = {}
        if name in self._sources:
            first_rows = dict(zip(reversed(self._values(name)), reversed(self._table.row_numbers), strict=True))
        is_numeric = not any(isinstance(cell, str) for cell in cells)
        return values, is_numeric, [first_rows.get(value, 0) for value in values]


_view = lru_cache(maxsize=4)(View)


class Replay:
    """`settings` must have been `fitted` to the table."""

    def __init__(self, table: Table, settings: TableSettings, name: str = TABLE_NAME) -> None:
        self.table = table
        self.settings = settings
        self.name = name
        visible = tuple(
            _Visible(name, position, bool(column.always_string))
            for position, (name, column) in enumerate(list(settings.columns.items())[: len(table.columns)])
            if not column.hidden
        )
        if not visible:
            raise InputError(phrase("table.file.all-hidden", table=table.name))
        self.view = _view(table, name, visible, settings.pre_query.strip())
        self._outcomes: dict[str, Replayed] = {}

    def switched(self, switches: Switches) -> "Replay":
        return Replay(self.table, switched(self.settings, switches), self.name)

    def without_pre_query(self) -> "Replay":
        return Replay(self.table, replace(self.settings, pre_query=""), self.name)

    def column_settings(self, name: str) -> ColumnSettings:
        return self.settings.columns.get(name, ColumnSettings())

    def read(self, sql: str) -> SqlQuery:
        return SqlQuery.read(sql, self.view.columns)

    def columns_in(self, query: SqlQuery) -> list[Cells]:
        """Those that its conditions, ordering and functions use: a column that is only returned is left out."""
        used = (n for n in query.nodes() if isinstance(n, exp.Column) and not isinstance(n.parent, exp.Select))
        return list(dict.fromkeys(cells for node in used if (cells := self.view.cells(node.name))))

    def uses_of(self, column: Cells, query: SqlQuery) -> list[exp.Column]:
        return [node for node in query.nodes() if isinstance(node, exp.Column) and self.view.cells(node.name) is column]

    def run(self, query: SqlQuery) -> Replayed:
        if query.sql not in self._outcomes:
            self._outcomes[query.sql] = self._run(query)
        return self._outcomes[query.sql]

    def _run(self, query: SqlQuery) -> Replayed:
        shown, runnable = rewrite(query, self.settings.columns)
        database, limit = self.view.database, self.settings.limit_rows
        # sqlglot would quietly mend some mistakes while rewriting.
        if runnable is not query and (error := database.error_in(query.sql)):
            return Replayed(sql=query.sql, error=error)
        result = database.run(runnable.sql, keep=min(limit or KEPT_ROWS, KEPT_ROWS))
        if result.has_failed:
            return Replayed(sql=shown.sql, error=result.error, refusal=result.refusal)
        return Replayed(
            sql=shown.sql,
            columns=result.columns,
            rows=result.rows,
            count=min(result.count, limit or result.count),
            total=result.count,
            is_empty=not result.count or (is_blank_row(result.rows) and self._aggregates_nothing(query.tree)),
        )

    def probe(self, tree: SqlNode) -> SqlResult:
        """Run a query of our own making, free of the row limit."""
        return self.view.database.run(rewrite(query_of(tree), self.settings.columns)[1].sql)

    def holds_anywhere(self, condition: SqlNode) -> bool:
        """Whether any row meets a condition on unqualified columns."""
        tree = exp.select("1").from_(exp.table_(self.name, quoted=True)).where(condition.copy()).limit(1)
        result = self.probe(tree)
        return bool(result.count or result.has_failed)

    def _aggregates_nothing(self, tree: SqlNode | None) -> bool:
        if not isinstance(tree, exp.Select) or tree.args.get("group"):
            return False
        if not tree.args.get("from_"):
            parts = [node.this for node in tree.find_all(exp.Subquery) if node.parent_select is tree]
            return any(self.run(query_of(part)).is_empty for part in parts)
        if not any(node.parent_select is tree for node in tree.find_all(exp.AggFunc)):
            return False
        result = self.probe(rows_of(tree).limit(1))
        return not (result.count or result.has_failed)


def rows_of(select: exp.Select, *dropped: str) -> exp.Select:
    """The rows that a SELECT starts from, before grouping, ordering and limits."""
    copy = standalone(select, "group", "having", "order", "limit", "offset", "distinct", *dropped)
    return copy.select("1", append=False, copy=False)


def standalone(select: exp.Select, *dropped: str) -> exp.Select:
    """A copy of a subquery, less the dropped clauses, that still knows the names defined by the whole query's WITH."""
    copy = select.copy()
    for clause in dropped:
        copy.set(clause, None)
    definitions = select.root().args.get("with_")
    if definitions and not copy.args.get("with_"):
        copy.set("with_", definitions.copy())
    return copy
