from collections.abc import Iterator

from tracetui.analysis.outcomes import reply_of, shortfall_of
from tracetui.locale import phrase
from tracetui.model import Finding, RuleDoc, Severity
from tracetui.rules.context import Context
from tracetui.rules.missing_calls import idle_sub_agents
from tracetui.rules.rule import quoted, report

DOC = RuleDoc("subagent-no-call", Severity.WARNING)

_MESSAGES = {
    None: "subagent-no-call.answered",
    "no-data": "subagent-no-call.no-data",
    "needs-detail": "subagent-no-call.asked",
}


def check(context: Context) -> Iterator[Finding]:
    for call, answer in idle_sub_agents(context):
        shortfall, tools = shortfall_of(call), answer.setup.tools
        yield report(
            DOC,
            call,
            phrase(_MESSAGES[shortfall], agent=call.agent or call.name),
            severity=None if shortfall or tools else Severity.NOTE,
            advice=phrase("subagent-no-call.named-advice", tools=[*tools]) if tools else None,
            evidence=[
                phrase("evidence.reply", reply=quoted(reply_of(call) or answer.step.text)),
                phrase("subagent-no-call.tools", tools=[*tools]) if tools else None,
            ],
        )
