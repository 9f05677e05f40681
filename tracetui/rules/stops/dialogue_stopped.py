from collections.abc import Iterator

from tracetui.model import Event, Finding, Guardrail, Message, RuleDoc, Severity, one_line
from tracetui.rules.context import Context
from tracetui.rules.rule import report

DOC = RuleDoc("dialogue-stopped", Severity.WARNING)

_ADVICE_FOR_SDKS = (
    "If the run reached its limit of turns, look for a loop in the calls before the stop, and raise the limit only if "
    "there is none. If a guardrail stopped it, check the guardrail's condition."
)
_MEANINGS = {
    "control_phrase": "A message held one of the stop phrases.",
    "intercepted_by_employee": "An employee wrote in the chat.",
    "stop_file_triggered": "The agent opened a file that is set to stop the dialogue.",
    "bot_kicked_from_chat": "The bot was removed from the chat.",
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
        is_waiting = last is not None and last.role == "user" and context.order[last.id] > context.order[event.id]
        yield report(
            DOC,
            event,
            f"The dialogue was stopped: {one_line(event.text, 200) or 'no reason is recorded'}",
            severity=None if is_waiting or "bot_kicked" in event.text else Severity.NOTE,
            advice="" if context.dialogue.format.startswith("suvvy") else _ADVICE_FOR_SDKS,
            evidence=[
                *(meaning for reason, meaning in _MEANINGS.items() if reason in event.text),
                "The user wrote after that and got no reply." * is_waiting,
            ],
        )
