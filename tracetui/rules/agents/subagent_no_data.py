from collections.abc import Iterator

from tracetui.analysis.outcomes import reply_of, shortfall_of
from tracetui.model import Finding, RuleDoc, Severity, ToolCall, walk
from tracetui.rules.context import Context
from tracetui.rules.rule import SHORTFALLS, quoted, report

DOC = RuleDoc("subagent-no-data", Severity.WARNING)


def check(context: Context) -> Iterator[Finding]:
    for place in context.all(ToolCall):
        call = place.step
        if not (shortfall := shortfall_of(call)):
            continue
        inside = [step for step in walk(call.steps) if isinstance(step, ToolCall)]
        if any(map(shortfall_of, inside)):
            continue
        empty = next((step for step in reversed(inside) if context.is_empty(step)), None)
        reason = f", because {empty.name} returned nothing" if empty else ""
        reply = reply_of(call)
        message = f"The sub-agent {call.agent or call.name} {SHORTFALLS[shortfall]}{reason}."
        yield report(DOC, empty or call, message, evidence=[reply and f"It said: {quoted(reply)}"])
