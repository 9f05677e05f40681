from collections.abc import Iterator
from typing import Any

from tracetui.analysis.turns import Place, is_answer
from tracetui.locale import phrase
from tracetui.model import Event, Finding, LlmCall, RuleDoc, Severity, ToolCall, one_line
from tracetui.rules.context import Context
from tracetui.rules.rule import report

DOC = RuleDoc("step-failed", Severity.ERROR, fixed_in="code")


def check(context: Context) -> Iterator[Finding]:
    failures: list[tuple[Place[Any], str]] = [
        *((p, p.step.error) for p in context.all(LlmCall) if p.step.error),
        *((p, p.step.text) for p in context.all(Event) if p.step.topic == "error"),
    ]
    if not failures:
        return
    said = {(place.turn, place.step.error) for place in context.all(ToolCall)}
    last_answer = {place.turn: place.index for place in context.places.values() if is_answer(place.step)}
    for place, error in failures:
        if (place.turn, error) not in said:
            said.add((place.turn, error))
            severity = Severity.WARNING if last_answer.get(place.turn, -1) > place.index else None
            is_model = isinstance(place.step, LlmCall)
            message = phrase("step-failed.model" if is_model else "step-failed.run", error=one_line(error, 300))
            yield report(DOC, place.step, message, severity=severity)
