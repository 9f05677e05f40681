from collections.abc import Iterator

from tracetui.locale import phrase
from tracetui.model import Finding, RuleDoc, Severity
from tracetui.rules.context import Context
from tracetui.rules.rule import quoted, report

DOC = RuleDoc("result-empty", Severity.NOTE)


def check(context: Context) -> Iterator[Finding]:
    for call in context.empty_calls:
        if not call.has_sub_agent:
            yield report(DOC, call, phrase("result-empty.message", tool=call.name, result=quoted(call.result)))
