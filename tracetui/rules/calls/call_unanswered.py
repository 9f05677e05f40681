from collections.abc import Iterator

from tracetui.locale import phrase
from tracetui.model import Finding, LlmCall, Message, RuleDoc, Severity, ToolCall
from tracetui.rules.context import Context
from tracetui.rules.rule import report

DOC = RuleDoc("call-unanswered", Severity.ERROR, fixed_in="code")


def check(context: Context) -> Iterator[Finding]:
    unanswered = [p for p in context.all(ToolCall) if p.step.status == "unanswered" and p.step.result_recorded]
    if not unanswered:
        return
    # Where each agent's conversation last moved on. Calls made side by side do not pass each other over.
    last_move = {
        place.turn.owner and place.turn.owner.id: context.order[place.step.id]
        for place in context.places.values()
        if isinstance(place.step, Message | LlmCall)
    }
    for place in unanswered:
        call, owner = place.step, place.turn.owner
        is_passed_over = last_move.get(owner and owner.id, -1) > context.order[call.id]
        if is_passed_over or (owner and owner.status == "ok" and owner.result is not None):
            yield report(DOC, call, phrase("call-unanswered.passed-over", tool=call.name))
        elif any(
            isinstance(p.step, ToolCall) and p.step.status != "unanswered"
            for p in place.turn.places[place.index + 1 : place.index + 2]
        ):
            yield report(DOC, call, phrase("call-unanswered.overtaken", tool=call.name), severity=Severity.WARNING)
        else:
            advice = phrase("call-unanswered.waiting-advice")
            message = phrase("call-unanswered.waiting", tool=call.name)
            yield report(DOC, call, message, severity=Severity.NOTE, advice=advice)
