"""A join repeats a row for each of its many partners, and the query forgets that."""

from collections.abc import Iterator
from contextlib import suppress

from sqlglot import exp
from sqlglot.errors import SqlglotError
from sqlglot.optimizer.merge_subqueries import merge_subqueries
from sqlglot.optimizer.qualify import qualify

from tracetui.locale import phrase
from tracetui.model import RuleDoc, Severity
from tracetui.tables.causes.fix import Correction, finding
from tracetui.tables.causes.joins.routes import fixed_by
from tracetui.tables.causes.quoting import quoted
from tracetui.tables.replay.replayer import Replay
from tracetui.tables.sql.parsing import Draft, SqlNode, SqlQuery, copied, is_null, other_than, query_of
from tracetui.tables.sql.scopes import Relation, clause_of
from tracetui.tables.sql.selects import (
    aggregates_of,
    conditions_of,
    filters_of,
    group_keys,
    joins_in,
    rows_of,
    set_filters,
)

INFLATED = RuleDoc("sql-fan-out", Severity.WARNING)
MANY_SIDE = RuleDoc("sql-many-side", Severity.WARNING)
_ROWS_TO_A_GROUP = 1.5
"""With no more than this on average, a group stands for one row, give or take namesakes."""


def inflated(query: SqlQuery, replay: Replay) -> Iterator[Correction]:
    for select in (each for form in (query, *_flattened(query, replay)) for each in _joining_selects(form, replay)):
        scopes = replay.scopes(select)
        for total in aggregates_of(select):
            owners = scopes.used_by(total)
            takes_repeats = isinstance(total, exp.Sum | exp.Avg | exp.Count) and not total.find(exp.Distinct)
            if not takes_repeats or total.find(exp.Select) or len(owners) != 1:
                continue
            [own] = owners
            fixed = fixed_by(replay, own) if own.table and own.select is select else set(scopes.relations(select))
            many = [each for each in scopes.relations(select) if each not in fixed]
            if many and all(each.table for each in many) and _counts_own_rows(total, own, many, replay):
                yield from _if_repeated(total, own, many, replay)


def _flattened(query: SqlQuery, replay: Replay) -> Iterator[SqlQuery]:
    """With the tables of its plain CTEs and subqueries brought into the SELECT that adds them up."""
    if not (query.tree.find(exp.Join) and query.tree.find(exp.AggFunc)):
        return
    scopes = replay.scopes(query.tree)
    if all(each.table for select in scopes.selects for each in scopes.relations(select)):
        return
    schema: dict[str, object] = {each.name: dict.fromkeys(each.columns, "text") for each in replay.tables_in(query)}
    with suppress(SqlglotError):
        tree = merge_subqueries(qualify(query.tree.copy(), dialect="sqlite", schema=schema, identify=False))
        for alias in list(tree.find_all(exp.Alias)):
            if alias.parent is tree and alias.alias.startswith("_col_"):
                alias.replace(alias.this)
        yield query_of(tree)


def _counts_own_rows(total: SqlNode, own: Relation, many: list[Relation], replay: Replay) -> bool:
    """`COUNT(client.name)`, like `COUNT(*)`, may be meant to count the joined rows."""
    if not isinstance(total, exp.Count):
        return total.find(exp.Case, exp.Predicate, exp.If) is None
    is_parent = _is_parent(own, many, replay)
    origin = replay.origin(total.this)
    if origin is None or (is_parent and not replay.keys.is_unique(origin)):
        return False
    if is_parent or not own.select.args.get("group"):
        return True
    # Where another table is the one that nothing repeats, the count is that of its rows.
    everything = set(replay.scopes(total).relations(own.select))
    return not any(fixed_by(replay, each) >= everything for each in many)


def _if_repeated(total: SqlNode, own: Relation, many: list[Relation], replay: Replay) -> Iterator[Correction]:
    select, row = own.select, _row(own, replay)
    rows = rows_of(select).where(exp.Not(this=is_null(total.this)))
    groups = rows.select("COUNT(*) AS n", append=False).group_by(*group_keys(select), row.copy())
    counted = replay.probe(exp.select("SUM(n)", "COUNT(*)").from_(groups.subquery())).rows
    if not counted or counted[0][0] in (None, counted[0][1]):
        return
    keys = group_keys(select) if _is_parent(own, many, replay) else []
    group_count = (replay.count(rows.group_by(*keys)) if keys else None) or 1
    if isinstance(total, exp.Count) and int(counted[0][1] or 0) <= _ROWS_TO_A_GROUP * group_count:
        return  # Nobody counts the one client that a filter or a group names: it is the orders that are counted.
    draft = Draft(select.root())
    if not _as_exists(draft, many, replay):
        for same in (each for each in aggregates_of(select) if each == total):
            draft.replace(same.this, _once(total, row, many, own))
    tables = [f"`{each.table}`" for each in many]
    message = phrase("sql-fan-out.found", total=quoted(total), table=own.table, many=tables)
    counts = phrase("sql-fan-out.counts", joined=counted[0][0], count=counted[0][1], table=own.table)
    yield Correction(finding(INFLATED, message, counts), draft.done())


def _is_parent(own: Relation, many: list[Relation], replay: Replay) -> bool:
    return all(own in fixed_by(replay, each) for each in many)


def _row(relation: Relation, replay: Replay) -> exp.Column:
    key = replay.view.tables[relation.table or ""].outline.key
    return relation.column(key[0] if len(key) == 1 else "rowid")


