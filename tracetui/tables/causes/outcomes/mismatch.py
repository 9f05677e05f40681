"""The replay and the recorded result disagree. The platform's engine is unknown, so the record is the evidence."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice, product

from sqlglot import exp

from tracetui.locale import Phrase, phrase, sentences
from tracetui.model import Finding, RuleDoc, Severity
from tracetui.tables.causes.fix import as_note, finding
from tracetui.tables.causes.formats import text_number
from tracetui.tables.causes.quoting import names, shown_row
from tracetui.tables.replay.recorded import Recorded, is_blank_row, same_rows
from tracetui.tables.replay.replayer import Replay, Replayed
from tracetui.tables.sql.parsing import SqlQuery
from tracetui.tables.suvvy_settings import Flag, Platform, Switches, described, searches

DOC = RuleDoc("sql-mismatch", Severity.WARNING, fixed_in="settings")
FIXED = RuleDoc("sql-fixed", Severity.NOTE, fixed_in="settings")
_MOST_READINGS = 12


def agrees(outcome: Replayed, recorded: Recorded, query: SqlQuery) -> bool:
    if outcome.has_failed or recorded.kind != "rows":
        return False
    if recorded.count != outcome.count:
        return not recorded.count and outcome.is_empty
    is_whole = len(recorded.rows) == recorded.count
    return same_rows(_as_recorded(outcome, recorded), recorded.rows, query.is_ordered or not is_whole)


def is_cut_short(outcome: Replayed, recorded: Recorded) -> bool:
    """The record is the start of the replay, and as long as a limit that somebody would set."""
    is_round = 0 < recorded.count < outcome.count and recorded.count % 5 == 0
    return is_round and same_rows(_as_recorded(outcome, recorded), recorded.rows)


def _as_recorded(outcome: Replayed, recorded: Recorded) -> Sequence[Sequence[Hashable]]:
    """As many rows as the record has. An object keeps only the last of two columns with one name."""
    rows = outcome.rows[: len(recorded.rows)]
    if len(recorded.columns) != len(set(outcome.columns)):
        return rows
    return [tuple(dict(zip(outcome.columns, row, strict=True)).values()) for row in rows]


def reproducing(query: SqlQuery, replay: Replay, recorded: Recorded, known: Switches) -> Switches:
    """The settings with which the replay gives the recorded result, leaving alone those that are known."""
    readings = (each for each in islice(_readings(query, replay), _MOST_READINGS) if known.keys().isdisjoint(each))
    return _first_to_fit(readings, query, replay, recorded)


def _first_to_fit(readings: Iterable[Switches], query: SqlQuery, replay: Replay, recorded: Recorded) -> Switches:
    # If the start of the replay already fits the record, only a whole fit is better evidence.
    exactly = is_cut_short(replay.run(query), recorded)
    for switches in readings:
        outcome = replay.switched(switches).run(query)
        if agrees(outcome, recorded, query) or (not exactly and is_cut_short(outcome, recorded)):
            return switches
    return {}


def _each_and_all(columns: list[str]) -> list[list[str]]:
    return [[name] for name in columns] + ([columns] if len(columns) > 1 else [])


def _readings(query: SqlQuery, replay: Replay) -> Iterator[Switches]:
    """Without such settings a database may still ignore case, as MySQL does."""
    own = [(node, cells.name) for node, column, _ in searches(query) if (cells := replay.cells(column))]
    exact = {name for node, name in own if isinstance(node, exp.EQ)}
    searched = list(dict.fromkeys(name for _, name in own if name in exact or replay.platform is Platform.SUVVY))
    for group in _each_and_all(searched):
        is_on = any(replay.is_on(name, "partial") or replay.is_on(name, "ignore_case") for name in group)
        readings: list[list[Flag]] = [["ignore_case"], ["partial"], ["partial", "ignore_case"]]
        for flags in readings if replay.platform.has_settings and exact.intersection(group) else readings[:1]:
            yield {key: not (replay.is_on(*key) if len(group) == 1 else is_on) for key in product(group, flags)}


def as_text(query: SqlQuery, replay: Replay, recorded: Recorded) -> Switches:
    """The columns of numbers that the platform must have read as text to give the recorded result."""
    used = [each.name for each in replay.columns_in(query) if each.is_numeric and each.source][:4]
    readings: Iterable[Switches] = ({(name, "always_string"): True for name in group} for group in _each_and_all(used))
    return _first_to_fit(readings, query, replay, recorded)


def fixed(switches: Switches, now: Replayed) -> Finding:
    message = phrase("sql-fixed.found", settings=described(switches), count=now.count)
    return finding(FIXED, message, column=next(iter(switches))[0])


def other_settings(switches: Switches) -> Finding:
    message = phrase("sql-mismatch.other-settings", settings=described(switches))
    return as_note(finding(DOC, message, advice=phrase("sql-mismatch.copy-settings")))


def not_replayable(outcome: Replayed) -> Finding:
    message = phrase("sql-mismatch.not-replayable", error=outcome.error.rstrip("."))
    return as_note(finding(DOC, message, advice=phrase("sql-mismatch.other-database")))


def unexplained(query: SqlQuery, replay: Replay, outcome: Replayed, recorded: Recorded) -> Finding:
    found = finding(DOC, sentences(_theirs(recorded), _ours(outcome, recorded)), *_suspects(query, replay, recorded))
    if replay.platform.has_settings:
        found = replace(found, advice=phrase("suvvy-table.check-version"))
    return found if recorded.is_blank else as_note(found)


def _theirs(recorded: Recorded) -> Phrase:
    if recorded.kind == "error":
        return phrase("sql-mismatch.got-error", error=recorded.text)
    if recorded.is_blank:
        return phrase("sql-mismatch.got-blank" if recorded.count else "sql-mismatch.got-nothing")
    return phrase("sql-mismatch.got-rows", count=recorded.count)


def _ours(outcome: Replayed, recorded: Recorded) -> Phrase:
    if recorded.has_rows and recorded.count == outcome.count:
        for ours, theirs in zip(_as_recorded(outcome, recorded), recorded.rows, strict=False):
            if not same_rows([ours], [theirs]):
                return phrase("sql-mismatch.gives-row", ours=shown_row(ours), theirs=shown_row(theirs))
        return phrase("sql-mismatch.gives-others")
    if is_blank_row(outcome.rows):
        return phrase("sql-mismatch.gives-blank")
    return phrase("sql-mismatch.gives-rows", count=outcome.count)


def _suspects(query: SqlQuery, replay: Replay, recorded: Recorded) -> Iterator[Phrase]:
    if not replay.platform.has_settings:
        yield phrase("sql-mismatch.changed")
        return
    if not recorded.has_rows and (filtered := text_number.filtered_columns(query, replay, with_equality=True)):
        yield phrase("suvvy-table.always-string-suspect", columns=names([column.name for column in filtered]))
    yield phrase("suvvy-table.stale-copy")
    if replay.settings.pre_query and agrees(replay.without_pre_query().run(query), recorded, query):
        yield phrase("sql-mismatch.without-pre-query")
    if recorded.has_rows:
        return
    yield phrase("suvvy-table.pre-query-suspect")
    if (sheet := replay.source.sheet) and sheet.header_row > 1:
        yield phrase("suvvy-table.header-suspect", row=sheet.header_row)
