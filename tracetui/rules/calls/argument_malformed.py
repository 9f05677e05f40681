from collections.abc import Iterator

from tracetui.locale import phrase
from tracetui.model import Finding, RuleDoc, Severity
from tracetui.rules.context import Context
from tracetui.rules.rule import quoted, report

DOC = RuleDoc("argument-malformed", Severity.ERROR, fixed_in="settings")


def check(context: Context) -> Iterator[Finding]:
    for call in context.calls:
        if call.malformed:
            yield report(DOC, call, phrase("argument-malformed.message", tool=call.name, text=quoted(call.malformed)))
