"""What a user's message is: small talk, a request, a yes or a no."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache

from tracetui.text.likeness import stem, words_of
from tracetui.text.words import either, wording, words

_GRAMMAR = words("GRAMMAR_WORDS")
_SMALL_TALK = words("SMALL_TALK") | _GRAMMAR
_CONSENT = wording("CONSENT", r"\b{}\b|[👍👌✅]|^\s*\+\s*$")
_HESITATION = wording("HESITATION", r"\b{}\b")
_REFUSAL = wording("REFUSAL", r"\W*(?:\w+[,.…]+ )?{}\b")
_DENIED = wording("REFUSAL", rf"\b{{}} (?:\w+ )?{either('CONSENT')}\b")
_STEM_LETTERS = 6
MOST_WORDS_OF_A_YES = 6


def is_yes(answer: str) -> bool:
    return bool(_CONSENT.search(_DENIED.sub("", answer)))


def refuses(answer: str) -> bool:
    """Or puts it off. "No, that is all, go ahead" is a yes, and "OK, let me think" is not."""
    if hesitation := _HESITATION.search(answer):
        return (
            not is_yes(answer[hesitation.end() :])
            and len(words_of(answer[: hesitation.start()])) <= MOST_WORDS_OF_A_YES
        )
    return bool(_REFUSAL.match(answer)) and not is_yes(answer)


def is_small_talk(message: str) -> bool:
    return _SMALL_TALK.issuperset(words_of(message))


def greetings(messages: Sequence[str]) -> int:
    """How many messages come before the first request. In a language that we do not know, one word is a greeting."""
    for number, message in enumerate(messages):
        is_lone_word = len(words_of(message)) == 1 and not re.search(r"\d", message) and number < len(messages) - 1
        if not (is_small_talk(message) or is_lone_word):
            return number
    return 0


def from_request(messages: Sequence[str]) -> Sequence[str]:
    return messages[greetings(messages) :]


def has_words(message: str, wanted: str) -> bool:
    """Whether it has every one of them, in any form and order."""
    return _all_stems(wanted) <= _all_stems(message)


def _all_stems(text: str) -> set[str]:
    return set(map(_short_stem, words_of(text)))


def telling_words(message: str, others: Sequence[str], most: int = 2) -> list[str]:
    """The few words by which to know a message of its kind: those that most of the `others` share, in its own order."""
    own = [word for word in dict.fromkeys(words_of(message)) if word.isalpha() and len(word) > 2]
    own = [word for word in own if word not in _SMALL_TALK] or words_of(message)
    stems = [_all_stems(other) for other in others]
    ranked = sorted(own, key=lambda word: -sum(_all_stems(word) <= each for each in stems))
    return [word for word in own if word in ranked[:most]]


def particulars_of(text: str) -> frozenset[str]:
    """The stems that set it apart from any other request: not "available", "order" or "today"."""
    return stems_of(text) - _general()


@cache
def _general() -> frozenset[str]:
    return stems_of(" ".join(words("GENERAL_WORDS")))


def stems_of(text: str) -> frozenset[str]:
    """Of the words that say what it is about."""
    return frozenset(map(_short_stem, set(words_of(text)) - _SMALL_TALK))


@lru_cache(maxsize=16384)
def _short_stem(word: str) -> str:
    return word if word.isdigit() else stem(word)[:_STEM_LETTERS]
