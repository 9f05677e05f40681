"""Time zones, as people name them."""

import re
from datetime import timedelta, timezone, tzinfo

from tracetui.model import Value

# CST, IST and BST are left out: each names several zones.
_HOURS = {"Z": 0, "UTC": 0, "GMT": 0, "MSK": 3, "МСК": 3, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "JST": 9}
_HOURS |= {"EST": -5, "EDT": -4, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}
_NAME = "|".join(_HOURS)
_OFFSET = re.compile(rf"({_NAME})? ?(?:([+-]?)(\d\d?)(?:(\.\d+)|:?(\d\d))?)?")
# A bare offset must follow a clock, and "09:00-12:00" is a span of hours.
ZONE = re.compile(
    rf"(?<![^\W\d])(?:{_NAME}|(?i:utc|gmt|msk|мск))(?: ?[+-]\d\d?(?::?\d\d)?)?\b"
    r"|\b[A-Z][a-z]+(?:/[A-Z][A-Za-z_-]+){1,2}"
    r"|(?:(?<=:\d\d) ?\(?\+|(?<=:\d\d)(?: \(?|\()-|(?:(?<=[:T]\d\d:\d\d)|(?<=\.\d{3})|(?<=\.\d{6}))[+-])"
    r"[01]\d(?::?\d\d)?\b(?!:)"
)
"""What may be a zone in a sentence."""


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
