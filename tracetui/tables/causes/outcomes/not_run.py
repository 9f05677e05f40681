"""Why a query was not replayed."""

from tracetui.model import RuleDoc, Severity

WRITE = RuleDoc("sql-write", Severity.NOTE)
REFUSED = RuleDoc("sql-refused", Severity.WARNING)
UNREADABLE = RuleDoc("table-unreadable", Severity.WARNING)
