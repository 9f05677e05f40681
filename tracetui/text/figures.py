"""Finding numbers in prose."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tracetui.text.dates import without_dates
from tracetui.text.identifiers import is_code
from tracetui.text.numbers import CURRENCY_SIGNS, GROUP_SPACES, readings
from tracetui.text.words import either, numbered, wording

_SMALLEST_ID = 10**9
_GROUPS = rf"(?:(?:[,.{GROUP_SPACES}]\d{{3}}){{1,5}}|(?:,\d\d){{1,5}},\d{{3}})"
"""In threes, or in the Indian way: `1,25,000`."""
# Not part of a word, a date or a time. The first digit comes before the look-behind, which makes the scan fast.
_NUMERAL = re.compile(
    rf"\d(?<![\w./]\d)(?<![\d_][-,:]\d)(?:\d{{0,2}}{_GROUPS}(?!\d)|\d{{0,14}})(?:[.,]\d{{1,20}})?"
    r"(?![\d_]|[:/.-]\d)(?=(?P<suffix>\w*))"
)
_ANY_NUMERAL = re.compile(r"\d{1,15}(?:[.,]\d{1,20})?")
_GROUPED = re.compile(rf"\d{{1,3}}{_GROUPS}(?:[.,]\d\d?)?(?!\d)")
_CURRENCY_BEFORE = re.compile(rf"(?:[{CURRENCY_SIGNS}]|\b(?:USD|EUR|GBP|RUB|CHF))\s?$")
_CURRENCY_AFTER = wording("CURRENCY", rf"\s?(?:[{CURRENCY_SIGNS}]|{{}})")
_PERCENT = wording("PERCENT", r"\s?(?:%|{})")
# The number of an item in a list, a measure, and a small number before a noun.
_NO_AMOUNT = re.compile(
    r"(?m)(?:^[ #*]*|(?<=[.!?:] ))\d{1,3}(?:\.\d\d?)*[.)](?=\s+[^\s\d])"
    rf"|(?<![{CURRENCY_SIGNS}\w.,])(?<!usd |eur |gbp )(?:\d+(?:[-–]\d+)?[ -]?{either('MEASURE')}"
    rf"|\d\d?(?= [^\W\d])(?! (?:{either('CURRENCY')}|{either('PERCENT')}|{either('AFTER_A_PRICE')})))"
)
_HAS_DIGIT = re.compile("[0-9]").search
_POWERS = numbered("SCALES", 3, step=3)
_SCALE = re.compile(rf"\s?({'|'.join(_POWERS)})[а-я]*\b", re.IGNORECASE)
_SCALED = re.compile(rf"({_ANY_NUMERAL.pattern}){_SCALE.pattern}")


class Figure(NamedTuple):
    text: str
    value: float
    """The likeliest of its readings."""
    decimals: int
    start: int
    is_money: bool
    """An amount of money, or a percentage."""
    has_currency: bool = False


def figures_in(text: str) -> Iterator[Figure]:
    """Amounts, percentages, fractions and numbers from 100 up. Years, dates, times and small counts are none."""
    for match in _NUMERAL.finditer(text):
        numeral, (start, end), value = match.group(), match.span(), _value(match)
        if not value:
            continue
        decimals = 0 if numeral.isdecimal() else _decimals(numeral, value)
        has_currency = _has_currency(match)
        is_money = has_currency or bool(_PERCENT.match(text, end))
        is_count = value < 100 and not decimals
        is_year = numeral.isdigit() and 1900 <= value <= 2100
        is_figure = is_money or not (is_count or is_year or match["suffix"] or text[max(0, start - 1) : start] == "-")
        if is_figure and not _SCALE.match(text, end) and not text.startswith("100%", start):
            yield Figure(numeral, value, decimals, start, is_money, has_currency)


def numbers_in(text: str) -> set[float]:
    """Every number that the text can be read to hold: `1,200` gives 1.2 as well as 1200."""
    numerals = {*_ANY_NUMERAL.findall(text), *_GROUPED.findall(text)}
    # In a CSV row or a compact list, a comma separates numbers.
    numerals.update(*(numeral.split(",") for numeral in tuple(numerals) if "," in numeral))
    numbers = {number for numeral in numerals for number in readings(numeral)}
    return numbers | {round(number, 2) for number in numbers}


def scaled_numbers_in(text: str) -> set[float]:
    """What `12.5k` and «1,2 млн» come to."""
    found = _SCALED.findall(text.casefold())
    return {round(number * 10 ** _POWERS[scale], 2) for numeral, scale in found for number in readings(numeral)}


def quantities_in(text: str) -> list[float]:
    """The numbers that one could calculate with, in order: none from inside a date, a time or a code."""
    values = [_value(match) for match in _NUMERAL.finditer(text) if not (match[1] and is_code(match[0] + match[1]))]
    return [value for value in values if value is not None and value < _SMALLEST_ID]


def amounts_in(text: str) -> list[float]:
    """The numbers in prose that could be money: not a rule's number, a date, or "30 minutes"."""
    lines = "\n".join(filter(_HAS_DIGIT, text.split("\n")))
    return quantities_in(_NO_AMOUNT.sub(" ", without_dates(lines))) if lines else []


def _value(match: re.Match[str]) -> float | None:
    if (numeral := match.group()).isdecimal():
        return float(numeral)
    values = readings(numeral)
    if len(values) == 1 and (numeral.count(".") < 2 or "," in numeral):
        return values[0]
    # Money seldom has three decimals, so `12.500 €` is thousands. Anything else with several dots is an address.
    if values and _has_currency(match):
        return max(values)
    return values[0] if len(values) > 1 else None


def _decimals(numeral: str, value: float) -> int:
    """The digits after the last mark, unless that mark only groups them."""
    before, _, last = numeral.replace(",", ".").rpartition(".")
    return len(last) if before and value != float("".join(filter(str.isdecimal, numeral))) else 0


def _has_currency(match: re.Match[str]) -> bool:
    text, (start, end) = match.string, match.span()
    if start and text[start - 1] in CURRENCY_SIGNS:
        return True
    return bool(_CURRENCY_BEFORE.search(text, max(0, start - 4), start) or _CURRENCY_AFTER.match(text, end))
