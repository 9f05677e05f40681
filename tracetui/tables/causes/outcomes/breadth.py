"""Rows came back, but too many, not all, or not only the wanted ones."""

from collections.abc import Iterator

from tracetui.model import Finding, RuleDoc, Severity
from tracetui.tables.causes.fix import as_note, finding
from tracetui.tables.causes.matches import Match
from tracetui.tables.causes.quoting import place, shown, some_cells
from tracetui.tables.replay.replayer import Replayed
from tracetui.text.likeness import Ignoring, has_word

MANY_ROWS = 100
TOO_MANY = RuleDoc("sql-too-many-rows", Severity.NOTE)
CUT_OFF = RuleDoc("sql-limit", Severity.WARNING)
BROAD = RuleDoc("sql-broad-match", Severity.NOTE)
_EXAMINED = 2000


def too_many(count: int) -> Iterator[Finding]:
    if count > MANY_ROWS:
        yield finding(TOO_MANY, f"The query returns {count:,} rows, and all of them go into the model's context.")


def cut_off(count: int, total: int) -> Finding:
    return finding(CUT_OFF, f"{total:,} rows match, but the row limit lets only {count:,} through.")


def check(outcome: Replayed, matches: list[Match], recorded_count: int | None) -> Iterator[Finding]:
    """`recorded_count` is given if the recorded rows are the first of the replay's."""
    count = outcome.count if recorded_count is None else recorded_count
    if count < outcome.count:
        message = (
            f"{outcome.total:,} rows match, but the agent got only the first {count:,}: the platform seems "
            "to have a row limit."
        )
        yield as_note(finding(CUT_OFF, message))
    elif count < outcome.total:
        yield cut_off(count, outcome.total)
    yield from too_many(count)
    for match in matches:
        if match.looks_inside and not match.is_negated:
            yield from _broad(match)


def _broad(match: Match) -> Iterator[Finding]:
    column, level = match.column, Ignoring.CASE if match.ignores_case else Ignoring.NOTHING
    text = match.text.lower() if level else match.text
    found = [(cell, key) for cell, key in zip(column.distinct, column.respelled(level), strict=True) if text in key]
    extra = [cell for cell, key in found[:_EXAMINED] if not has_word(key, text)]
    if extra and len(extra) < len(found[:_EXAMINED]):
        message = f"{shown(match.text)} also matches {some_cells(extra, 3)} in `{column.name}`{place(column, extra)}."
        advice = (
            "If the column holds codes, turn off partial («Поиск по части строки») for it."
            if match.obeys_settings
            else ""
        )
        yield finding(BROAD, message, advice, column=column.name)
