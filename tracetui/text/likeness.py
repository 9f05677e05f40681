"""Whether two texts are the same. `key_of` is the everyday answer; `Ignoring` says how far apart two spellings are."""

import json
import re
import unicodedata
from collections.abc import Iterable, Sequence
from enum import IntEnum
from functools import lru_cache

from tracetui.model import Value
from tracetui.text.sieve import encoded
from tracetui.text.words import either

_CYRILLIC_AS_LATIN = dict(zip("авекмнорстухіјѕ", "abekmhopctyxijs", strict=True))
LOOK_ALIKES = str.maketrans(_CYRILLIC_AS_LATIN)
"""For `str.translate`, on text in lower case."""
_SIGNS = bytes(code for code in range(256) if not bytes([code]).isalnum())
_AS_WORDS = bytes.maketrans(_SIGNS, b" " * len(_SIGNS)).lower()
_WORD = re.compile(r"[^\W_]+")
_VALUE_START = re.compile(r"(?<![\w\\])(?<!\d[.,])")
_VALUE_END = re.compile(r"(?!\w|[.,]\d)")
_as_sorted_json = json.JSONEncoder(sort_keys=True, default=str).encode


class Ignoring(IntEnum):
    """Each level also ignores what the ones before it do."""

    NOTHING = 0
    CASE = 1
    KIND_OF_SPACE = 2
    SPACES = 3
    LOOK_ALIKES = 4
    PUNCTUATION = 5


_LOOK_ALIKES = {
    **_CYRILLIC_AS_LATIN,
    **dict(zip("øłđðıħ", "olddih", strict=True)),
    **{"ß": "ss", "æ": "ae", "œ": "oe", "×": "x", "−": "-"},
    **dict.fromkeys("‘’‚ʼ`´′", "'"),
    **dict.fromkeys("“”„«»″", '"'),
}


class _Respelling(dict[int, str]):
    """A table for `str.translate` that works out each character when it is first met."""

    def __init__(self, level: Ignoring) -> None:
        super().__init__({0: "\0"})
        self._level = level

    def __missing__(self, code: int) -> str:
        self[code] = self._respell(chr(code))
        return self[code]

    def _respell(self, character: str) -> str:
        if character.isspace() or unicodedata.category(character) == "Cf":
            return " " if character.isspace() and self._level < Ignoring.SPACES else ""
        text = character.lower()
        if self._level >= Ignoring.LOOK_ALIKES:
            parts = _LOOK_ALIKES.get(text) or unicodedata.normalize("NFKD", text).lower()
            text = "".join(_look_alike(part) for part in parts if not unicodedata.combining(part))
        return "".join(filter(str.isalnum, text)) if self._level >= Ignoring.PUNCTUATION else text


def _look_alike(character: str) -> str:
    return "-" if unicodedata.category(character) == "Pd" else _LOOK_ALIKES.get(character, character)


_RESPELLINGS = {level: _Respelling(level) for level in Ignoring}


def respell(text: str, level: Ignoring) -> str:
    if level <= Ignoring.CASE:
        return text.lower() if level else text
    return text.translate(_RESPELLINGS[level])


def respell_all(texts: Sequence[str], level: Ignoring) -> list[str]:
    """In one pass, which is several times faster. No cell holds a NUL."""
    return respell("\0".join(texts), level).split("\0") if texts else []


def fragment(cell: str, wanted: str, level: Ignoring) -> str:
    """The part of the cell that is the wanted text at that level, as the cell spells it."""
    origins = [index for index, character in enumerate(cell) for _ in respell(character, level)]
    key = respell(wanted, level)
    start = respell(cell, level).find(key)
    return cell[origins[start] : origins[start + len(key) - 1] + 1] if key and start >= 0 else cell


_ENDING = re.compile(either("WORD_ENDING") + "$")


@lru_cache(maxsize=16384)
def stem(word: str) -> str:
    """In lower case, without the ending of its number or case. Unlike `root`, it keeps `booking` apart from `book`."""
    return _ENDING.sub("", re.sub("(?<=[a-z]{2})ies?$", "y", word.lower()))


@lru_cache(maxsize=4096)
def root(word: str) -> str:
    """What a word in lower case shares with those made from it: `wash` for `washing` and `washed`."""
    import snowballstemmer  # type: ignore[import-untyped]  # loads every language

    if not re.search("[а-я]", word):
        return str(snowballstemmer.stemmer("english").stemWord(word))
    cut = re.sub("(?<=...)[аеиоуыьюяй]+$", "", snowballstemmer.stemmer("russian").stemWord(word))
    # The vowel that comes and goes: ремень and ремня, полка and полок.
    return re.sub("(?<=..[^аеиоуыэюя])[еоь](?=[кнцл]$)", "", cut)


def has_word(text: str, word: str) -> bool:
    """Whether the text holds it, and not merely inside a longer word or number."""
    start = text.find(word) if word else -1
    while start >= 0:
        before, after = text[start - 1 : start] if start else "", text[start + len(word) : start + len(word) + 1]
        if not (before.isalnum() and word[0].isalnum()) and not (after.isalnum() and word[-1].isalnum()):
            return True
        start = text.find(word, start + 1)
    return False


def folded(text: str) -> str:
    """Without letter case, and with «ё» as «е»."""
    return text.lower() if text.isascii() else unicodedata.normalize("NFC", text).casefold().replace("ё", "е")


def words_of(text: str) -> list[str]:
    """Runs of letters and digits, in lower case."""
    data, is_plain = (text.encode(), True) if text.isascii() else encoded(text)
    return data.translate(_AS_WORDS).decode().split() if is_plain else _WORD.findall(folded(text))


def key_of(text: str) -> str:
    """What two spellings of one value share: `ORD-1042` and `ord 1042` both give `ord1042`."""
    data, is_plain = (text.encode(), True) if text.isascii() else encoded(text)
    return data.translate(_AS_WORDS, _SIGNS).decode() if is_plain else "".join(_WORD.findall(folded(text)))


def gist(text: str) -> str:
    """The key of a whole message or name, which may be all signs or emoji."""
    return key_of(text) or text.strip()


def squeezed(text: str) -> str:
    return "".join(text.split())


def signature(arguments: dict[str, Value]) -> str:
    """Equal for the same arguments in any order."""
    return _as_sorted_json(arguments)


def is_quoted(value: str, text: str) -> bool:
    """Whether the text has the value letter for letter, and not as part of a longer word or number."""
    start = text.find(value)
    while start >= 0:
        if _VALUE_START.match(text, start) and _VALUE_END.match(text, start + len(value)):
            return True
        start = text.find(value, start + 1)
    return False


def nearest_name(name: str, names: Iterable[str]) -> str:
    """The name that differs by a slip, or by a prefix or suffix as `price` does from `price_table`. Empty if none."""
    from rapidfuzz.distance import OSA

    key = key_of(name)
    distances = {other: OSA.distance(key, key_of(other)) for other in sorted(names) if other}
    close = [other for other, distance in distances.items() if distance <= 2 or _extends(key, key_of(other))]
    return min(close, key=distances.__getitem__, default="")


def _extends(first: str, second: str) -> bool:
    shorter, longer = sorted((first, second), key=len)
    return shorter in longer and 2 * len(shorter) >= len(longer)
