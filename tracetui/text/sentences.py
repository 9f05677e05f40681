"""Sentences and clauses, and whether they state something or only ask, suppose or deny it."""

import re
from collections.abc import Iterator

from tracetui.text.statements import LONGEST_TEXT, without_courtesies
from tracetui.text.words import either, may_say, sayings, says

# It does not end at an abbreviation such as "p.m.", which a word in lower case follows.
_SENTENCE = re.compile(r"(?=.)(?:[^.!?…\n]++|[.…](?!\s+(?![a-zа-яё]))|[!?](?!\s))*+.?")
_CLAUSE_END = re.compile(rf"[,;]?\s{either('CLAUSE_JOINER')}\s|[,;]\s")
_LONGEST_SENTENCE = 400
_END = 120


def sentences_of(text: str) -> list[str]:
    """Of a very long text or sentence, only the start."""
    return [sentence for part in _SENTENCE.findall(_bare(text)) if (sentence := part.strip()[:_LONGEST_SENTENCE])]


def _bare(text: str) -> str:
    """Without emphasis. In JSON, a line break is written out."""
    return text[:LONGEST_TEXT].replace("*", "").replace("`", "").replace("\\n", "\n")


def ends_of(text: str) -> str:
    """The opening and the closing lines of a long reply, where it says what happened. Between them come the details."""
    head, tail = text.find("\n", _END), text.rfind("\n", 0, max(0, len(text) - _END))
    return text[:head] + text[tail:] if 0 < head < tail else text[:LONGEST_TEXT]


def clauses_of(sentence: str) -> list[str]:
    return _CLAUSE_END.split(sentence)


def is_stated(sentence: str, start: int) -> bool:
    """Whether the words at the offset are put as a fact."""
    lead = without_courtesies(sentence[:start])
    clause = clauses_of(lead)[-1]
    is_asked = "?" in clauses_of(sentence[start:])[0]
    return not (is_asked or says("SUPPOSING", lead) or says("NEGATION", clause) or says("POSSIBILITY", clause))


def statements(name: str, text: str, around: str = r"\b{}") -> Iterator[tuple[str, re.Match[str]]]:
    """Each sentence in which a word list matches as a fact, with the match."""
    for sentence in sentences_of(text) if may_say(name, _bare(text), around) else ():
        if match := next((m for m in sayings(name, sentence, around) if is_stated(sentence, m.start())), None):
            yield sentence, match


def promises(name: str, text: str) -> Iterator[str]:
    """The sentences that promise something at once: on no condition, and with nothing asked of the user first."""
    text = without_courtesies(text) if says(name, text) else ""
    if "?" not in text and not says("ASKS_FOR_DETAIL", text) and not says("NEEDS_FIRST", text):
        yield from (sentence for sentence, _ in statements(name, text) if not says("SUPPOSING", sentence))
