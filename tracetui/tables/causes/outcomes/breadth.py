"""Rows came back, but too many, not all, or not only the wanted ones."""

from collections.abc import Iterator

from tracetui.locale import phrase
from tracetui.model import Finding, RuleDoc, Severity
from tracetui.tables.causes.fix import as_note, finding
from tracetui.tables.causes.matches import Match
from tracetui.tables.causes.quoting import some_cells
from tracetui.tables.replay.replayer import Replayed
from tracetui.text.likeness import Ignoring, has_word

MANY_ROWS = 100
TOO_MANY = RuleDoc("sql-too-many-rows", Severity.NOTE)
CUT_OFF = RuleDoc("sql-limit", Severity.WARNING, fixed_in="settings")
BROAD = RuleDoc("sql-broad-match", Severity.NOTE)
_EXAMINED = 2000


def too_many(count: int) -> Iterator[Finding]:
    if count > MANY_ROWS:
        yield finding(TOO_MANY, phrase("sql-too-many-rows.found", count=count))


def check(outcome: Replayed, matches: list[Match], recorded_count: int | None) -> Iterator[Finding]:
    """`recorded_count` is given if the recorded rows are the first of the replay's."""
    count = outcome.count if recorded_count is None else recorded_count
    if count < outcome.count:
        yield as_note(finding(CUT_OFF, phrase("sql-limit.inferred", count=outcome.total, got=count)))
    elif count < outcome.total:
        yield finding(CUT_OFF, phrase("sql-limit.configured", count=outcome.total, got=count))
    yield from too_many(count)
    for match in matches:
        if match.looks_inside and not match.is_negated:
            yield from _broad(match)


def _broad(match: Match) -> Iterator[Finding]:
    column, level = match.column, Ignoring.CASE if match.ignores_case else Ignoring.NOTHING
    text = match.text.lower() if level else match.text
    found = list(column.holding(text, level).items())[:_EXAMINED]
    extra = [cell for cell, key in found if not has_word(key, text)]
    if 0 < len(extra) < len(found):
        message = phrase("sql-broad-match.found", cells=some_cells(extra, 3), **match.facts(extra))
        is_set = match.obeys_settings and match.replay.platform.has_settings
        advice = phrase("suvvy-table.partial-off-for-codes") if is_set else None
        yield finding(BROAD, message, advice=advice, column=column.name)
