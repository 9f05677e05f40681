"""The rows that are left after each join and filter of a query."""

from collections.abc import Iterator
from typing import NamedTuple

from sqlglot import exp

from tracetui.tables.replay.replayer import Replay
from tracetui.tables.sql.parsing import SqlNode, copied, other_than, to_sql
from tracetui.tables.sql.selects import filters_of, joins_in, rows_of, standalone


class Stage(NamedTuple):
    clause: str
    rows: int
    depth: int = 0
    """How many queries it is inside of."""


def joins_of(select: exp.Select, replay: Replay) -> Iterator[tuple[SqlNode, int | None]]:
    """The FROM and each JOIN, with the rows after it."""
    joins = joins_in(select)
    for count, clause in enumerate([select.args["from_"], *joins] if select.args.get("from_") else []):
        rows = rows_of(select, "where")
        rows.set("joins", copied(joins[:count]))
        # Tables that are joined in the WHERE would be counted as every row with every row.
        rows.where(*copied(joining_filters(select, replay, count)), copy=False)
        yield clause, replay.count(rows)


def stages(tree: SqlNode, replay: Replay) -> Iterator[Stage]:
    """Subqueries come first. What cannot be counted alone, or in time, is left out."""
    for select in replay.scopes(tree).selects:
        depth, outer = 0, select.parent_select
        while outer:
            depth, outer = depth + 1, outer.parent_select
        yield from (Stage(clause, rows, depth) for clause, rows in _counted(select, replay) if rows is not None)


def _counted(select: exp.Select, replay: Replay) -> Iterator[tuple[str, int | None]]:
    yield from ((to_sql(clause).strip(), rows) for clause, rows in joins_of(select, replay))
    joining = joining_filters(select, replay, len(joins_in(select)))
    rows = rows_of(select, "where").where(*copied(joining))
    for index, condition in enumerate(other_than(filters_of(select), joining)):
        rows = rows.where(condition.copy())
        yield f"{'AND' if index else 'WHERE'} {to_sql(condition)}", replay.count(rows)
    later = ["group", "having", "limit"]
    for index, key in enumerate(later):
        if clause := select.args.get(key):
            dropped = [*later[index + 1 :], "offset", "order", "distinct"] if key != "limit" else []
            yield to_sql(clause).strip(), replay.count(standalone(select, *dropped))


def joining_filters(select: exp.Select, replay: Replay, joins: int) -> list[SqlNode]:
    """The equalities in the WHERE between tables that are there after so many joins, where one has no ON."""
    scopes = replay.scopes(select)
    present = set(scopes.relations(select)[: joins + 1])
    loose = {each for each in present if each.join and not each.join.args.get("on", exp.true()).find(exp.Column)}
    equalities = (each for each in filters_of(select) if isinstance(each, exp.EQ))
    return [each for each in equalities if len(used := scopes.used_by(each)) > 1 and used <= present and used & loose]
