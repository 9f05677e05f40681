from collections.abc import Iterator

from tracetui.locale import phrase
from tracetui.model import Event, Finding, Guardrail, Message, RuleDoc, Severity, one_line
from tracetui.rules.context import Context
from tracetui.rules.rule import report

DOC = RuleDoc("dialogue-stopped", Severity.WARNING, fixed_in="settings")

_MEANINGS = {
    "control_phrase": phrase("dialogue-stopped.by-phrase"),
    "intercepted_by_employee": phrase("dialogue-stopped.by-employee"),
    "stop_file_triggered": phrase("dialogue-stopped.by-file"),
    "bot_kicked_from_chat": phrase("dialogue-stopped.by-removal"),
}


def check(context: Context) -> Iterator[Finding]:
    blocked = {place.turn for place in context.all(Guardrail) if place.step.triggered}
    for place in context.all(Event):
        event = place.step
        # guardrail-tripped reports a stop that a guardrail caused.
        if event.topic != "stopped" or place.turn in blocked:
            continue
        last = next(
            (p.step for p in reversed(context.all(Message)) if p.step.role != "system" and not p.turn.owner), None
        )
        is_waiting = last is not None and last.role == "user" and context.is_before(event, last)
        reason = one_line(event.text, 200)
        yield report(
            DOC,
            event,
            phrase("dialogue-stopped.message" if reason else "dialogue-stopped.no-reason", reason=reason),
            severity=None if is_waiting or "bot_kicked" in event.text else Severity.NOTE,
            advice=None if context.dialogue.format.startswith("suvvy") else phrase("dialogue-stopped.sdk-advice"),
            evidence=[
                *(meaning for code, meaning in _MEANINGS.items() if code in event.text),
                phrase("dialogue-stopped.waiting") if is_waiting else None,
            ],
        )
