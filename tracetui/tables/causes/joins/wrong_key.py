"""Two tables are joined by columns that do not name the same things, or by nothing."""

import re
from collections.abc import Iterator

from sqlglot import exp

from tracetui.locale import Phrase, phrase
from tracetui.model import RuleDoc, Severity
from tracetui.tables.causes.fix import Correction, finding
from tracetui.tables.causes.joins import routes
from tracetui.tables.causes.joins.routes import Pairing
from tracetui.tables.causes.quoting import named, quoted
from tracetui.tables.replay.foreign_keys import NEARLY_ALL
from tracetui.tables.replay.replayer import Replay
from tracetui.tables.sql.parsing import Draft, SqlQuery, table_node
from tracetui.tables.sql.scopes import Relation, StoredColumn
from tracetui.tables.sql.selects import conditions_of, joins_in, rows_of

DOC = RuleDoc("sql-join-key", Severity.ERROR)
MISSING = RuleDoc("sql-join-missing", Severity.ERROR)


def corrections(query: SqlQuery, replay: Replay) -> Iterator[Correction]:
    pairings = list(routes.pairings(query)) if len(replay.view.tables) > 1 else []
    for pairing in pairings:
        scopes = replay.scopes(pairing.near)
        near, far = scopes.owner(pairing.near), scopes.owner(pairing.far)
        a, b = scopes.origin(pairing.near), scopes.origin(pairing.far)
        if not (near and far and a and b) or a.table == b.table or replay.keys.are_linked(a, b):
            continue
        if pairing.is_subquery and far.select is not pairing.far.parent_select:
            continue
        if any(_joins_by_key(other, {near, far}, replay) for other in pairings):
            continue
        if _are_unlike(pairing, a, b, replay) and (found := routes.rerouted(replay, pairing, near, far)):
            message = phrase("sql-join-key.found", near=named(a), far=named(b))
            evidence = routes.described(found[1]), _shared(a, b, replay)
            yield Correction(finding(DOC, message, *evidence, column=a.column), found[0], is_certain=True)


def _joins_by_key(pairing: Pairing, relations: set[Relation], replay: Replay) -> bool:
    """Beside such a condition, another between the same tables is only a filter."""
    scopes = replay.scopes(pairing.near)
    a, b = scopes.origin(pairing.near), scopes.origin(pairing.far)
    is_same = {scopes.owner(pairing.near), scopes.owner(pairing.far)} == relations
    return is_same and a is not None and b is not None and replay.keys.are_linked(a, b)


def _are_unlike(pairing: Pairing, a: StoredColumn, b: StoredColumn, replay: Replay) -> bool:
    """Keys of different things, whose numbers coincide by chance. Other columns may be an undeclared link."""
    keys = replay.keys
    if keys.is_key(a) and keys.is_key(b):
        return True
    if not all(replay.view.tables[each.table].row_count for each in (a, b)):
        return False
    key, other = (a, b) if keys.is_key(a) else (b, a)
    if keys.is_key(key) and (cells := replay.cells_at(key)) and cells.is_numeric:
        return keys.share_found(other, key) < NEARLY_ALL / 2
    # A query that looks for what is missing on the other side may well find nothing in common.
    join = pairing.condition.find_ancestor(exp.Join)
    is_exclusion = isinstance(pairing.condition.parent, exp.Not) or bool(join and join.side)
    return (keys.is_key(key) or not is_exclusion) and _in_common(a, b, replay) == 0


def _in_common(a: StoredColumn, b: StoredColumn, replay: Replay) -> int | None:
    own, other = (exp.select(exp.column(each.column, quoted=True)).from_(table_node(each.table)) for each in (a, b))
    return replay.count(own.where(exp.In(this=own.selects[0].copy(), query=other.subquery())))


def _shared(a: StoredColumn, b: StoredColumn, replay: Replay) -> Phrase | None:
    if any(replay.view.tables[each.table].is_large for each in (a, b)):
        return None  # The time is better spent on the repair, whose rows are evidence too.
    count, paired = replay.view.tables[a.table].row_count, _in_common(a, b, replay)
    if not count or paired is None:
        return None
    return phrase("sql-join-key.shared", paired=paired, count=count, table=a.table)


def without_condition(query: SqlQuery, replay: Replay) -> Iterator[Correction]:
    if re.search(r"\bcross\s+join\b", query.sql, re.IGNORECASE):
        return
    scopes = replay.scopes(query.tree)
    for select in scopes.selects:
        relations = scopes.relations(select)
        if len(relations) < 2 or any(join.method or join.args.get("using") for join in joins_in(select)):
            continue
        ties = [scopes.used_by(condition) for condition in conditions_of(select)]
        reached = {relations[0]}
        for _ in relations:
            reached.update(*(tie for tie in ties if tie & reached))
        joined = [each for each in relations if each in reached]
        loose = [each for each in relations if each not in reached and each.table not in {r.table for r in joined}]
        ways = [(each, way) for each in loose if (way := routes.best_route(replay, joined, each.table or ""))]
        if ways:
            relation, (start, route) = min(ways, key=lambda each: len(each[1][1]))
            yield _joined(relation, start, route, replay)


def _joined(relation: Relation, start: Relation, route: routes.Route, replay: Replay) -> Correction:
    select, draft = relation.select, Draft(relation.select.root())
    condition = routes.on(route[-1], routes.add_joins(draft, replay, start, route[:-1], relation.join), relation.alias)
    if relation.join and not relation.join.args.get("on", exp.true()).find(exp.Column):
        draft.twin(relation.join).set("kind", None)
        draft.twin(relation.join).set("on", condition)
    else:
        draft.twin(select).where(condition, copy=False)
    message = phrase("sql-join-missing.found", table=relation.table, other=start.table, condition=quoted(condition))
    before, after = replay.count(rows_of(select)), replay.count(rows_of(draft.twin(select)))
    counts = phrase("sql-join-missing.counts", count=before, right=after) if before and after is not None else None
    return Correction(finding(MISSING, message, routes.described(route), counts), draft.done())
