from collections.abc import Iterator

from tracetui.analysis.outcomes import reply_of, shortfall_of
from tracetui.model import Finding, RuleDoc, Severity
from tracetui.rules.context import Context
from tracetui.rules.missing_calls import idle_sub_agents
from tracetui.rules.rule import SHORTFALLS, listed, quoted, report

DOC = RuleDoc("subagent-no-call", Severity.WARNING)


def check(context: Context) -> Iterator[Finding]:
    for call, answer in idle_sub_agents(context):
        shortfall, tools = shortfall_of(call), answer.setup.tools
        yield report(
            DOC,
            call,
            f"The sub-agent {call.agent or call.name} {SHORTFALLS.get(shortfall, 'answered')} "
            "without calling anything.",
            severity=None if shortfall or tools else Severity.NOTE,
            evidence=[
                f"It said: {quoted(reply_of(call) or answer.step.text)}",
                f"It had {listed(tools)}." if tools else "",
            ],
        )
