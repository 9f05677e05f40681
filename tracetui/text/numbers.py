"""Numbers as spreadsheets and people write them."""

import re
import unicodedata
from collections.abc import Collection

GROUP_SPACES = " \u00a0\u2007\u2009\u200a\u202f'’"
CURRENCY_SIGNS = "$€£¥₽₴₸₹"
_GROUPING = {".": "," + GROUP_SPACES, ",": "." + GROUP_SPACES}
"""What may separate groups of digits, by decimal mark."""
_PREFIXES = CURRENCY_SIGNS + "#№~≈"


def _number(mark: str) -> str:
    indian = r"|[1-9]\d?(?:,\d\d)+,\d{3}" if mark == "." else ""
    grouped = rf"[1-9]\d{{0,2}}(?:[{_GROUPING[mark]}]\d{{3}})+{indian}"
    return rf"[+\-−]?(?:(?:{grouped}|\d+)(?:[{mark}]\d+)?|[{mark}]\d+)(?:[eE][+-]\d+)?"


# Leading zeros, phone numbers and more digits than a spreadsheet keeps: all would be damaged as numbers.
_NOT_A_CODE = r"(?!0\d|\+[\d ]{10}|\d{16})"
_PLAIN = re.compile(rf"{_NOT_A_CODE}[+-]?(?:\d+\.?\d*|\.\d+)", re.ASCII)
_HAS_ONE_READING = re.compile(r"[0-9]+\.[0-9][0-9]?").fullmatch
_NUMERAL = {mark: re.compile(_number(mark), re.ASCII) for mark in _GROUPING}
_FORMATTED = {mark: re.compile(rf"[ \u00a0]*+{_NOT_A_CODE}{_number(mark)}[ \u00a0]*", re.ASCII) for mark in _GROUPING}
_WITH_UNIT = {
    mark: re.compile(
        rf"(?P<prefix>[-−]?[{_PREFIXES}{GROUP_SPACES}]*+)(?P<number>{_number(mark)})"
        r"(?:\.?[ \u00a0]*|[ \u00a0\n]*+[^\d\s:/.,+\-–—−].*)",
        re.ASCII | re.DOTALL,
    )
    for mark in _GROUPING
}
# The digits of other scripts, and the full-width marks that go with them.
_UNUSUAL = re.compile(r"[^\D0-9]|[，．－＋＄￥]")
_TO_PLAIN = {
    mark: str.maketrans({**dict.fromkeys(grouping + _PREFIXES, ""), mark: ".", "−": "-"})
    for mark, grouping in _GROUPING.items()
}


def are_plain(cells: Collection[str]) -> bool:
    """Whether any program would read all of them as numbers."""
    return all(map(_PLAIN.fullmatch, cells))


def decimal_marks(cells: Collection[str]) -> list[str]:
    """The decimal marks with which all the cells are numbers: `1,234` is one with either."""
    return [mark for mark, pattern in _FORMATTED.items() if all(map(pattern.fullmatch, cells))]


def plain(cell: str, mark: str) -> str:
    """`1 234,5` as `1234.5`."""
    return cell.translate(_TO_PLAIN[mark])


def readings(numeral: str) -> list[float]:
    """What digits and marks can mean, with a decimal point and then a decimal comma: `12.500` is 12.5 or 12500."""
    if numeral.isdecimal() or _HAS_ONE_READING(numeral):
        return [float(numeral)]
    values = (float(plain(numeral, mark)) for mark, pattern in _NUMERAL.items() if pattern.fullmatch(numeral))
    return list(dict.fromkeys(values))


def number_in(cell: str, mark: str) -> float | None:
    """The amount in a cell such as `$1,200`, `15%` or `5 km`."""
    match = _WITH_UNIT[mark].fullmatch(usual_digits(cell))
    try:
        return float(plain(match["prefix"] + match["number"], mark)) if match else None
    except ValueError:
        return None


def decoration(cell: str, mark: str) -> dict[str, str]:
    """The characters that keep SQL from reading the cell's amount, each with what to put in its place."""
    match = _WITH_UNIT[mark].fullmatch(usual_digits(cell))
    characters = cell[: match.end("number")] if match else ""
    return {old: new for old in characters if (new := plain(usual_digits(old), mark)) != old}


def usual_digits(text: str) -> str:
    """`１，２００` as `1,200`."""
    return _UNUSUAL.sub(lambda found: str(unicodedata.decimal(found[0], unicodedata.normalize("NFKC", found[0]))), text)
