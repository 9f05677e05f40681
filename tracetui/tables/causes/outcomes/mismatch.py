"""The replay and the recorded result disagree. The platform's engine is unknown, so the record is the evidence."""

from collections.abc import Iterator

from sqlglot import exp

from tracetui.model import Finding, RuleDoc, Severity, counted
from tracetui.tables.causes.fix import as_note, finding
from tracetui.tables.causes.formats import text_number
from tracetui.tables.causes.quoting import names, shown_row
from tracetui.tables.replay.recorded import Recorded, same_rows
from tracetui.tables.replay.replayer import Replay, Replayed, is_blank
from tracetui.tables.sql.parsing import SqlQuery
from tracetui.tables.suvvy_settings import Switches, described, equalities

DOC = RuleDoc("sql-mismatch", Severity.WARNING)
FIXED = RuleDoc("sql-fixed", Severity.NOTE)
_MOST_READINGS = 12


def agrees(outcome: Replayed, recorded: Recorded, query: SqlQuery) -> bool:
    if outcome.has_failed or recorded.kind != "rows":
        return False
    if recorded.count != outcome.count:
        return not recorded.count and outcome.is_empty
    is_ordered = query.tree is not None and query.tree.args.get("order") is not None
    is_whole = len(recorded.rows) == recorded.count
    return same_rows(outcome.rows[: len(recorded.rows)], recorded.rows, is_ordered or not is_whole)


def is_cut_short(outcome: Replayed, recorded: Recorded) -> bool:
    """The record is the start of the replay, and as long as a limit that somebody would set."""
    is_round = 0 < recorded.count < outcome.count and recorded.count % 5 == 0
    return is_round and same_rows(outcome.rows[: len(recorded.rows)], recorded.rows)


def reproducing(query: SqlQuery, replay: Replay, recorded: Recorded, known: Switches) -> Switches:
    """The settings with which the replay gives the recorded result, leaving alone those that are known."""
    for switches in list(_readings(query, replay))[:_MOST_READINGS]:
        if not switches.keys() & known.keys():
            outcome = replay.switched(switches).run(query)
            if agrees(outcome, recorded, query) or is_cut_short(outcome, recorded):
                return switches
    return {}


def _readings(query: SqlQuery, replay: Replay) -> Iterator[Switches]:
    searched = [cells.name for _, column, _ in equalities(query) if (cells := replay.view.cells(column.name))]
    groups = [[name] for name in dict.fromkeys(searched)]
    for group in groups + ([searched] if len(groups) > 1 else []):
        is_on = any(replay.column_settings(name).partial or replay.column_settings(name).ignore_case for name in group)
        for flags in (["ignore_case"], ["partial"], ["partial", "ignore_case"]):
            yield {
                (name, flag): not (getattr(replay.column_settings(name), flag) if len(group) == 1 else is_on)
                for name in group
                for flag in ("partial", "ignore_case")
                if flag in flags
            }


def as_text(query: SqlQuery, replay: Replay, recorded: Recorded) -> Switches:
    """The columns of numbers that the platform must have read as text to give the recorded result."""
    used = [
        cells.name
        for node in query.nodes()
        if isinstance(node, exp.Column) and not isinstance(node.parent, exp.Select)
        if (cells := replay.view.cells(node.name)) and cells.is_numeric and replay.view.source(cells.name)
    ]
    used = list(dict.fromkeys(used))[:4]
    # If the start of the replay already fits the record, only a whole fit is better evidence.
    exactly = is_cut_short(replay.run(query), recorded)
    for group in [[name] for name in used] + ([used] if len(used) > 1 else []):
        switches: Switches = {(name, "always_string"): True for name in group}
        outcome = replay.switched(switches).run(query)
        if agrees(outcome, recorded, query) or (not exactly and is_cut_short(outcome, recorded)):
            return switches
    return {}


def fixed(switches: Switches, now: Replayed) -> Finding:
    message = (
        f"This failure is fixed by the current settings: with {described(switches)} the query returns "
        f"{counted(now.count, 'row')}."
    )
    return finding(FIXED, message, column=next(iter(switches))[0])


def other_settings(switches: Switches) -> Finding:
    message = f"The replay gives the recorded result only with {described(switches)}: the platform is probably set so."
    return as_note(finding(DOC, message, "Put the same in tracetui.toml, so that replays match the platform."))


def not_replayable(outcome: Replayed) -> Finding:
    message = f"The platform did not object to this query, but the replay cannot run it: {outcome.error.rstrip('.')}."
    advice = "If the platform has other tables or another dialect of SQL, nothing is wrong. Or check the attached file."
    return as_note(finding(DOC, message, advice))


def unexplained(query: SqlQuery, replay: Replay, outcome: Replayed, recorded: Recorded) -> Finding:
    if recorded.kind == "error":
        theirs = f"The platform answered with an error ({recorded.text})"
    else:
        theirs = f"The agent got {_amount(recorded.count, recorded.is_blank)}"
    is_same_size = recorded.has_rows and recorded.count == outcome.count
    ours = _difference(outcome, recorded) if is_same_size else _amount(outcome.count, is_blank(outcome.rows))
    found = finding(DOC, f"{theirs}, but the replay gives {ours}.", "", *_suspects(query, replay, recorded))
    return found if recorded.is_blank else as_note(found)


def _difference(outcome: Replayed, recorded: Recorded) -> str:
    for ours, theirs in zip(outcome.rows, recorded.rows, strict=False):
        if not same_rows([ours], [theirs]):
            return f"({shown_row(ours)}) where the record has ({shown_row(theirs)})"
    return "other rows"


def _amount(count: int, is_nothing: bool) -> str:
    return counted(count, "row") if not is_nothing else "one row of 0 or NULL" if count else "no rows"


def _suspects(query: SqlQuery, replay: Replay, recorded: Recorded) -> Iterator[str]:
    if not recorded.has_rows and (filtered := text_number.filtered_columns(query, replay, with_equality=True)):
        yield (
            f"always_string («Всегда строка») may be on for {names([c.name for c in filtered])}: filters "
            "by number then fail."
        )
    yield "The table may have changed since, or the platform used a cached copy of a Google sheet."
    if replay.settings.pre_query and agrees(replay.without_pre_query().run(query), recorded, query):
        yield "The replay gives the recorded result without the pre-query."
    if recorded.has_rows:
        return
    yield "The platform's pre-query («Предварительный SQL-запрос») may have been broken, or dropped these rows."
    if replay.table.header_row > 1:
        yield f"The header is in row {replay.table.header_row}, and the platform expects it in row 1."
