from collections.abc import Iterator

from tracetui.analysis.outcomes import Shortfall, reply_of, shortfall_of
from tracetui.locale import Phrase, phrase, sentences
from tracetui.model import Finding, RuleDoc, Severity, ToolCall, walk
from tracetui.rules.context import Context
from tracetui.rules.rule import quoted, report

DOC = RuleDoc("subagent-no-data", Severity.WARNING)


def check(context: Context) -> Iterator[Finding]:
    for call in context.calls:
        if not (shortfall := shortfall_of(call)):
            continue
        inside = [step for step in walk(call.steps) if isinstance(step, ToolCall)]
        if any(map(shortfall_of, inside)):
            continue
        empty = next((step for step in reversed(inside) if context.is_empty(step)), None)
        cause = phrase("subagent-no-data.cause", tool=empty.name) if empty else None
        said = phrase("evidence.reply", reply=quoted(reply)) if (reply := reply_of(call)) else None
        yield report(DOC, empty or call, sentences(shortfall_message(call, shortfall), cause), evidence=[said])


def shortfall_message(call: ToolCall, shortfall: Shortfall) -> Phrase:
    agent = call.agent or call.name
    return phrase("subagent-no-data.message" if shortfall == "no-data" else "subagent-no-data.asked", agent=agent)
