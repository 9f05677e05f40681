from collections.abc import Iterator

from tracetui.locale import phrase
from tracetui.model import Finding, RuleDoc, Severity, Speech
from tracetui.rules.context import Context
from tracetui.rules.rule import quoted, report
from tracetui.text.likeness import words_of
from tracetui.text.words import wording, words

DOC = RuleDoc("caller-repeated", Severity.WARNING, fixed_in="settings")

FEWEST_WORDS = 3

_SMALL_WORDS = words("SMALL_WORDS")
_VOICE_FORMATS = ("dograh", "pipecat")
_PROTEST = wording("PROTEST", r"\b{}")


def check(context: Context) -> Iterator[Finding]:
    if not context.all(Speech) and not context.dialogue.format.startswith(_VOICE_FORMATS):
        return
    for turn in context.turns:
        said, before = turn.request, turn.previous.request if turn.previous else None
        if said and before and not turn.owner and (_PROTEST.search(said.text) or _is_same(said.text, before.text)):
            message = phrase("caller-repeated.message", words=quoted(said.text))
            yield report(DOC, said, message, evidence=[phrase("caller-repeated.before", words=quoted(before.text))])


def _is_same(first: str, second: str) -> bool:
    """Words may be added or left out. A word that is swapped for another makes it a correction."""
    shorter, longer = sorted((set(words_of(first)), set(words_of(second))), key=len)
    if len(shorter) < FEWEST_WORDS:
        return False
    return shorter - _SMALL_WORDS <= longer and len(longer) <= 2 * len(shorter)
