"""Whether the users of two runs ask for the same."""

import re
from collections.abc import Sequence

from tracetui.regression.casefile.matchers import fits_masked
from tracetui.text.identifiers import identifiers_in
from tracetui.text.likeness import key_of, stem, words_of
from tracetui.text.words import words

_GRAMMAR = words("GRAMMAR_WORDS")
_SMALL_TALK = words("SMALL_TALK") | _GRAMMAR
_STEM_LETTERS = 6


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


def stems_of(text: str) -> frozenset[str]:
    """Of the words that say what it is about."""
    return frozenset(
        word if word.isdigit() else stem(word)[:_STEM_LETTERS] for word in words_of(text) if word not in _SMALL_TALK
    )


def likeness(a: str, b: str) -> float:
    """The share of their words that two messages have in common, identifiers apart: from 0 to 1."""
    first, second = (stems_of(text) - stems_of(" ".join(identifiers_in(text))) for text in (a, b))
    return 2 * len(first & second) / (len(first) + len(second) or 1)


def shared_turns(recorded: Sequence[str], said: Sequence[str]) -> int:
    """How many messages two inputs start with in common, greetings apart. Case and punctuation do not count."""
    recorded, said = from_request(recorded), from_request(said)
    pairs = enumerate(zip(recorded, said, strict=False))
    return next((turn for turn, (a, b) in pairs if not _is_same(a, b)), min(len(recorded), len(said)))


def matching_turns(recorded: Sequence[str], said: Sequence[str]) -> dict[int, int]:
    """For each recorded turn whose answer is due in this run too, the run's turn."""
    shared, skipped, skipped_now = shared_turns(recorded, said), greetings(recorded), greetings(said)
    # Where the users part after a mere statement, the agents may each have asked for something else.
    has_parted = 0 < shared < min(len(recorded) - skipped, len(said) - skipped_now)
    due = shared - (has_parted and "?" not in said[skipped_now + shared - 1])
    turns = {skipped + turn: skipped_now + turn for turn in range(1, due + 1)}
    questions = {stems_of(text): turn for turn, text in enumerate(said, 1) if "?" in text}
    # The same question, further on or in another order of words.
    later = ((turn, stems_of(text)) for turn, text in enumerate(recorded, 1) if "?" in text)
    return {turn: questions[stems] for turn, stems in later if len(stems) > 1 and stems in questions} | turns


def _is_same(recorded: str, said: str) -> bool:
    return fits_masked(recorded, said) or bool(
        key_of(said) and (stems := stems_of(said)) and stems == stems_of(recorded)
    )
