"""Rules that compare the runs of one task. `workspace/trials/` decides which runs those are."""

from tracetui.model import RuleDoc, Severity

DIFFERS = RuleDoc("trial-differs", Severity.WARNING)
LACKS = RuleDoc("trial-lacks", Severity.WARNING)
DOCS = (DIFFERS, LACKS)
