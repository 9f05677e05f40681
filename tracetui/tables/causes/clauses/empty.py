"""The clause after which nothing was left."""

from dataclasses import replace
from itertools import islice, pairwise

from sqlglot import exp

from tracetui.locale import Phrase, phrase, sentences
from tracetui.model import Finding, RuleDoc, Severity
from tracetui.tables.causes.clauses import aggregate, conflict
from tracetui.tables.causes.fix import as_note, finding, with_repair
from tracetui.tables.causes.matches import Match, matches_in
from tracetui.tables.causes.quoting import quoted, shown_value
from tracetui.tables.causes.values import absent
from tracetui.tables.replay.funnel import joining_filters, joins_of
from tracetui.tables.replay.replayer import Replay
from tracetui.tables.sql.parsing import (
    RANGES,
    Draft,
    SqlNode,
    SqlQuery,
    copied,
    is_null,
    other_than,
    query_of,
    replaced,
)
from tracetui.tables.sql.selects import filters_of, joins_in, rows_of, set_filters, standalone

DOC = RuleDoc("sql-empty", Severity.WARNING, fixed_in="table")
JOIN = RuleDoc("sql-join-empty", Severity.WARNING)


def explain(query: SqlQuery, replay: Replay) -> list[Finding]:
    """Why a query that no fix helps is empty."""
    tables = replay.tables_in(query)
    if len(tables) == 1 and not tables[0].row_count:
        name = replay.source.name if replay.source.sheet else tables[0].name
        return [finding(DOC, phrase("sql-empty.no-rows", table=name), advice=phrase("sql-empty.fill-in"))]
    found = _in_part(replay, query.tree)
    message = phrase("sql-empty.none-left", count=tables[0].row_count) if len(tables) == 1 else None
    found = found or [finding(DOC, message or phrase("sql-empty.nothing"))]
    # A count of 0 is an answer, unless a value was looked for in vain or a repair gives another.
    is_count = 0 in next(iter(replay.run(query).rows), ())
    is_plain = all(each.rule in (DOC.name, JOIN.name) and not each.repair for each in found)
    is_answer = is_count and is_plain and not any(match.is_dead for match in matches_in(query.tree, replay))
    return list(map(as_note, found)) if is_answer else found


def _in_part(replay: Replay, part: SqlNode) -> list[Finding]:
    part = part.unnest()
    if isinstance(part, exp.SetOperation):
        return _in_set_operation(replay, part)
    if not isinstance(part, exp.Select):
        return []
    joining = joining_filters(part, replay, len(joins_in(part)))
    if replay.finds_nothing(rows_of(part, "where").where(*copied(joining))):
        sources = [node.this for node in part.find_all(exp.Subquery, exp.CTE) if not node.find_ancestor(exp.Where)]
        return _in_subqueries(replay, sources) or _in_join(replay, part)
    if part.args.get("where") and (found := _in_where(replay, part)):
        return found
    return _in_later_clause(replay, part)


def _in_join(replay: Replay, select: exp.Select) -> list[Finding]:
    for place, ((_, before), (join, after)) in enumerate(pairwise(joins_of(select, replay))):
        if before and after == 0:
            if dead := _dead_in(join, replay):
                return [absent.explain(dead)]
            own = replay.count(rows_of(select, "where", "joins").from_(join.this.copy())) or 0
            # A join with no ON may have its conditions in the WHERE.
            moved = other_than(joining_filters(select, replay, place + 1), joining_filters(select, replay, place))
            draft = Draft(select.root())
            outer = draft.twin(joins_in(select)[place]).on(*copied(moved), copy=False)
            message = phrase("sql-join-empty.found", join=quoted(outer), count=before, own=own)
            outer.set("kind", None)
            outer.set("side", "LEFT")
            set_filters(draft.twin(select), other_than(filters_of(select), moved))
            return [with_repair(finding(JOIN, message), draft.done(), replay, phrase("sql-join-empty.left"))]
    return []


def _dead_in(part: SqlNode, replay: Replay) -> list[Match]:
    """The values that it looks for in vain, in the first column that has such."""
    dead = [m for m in matches_in(part, replay) if m.condition.parent_select is part.parent_select and m.is_in_vain]
    return [match for match in dead if match.stored is dead[0].stored]


def _in_set_operation(replay: Replay, operation: exp.SetOperation) -> list[Finding]:
    sides = [operation.this] if isinstance(operation, exp.Except) else [operation.this, operation.expression]
    if found := _in_subqueries(replay, sides):
        return found
    first, second = (replay.count(standalone(side)) or 0 for side in (operation.this, operation.expression))
    if isinstance(operation, exp.Intersect):
        return [finding(conflict.DOC, phrase("sql-conflict.intersect", first=first, count=second))]
    if isinstance(operation, exp.Except):
        return [finding(DOC, phrase("sql-empty.except", count=first))]
    return []


def _in_subqueries(replay: Replay, parts: list[SqlNode]) -> list[Finding]:
    for part in parts:
        if replay.run(query_of(standalone(part))).is_empty and (found := _in_part(replay, part)):
            return found
    return []