def _once(total: SqlNode, row: exp.Column, many: list[Relation], own: Relation) -> SqlNode:
    """What to add up so that each row counts once, in a query that needs the other tables' rows too."""
    if isinstance(total, exp.Count):
        return exp.Distinct(expressions=[row.copy()])
    partners = exp.Anonymous(this="JSON_ARRAY", expressions=[each.column("rowid") for each in many])
    firsts = rows_of(own.select).select(row.copy(), exp.Min(this=partners.copy()), append=False)
    firsts = firsts.group_by(*group_keys(own.select), row.copy())
    is_first = exp.In(this=exp.Tuple(expressions=[row.copy(), partners]), query=firsts.subquery())
    return exp.Case(ifs=[exp.If(this=is_first, true=total.this.copy())])


def _as_exists(draft: Draft, moved: list[Relation], replay: Replay) -> bool:
    """Take out of the join the relations that only filter, and ask that they exist. False if the query needs more."""
    select, scopes = moved[0].select, replay.scopes(moved[0].select)
    uses = (column for column in select.find_all(exp.Column) if scopes.owner(column) in moved)
    only_filter = all(use.parent_select is select and clause_of(use) in ("joins", "where") for use in uses)
    if not (only_filter and _is_plain(select)):
        return False
    inside = [each for each in conditions_of(select) if scopes.used_by(each) & set(moved)]
    outer = [each for each in moved if each.join and each.join.side]
    if outer and (len(outer) < len(moved) or any(clause_of(each) == "where" for each in inside)):
        return False
    inner = exp.select("1").from_(moved[0].node.copy()).where(*copied(inside))
    inner.set("joins", [exp.Join(this=each.node.copy()) for each in moved[1:]])
    return _without(draft, moved, [] if outer else [exp.Exists(this=inner)], replay)


def _without(draft: Draft, gone: list[Relation], added: list[SqlNode], replay: Replay) -> bool:
    """Take the relations and their conditions out of their SELECT."""
    select, scopes = gone[0].select, replay.scopes(gone[0].select)
    first, *others = (each for each in scopes.relations(select) if each not in gone)
    if first.join and first.join.side:
        return False
    kept = [each for each in conditions_of(select) if not scopes.used_by(each) & set(gone)]
    joins = []
    for relation in others:
        own = [each for each in kept if each.find_ancestor(exp.Join) is relation.join]
        kept = other_than(kept, own)
        side = relation.join.side if relation.join else None
        joins.append(exp.Join(this=relation.node.copy(), side=side, on=exp.and_(*own) if own else None))
    twin = draft.twin(select)
    twin.set("from_", exp.From(this=first.node.copy()))
    twin.set("joins", joins)
    set_filters(twin, [*kept, *added])
    return True


def _is_plain(select: exp.Select) -> bool:
    return not any(join.method or join.args.get("using") or join.side not in ("", "LEFT") for join in joins_in(select))


def excluded_on_many_side(query: SqlQuery, replay: Replay) -> Iterator[Correction]:
    """`pet.type != 'cat'` keeps whoever has a cat and a dog."""
    for select in _joining_selects(query, replay):
        scopes = replay.scopes(select)
        listed = {owner for each in select.selects for owner in scopes.used_by(each)}
        if len(listed) != 1 or select.is_star or aggregates_of(select) or not _is_plain(select):
            continue
        [own] = listed
        if own.table is None or own.select is not select or select.args.get("limit"):
            continue
        for condition in filters_of(select):
            unequal = _exclusion(condition)
            other = scopes.owner(unequal.this) if unequal else None
            if unequal and other and other.select is select and other not in fixed_by(replay, own):
                yield from _if_both(own, condition, unequal, replay)


def _exclusion(condition: SqlNode) -> exp.NEQ | None:
    """`x != 'a'`, perhaps with `OR x IS NULL`."""
    parts = list(condition.flatten()) if isinstance(condition, exp.Or) else [condition]
    rest = [each for each in parts if not isinstance(each, exp.Is)]
    only = rest[0] if len(rest) == 1 else None
    is_simple = only and isinstance(only.this, exp.Column) and isinstance(only.expression, exp.Literal)
    return only if is_simple and isinstance(only, exp.NEQ) else None


def _if_both(own: Relation, condition: SqlNode, unequal: exp.NEQ, replay: Replay) -> Iterator[Correction]:
    select, scopes, row = own.select, replay.scopes(own.select), _row(own, replay)
    equal = exp.EQ(this=unequal.this.copy(), expression=unequal.expression.copy())
    others = [each for each in filters_of(select) if each is not condition]
    joining = [each.copy() for each in others if len(scopes.used_by(each)) > 1]
    having = rows_of(select, "where").select(row.copy(), append=False).where(*joining, equal)
    returned = rows_of(select).select(row.copy(), append=False).distinct()
    has_too = exp.In(this=row.copy(), query=having.subquery())
    if not (wrongly := replay.count(returned.where(has_too.copy()))):
        return
    draft, gone = Draft(select.root()), [each for each in scopes.relations(select) if each is not own]
    is_alone = all(scopes.used_by(each) <= {own} or len(scopes.used_by(each)) > 1 for each in others)
    if not (is_alone and not select.args.get("order") and _without(draft, gone, [exp.Not(this=has_too)], replay)):
        draft.replace(condition, exp.Not(this=has_too))
    message = phrase("sql-many-side.found", condition=quoted(unequal), table=own.table, equal=quoted(equal))
    counts = phrase("sql-many-side.counts", wrongly=wrongly, count=replay.count(returned) or wrongly, table=own.table)
    yield Correction(finding(MANY_SIDE, message, counts, column=unequal.this.name), draft.done())


def _joining_selects(query: SqlQuery, replay: Replay) -> list[exp.Select]:
    return [each for each in replay.scopes(query.tree).selects if each.args.get("joins")]
