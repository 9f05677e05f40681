from collections.abc import Iterator

from tracetui.locale import phrase
from tracetui.model import Finding, RuleDoc, Severity, Speech
from tracetui.rules.context import Context
from tracetui.rules.rule import quoted, report

DOC = RuleDoc("transcript-unsure", Severity.WARNING, fixed_in="settings")

LEAST_CONFIDENCE = 0.6


def check(context: Context) -> Iterator[Finding]:
    for place in context.all(Speech):
        speech = place.step
        # Recognisers that have no measure of confidence report zero.
        if speech.text.strip() and speech.confidence and 0 < speech.confidence < LEAST_CONFIDENCE:
            message = phrase("transcript-unsure.message", words=quoted(speech.text), confidence=speech.confidence)
            yield report(DOC, speech, message)
