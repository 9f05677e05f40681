"""What is wrong with a query, going by the replay alone."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from tracetui.locale import Phrase, phrase, sentences
from tracetui.model import Finding
from tracetui.tables import suvvy_settings
from tracetui.tables.causes.clauses import aggregate, empty, pre_query, syntax
from tracetui.tables.causes.fix import Correction, Fix, finding, with_evidence
from tracetui.tables.causes.formats import text_number
from tracetui.tables.causes.joins import one_to_many, wrong_key
from tracetui.tables.causes.names import ambiguous, outer_column, unknown_column, unknown_table
from tracetui.tables.causes.outcomes import not_run
from tracetui.tables.causes.quoting import shown_row
from tracetui.tables.causes.traps import arbitrary_row, division, nulls, sheet_rows
from tracetui.tables.diagnose.repair_search import RepairSearch
from tracetui.tables.replay.recorded import same_rows
from tracetui.tables.replay.replayer import Replay, Replayed
from tracetui.tables.sql.parsing import SqlQuery, unknown_columns

JOIN_CAUSES = (outer_column.corrections, wrong_key.corrections, wrong_key.without_condition)
_CAUSES = (
    *JOIN_CAUSES,
    nulls.in_not_in,
    one_to_many.excluded_on_many_side,
    one_to_many.inflated,
    sheet_rows.errors_skipped,
    sheet_rows.totals_taken_in,
    arbitrary_row.first_rows,
    arbitrary_row.bare_columns,
    nulls.sorted_first,
    division.corrections,
)
_BY_ERROR = {
    "no such table": (unknown_table.DOC, unknown_table.corrections),
    "ambiguous": (ambiguous.DOC, ambiguous.corrections),
    "[^:]*aggregate": (aggregate.DOC, aggregate.corrections),
    "": (unknown_column.DOC, unknown_column.corrections),
}
"""By how SQLite's complaint starts."""
_MOST_CORRECTIONS = 10
_MOST_NAMES = 5


def find_faults(query: SqlQuery, replay: Replay, tried: set[str] | None = None) -> list[Finding]:
    """The main cause first. Faults in how the query is built are put right one at a time, and then its values."""
    outcome, tried = replay.run(query), set() if tried is None else tried
    if outcome.refusal:
        return [not_run.refused(outcome.refusal)]
    if outcome.error or _has_unknown_columns(query, replay):
        return _in_broken(query, replay, outcome.error, tried)
    for correction in (each for cause in _CAUSES if replay.has_time for each in cause(query, replay)):
        if found := _if_it_matters(correction, query, replay, tried):
            return found
    return _in_values(query, replay)


def _if_it_matters(correction: Correction, query: SqlQuery, replay: Replay, tried: set[str]) -> list[Finding]:
    before = replay.run(query)
    if correction.query is None:
        return [correction.finding]
    after = replay.run(correction.query)
    if after.error or (after.is_same(before, query.is_ordered) and not before.is_empty):
        return []
    if (after.refusal or after.is_empty) and not correction.is_certain:
        return []
    if after.refusal:
        return [correction.finding]
    found = correction.finding if before.is_empty else with_evidence(correction.finding, _effect(before, after))
    return _then(Correction(found, correction.query), replay, tried, is_guess=False)


def _then(correction: Correction, replay: Replay, tried: set[str], is_guess: bool) -> list[Finding]:
    """The finding, and those of the corrected query. They share the repair that mends them all."""
    query = correction.query
    if query is None or query.sql in tried or len(tried) >= _MOST_CORRECTIONS or replay.run(query).refusal:
        return [correction.finding]
    tried.add(query.sql)
    outcome, rest = replay.run(query), find_faults(query, replay, tried)
    is_null = outcome.count == 1 and set(outcome.rows[0]) == {None}
    is_sound = outcome.has_rows and not is_null and not _has_unknown_columns(query, replay)
    repair = (rest[0].repair if rest else None) or (query.sql if is_sound else None)
    # What else seems wrong after a guess at a name may only show that the guess was wrong.
    further = rest if repair or not is_guess else ()
    return [replace(each, repair=repair) for each in dict.fromkeys((correction.finding, *further))]


def _in_values(query: SqlQuery, replay: Replay) -> list[Finding]:
    search = RepairSearch(query, replay)
    if not replay.run(query).is_empty:
        return _reported(search.for_rows(), search)
    fixes = search.for_empty()
    if replay.settings.pre_query.strip() and (found := _behind_pre_query(query, replay, fixes)):
        return found
    if fixes:
        return _reported(fixes, search)
    fixes = search.certain()
    rest = empty.explain(search.applied(fixes), replay)
    repair = rest[0].repair if all(fix.is_repair for fix in fixes) else None
    return [replace(each, repair=repair) for each in (*_reported(fixes, search), *rest)]


