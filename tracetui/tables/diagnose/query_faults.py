"""What is wrong with a query, going by the replay alone."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from tracetui.locale import Phrase, phrase, sentences
from tracetui.model import Finding
from tracetui.tables import suvvy_settings
from tracetui.tables.causes.clauses import empty, pre_query, syntax, unknown_column
from tracetui.tables.causes.fix import Fix, finding
from tracetui.tables.causes.formats import text_number
from tracetui.tables.causes.outcomes import not_run
from tracetui.tables.causes.quoting import shown_row
from tracetui.tables.diagnose.repair_search import RepairSearch
from tracetui.tables.replay.recorded import same_rows
from tracetui.tables.replay.replayer import Replay, Replayed
from tracetui.tables.sql.parsing import SqlQuery, unknown_columns


@dataclass(frozen=True, slots=True)
class Faults:
    findings: Sequence[Finding] = ()
    """The main cause first."""
    mended: Replayed | None = None
    """What the query gives with them all put right."""
    typos: dict[Phrase, tuple[str, str]] = field(default_factory=dict)
    """What was written and what was meant, by the finding's message."""


def find_faults(query: SqlQuery, replay: Replay) -> Faults:
    outcome = replay.run(query)
    if outcome.refusal:
        return Faults([not_run.refused(outcome.refusal)])
    if outcome.error or _has_unknown_columns(query, replay):
        return _in_broken(query, replay, outcome.error)
    search = RepairSearch(query, replay)
    if not outcome.is_empty:
        return _reported(search.for_rows(), search, query, replay)
    fixes = search.for_empty()
    if replay.settings.pre_query.strip() and (found := _behind_pre_query(query, replay, fixes)):
        return found
    if fixes:
        return _reported(fixes, search, query, replay)
    fixes = search.certain()
    rest = empty.explain(search.applied(fixes), replay)
    repair = rest[0].repair if all(fix.is_repair for fix in fixes) else None
    faults = _reported(fixes, search, query, replay)
    return replace(faults, findings=[replace(each, repair=repair) for each in (*faults.findings, *rest)])


def always_string_filter(query: SqlQuery, replay: Replay, with_equality: bool) -> Faults | None:
    """On the platform a filter by number fails on such a column, whatever SQLite makes of it."""
    for column in text_number.filtered_columns(query, replay, with_equality):
        if replay.column_settings(column.name).always_string:
            fix = text_number.filter_fix(query, replay, column)
            return _reported([fix], RepairSearch(query, replay), query, replay, shows_effect=False)
    return None


def _has_unknown_columns(query: SqlQuery, replay: Replay) -> bool:
    """SQLite reads an unknown name in double quotes as text, and raises no error."""
    if query.tree is None:
        return False
    return any(node.this.args.get("quoted") for node in unknown_columns(query.tree, replay.view.columns))


def _in_broken(query: SqlQuery, replay: Replay, error: str) -> Faults:
    view, findings = replay.view, []
    mended = syntax.mend(query.sql, view.database, view.columns, replay.name) if error else None
    if mended or syntax.is_syntax_error(error):
        findings.append(syntax.explain(error, mended))
        if mended is None:
            return Faults(findings)
        query = replay.read(mended.sql)
    unknown, runnable = unknown_column.explain(query, replay)
    findings += unknown
    if not findings:
        doc = unknown_column.DOC if error.startswith("no such column") else syntax.DOC
        return Faults([finding(doc, phrase("sql-syntax.error", error=error))])
    if runnable is None or replay.run(runnable).has_failed or _has_unknown_columns(runnable, replay):
        return Faults(findings)
    outcome, rest = replay.run(runnable), find_faults(runnable, replay)
    repair = rest.findings[0].repair if rest.findings else runnable.sql if outcome.has_rows else None
    # What else seems wrong after a guess at a column may only show that the guess was wrong.
    further = rest.findings if repair or not unknown else ()
    return Faults([replace(each, repair=repair) for each in (*findings, *further)], rest.mended or outcome, rest.typos)


def _behind_pre_query(query: SqlQuery, replay: Replay, fixes: list[Fix]) -> Faults | None:
    whole = replay.without_pre_query()
    outcome = whole.run(query)
    if outcome.has_rows:
        return Faults([pre_query.removed_rows(replay, outcome)])
    if outcome.has_failed or (fixes and all(map(Fix.is_sure, fixes))):
        return None
    search = RepairSearch(query, whole)
    fixes = search.for_empty()
    if not fixes or replay.run(search.applied(fixes)).has_rows:
        return None
    faults = _reported(fixes, search, query, whole)
    first = pre_query.removed_rows(replay, search.outcome(fixes), has_other_faults=True)
    return Faults([first, *(replace(each, repair=None, cure=None) for each in faults.findings)], typos=faults.typos)


def _reported(
    fixes: list[Fix], search: RepairSearch, query: SqlQuery, replay: Replay, shows_effect: bool = True
) -> Faults:
    if not fixes:
        return Faults()
    before, after = replay.run(query), search.outcome(fixes)
    repair = search.applied(fixes).sql if after.has_rows and all(fix.is_repair for fix in fixes) else None
    switches = {key: is_on for fix in fixes for key, is_on in fix.switches.items()}
    cured = replay.switched(switches).run(query) if all(fix.switches for fix in fixes) else None
    effect = _effect(before, after) if shows_effect and not before.is_empty else None
    findings = []
    for fix in fixes:
        advice, cure = fix.advice, None
        if fix.switches:
            is_enough = fix.switches == switches
            proof = _proof(cured, is_enough) if cured and cured.has_rows else None
            cure = suvvy_settings.cure(switches, fix.column) if proof and is_enough else None
            other_way = phrase("table.other-way", advice=advice)
            advice = sentences(suvvy_settings.switch_advice(fix.switches), proof, other_way)
        found = finding(fix.doc, fix.message, *fix.evidence, effect, advice=advice, column=fix.column)
        findings.append(replace(found, value=fix.value, repair=repair, cure=cure))
    typos = {fix.message: fix.mistyped for fix in fixes if fix.mistyped}
    return Faults(list(dict.fromkeys(findings)), after, typos)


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
