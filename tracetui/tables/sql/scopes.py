"""Which table each name in a query stands for."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from sqlglot import exp
from sqlglot.errors import SqlglotError
from sqlglot.optimizer.scope import Scope, traverse_scope

from tracetui.tables.sql.parsing import ROW_IDS, SqlNode, column_node, name_key


class StoredColumn(NamedTuple):
    """A column of a stored table."""

    table: str
    column: str


@dataclass(frozen=True, eq=False)
class Relation:
    """An item of a FROM: a stored table, a CTE or a subquery."""

    alias: str
    node: SqlNode
    select: exp.Select
    table: str | None
    """The stored table, as the database spells it."""
    columns: Mapping[bytes, StoredColumn | None]
    """By `name_key`. None for a column that the query computes; `*` stands for columns that are not known."""

    @property
    def join(self) -> exp.Join | None:
        return self.node.parent if isinstance(self.node.parent, exp.Join) else None

    def column(self, name: str) -> exp.Column:
        return column_node(name, self.alias)


class Scopes:
    def __init__(self, tree: SqlNode, tables: Mapping[str, Sequence[str]]) -> None:
        self.tree = tree
        self._tables = {name_key(name): (name, columns) for name, columns in tables.items()}
        self._scopes: dict[int, Scope] = {}
        self._relations: dict[int, list[Relation]] = {}
        self._places = {id(node): place for place, node in enumerate(tree.dfs())}
        with suppress(SqlglotError):
            self._scopes = {id(scope.expression): scope for scope in traverse_scope(tree)}

    @property
    def selects(self) -> list[exp.Select]:
        """The innermost first."""
        return [scope.expression for scope in self._scopes.values() if isinstance(scope.expression, exp.Select)]

    def relations(self, select: SqlNode | None) -> list[Relation]:
        """In the order of the FROM."""
        scope = self._scopes.get(id(select))
        if scope is None or not isinstance(select, exp.Select):
            return []
        if id(select) not in self._relations:
            self._relations[id(select)] = []  # A recursive CTE comes back here.
            nodes = sorted((*scope.tables, *scope.derived_tables, *scope.udtfs), key=lambda n: self._places[id(n)])
            self._relations[id(select)] = [self._relation(node, scope, select) for node in nodes]
        return self._relations[id(select)]

    def owners(self, column: exp.Column) -> list[Relation]:
        """More than one if the name is ambiguous; none if it is unknown, or an alias of the result."""
        key = name_key(column.name)
        if self._is_alias(column) and isinstance(column.parent, exp.Ordered):
            return []
        for select in self._visible_from(column):
            named = [r for r in self.relations(select) if not column.table or _same(r.alias, column.table)]
            if found := [relation for relation in named if key in relation.columns]:
                return found[:1] if _is_merged(select, key) else found
            if found := [r for r in named if b"*" in r.columns or column.is_star or column.name.lower() in ROW_IDS]:
                return found[:1]
            if self._is_alias(column):
                break
        return []

    def owner(self, column: exp.Column) -> Relation | None:
        owners = self.owners(column)
        return owners[0] if len(owners) == 1 else None

    def named(self, column: exp.Column) -> Relation | None:
        """The relation that its qualifier names, or else the only one of its SELECT, whatever columns that has."""
        if not column.table:
            own = self.relations(column.parent_select)
            return own[0] if len(own) == 1 else None
        visible = (relation for select in self._visible_from(column) for relation in self.relations(select))
        return next((relation for relation in visible if _same(relation.alias, column.table)), None)

    def origin(self, node: SqlNode) -> StoredColumn | None:
        owner = self.owner(node) if isinstance(node, exp.Column) else None
        return owner.columns.get(name_key(node.name)) if owner else None

    def used_by(self, node: SqlNode) -> set[Relation]:
        return {owner for column in node.find_all(exp.Column) for owner in self.owners(column)}

    def unknown(self) -> list[exp.Column]:
        columns = (node for node in self.tree.find_all(exp.Column, bfs=False) if self._visible_from(node))
        return [column for column in columns if not self.owners(column) and not self._is_alias(column)]

    def _visible_from(self, column: exp.Column) -> list[SqlNode]:
        scope = self._scopes.get(id(column.find_ancestor(exp.Select, exp.SetOperation)))
        if scope is None or not isinstance(scope.expression, exp.Select):
            return []
        selects: list[SqlNode] = [scope.expression]
        while scope.parent:
            if scope.is_subquery:
                selects.append(scope.parent.expression)
            scope = scope.parent
        return selects

    def _is_alias(self, column: exp.Column) -> bool:
        select, clause = column.parent_select, clause_of(column)
        if column.table or select is None or clause == "expressions":
            return False
        return any(isinstance(each, exp.Alias) and _same(each.alias, column.name) for each in select.selects)

    def _relation(self, node: SqlNode, scope: Scope, select: exp.Select) -> Relation:
        alias, inner = node.alias_or_name, node.unnest() if isinstance(node, exp.Subquery) else None
        if isinstance(node, exp.Table):
            defined = (source for name, source in scope.cte_sources.items() if _same(name, node.name))
            inner = next((source.expression for source in defined if isinstance(source, Scope)), None)
            if inner is None and (stored := self._tables.get(name_key(node.name))):
                name, columns = stored
                own = {name_key(each): StoredColumn(name, each) for each in columns}
                return Relation(alias, node, select, name, own)
        definition = inner.find_ancestor(exp.CTE, exp.Subquery) if inner else None
        if definition and definition.alias_column_names:
            return Relation(alias, node, select, None, dict.fromkeys(map(name_key, definition.alias_column_names)))
        return Relation(alias, node, select, None, dict(self._outputs(inner)))

    def _outputs(self, query: SqlNode | None) -> Iterator[tuple[bytes, StoredColumn | None]]:
        if isinstance(query, exp.SetOperation):
            yield from ((key, None) for key, _ in self._outputs(query.this.unnest()))
            return
        if not isinstance(query, exp.Select):
            yield b"*", None
            return
        for each in query.selects:
            if not each.is_star:
                yield name_key(each.alias_or_name), self.origin(each.unalias())
                continue
            for relation in self.relations(query):
                if not each.text("table") or _same(relation.alias, each.text("table")):
                    yield from relation.columns.items()


def clause_of(node: SqlNode) -> str:
    """The part of its SELECT in which it stands: `expressions`, `joins`, `where`, `group`, `having`, `order`…"""
    while node.parent and not isinstance(node.parent, exp.Select):
        node = node.parent
    return node.arg_key or ""


def _same(a: str, b: str) -> bool:
    return name_key(a) == name_key(b)


def _is_merged(select: SqlNode, key: bytes) -> bool:
    """USING and NATURAL make one column of two."""
    joins = select.args.get("joins") or ()
    return any(j.method == "NATURAL" or key in (name_key(n.name) for n in j.args.get("using") or ()) for j in joins)
