"""Why a query was not replayed."""

from tracetui.locale import Phrase, phrase, sentences
from tracetui.model import Finding, RuleDoc, Severity
from tracetui.tables.causes.fix import as_note, finding

WRITE = RuleDoc("sql-write", Severity.NOTE)
REFUSED = RuleDoc("sql-refused", Severity.WARNING)
UNREADABLE = RuleDoc("table-unreadable", Severity.WARNING, fixed_in="settings")


def refused(reason: Phrase) -> Finding:
    return finding(REFUSED, sentences(phrase("sql-refused.not-run"), reason))


def unread(cause: Phrase) -> Finding:
    return finding(UNREADABLE, phrase("table-unreadable.cause", cause=cause))


def out_of_time(seconds: float) -> Finding:
    message = phrase("sql-refused.dialogue-time", seconds=seconds)
    return as_note(finding(REFUSED, message, advice=phrase("sql-refused.run-alone")))
