"""The clause after which nothing was left."""

from dataclasses import replace

from sqlglot import exp

from tracetui.locale import Phrase, phrase, sentences
from tracetui.model import Finding, RuleDoc, Severity
from tracetui.tables.causes.clauses import conflict
from tracetui.tables.causes.fix import finding
from tracetui.tables.causes.matches import matches_in
from tracetui.tables.causes.quoting import quoted, shown_value
from tracetui.tables.causes.values import absent
from tracetui.tables.replay.replayer import Replay, rows_of, standalone
from tracetui.tables.sql.parsing import RANGES, SqlNode, SqlQuery, conjuncts, query_of

DOC = RuleDoc("sql-empty", Severity.WARNING)


def explain(query: SqlQuery, replay: Replay) -> list[Finding]:
    """Why a query that no fix helps is empty."""
    if not replay.table.row_numbers:
        return [finding(DOC, phrase("sql-empty.no-rows", table=replay.table.name), advice=phrase("sql-empty.fill-in"))]
    found = _in_part(query, replay, query.tree) if query.tree else []
    return found or [finding(DOC, phrase("sql-empty.none-left", count=len(replay.table.row_numbers)))]


def _in_part(query: SqlQuery, replay: Replay, part: SqlNode) -> list[Finding]:
    part = part.unnest()
    if isinstance(part, exp.SetOperation):
        return _in_set_operation(query, replay, part)
    if not isinstance(part, exp.Select):
        return []
    if _count(replay, rows_of(part, "where").limit(1)) == 0:
        sources = [node.this for node in part.find_all(exp.Subquery, exp.CTE) if not node.find_ancestor(exp.Where)]
        joins = [finding(DOC, phrase("sql-empty.join", join=quoted(join))) for join in part.args.get("joins") or ()]
        return _in_subqueries(query, replay, sources) or joins[:1]
    if part.args.get("where") and (found := _in_where(query, replay, part)):
        return found
    return _in_later_clause(replay, part)


def _in_set_operation(query: SqlQuery, replay: Replay, operation: exp.SetOperation) -> list[Finding]:
    sides = [operation.this] if isinstance(operation, exp.Except) else [operation.this, operation.expression]
    if found := _in_subqueries(query, replay, sides):
        return found
    first, second = (_count(replay, side) or 0 for side in (operation.this, operation.expression))
    if isinstance(operation, exp.Intersect):
        return [finding(DOC, phrase("sql-empty.intersect", first=first, count=second))]
    if isinstance(operation, exp.Except):
        return [finding(DOC, phrase("sql-empty.except", count=first))]
    return []


def _in_subqueries(query: SqlQuery, replay: Replay, parts: list[SqlNode]) -> list[Finding]:
    for part in parts:
        if replay.run(query_of(_alone(part))).is_empty and (found := _in_part(query, replay, part)):
            return found
    return []


def _in_where(query: SqlQuery, replay: Replay, select: exp.Select) -> list[Finding]:
    conditions = conjuncts(select.args["where"].this)
    flags = [exp.Case(ifs=[exp.If(this=c.copy(), true=exp.Literal.number(1))]) for c in conditions]
    probe = rows_of(select, "where").select(*flags, "COUNT(*)", append=False)
    rows = replay.probe(probe.group_by(*(str(index + 1) for index in range(len(flags))))).rows
    counts = {tuple(map(bool, row[:-1])): int(row[-1] or 0) for row in rows}
    if not counts or any(map(all, counts)):
        return []
    unmet = [condition for index, condition in enumerate(conditions) if not any(met[index] for met in counts)]
    found = [each for condition in unmet[:3] for each in _in_condition(query, replay, condition, sum(counts.values()))]
    first, *rest = dict.fromkeys(found or [conflict.explain(query, replay, select, counts)])
    for condition in conditions:
        first = first if first.repair else _with_trap_avoided(first, query, replay, condition)
    extra = None if first.repair else _superfluous(conditions, counts)
    if extra is not None:
        kept = exp.and_(*(condition.copy() for condition in conditions if condition is not extra))
        fact = phrase("sql-conflict.superfluous", condition=quoted(extra))
        first = _with_repair(first, query.edit([(select.args["where"].this, kept)]), replay, fact)
    return [first, *rest]


