from collections.abc import Iterator

from tracetui.analysis.turns import Place
from tracetui.analysis.waits import reply_delay
from tracetui.locale import Phrase, phrase
from tracetui.model import Finding, LlmCall, RuleDoc, Severity, Speech, ToolCall
from tracetui.rules.context import Context
from tracetui.rules.rule import report

DOC = RuleDoc("reply-slow", Severity.WARNING)

LONGEST_SILENCE = 3.0


def check(context: Context) -> Iterator[Finding]:
    heard: Speech | None = None
    for place in context.all(Speech):
        speech = place.step
        if speech.direction == "heard":
            heard = speech
            continue
        delay = reply_delay(heard, speech)
        if delay is not None and delay > LONGEST_SILENCE:
            yield report(DOC, speech, phrase("reply-slow.message", seconds=delay), evidence=[_slowest(place)])
        heard = None


def _slowest(place: Place[Speech]) -> Phrase | None:
    work = [
        p.step
        for p in place.turn.places[max(0, place.index - 50) : place.index]
        if isinstance(p.step, LlmCall | ToolCall)
    ]
    slowest = max(work, key=lambda step: step.duration or 0, default=None)
    if not slowest or not slowest.duration:
        return None
    if isinstance(slowest, ToolCall):
        return phrase("reply-slow.slowest-tool", tool=slowest.name, seconds=slowest.duration)
    return phrase("reply-slow.slowest-model", seconds=slowest.duration)
