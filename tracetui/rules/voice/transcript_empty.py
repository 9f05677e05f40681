from collections.abc import Iterator

from tracetui.locale import phrase
from tracetui.model import Finding, RuleDoc, Severity, Speech
from tracetui.rules.context import Context
from tracetui.rules.rule import report

DOC = RuleDoc("transcript-empty", Severity.WARNING, fixed_in="settings")


def check(context: Context) -> Iterator[Finding]:
    speeches = [place.step for place in context.all(Speech)]
    for speech, following in zip(speeches, [*speeches[1:], None], strict=False):
        if speech.direction == "heard" and not speech.text.strip() and not speech.received:
            is_made_good = following is not None and following.direction == "heard" and following.text.strip()
            severity = Severity.NOTE if is_made_good else None
            yield report(DOC, speech, phrase("transcript-empty.message"), severity=severity)
