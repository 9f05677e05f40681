from collections.abc import Iterator

from tracetui.model import Finding, Guardrail, RuleDoc, Severity
from tracetui.rules.context import Context
from tracetui.rules.rule import quoted, report

DOC = RuleDoc("guardrail-tripped", Severity.WARNING)


def check(context: Context) -> Iterator[Finding]:
    for place in context.all(Guardrail):
        guardrail = place.step
        if guardrail.triggered:
            details = f"Details: {quoted(guardrail.details)}" if guardrail.details else ""
            yield report(DOC, guardrail, f"The guardrail {guardrail.name} tripped.", evidence=[details])
