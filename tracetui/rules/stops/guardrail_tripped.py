from collections.abc import Iterator

from tracetui.locale import phrase
from tracetui.model import Finding, Guardrail, RuleDoc, Severity
from tracetui.rules.context import Context
from tracetui.rules.rule import quoted, report

DOC = RuleDoc("guardrail-tripped", Severity.WARNING, fixed_in="settings")


def check(context: Context) -> Iterator[Finding]:
    for place in context.all(Guardrail):
        guardrail = place.step
        if guardrail.triggered:
            message = phrase("guardrail-tripped.message", name=guardrail.name)
            details = phrase("guardrail-tripped.details", details=quoted(guardrail.details))
            yield report(DOC, guardrail, message, evidence=[details] if guardrail.details else [])
