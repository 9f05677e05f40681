"""The clause after which nothing was left."""

from dataclasses import replace
from itertools import islice, pairwise

from sqlglot import exp

from tracetui.locale import Phrase, phrase, sentences
from tracetui.model import Finding, RuleDoc, Severity
from tracetui.tables.causes.clauses import aggregate, conflict
from tracetui.tables.causes.fix import as_note, finding
from tracetui.tables.causes.matches import Match, matches_in
from tracetui.tables.causes.quoting import quoted, shown_value
from tracetui.tables.causes.values import absent
from tracetui.tables.replay.funnel import joins_of
from tracetui.tables.replay.replayer import Replay, rows_of, standalone
from tracetui.tables.sql.parsing import RANGES, SqlNode, SqlQuery, conjuncts, query_of

DOC = RuleDoc("sql-empty", Severity.WARNING, fixed_in="table")
JOIN = RuleDoc("sql-join-empty", Severity.WARNING)


def explain(query: SqlQuery, replay: Replay) -> list[Finding]:
    """Why a query that no fix helps is empty."""
    tables = replay.tables_in(query)
    if len(tables) == 1 and not tables[0].row_count:
        name = replay.source.name if replay.source.sheet else tables[0].name
        return [finding(DOC, phrase("sql-empty.no-rows", table=name), advice=phrase("sql-empty.fill-in"))]
    found = _in_part(query, replay, query.tree) if query.tree else []
    message = phrase("sql-empty.none-left", count=tables[0].row_count) if len(tables) == 1 else None
    found = found or [finding(DOC, message or phrase("sql-empty.nothing"))]
    # A count of 0 is an answer, unless a value was looked for in vain or a repair gives another.
    is_count = 0 in next(iter(replay.run(query).rows), ())
    is_plain = all(each.rule in (DOC.name, JOIN.name) and not each.repair for each in found)
    is_answer = is_count and is_plain and not any(match.is_dead for match in matches_in(query, replay))
    return list(map(as_note, found)) if is_answer else found


def _in_part(query: SqlQuery, replay: Replay, part: SqlNode) -> list[Finding]:
    part = part.unnest()
    if isinstance(part, exp.SetOperation):
        return _in_set_operation(query, replay, part)
    if not isinstance(part, exp.Select):
        return []
    if replay.count(rows_of(part, "where").limit(1)) == 0:
        sources = [node.this for node in part.find_all(exp.Subquery, exp.CTE) if not node.find_ancestor(exp.Where)]
        return _in_subqueries(query, replay, sources) or _in_join(query, replay, part)
    if part.args.get("where") and (found := _in_where(query, replay, part)):
        return found
    return _in_later_clause(replay, part)


def _in_join(query: SqlQuery, replay: Replay, select: exp.Select) -> list[Finding]:
    for (_, before), (join, after) in pairwise(joins_of(select, replay)):
        if before and after == 0:
            own = replay.count(rows_of(select, "where", "joins").from_(join.this.copy())) or 0
            found = finding(JOIN, phrase("sql-join-empty.found", join=quoted(join), count=before, own=own))
            if dead := _dead_in(join, query, replay):
                return [absent.explain(dead)]
            outer = exp.Join(this=join.this.copy(), on=join.args.get("on", exp.true()).copy(), side="LEFT")
            fact = phrase("sql-join-empty.left")
            return [_with_repair(found, query.edit([(join, outer)]), replay, fact) if join.args.get("on") else found]
    return []


def _dead_in(part: SqlNode, query: SqlQuery, replay: Replay) -> list[Match]:
    """The values that it looks for in vain, in the first column that has such."""
    inside = set(map(id, part.dfs()))
    own = (each for each in matches_in(query, replay) if id(each.condition) in inside and not each.is_negated)
    dead = [match for match in own if match.condition.parent_select is part.parent_select and match.is_dead]
    return [match for match in dead if match.stored is dead[0].stored]


