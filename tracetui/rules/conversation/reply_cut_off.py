from collections.abc import Iterator

from tracetui.analysis.turns import is_answer
from tracetui.locale import phrase
from tracetui.model import Finding, LlmCall, RuleDoc, Severity
from tracetui.rules.context import Context
from tracetui.rules.rule import quoted, report

DOC = RuleDoc("reply-cut-off", Severity.ERROR, fixed_in="settings")


def check(context: Context) -> Iterator[Finding]:
    for place in context.all(LlmCall):
        call = place.step
        # A program may ask for a single token, to classify a text or to try its key.
        if not call.is_cut_off or call.output_tokens == 1:
            continue
        later = [other.step for other in place.turn.places[place.index + 1 :]]
        reply = later[0] if later and is_answer(later[0]) else None
        yield report(
            DOC,
            reply or call,
            phrase("reply-cut-off.message", reason=call.finish_reason),
            severity=Severity.NOTE if any(isinstance(step, LlmCall) for step in later) else None,
            evidence=[phrase("reply-cut-off.ending", words=quoted(reply.text[-80:])) if reply else None],
        )
