from collections.abc import Iterator

from tracetui.model import Finding, RuleDoc, Severity, ToolCall
from tracetui.rules.context import Context
from tracetui.rules.rule import quoted, report

DOC = RuleDoc("argument-malformed", Severity.ERROR)


def check(context: Context) -> Iterator[Finding]:
    for place in context.all(ToolCall):
        call = place.step
        if call.malformed:
            yield report(DOC, call, f"The arguments of {call.name} are not a JSON object: {quoted(call.malformed)}.")
