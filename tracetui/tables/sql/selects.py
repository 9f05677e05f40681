"""The parts of a SELECT, and smaller queries made from it."""

from collections.abc import Sequence

from sqlglot import exp

from tracetui.tables.sql.parsing import SqlNode, conjuncts


def joins_in(select: exp.Select) -> list[exp.Join]:
    return list(select.args.get("joins") or ())


def filters_of(select: exp.Select) -> list[SqlNode]:
    """The conditions of its WHERE."""
    return conjuncts(where.this) if (where := select.args.get("where")) else []


def set_filters(select: exp.Select, conditions: Sequence[SqlNode]) -> None:
    select.set("where", exp.Where(this=exp.and_(*conditions)) if conditions else None)


def conditions_of(select: exp.Select) -> list[SqlNode]:
    """Of its joins and its WHERE."""
    own = [each for join in joins_in(select) for each in conjuncts(join.args.get("on") or exp.true())]
    return [each for each in own + filters_of(select) if each != exp.true()]


def aggregates_of(select: exp.Select) -> list[exp.AggFunc]:
    """Its own: not those of a subquery or a window, nor `MAX(a, b)`."""
    found = (node for node in select.find_all(exp.AggFunc, bfs=False) if node.parent_select is select)
    plain = (node for node in found if not isinstance(node.parent, exp.Window))
    return [node for node in plain if not (isinstance(node, exp.Min | exp.Max) and node.expressions)]


def group_keys(select: exp.Select) -> list[SqlNode]:
    group = select.args.get("group")
    return [spelt_out(key, select) for key in group.expressions] if group else []


def spelt_out(key: SqlNode, select: exp.Select) -> SqlNode:
    """A copy of what is grouped or ordered by, with the expression for an alias or a position."""
    if key.is_int and 0 < int(key.name) <= len(select.selects):
        return select.selects[int(key.name) - 1].unalias().copy()
    is_name = isinstance(key, exp.Column) and not key.table
    named = (each.this for each in select.selects if is_name and each.alias.lower() == key.name.lower())
    return next(named, key).copy()


def rows_of(select: exp.Select, *dropped: str) -> exp.Select:
    """The rows that a SELECT starts from, before grouping, ordering and limits."""
    copy = standalone(select, "group", "having", "order", "limit", "offset", "distinct", *dropped)
    return copy.select("1", append=False, copy=False)


def standalone(part: SqlNode, *dropped: str) -> exp.Select:
    """A copy of a subquery, less the dropped clauses, that still knows the names defined by the whole query's WITH."""
    copy = part.unnest().copy()
    for clause in dropped:
        copy.set(clause, None)
    definitions = part.root().args.get("with_")
    if definitions and not copy.args.get("with_"):
        copy.set("with_", definitions.copy())
    return copy  # type: ignore[return-value]  # a set operation has the methods that callers use
