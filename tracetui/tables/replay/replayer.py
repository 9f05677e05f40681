"""A database as the agent sees it: hidden and renamed columns, the pre-query, the rewrite and the row limit."""

import math
import time
from dataclasses import dataclass, replace

from sqlglot import exp

from tracetui.locale import phrase
from tracetui.model import TableSettings, fleeting
from tracetui.model.files import InputError
from tracetui.tables.load.cells import Cells
from tracetui.tables.load.source import Source, fitted
from tracetui.tables.replay.foreign_keys import Keys, keys_of
from tracetui.tables.replay.recorded import is_blank_row, same_rows
from tracetui.tables.replay.view import ViewTable, view_of
from tracetui.tables.sql.engine import KEPT_ROWS, SqlResult
from tracetui.tables.sql.parsing import SqlNode, SqlQuery, query_of, table_names
from tracetui.tables.sql.scopes import Scopes, StoredColumn
from tracetui.tables.sql.selects import aggregates_of, rows_of, standalone
from tracetui.tables.suvvy_settings import Flag, Platform, Switches, is_switched_on, rewrite, switched

_SEARCH_SECONDS = 5.0
_LARGE_TIMES, _LARGE_SECONDS = 7, 0.7
"""On a large table the search may take so many times as long as the query, and so many seconds more."""
_RESERVED_SECONDS = 0.2
"""The hunt for similar cells leaves this much for running the repair, or for saying that there is none."""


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

    def is_same(self, other: "Replayed", is_ordered: bool = True) -> bool:
        is_alike = (self.total, self.is_empty, self.has_failed) == (other.total, other.is_empty, other.has_failed)
        return is_alike and same_rows(self.rows, other.rows, is_ordered)


class Replay:
    def __init__(self, source: Source, settings: TableSettings, platform: Platform, until: float = math.inf) -> None:
        self.source = source
        self.settings = fitted(settings, source)
        self.platform = platform
        self.until = until
        """The CPU time after which nothing more is run."""
        if all(column.hidden for column in self.settings.columns.values()):
            raise InputError(phrase("table.file.all-hidden", table=source.name))
        self.view = view_of(source, self.settings)
        self._outcomes: dict[str, Replayed] = {}
        self._probes: dict[str, SqlResult] = {}
        self._scopes: dict[int, Scopes] = {}
        self._near: dict[tuple[Cells, str], Cells] = {}

    @property
    def keys(self) -> Keys:
        return keys_of(self.view)

    @property
    def has_time(self) -> bool:
        if not (has_time := time.thread_time() < self.until):
            fleeting.note()
        return has_time

    def limit_time(self, query: SqlQuery) -> None:
        """Run the agent's query, and from then on give the search for its faults a time in proportion."""
        start = time.thread_time()
        self.run(query)
        now = time.thread_time()
        is_large = any(table.is_large for table in self.tables_in(query) or self.view.tables.values())
        self.until = now + (_LARGE_TIMES * (now - start) + _LARGE_SECONDS if is_large else _SEARCH_SECONDS)

    def switched(self, switches: Switches) -> "Replay":
        return Replay(self.source, switched(self.settings, switches), self.platform, self.until) if switches else self

    def without_pre_query(self) -> "Replay":
        return Replay(self.source, replace(self.settings, pre_query=""), self.platform, self.until)

    def is_on(self, column: str, flag: Flag) -> bool:
        return is_switched_on(self.settings, column, flag)

    def read(self, sql: str) -> SqlQuery:
        return SqlQuery.read(sql, self.view.columns)

    def scopes(self, node: SqlNode) -> Scopes:
        """Of the query that the node is in."""
        root = node.root()
        if id(root) not in self._scopes:
            self._scopes[id(root)] = Scopes(root, {name: table.columns for name, table in self.view.tables.items()})
        return self._scopes[id(root)]

    def tables_in(self, query: SqlQuery) -> list[ViewTable]:
        return [table for name in table_names(query.tree) if (table := self.view.table(name))]

    def origin(self, node: SqlNode) -> StoredColumn | None:
        """The stored column that a name in a query stands for."""
        return self.scopes(node).origin(node)

    def cells(self, node: SqlNode) -> Cells | None:
        return self.cells_at(self.origin(node))

    def cells_at(self, origin: StoredColumn | None) -> Cells | None:
        return self.view.tables[origin.table].cells(origin.column) if origin else None

    def cells_near(self, column: Cells, text: str) -> Cells:
        """The same, unless the column is too long to read: then with the cells that resemble the text."""
        if column.is_partial and (column, text) not in self._near:
            table = self.view.tables[column.table]
            self._near[column, text] = table.cells_near(column, text, self.until - _RESERVED_SECONDS)
        return self._near.get((column, text), column)

    def columns_in(self, query: SqlQuery) -> list[Cells]:
        """Those that its conditions, ordering and functions use: a column that is only returned is left out."""
        used = (n for n in query.nodes() if isinstance(n, exp.Column) and not isinstance(n.parent, exp.Select))
        return list(dict.fromkeys(filter(None, map(self.cells, used))))

    def uses_of(self, column: Cells, query: SqlQuery) -> list[exp.Column]:
        origin = StoredColumn(column.table, column.name)
        return [n for n in query.nodes() if isinstance(n, exp.Column) and self.origin(n) == origin]

    def run(self, query: SqlQuery) -> Replayed:
        if query.sql not in self._outcomes:
            self._outcomes[query.sql] = self._run(query)
        return self._outcomes[query.sql]

    def _run(self, query: SqlQuery) -> Replayed:
        shown, runnable = rewrite(query, self.settings.columns, self.platform)
        database, limit = self.view.database, self.settings.limit_rows
        # sqlglot would quietly mend some mistakes while rewriting.
        if runnable is not query and (error := database.error_in(query.sql)):
            return Replayed(sql=query.sql, error=error)
        result = database.run(runnable.sql, min(limit or KEPT_ROWS, KEPT_ROWS), self.until)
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
        sql = rewrite(query_of(tree), self.settings.columns, self.platform)[1].sql
        if sql not in self._probes:
            self._probes[sql] = self.view.database.run(sql, until=self.until)
        return self._probes[sql]

    def count(self, tree: SqlNode) -> int | None:
        """Its rows. None if it cannot run alone, as when it refers to the query around it, or not in time."""
        rows = self.probe(exp.select("COUNT(*)").from_(exp.Subquery(this=tree.copy()), copy=False)).rows
        return int(rows[0][0] or 0) if rows else None

    def finds_nothing(self, select: exp.Select) -> bool:
        """False also if it cannot be run."""
        return self.count(select.limit(1)) == 0

    def _aggregates_nothing(self, tree: SqlNode) -> bool:
        if not isinstance(tree, exp.Select) or tree.args.get("group"):
            return False
        if not tree.args.get("from_"):
            parts = [node.this for node in tree.find_all(exp.Subquery) if node.parent_select is tree]
            return any(self.run(query_of(standalone(part))).is_empty for part in parts)
        return bool(aggregates_of(tree)) and self.finds_nothing(rows_of(tree))
