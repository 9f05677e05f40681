"""Time zones, as people name them."""

import re
from collections.abc import Iterator
from datetime import timedelta, timezone, tzinfo
from functools import cache
from itertools import chain

from tracetui.model import Value
from tracetui.text.likeness import stem, words_of
from tracetui.text.words import wording, words

_HOURS = {"Z": 0, "UTC": 0, "GMT": 0, "MSK": 3, "МСК": 3, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "JST": 9}
_HOURS |= {"EST": -5, "EDT": -4, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}
_HOURS |= {"AKST": -9, "AKDT": -8, "HST": -10, "BRT": -3, "SGT": 8, "HKT": 8, "KST": 9, "AEST": 10, "AEDT": 11}
_HOURS |= {"NZST": 12, "NZDT": 13}
_AMBIGUOUS = {"CST": (-6, 8), "IST": (5.5, 1, 2), "BST": (1, 6), "AST": (-4, 3)}
_AMERICAN = {"ET": "America/New_York", "CT": "America/Chicago", "MT": "America/Denver", "PT": "America/Los_Angeles"}
_NAME = "|".join(_HOURS)
_OFFSET = re.compile(rf"({_NAME})? ?(?:([+-]?)(\d\d?)(?:(\.\d+)|:?(\d\d))?)?")
_OF_A_CITY = re.compile("Africa|America|Asia|Australia|Europe|Pacific")
# A bare offset must follow a clock, and "09:00-12:00" is a span of hours.
ZONE = re.compile(
    rf"(?<![^\W\d])(?:{_NAME}|(?i:utc|gmt|msk|мск))(?: ?[+-]\d\d?(?::?\d\d)?)?\b"
    r"|\b[A-Z][a-z]+(?:/[A-Z][A-Za-z_-]+){1,2}"
    r"|(?:(?<=:\d\d) ?\(?\+|(?<=:\d\d)(?: \(?|\()-|(?:(?<=[:T]\d\d:\d\d)|(?<=\.\d{3})|(?<=\.\d{6}))[+-])"
    r"[01]\d(?::?\d\d)?\b(?!:)"
)
"""What may be a zone in a sentence."""


def zones_in(text: str) -> list[tzinfo]:
    """The first zone that a text names. Several if its name is ambiguous, as `CST` is; none if it names none."""
    capitals = re.findall(r"\b[A-Z]+\b", text)
    names = chain(ZONE.findall(text), _in_words(text), filter(None, map(_AMERICAN.get, capitals)))
    if zone := next(filter(None, map(zone_named, names)), None):
        return [zone]
    offsets = next(filter(None, map(_AMBIGUOUS.get, capitals)), ())
    return [timezone(timedelta(hours=hours)) for hours in offsets]


def _in_words(text: str) -> Iterator[str]:
    """The usual names for "Pacific Time", "New York time" and «по Москве»."""
    for match in wording("ZONE_IN_WORDS").finditer(text):
        said = _stems(match[match.lastindex or 0])
        yield from filter(None, (_places().get(said[start:]) for start in range(len(said))))


@cache
def _places() -> dict[tuple[str, ...], str]:
    from zoneinfo import available_timezones

    cities = [(zone.rpartition("/")[2], zone) for zone in sorted(available_timezones()) if _OF_A_CITY.match(zone)]
    listed = (entry.split("=") for entry in words("ZONES"))
    named = [(name, zone) for names, zone in listed for name in names.split("/")]
    return {_stems(name): zone for name, zone in cities + named}


def _stems(name: str) -> tuple[str, ...]:
    return tuple(map(stem, words_of(name)))


def zone_named(name: Value) -> tzinfo | None:
    """From `3`, `UTC+05:30`, `EST`, `МСК+2` or `Europe/Moscow`."""
    text = str(name).strip(" \t\n(")
    try:
        if "/" in text:
            from zoneinfo import ZoneInfo

            return ZoneInfo(text)
        if not (text and (offset := _OFFSET.fullmatch(text.upper()))):
            return None
        span = timedelta(hours=int(offset[3] or 0) + float(offset[4] or 0), minutes=int(offset[5] or 0))
        return timezone(timedelta(hours=_HOURS.get(offset[1], 0)) + (-span if offset[2] == "-" else span))
    except (ValueError, KeyError, OSError):
        return None
