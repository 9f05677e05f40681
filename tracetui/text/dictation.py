"""How people say numbers, codes and dates, in English and Russian."""

import re
from collections.abc import Iterable, Iterator


def _numbered(words: str, first: int, step: int = 1) -> dict[str, int]:
    return {word: first + step * place for place, forms in enumerate(words.split()) for word in forms.split("/")}


_NUMBERS = {
    **_numbered("zero/oh one two three four five six seven eight nine ten eleven twelve", 0),
    **_numbered("thirteen fourteen fifteen sixteen seventeen eighteen nineteen", 13),
    **_numbered("twenty thirty forty fifty sixty seventy eighty ninety", 20, 10),
    **_numbered("ноль/нуль один/одна два/две три четыре пять шесть семь восемь девять десять одиннадцать", 0),
    **_numbered("двенадцать тринадцать четырнадцать пятнадцать шестнадцать семнадцать восемнадцать девятнадцать", 12),
    **_numbered("двадцать тридцать сорок пятьдесят шестьдесят семьдесят восемьдесят девяносто", 20, 10),
    **_numbered("сто двести триста четыреста пятьсот шестьсот семьсот восемьсот девятьсот", 100, 100),
}
_SCALES = {"hundred": 100, "thousand": 1000, "тысяча": 1000, "тысячи": 1000, "тысяч": 1000}
_REPEATS = {"double": 2, "triple": 3}
_SIGNS = frozenset({"dash", "hyphen", "underscore", "dot", "at", "slash", "тире", "дефис", "точка", "собака"})
_ALPHABETS = (
    "alpha/alfa bravo charlie delta echo foxtrot golf hotel india juliet kilo lima mike november oscar papa quebec"
    " romeo sierra tango uniform victor whiskey xray yankee zulu",
    "эй би/бэ си/цэ ди/дэ е эф/ф джи/гэ эйч/аш ай джей кей/ка эль/эл эм эн оу пи/пэ кью ар/эр эс ти/тэ ю ви/вэ"
    " даблю икс/экс игрек/уай зет/зед",
)
_LETTERS = {word: chr(code) for alphabet in _ALPHABETS for word, code in _numbered(alphabet, ord("a")).items()}
_AS_IN = re.compile(r"\b(\w) (?:as in|for|like|как) \w+")
LOOK_ALIKES = str.maketrans("авекмнорстух", "abekmhopctyx")


def written_out(words: list[str]) -> list[str]:
    """Lower-case words with dictated letters and numbers as characters: "bravo double five" gives b, 5, 5."""
    plain = _AS_IN.sub(r"\1", " ".join(words)).split()
    written: list[str] = []
    times = 1
    for word in _with_digits(plain):
        if word in _REPEATS:
            times = _REPEATS[word]
        elif word not in _SIGNS:
            written += [_LETTERS.get(word, word)] * times
            times = 1
    return written


def _with_digits(words: Iterable[str]) -> Iterator[str]:
    """Number words join while each fits into the zeros of the last: "five hundred ninety", but "five", "nine"."""
    total: int | None = None
    room = 0
    for word in words:
        number = _NUMBERS.get(word)
        if word in _SCALES:
            room = _SCALES[word]
            total = (total or 0) // 1000 * 1000 + ((total or 0) % 1000 or 1) * room
        elif word == "and" and room >= 100:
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
