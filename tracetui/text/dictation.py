"""How people say numbers and codes aloud."""

import re
from collections.abc import Iterable, Iterator

from tracetui.text.words import either, numbered, words

_NUMBERS = numbered("UNITS", 0) | numbered("TENS", 20, 10) | numbered("HUNDREDS", 100, 100)
_COUNTS = numbered("COUNTS", 2)
_WORD = re.compile(r"(?<![\w:.,])\w+(?![:.,]?\d)")
_SCALES = dict.fromkeys(words("TIMES_HUNDRED"), 100) | dict.fromkeys(words("TIMES_THOUSAND"), 1000)
_JOINERS = words("NUMBER_JOINERS")
_REPEATS = numbered("REPEATS", 2)
_SIGNS = words("SIGNS")
_LETTERS = {word: chr(code) for word, code in numbered("LATIN_LETTERS", ord("a")).items()}
_AS_IN = re.compile(rf"\b(\w) {either('AS_IN')} \w+")


def count_of(word: str) -> int | None:
    """The small number that a word in lower case stands for, in digits or spelled out."""
    return int(word) if word.isdecimal() and len(word) < 3 else _NUMBERS.get(word) or _COUNTS.get(word)


def counts_in(text: str) -> set[int]:
    return {count for word in set(_WORD.findall(text.lower())) if (count := count_of(word))}


def written_out(spoken: list[str]) -> list[str]:
    """Lower-case words with dictated letters and numbers as characters: "bravo double five" gives b, 5, 5."""
    plain = _AS_IN.sub(r"\1", " ".join(spoken)).split()
    written: list[str] = []
    times = 1
    for word in _with_digits(plain):
        if word in _REPEATS:
            times = _REPEATS[word]
        elif word not in _SIGNS:
            written += [_LETTERS.get(word, word)] * times
            times = 1
    return written


def _with_digits(spoken: Iterable[str]) -> Iterator[str]:
    """Number words join while each fits into the zeros of the last: "five hundred ninety", but "five", "nine"."""
    total: int | None = None
    room = 0
    for word in spoken:
        number = _NUMBERS.get(word)
        if word in _SCALES:
            room = _SCALES[word]
            total = (total or 0) // 1000 * 1000 + ((total or 0) % 1000 or 1) * room
        elif word in _JOINERS and room >= 100:
            continue
        elif number and total and number < room:
            total += number
            room = _room_in(number)
        else:
            if total is not None:
                yield str(total)
            total, room = number, _room_in(number or 0)
            if number is None:
                yield word
    if total is not None:
        yield str(total)


def _room_in(number: int) -> int:
    return 100 if number >= 100 else 10 if number >= 20 else 0
