"""What is wrong with a query, going by the replay alone."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from tracetui.model import Finding, counted
from tracetui.tables.causes.clauses import empty, pre_query, syntax, unknown_column
from tracetui.tables.causes.fix import Fix, finding
from tracetui.tables.causes.formats import text_number
from tracetui.tables.causes.outcomes import not_run
from tracetui.tables.causes.quoting import shown_row
from tracetui.tables.diagnose.repair_search import RepairSearch
from tracetui.tables.replay.recorded import same_rows
from tracetui.tables.replay.replayer import Replay, Replayed
from tracetui.tables.sql.parsing import SqlQuery, unknown_columns
from tracetui.tables.suvvy_settings import described


@dataclass(frozen=True, slots=True)
class Faults:
    findings: Sequence[Finding] = ()
    """The main cause first."""
    mended: Replayed | None = None
    """What the query gives with them all put right."""
    typos: dict[str, tuple[str, str]] = field(default_factory=dict)
    """What was written and what was meant, by the finding's message."""


def find_faults(query: SqlQuery, replay: Replay) -> Faults:
    outcome = replay.run(query)
    if outcome.refusal:
        return Faults([finding(not_run.REFUSED, f"The query was not run: {outcome.refusal}.")])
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
        is_column = error.startswith("no such column")
        return Faults([finding(unknown_column.DOC if is_column else syntax.DOC, f"The query cannot be run: {error}.")])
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
    return Faults([first, *(replace(each, repair=None, cure="") for each in faults.findings)], typos=faults.typos)


def _reported(
    fixes: list[Fix], search: RepairSearch, query: SqlQuery, replay: Replay, shows_effect: bool = True
) -> Faults:
    if not fixes:
        return Faults()
    before, after = replay.run(query), search.outcome(fixes)
    repair = search.applied(fixes).sql if after.has_rows and all(fix.is_repair for fix in fixes) else None
    switches = {key: is_on for fix in fixes for key, is_on in fix.switches.items()}
    cured = replay.switched(switches).run(query) if all(fix.switches for fix in fixes) else None
    effect = [_effect(before, after)] if shows_effect and not before.is_empty else []
    findings = []
    for fix in fixes:
        advice, cure = fix.advice, ""
        if fix.switches:
            proof = ""
            if cured and cured.has_rows:
                is_enough = fix.switches == switches
                proof = f": {'' if is_enough else 'with the other changes, '}the query then returns {_gist(cured)}"
                cure = _cure(fix) if is_enough else ""
            advice = f"Turn {described(fix.switches)}{proof}. Or {advice[0].lower()}{advice[1:]}"
        found = finding(fix.doc, fix.message, advice, *fix.evidence, *effect, column=fix.column)
        findings.append(replace(found, value=fix.value, repair=repair, cure=cure))
    typos = {fix.message: fix.mistyped for fix in fixes if fix.mistyped}
    return Faults(list(dict.fromkeys(findings)), after, typos)


def _cure(fix: Fix) -> str:
    flags = " and ".join(flag for _, flag in fix.switches)
    return f"{flags} {'on' if all(fix.switches.values()) else 'off for'} `{fix.column}`"


def _gist(outcome: Replayed) -> str:
    """The answer itself if it is one number, or else the number of rows."""
    is_number = outcome.count == len(outcome.columns) == 1 and isinstance(outcome.rows[0][0], int | float)
    return f"the value {shown_row(outcome.rows[0])}" if is_number else counted(outcome.count, "row")


def _effect(before: Replayed, after: Replayed) -> str:
    changes = (pair for pair in zip(before.rows, after.rows, strict=False) if not same_rows(pair[:1], pair[1:]))
    change = next(changes, None)
    if before.total != after.total or change is None:
        return f"The query returns {counted(before.total, 'row')}, and should return {after.total:,}."
    subject = "The result" if before.total == 1 else f"Row {before.rows.index(change[0]) + 1} of the result"
    return f"{subject} is {shown_row(change[0])}, and should be {shown_row(change[1])}."