def _in_set_operation(query: SqlQuery, replay: Replay, operation: exp.SetOperation) -> list[Finding]:
    sides = [operation.this] if isinstance(operation, exp.Except) else [operation.this, operation.expression]
    if found := _in_subqueries(query, replay, sides):
        return found
    first, second = (replay.count(standalone(side)) or 0 for side in (operation.this, operation.expression))
    if isinstance(operation, exp.Intersect):
        return [finding(conflict.DOC, phrase("sql-conflict.intersect", first=first, count=second))]
    if isinstance(operation, exp.Except):
        return [finding(DOC, phrase("sql-empty.except", count=first))]
    return []


def _in_subqueries(query: SqlQuery, replay: Replay, parts: list[SqlNode]) -> list[Finding]:
    for part in parts:
        if replay.run(query_of(standalone(part))).is_empty and (found := _in_part(query, replay, part)):
            return found
    return []


def _in_where(query: SqlQuery, replay: Replay, select: exp.Select) -> list[Finding]:
    conditions = conjuncts(select.args["where"].this)
    rows = rows_of(select, "where")
    unmet = (each for each in conditions if replay.count(rows.where(each.copy()).limit(1)) == 0)
    found = [each for condition in islice(unmet, 3) for each in _in_condition(query, replay, condition, rows)]
    found = found or _in_conflict(query, replay, select, conditions)
    if not found:
        return []
    first, *rest = dict.fromkeys(found)
    for condition in conditions:
        first = first if first.repair else _with_trap_avoided(first, query, replay, condition)
    return [first, *rest]


def _in_conflict(query: SqlQuery, replay: Replay, select: exp.Select, conditions: list[SqlNode]) -> list[Finding]:
    flags = [exp.Case(ifs=[exp.If(this=c.copy(), true=exp.Literal.number(1))]) for c in conditions]
    probe = rows_of(select, "where").select(*flags, "COUNT(*)", append=False)
    rows = replay.probe(probe.group_by(*(str(index + 1) for index in range(len(flags))))).rows
    counts = {tuple(map(bool, row[:-1])): int(row[-1] or 0) for row in rows}
    return [] if not counts or any(map(all, counts)) else [conflict.explain(query, replay, select, counts)]


def _with_trap_avoided(found: Finding, query: SqlQuery, replay: Replay, condition: SqlNode) -> Finding:
    """Where SQL does not do what the condition plainly says."""
    if not isinstance(condition, exp.NEQ) or not isinstance(condition.expression, exp.Literal):
        return found
    side = condition.this
    if not isinstance(side, exp.Column):
        return found
    meant = exp.paren(exp.or_(condition.copy(), exp.Is(this=side.copy(), expression=exp.Null())))
    fact = phrase("sql-empty.drops-empty", condition=quoted(condition), column=side.name)
    advice = phrase("sql-empty.add-is-null")
    repaired = _with_repair(found, query.edit([(condition, meant)]), replay, fact)
    return replace(repaired, advice=advice) if repaired.repair else found


def _in_condition(query: SqlQuery, replay: Replay, condition: SqlNode, rows: exp.Select) -> list[Finding]:
    select = condition.parent_select
    subqueries = [node for node in condition.find_all(exp.Select) if node.parent_select is select]
    if not isinstance(condition, exp.Not) and (found := _in_subqueries(query, replay, list(subqueries))):
        return found
    if dead := _dead_in(condition, query, replay):
        return [absent.explain(dead)]
    if placeholder := absent.instead_of_null(condition, query, replay):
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
        test = exp.Is(this=condition.this.copy(), expression=exp.Null())
        repaired = query.edit([(condition, test if isinstance(condition, exp.EQ) else exp.Not(this=test))])
        message = sentences(message, phrase("sql-empty.null"))
        return [_with_repair(finding(DOC, message, advice=phrase("sql-empty.use-is-null")), repaired, replay)]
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


def _with_repair(found: Finding, repaired: SqlQuery, replay: Replay, *facts: Phrase) -> Finding:
    if not replay.run(repaired).has_rows:
        return found
    return replace(found, repair=repaired.sql, evidence=(*found.evidence, *facts))
