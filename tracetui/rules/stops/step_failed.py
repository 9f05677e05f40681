from collections.abc import Iterator
from typing import Any

from tracetui.analysis.turns import Place, is_answer
from tracetui.model import Event, Finding, LlmCall, RuleDoc, Severity, ToolCall, one_line
from tracetui.rules.context import Context
from tracetui.rules.rule import report

DOC = RuleDoc("step-failed", Severity.ERROR)


def check(context: Context) -> Iterator[Finding]:
    failures: list[tuple[Place[Any], str, str]] = [
        *((p, "The model call failed", p.step.error) for p in context.all(LlmCall) if p.step.error),
        *((p, "The run failed", p.step.text) for p in context.all(Event) if p.step.topic == "error"),
    ]
    if not failures:
        return
    said = {(place.turn, place.step.error) for place in context.all(ToolCall)}
    last_answer = {place.turn: place.index for place in context.places.values() if is_answer(place.step)}
    for place, what, error in failures:
        if (place.turn, error) not in said:
            said.add((place.turn, error))
            severity = Severity.WARNING if last_answer.get(place.turn, -1) > place.index else None
            yield report(DOC, place.step, f"{what}: {one_line(error, 300)}", severity=severity)