def _with_trap_avoided(found: Finding, query: SqlQuery, replay: Replay, condition: SqlNode) -> Finding:
    """Where SQL does not do what the condition plainly says."""
    if not isinstance(condition, exp.EQ | exp.NEQ):
        return found
    side, other = condition.this, condition.expression
    if isinstance(condition, exp.NEQ) and isinstance(side, exp.Column) and isinstance(other, exp.Literal):
        meant: SqlNode = exp.paren(exp.or_(condition.copy(), exp.Is(this=side.copy(), expression=exp.Null())))
        fact = phrase("sql-empty.drops-empty", condition=quoted(condition), column=side.name)
        advice = phrase("sql-empty.add-is-null")
    elif isinstance(condition, exp.EQ) and isinstance(other, exp.Subquery):
        meant = exp.In(this=side.copy(), query=other.copy())
        fact = phrase("sql-empty.first-row-only")
        advice = phrase("sql-empty.use-in")
    else:
        return found
    repaired = _with_repair(found, query.edit([(condition, meant)]), replay, fact)
    return replace(repaired, advice=advice) if repaired.repair else found


def _superfluous(conditions: list[SqlNode], counts: dict[tuple[bool, ...], int]) -> SqlNode | None:
    """The one condition without which the others name a single row. Dropping any other would change the question."""
    spare = []
    for index, condition in enumerate(conditions):
        others = conditions[:index] + conditions[index + 1 :]
        if counts.get(tuple(other != index for other in range(len(conditions)))) == 1 and any(map(_names_rows, others)):
            spare.append(condition)
    # A range or an exclusion is what the customer asks, as with "in stock", not a way of naming the row.
    return spare[0] if len(spare) == 1 and _is_match(spare[0]) else None


def _is_match(condition: SqlNode) -> bool:
    return isinstance(condition, exp.EQ | exp.Like) and not condition.args.get("negate")


def _names_rows(condition: SqlNode) -> bool:
    return _is_match(condition) and (condition.expression.is_string or isinstance(condition.expression, exp.Subquery))


def _in_condition(query: SqlQuery, replay: Replay, condition: SqlNode, row_count: int) -> list[Finding]:
    select = condition.parent_select
    subqueries = [node for node in condition.find_all(exp.Select) if node.parent_select is select]
    if not isinstance(condition, exp.Not) and (found := _in_subqueries(query, replay, list(subqueries))):
        return found
    inside = set(map(id, condition.dfs()))
    dead = [
        match
        for match in matches_in(query, replay)
        if id(match.condition) in inside and match.condition.parent_select is select
        if not match.is_negated and match.is_dead
    ]
    if dead:
        return [absent.explain([match for match in dead if match.column is dead[0].column])]
    message = phrase("sql-empty.condition", condition=quoted(condition), count=row_count)
    if isinstance(condition, exp.EQ | exp.NEQ) and isinstance(condition.expression, exp.Null):
        test = exp.Is(this=condition.this.copy(), expression=exp.Null())
        repaired = query.edit([(condition, test if isinstance(condition, exp.EQ) else exp.Not(this=test))])
        message = sentences(message, phrase("sql-empty.null"))
        return [_with_repair(finding(DOC, message, advice=phrase("sql-empty.use-is-null")), repaired, replay)]
    subject = condition.find(exp.Column)
    cells = replay.view.cells(subject.name) if subject else None
    evidence = [_extent(replay, condition)] if isinstance(condition, (*RANGES, exp.EQ)) else []
    evidence += [_yield_of(replay, subquery) for subquery in subqueries[:2]]
    if cells and cells.empty_count:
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
    count = _count(replay, unlimited)
    if count and (clause := select.args.get("offset") or select.args.get("limit")):
        return [finding(DOC, phrase("sql-empty.limit", count=count, clause=quoted(clause)))]
    having = select.args.get("having")
    if count != 0 or having is None:
        return []
    groups = standalone(select, "limit", "offset", "having", "order", "distinct")
    message = phrase("sql-empty.having", clause=quoted(having), count=_count(replay, groups) or 0)
    measure = having.find(exp.AggFunc)
    rows = replay.probe(groups.select(measure.copy(), append=False).distinct()).rows if measure else ()
    values = sorted(row[0] for row in rows if isinstance(row[0], int | float))
    if measure is None or not values:
        return [finding(DOC, message)]
    if len(values) == 1:
        return [finding(DOC, message, phrase("sql-empty.constant", measure=quoted(measure), value=values[0]))]
    return [finding(DOC, message, _range(measure, values[0], values[-1]))]


def _alone(part: SqlNode) -> SqlNode:
    part = part.unnest()
    return standalone(part) if isinstance(part, exp.Select) else part.copy()


def _count(replay: Replay, part: SqlNode) -> int | None:
    """None if the part cannot run alone, as when it refers to the query around it."""
    result = replay.probe(_alone(part))
    return None if result.has_failed else result.count


def _with_repair(found: Finding, repaired: SqlQuery, replay: Replay, *facts: Phrase) -> Finding:
    if not replay.run(repaired).has_rows:
        return found
    return replace(found, repair=repaired.sql, evidence=(*found.evidence, *facts))