def _in_where(replay: Replay, select: exp.Select) -> list[Finding]:
    conditions = filters_of(select)
    rows = rows_of(select, "where")
    unmet = (each for each in conditions if replay.finds_nothing(rows.where(each.copy())))
    found = [each for condition in islice(unmet, 3) for each in _in_condition(replay, condition, rows)]
    first, *rest = dict.fromkeys(found) or [conflict.explain(select, replay)]
    if first is None:
        return []
    for condition in conditions:
        first = first if first.repair else _with_empty_cells(first, replay, condition)
    return [first, *filter(None, rest)]


def _with_empty_cells(found: Finding, replay: Replay, condition: SqlNode) -> Finding:
    """`<>` does not do what it plainly says: it drops them."""
    side, value = condition.this, condition.args.get("expression")
    if not (isinstance(condition, exp.NEQ) and isinstance(side, exp.Column) and isinstance(value, exp.Literal)):
        return found
    fact = phrase("sql-empty.drops-empty", condition=quoted(condition), column=side.name)
    repaired = with_repair(found, replaced(condition, exp.paren(exp.or_(condition, is_null(side)))), replay, fact)
    return replace(repaired, advice=phrase("sql-empty.add-is-null")) if repaired.repair else found


def _in_condition(replay: Replay, condition: SqlNode, rows: exp.Select) -> list[Finding]:
    select = condition.parent_select
    subqueries = [node for node in condition.find_all(exp.Select) if node.parent_select is select]
    if not isinstance(condition, exp.Not) and (found := _in_subqueries(replay, list(subqueries))):
        return found
    if dead := _dead_in(condition, replay):
        return [absent.explain(dead)]
    if placeholder := absent.instead_of_null(condition, replay):
        return [placeholder]
    if (row_count := replay.count(rows)) is None:
        return [finding(DOC, phrase("sql-empty.unmet", condition=quoted(condition)))]
    within = condition.this.unnest() if isinstance(condition, exp.Not) else condition
    if subqueries and isinstance(within, exp.In | exp.Exists):
        key = "sql-join-empty.none-within" if within is condition else "sql-join-empty.all-within"
        message = phrase(key, condition=quoted(condition), count=row_count)
        return [finding(JOIN, message, _yield_of(replay, subqueries[0]))]
    message = phrase("sql-empty.condition", condition=quoted(condition), count=row_count)
    if isinstance(condition, exp.EQ | exp.NEQ) and isinstance(condition.expression, exp.Null):
        test = is_null(condition.this)
        repaired = replaced(condition, test if isinstance(condition, exp.EQ) else exp.Not(this=test))
        message = sentences(message, phrase("sql-empty.null"))
        return [with_repair(finding(DOC, message, advice=phrase("sql-empty.use-is-null")), repaired, replay)]
    subject = condition.find(exp.Column)
    cells = replay.cells(subject) if subject else None
    evidence = [_extent(replay, condition)] if isinstance(condition, (*RANGES, exp.EQ)) else []
    evidence += [_yield_of(replay, subquery) for subquery in subqueries[:2]]
    if cells and cells.empty_count and not cells.is_partial:
        evidence.append(phrase("sql-empty.empty-cells", column=cells.name, count=cells.empty_count))
    return [finding(DOC, message, *evidence, column=cells.name if cells else None)]


def _extent(replay: Replay, condition: SqlNode) -> Phrase | None:
    select = condition.parent_select
    if select is None or condition.this.find(exp.Select):
        return None
    ends = (exp.Min(this=condition.this.copy()), exp.Max(this=condition.this.copy()))
    rows = replay.probe(rows_of(select, "where").select(*ends, append=False)).rows
    if not rows or rows[0][0] is None or (isinstance(rows[0][0], str) and isinstance(condition, exp.EQ)):
        return None
    return _range(condition.this, *rows[0])


def _range(measure: SqlNode, low: object, high: object) -> Phrase:
    return phrase("sql-empty.range", measure=quoted(measure), low=shown_value(low), high=shown_value(high))


def _yield_of(replay: Replay, subquery: exp.Select) -> Phrase | None:
    result = replay.probe(standalone(subquery))
    if not result.rows:
        return None
    first = shown_value(result.rows[0][0])
    if result.count == 1:
        return phrase("sql-empty.subquery-value", value=first)
    return phrase("sql-empty.subquery-rows", count=result.count, value=first)


def _in_later_clause(replay: Replay, select: exp.Select) -> list[Finding]:
    unlimited = standalone(select, "limit", "offset")
    count = replay.count(unlimited)
    if count and (clause := select.args.get("offset") or select.args.get("limit")):
        return [finding(DOC, phrase("sql-empty.limit", count=count, clause=quoted(clause)))]
    having = select.args.get("having")
    if count != 0 or having is None:
        return []
    if found := aggregate.always_one(replay, select):
        return [found]
    groups = standalone(select, "limit", "offset", "having", "order", "distinct")
    message = phrase("sql-empty.having", clause=quoted(having), count=replay.count(groups) or 0)
    measure = having.find(exp.AggFunc)
    rows = replay.probe(groups.select(measure.copy(), append=False).distinct()).rows if measure else ()
    values = sorted(row[0] for row in rows if isinstance(row[0], int | float))
    if measure is None or not values:
        return [finding(DOC, message)]
    if len(values) == 1:
        return [finding(DOC, message, phrase("sql-empty.constant", measure=quoted(measure), value=values[0]))]
    return [finding(DOC, message, _range(measure, values[0], values[-1]))]
