"""What counts as an identifier: a value that can only be copied, never worked out."""

import re
from collections.abc import Iterator
from functools import lru_cache

from tracetui.model import Value
from tracetui.text.contacts import EMAIL, PHONE
from tracetui.text.sieve import Sieve
from tracetui.text.words import wording, words

LONGEST = 100
_SHORTEST_NUMBER = 4

_CAMEL_HUMP = re.compile(r"(?<=[a-zа-яё\d])(?=[A-ZА-ЯЁ])|(?<=[A-ZА-ЯЁ])(?=[A-ZА-ЯЁ](?!s(?![a-z]))[a-zа-яё])")
_ID_WORDS = words("ID_NAMES")
_CODE_WORDS = _ID_WORDS | words("CODE_NAMES")
# A count or a position, or a key that the caller is meant to make up.
_OWN_WORDS = words("OWN_NAMES")

_TOKEN = re.compile(r"[#№+]?\w[\w.+@/-]*")
_HOUR = re.compile(r"(?<=\d)T\d.*")
# 128GB, 24-hour, 3rd, 10x15cm, 5-го
_MEASURE = r"[\d.,/xх-]+(?:[a-zа-яё/-]+|-[^\W\d][^\d]{2,}|[KMGT]i?B|[KMG]?Hz|[AP]M|mAh|MP|ML|USD|EUR|RUB|[KMGWVLPCF])"
# One letter before five digits is more often an order's number.
_COLOUR = re.compile(r"#(?![A-F]\d{5})(?:[\dA-F]{6}|[\dA-F]{8})", re.IGNORECASE)
_COLOUR_BEFORE = wording("COLOUR", r"{}[^.!?\n]*$")
# LTE/5G, RAM/1TB, 4K/HDR10
_TERM = r"(?:[A-Za-z]{3,}\d{1,2}|[A-Za-z]{2,}|\d{1,3}[A-Za-z]{1,3})"
_FILE = r".*(?:/.*/.*|\.[a-z]{2,4})"
_NO_CODE = re.compile(rf"{_MEASURE}|(?i:{_COLOUR.pattern})|{_TERM}/{_TERM}|{_FILE}")
_LABEL = wording("ID_LABEL", r"(?:\b{}[\s:*`\"'«.—-]*[#№]?|[#№])\s?$")
_HAS_DATE_MARK = re.compile("[-./]").search
_FROM_A_DIGIT = re.compile(r"[\d@]\S*")
# A phone, and what any other identifier has: an @, four digits, or a digit and a letter in one word.
_SIEVE = Sieve(PHONE.pattern, r"@|\d{4}|\d[\w.+/-]*[^\W\d]|[^\W\d][\w.+/-]*\d")
_HAS_DIGIT = re.compile(r"\d").search


@lru_cache(maxsize=4096)
def name_words(name: str, *, digits: bool = False) -> tuple[str, ...]:
    """`staffId` and `staff_id` both give ("staff", "id"). `address2` gives "address", unless `digits` are kept."""
    return tuple(re.findall(r"[^\W_]+" if digits else r"[^\W\d_]+", _CAMEL_HUMP.sub(" ", name).lower()))


def is_id_name(name: str) -> bool:
    """`staff_id`, `orderIds`, `id`."""
    parts = name_words(name)
    return bool(parts) and (parts[-1] in _ID_WORDS or parts[0] in _ID_WORDS)


@lru_cache(maxsize=4096)
def names_identifier(name: str) -> bool:
    """Whether an argument of this name is meant for an id, a number such as an invoice's, a code or a contact."""
    parts = name_words(name)
    return not _CODE_WORDS.isdisjoint(parts) and _OWN_WORDS.isdisjoint(parts) and parts != ("number",)


def is_identifier(value: Value, name: str = "") -> bool:
    """Whether the value is an identifier, by its own shape or by the name of the argument that holds it."""
    if isinstance(value, bool) or not isinstance(value, str | int):
        return False
    text = str(value).strip()
    if not 3 <= len(text) <= LONGEST:
        return False
    if not names_identifier(name):
        return _OWN_WORDS.isdisjoint(name_words(name)) and is_code(text)
    looks_like_one = _HAS_DIGIT(text) or (text.isupper() and len(text) >= 5)
    is_token = looks_like_one and _TOKEN.fullmatch(text) and not _is_date(text)
    return bool(is_token or PHONE.fullmatch(text) or EMAIL.fullmatch(text))


@lru_cache(maxsize=4096)
def is_code(word: str) -> bool:
    """Whether a word is an identifier wherever it stands: `590FV`, `ORD-1042`, `mia_li_3668`, an email address."""
    if not 5 <= len(word) <= LONGEST or not _TOKEN.fullmatch(word):
        return False
    if "@" in word:
        return bool(EMAIL.fullmatch(word))
    digits = sum(map(str.isdigit, word))
    if digits < (1 if word.isupper() else 4) or not any(map(str.isalpha, word)):
        return False
    return not (_NO_CODE.fullmatch(word) or _is_date(word))


def identifiers_in(text: str) -> list[str]:
    """The identifiers in a piece of prose, each once."""
    return list(dict.fromkeys(word for word, _ in locate_identifiers(text)))


def locate_identifiers(text: str) -> Iterator[tuple[str, int]]:
    """Each identifier with its offset: codes, phone numbers, and numbers introduced as in "order 2217"."""
    signs = _SIEVE(text)
    for phone in PHONE.finditer(text) if 0 in signs else ():
        yield phone.group(), phone.start()
    for tail in _FROM_A_DIGIT.finditer(text) if 1 in signs else ():
        start, end = tail.span()
        while start and not text[start - 1].isspace():
            start -= 1
        if end - start >= _SHORTEST_NUMBER and text.find("://", start, end) < 0:
            for match in _TOKEN.finditer(text, start, end):
                word = match.group().rstrip("./-_")
                if len(word) >= _SHORTEST_NUMBER and (is_code(word) or _is_labelled_number(word, text, match.start())):
                    yield word, match.start()


def is_labelled(text: str, start: int) -> bool:
    """Whether the words before the offset announce an identifier."""
    return bool(_LABEL.search(text, max(0, start - 30), start))


def _is_date(word: str) -> bool:
    """`DEC2024`, with nothing between its parts, may as well be a code."""
    if not _HAS_DATE_MARK(word):
        return False
    from tracetui.text.dates import read_date  # the readers split names, and need not compile its patterns

    return read_date(_HOUR.sub("", word)) is not None


def _is_labelled_number(word: str, text: str, start: int) -> bool:
    number = word.lstrip("#№")
    if word[0] == "#" and _COLOUR.fullmatch(word):
        is_number = number.isdigit() or is_labelled(text, start)
        return is_number and not _COLOUR_BEFORE.search(text, max(0, start - 30), start)
    return (
        _SHORTEST_NUMBER <= len(number) <= LONGEST and number.isdigit() and (number != word or is_labelled(text, start))
    )
