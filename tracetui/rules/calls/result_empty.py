from collections.abc import Iterator

from tracetui.locale import phrase
from tracetui.model import Finding, RuleDoc, Severity, ToolCall
from tracetui.rules.context import Context
from tracetui.rules.rule import quoted, report

DOC = RuleDoc("result-empty", Severity.NOTE)


def check(context: Context) -> Iterator[Finding]:
    for place in context.all(ToolCall):
        call = place.step
        if not call.has_sub_agent and context.is_empty(call):
            yield report(DOC, call, phrase("result-empty.message", tool=call.name, result=quoted(call.result)))