def always_string_filter(query: SqlQuery, replay: Replay, with_equality: bool) -> list[Finding]:
    """On the platform a filter by number fails on such a column, whatever SQLite makes of it."""
    for column in text_number.filtered_columns(query, replay, with_equality):
        if replay.is_on(column.name, "always_string"):
            fix = text_number.filter_fix(query, replay, column)
            return _reported([fix], RepairSearch(query, replay), shows_effect=False)
    return []


def _has_unknown_columns(query: SqlQuery, replay: Replay) -> bool:
    """SQLite reads an unknown name in double quotes as text, and raises no error."""
    return any(node.this.args.get("quoted") for node in unknown_columns(query.tree, replay.view.columns))


def _in_broken(query: SqlQuery, replay: Replay, error: str, tried: set[str]) -> list[Finding]:
    mended = syntax.mend(query.sql, replay.view.database, replay.view.columns) if error else None
    if mended or syntax.is_syntax_error(error):
        corrected = replay.read(mended.sql) if mended else None
        return _then(Correction(syntax.explain(error, mended), corrected), replay, tried, is_guess=False)
    corrections = misnamed(query, replay, error)
    first = next(corrections)
    if first.query is None:
        return [first.finding, *(each.finding for each in islice(corrections, _MOST_NAMES - 1))]
    return _then(first, replay, tried, is_guess=first.finding.rule != syntax.DOC.name)


def misnamed(query: SqlQuery, replay: Replay, error: str) -> Iterator[Correction]:
    """Why a query with sound syntax cannot be run. There is always an answer."""
    doc, cause = next((each for start, each in _BY_ERROR.items() if re.match(start, error)))
    corrections = cause(query, replay)
    yield next(corrections, None) or Correction(finding(doc, phrase("sql-syntax.error", error=error)), None)
    yield from corrections


def _behind_pre_query(query: SqlQuery, replay: Replay, fixes: list[Fix]) -> list[Finding]:
    whole = replay.without_pre_query()
    outcome = whole.run(query)
    if outcome.has_rows:
        return [pre_query.removed_rows(replay, outcome)]
    if outcome.has_failed or (fixes and all(map(Fix.is_sure, fixes))):
        return []
    search = RepairSearch(query, whole)
    fixes = search.for_empty()
    if not fixes or replay.run(search.applied(fixes)).has_rows:
        return []
    first = pre_query.removed_rows(replay, search.outcome(fixes), has_other_faults=True)
    return [first, *(replace(each, repair=None, cure=None) for each in _reported(fixes, search))]


def _reported(fixes: list[Fix], search: RepairSearch, shows_effect: bool = True) -> list[Finding]:
    if not fixes:
        return []
    query, replay = search.query, search.replay
    before, after = replay.run(query), search.outcome(fixes)
    repair = search.applied(fixes).sql if after.has_rows and all(fix.is_repair for fix in fixes) else None
    fixes = fixes if replay.platform.has_settings else [replace(fix, switches={}) for fix in fixes]
    switches = {key: is_on for fix in fixes for key, is_on in fix.switches.items()}
    cured = replay.switched(switches).run(query) if all(fix.switches for fix in fixes) else None
    effect = _effect(before, after) if shows_effect and not before.is_empty else None
    findings = []
    for fix in fixes:
        found = replace(with_evidence(fix.finding, effect), repair=repair)
        if fix.switches:
            is_enough = fix.switches == switches
            proof = _proof(cured, is_enough) if cured and cured.has_rows else None
            cure = suvvy_settings.cure(switches) if proof and is_enough else None
            other_way = phrase("table.other-way", advice=found.advice)
            advice = sentences(suvvy_settings.switch_advice(fix.switches), proof, other_way)
            found = replace(found, advice=advice, cure=cure)
        findings.append(found)
    return list(dict.fromkeys(findings))


def _proof(cured: Replayed, is_enough: bool) -> Phrase:
    """Gives the answer itself if it is one number, or else the number of rows."""
    if cured.count == len(cured.columns) == 1 and isinstance(cured.rows[0][0], int | float):
        return phrase("table.then-value" if is_enough else "table.with-others-value", value=shown_row(cured.rows[0]))
    return phrase("table.then-rows" if is_enough else "table.with-others-rows", count=cured.count)


def _effect(before: Replayed, after: Replayed) -> Phrase:
    changes = (pair for pair in zip(before.rows, after.rows, strict=False) if not same_rows(pair[:1], pair[1:]))
    change = next(changes, None)
    if before.total != after.total or change is None:
        return phrase("table.wrong-count", count=before.total, right=after.total)
    row, (wrong, right) = before.rows.index(change[0]) + 1, map(shown_row, change)
    return phrase("table.wrong-result" if before.total == 1 else "table.wrong-row", row=row, wrong=wrong, right=right)
