from collections.abc import Iterator

from tracetui.locale import phrase, sentences
from tracetui.model import Finding, RuleDoc, Severity, ToolCall
from tracetui.rules.context import Context
from tracetui.rules.rule import report
from tracetui.text.likeness import nearest_name

DOC = RuleDoc("tool-not-offered", Severity.ERROR, fixed_in="settings")


def check(context: Context) -> Iterator[Finding]:
    for place in context.all(ToolCall):
        call, tools, model_call = place.step, place.setup.tools, place.setup.model_call
        if not tools or call.name in tools:
            continue
        # Some SDKs list sub-agents apart from the tools.
        if call.has_sub_agent and call.status == "ok":
            continue
        # The program around the model may run tools of its own.
        if model_call and not any(asked.name == call.name for said in model_call.response for asked in said.calls):
            continue
        nearest = nearest_name(call.name, tools)
        hint = phrase("evidence.nearest-tool", tool=nearest) if nearest else None
        yield report(
            DOC,
            call,
            sentences(phrase("tool-not-offered.message", tool=call.name), hint),
            severity=Severity.WARNING if call.status == "ok" else None,
            evidence=[phrase("evidence.on-offer", tools=[*tools])],
        )
