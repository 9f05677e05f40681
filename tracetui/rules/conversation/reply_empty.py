from collections.abc import Iterator

from tracetui.analysis.turns import is_answer
from tracetui.locale import phrase
from tracetui.model import Finding, LlmCall, Message, RuleDoc, Severity, Step
from tracetui.rules.context import Context
from tracetui.rules.rule import quoted, report
from tracetui.text.requests import is_small_talk

DOC = RuleDoc("reply-empty", Severity.ERROR, fixed_in="code")

_NOTHING = frozenset({"", "...", "…", "null", "undefined"})


def check(context: Context) -> Iterator[Finding]:
    for turn in context.turns:
        if not turn.request or turn.owner or not _is_empty(last := turn.places[-1].step):
            continue
        before = [place.step for place in turn.places[1:-1] if not isinstance(place.step, LlmCall)]
        is_passed_on = any(context.is_before(place.step, last) for place in context.handovers)
        if (before and is_answer(before[-1])) or is_passed_on or not turn.request.text:
            continue
        # Thanks and goodbyes need no reply.
        is_needless = turn.previous and turn.previous.request and is_small_talk(turn.request.text) and not turn.calls
        message = phrase("reply-empty.message", words=quoted(turn.request.text))
        yield report(DOC, last, message, severity=Severity.NOTE if is_needless else None)


def _is_empty(step: Step) -> bool:
    """A model that gave its reasons for keeping quiet meant to."""
    if isinstance(step, LlmCall):
        has_said = any(m.text.strip() or m.calls or m.attachments or m.reasoning for m in step.response)
        return bool(step.response) and not (has_said or step.error or step.is_cut_off)
    return isinstance(step, Message) and step.role == "agent" and not step.attachments and step.text.strip() in _NOTHING
