"""What counts as a figure, and how numbers are spelled."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tracetui.text.identifiers import is_code

_ID_DIGITS = 10
# Not part of a word, a date or a time. The first digit comes before the look-behind, which makes the scan fast.
_NUMBER = re.compile(
    r"(\d(?<![\w./]\d)(?<![\d_][-,:]\d)(?:\d{0,2}(?:[, \u00a0\u202f]\d{3}){1,5}(?!\d)|\d{0,14}))"
    r"(?:[.,](\d{1,20}))?(?![\d_]|[:/.-]\d)"
)
_NUMBER_AND_SUFFIX = re.compile(_NUMBER.pattern + r"(?=(\w*))")
_ANY_NUMBER = re.compile(r"\d{1,15}(?:[.,]\d{1,20})?")
_GROUPED = re.compile(r"\d{1,3}(?:[,.' \u00a0\u202f]\d{3}){1,5}(?:[.,]\d\d?)?(?!\d)")
_GROUP_MARK = re.compile(r"[,.' \u00a0\u202f](?=\d{3})")
_CURRENCY_BEFORE = re.compile(r"(?:[$€£₽¥₸₴]|\b(?:USD|EUR|GBP|RUB)) ?$")
_CURRENCY_AFTER = re.compile(
    r"\s?(?:[$€£₽¥₸₴%]|(?:usd|eur|euros?|gbp|rub|pln|zł|dollars?|percent|евро|тенге|грн)\b|руб|р\.|доллар|процент)",
    re.IGNORECASE,
)
_SCALE = re.compile(r"\s?(?:[kKmM]\b|thousand|million|billion|тыс|млн|млрд|миллион)")


class Figure(NamedTuple):
    text: str
    value: float
    decimals: int
    start: int
    is_money: bool
    """An amount of money, or a percentage."""


def figures_in(text: str) -> Iterator[Figure]:
    """Amounts, percentages, fractions and numbers from 100 up. Years, dates, times and small counts are none."""
    for match in _NUMBER.finditer(text):
        whole, fraction = match.groups("")
        start, end = match.span()
        value = float(f"{_ungrouped(whole)}.{fraction}")
        is_money = bool(_CURRENCY_BEFORE.search(text, max(0, start - 4), start) or _CURRENCY_AFTER.match(text, end))
        if not is_money:
            is_count = value < 100 and not fraction
            is_year = len(whole) == 4 and 1900 <= value <= 2100
            if is_count or is_year or text[end : end + 1].isalpha() or text[max(0, start - 1) : start] == "-":
                continue
        if value and not _SCALE.match(text, end) and not text.startswith("100%", start):
            yield Figure(match.group(), value, len(fraction), start, is_money)


def numbers_in(text: str) -> set[float]:
    """Every number that the text can be read to hold: `1,200` gives 1.2 as well as 1200."""
    spellings = {*_ANY_NUMBER.findall(text), *map(_ungrouped, set(_GROUPED.findall(text)))}
    # In a CSV row or a compact list, a comma separates numbers.
    spellings.update(*(spelling.split(",") for spelling in tuple(spellings) if "," in spelling))
    numbers = {float(spelling.replace(",", ".")) for spelling in spellings}
    return numbers | {round(number, 2) for number in numbers}


def quantities_in(text: str) -> list[float]:
    """The numbers that one could calculate with, in order: none from inside a date, a time or a code."""
    found = (
        (_ungrouped(whole), fraction)
        for whole, fraction, suffix in _NUMBER_AND_SUFFIX.findall(text)
        if not (suffix and is_code(whole + suffix))
    )
    return [float(f"{whole}.{fraction}") for whole, fraction in found if len(whole) < _ID_DIGITS]


def _ungrouped(number: str) -> str:
    return number if number.isdigit() else _GROUP_MARK.sub("", number)
