"""Reaching one table from another along their keys, and the conditions with which a query tries to."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

from rapidfuzz import fuzz
from sqlglot import exp

from tracetui.locale import Phrase, phrase
from tracetui.tables.replay.replayer import Replay
from tracetui.tables.sql.parsing import (
    Draft,
    SqlNode,
    SqlQuery,
    column_node,
    identifier,
    name_key,
    table_node,
)
from tracetui.tables.sql.schema import Link
from tracetui.tables.sql.scopes import Relation, Scopes, clause_of
from tracetui.tables.sql.selects import conditions_of, joins_in

Route: TypeAlias = tuple[Link, ...]


class Pairing(NamedTuple):
    """`a.x = b.y`, `x IN (SELECT y FROM b)` or `x = (SELECT y FROM b)`."""

    condition: SqlNode
    near: exp.Column
    far: exp.Column

    @property
    def is_subquery(self) -> bool:
        return self.far.parent is not self.condition


def pairings(query: SqlQuery) -> Iterator[Pairing]:
    for node in query.nodes():
        if not isinstance(node, exp.EQ | exp.In) or not isinstance(node.this, exp.Column):
            continue
        other = node.args.get("query") or node.args.get("expression")
        if isinstance(other, exp.Subquery) and isinstance(inner := other.unnest(), exp.Select):
            other = inner.selects[0].unalias() if len(inner.selects) == 1 else None
        if isinstance(other, exp.Column) and not other.is_star and clause_of(node) in ("joins", "where"):
            yield Pairing(node, node.this, other)


def described(route: Route) -> Phrase:
    key = "sql-join.declared" if all(hop.is_declared for hop in route) else "sql-join.inferred"
    return phrase(key, links=[f"`{hop}`" for hop in route])


def best_route(
    replay: Replay, starts: Sequence[Relation], goal: str, written: Sequence[str] = ()
) -> tuple[Relation, Route] | None:
    """The shortest; then the one whose columns are most like the written ones; then the one from the first start."""

    def rank(found: tuple[Relation, Route]) -> tuple[int, float]:
        ends = (found[1][0].columns[0].lower(), found[1][-1].to_columns[0].lower())
        return len(found[1]), -sum(max(fuzz.ratio(name.lower(), end) for end in ends) for name in written)

    routes = [(start, route) for start in starts if start.table for route in replay.keys.paths(start.table, goal)]
    return min(routes, key=rank, default=None)


def on(hop: Link, near: str, far: str) -> SqlNode:
    pairs = zip(hop.columns, hop.to_columns, strict=True)
    return exp.and_(*(exp.EQ(this=column_node(a, near), expression=column_node(b, far)) for a, b in pairs))


def add_joins(draft: Draft, replay: Replay, start: Relation, route: Route, before: exp.Join | None = None) -> str:
    """Join the route's tables, and return what the last is called."""
    scopes, select, alias = replay.scopes(start.select), draft.twin(start.select), start.alias
    taken = {name_key(each.alias_or_name) for each in draft.tree.find_all(exp.Table, exp.Subquery)}
    for hop in route:
        new = next(name for n in range(1, 99) if name_key(name := hop.to + str(n) * (n > 1)) not in taken)
        taken.add(name_key(new))
        join = exp.Join(this=table_node(hop.to, new), on=on(hop, alias, new), side=before.side if before else None)
        joins = joins_in(select)
        joins.insert((draft.twin(before).index or 0) if before else len(joins), join)
        select.set("joins", joins)
        alias = new
        # A name that the new table has too would become ambiguous.
        for column in start.select.find_all(exp.Column):
            owner = scopes.owner(column)
            if owner and owner.select is start.select and replay.view.tables[hop.to].spelling(column.name):
                draft.twin(column).set("table", identifier(owner.alias))
    return alias


def nested(route: Route, subject: exp.Column, innermost: Callable[[exp.Column], SqlNode]) -> SqlNode:
    """`subject IN (SELECT …)` through each table before the last; `innermost` makes the condition that reaches that."""
    if len(route) == 1:
        return innermost(subject)
    hop, following = route[:2]
    inner = nested(route[1:], column_node(following.columns[0]), innermost)
    select = exp.select(column_node(hop.to_columns[0])).from_(table_node(hop.to)).where(inner)
    return exp.In(this=subject, query=select.subquery())


def rerouted(replay: Replay, pairing: Pairing, near: Relation, far: Relation) -> tuple[SqlQuery, Route] | None:
    """The query with the two relations paired by their keys."""
    written = (pairing.near.name, pairing.far.name)
    draft, scopes = Draft(pairing.condition.root()), replay.scopes(pairing.condition)
    if near.select is far.select:
        relations = scopes.relations(near.select)
        earlier, later = sorted((near, far), key=relations.index)
        found = best_route(replay, [earlier, *relations[: relations.index(later)]], later.table or "", written)
        if found is None:
            return None
        start, route = found
        alias = add_joins(draft, replay, start, route[:-1], later.join)
        draft.replace(pairing.condition, on(route[-1], alias, later.alias))
        return draft.done(), route
    found = best_route(replay, [near], far.table or "", written)
    if found is None or any(len(hop.columns) > 1 for hop in found[1]):
        return None
    route = found[1]
    target = _column_of(far, route[-1].to_columns[0], scopes, is_qualified=not pairing.is_subquery)
    if pairing.is_subquery:
        draft.replace(pairing.far, target)

    def innermost(subject: exp.Column) -> SqlNode:
        condition = draft.twin(pairing.condition).copy()
        condition.set("this", subject)
        return condition if pairing.is_subquery else exp.EQ(this=subject, expression=target)

    subject = _column_of(near, route[0].columns[0], scopes, is_qualified=bool(pairing.near.table))
    draft.replace(pairing.condition, nested(route, subject, innermost))
    return draft.done(), route


def _column_of(relation: Relation, name: str, scopes: Scopes, is_qualified: bool) -> exp.Column:
    return relation.column(name) if is_qualified or len(scopes.relations(relation.select)) > 1 else column_node(name)


def fixed_by(replay: Replay, relation: Relation) -> set[Relation]:
    """It and the relations of which each of its rows meets one row at most, since they are joined by their own key."""
    scopes, fixed = replay.scopes(relation.select), {relation}
    equalities = [each for each in conditions_of(relation.select) if isinstance(each, exp.EQ)]
    sides = [pair for each in equalities for pair in ((each.this, each.expression), (each.expression, each.this))]
    for _ in scopes.relations(relation.select):
        for known, other in sides:
            origin = scopes.origin(other)
            if origin and scopes.used_by(known) <= fixed and replay.keys.is_unique(origin):
                fixed |= scopes.used_by(other)
    return fixed
