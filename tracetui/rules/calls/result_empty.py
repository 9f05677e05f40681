from collections.abc import Iterator

from tracetui.analysis.outcomes import holds_nothing
from tracetui.locale import phrase
from tracetui.model import Config, Dialogue, Finding, RuleDoc, Severity, ToolCall, walk
from tracetui.rules.context import Context
from tracetui.rules.rule import quoted, report

DOC = RuleDoc("result-empty", Severity.NOTE)


def check(context: Context) -> Iterator[Finding]:
    for place in context.all(ToolCall):
        call = place.step
        if not call.has_sub_agent and context.is_empty(call):
            yield report(DOC, call, phrase("result-empty.message", tool=call.name, result=quoted(call.result)))


def empty_calls(dialogue: Dialogue, config: Config) -> list[ToolCall]:
    """All of them, even where this rule is off or gives way to one that names the cause."""
    calls = [step for step in walk(dialogue.steps) if isinstance(step, ToolCall) and holds_nothing(step.result)]
    if calls:
        context = Context(dialogue, config)
        calls = list(filter(context.is_empty, calls))
        context.release()
    return calls
