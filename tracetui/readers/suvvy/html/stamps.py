"""The times that a page prints beside its entries, which are in the bot's time zone."""

import re
from collections.abc import Iterable
from datetime import UTC, date, datetime, timedelta, tzinfo

from tracetui.readers.times import parse_time
from tracetui.text.dates import MONTH, read_date
from tracetui.text.zones import zone_named

# These only find a date among other text. What it means is for `read_date` to say.
_MONTH = re.compile(rf"(?<![^\W\d]){MONTH}", re.IGNORECASE)
_IN_WORDS = r"\d\d? \x01++|\x01++ \d\d?"
"""In text whose months are blanked: their many names would make each pattern slow to compile."""
_DAY = rf"(?:\d{{4}}[-/.]\d\d[-/.]\d\d|\d\d?[./]\d\d?[./](?:\d{{4}}|\d\d)|(?:{_IN_WORDS}),? \d{{4}}(?: ?г\.?)?)"
_YEARLESS = r"\d\d\.\d\d|\d\d? \x01++|\x01++ \d\d?(?![\d:])"
_ZONE = r"(?:Z|(?:UTC|GMT)?[+-]\d\d?(?::?\d\d)?|UTC|GMT|MSK|МСК)"
_CLOCK = rf"\d\d?:\d\d(?::\d\d(?:\.\d{{1,9}})?)?(?: ?[ap]m)?(?: ?\(?{_ZONE}\)?)?"
_STAMP = re.compile(rf"(?:(?:{_DAY}|{_YEARLESS})(?:T|,? (?:в |at |[·•] )?))?{_CLOCK}(?:,? {_DAY})?", re.IGNORECASE)
_HAS_CLOCK = re.compile(r":\d\d")
_DATE = re.compile(_DAY, re.IGNORECASE)
_DAY_OF_YEAR = re.compile(f"^(?:{_YEARLESS})")
_CLOCK_PARTS = re.compile(rf"(\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))? ?([ap]m)? ?\(?({_ZONE})?", re.IGNORECASE)
_OBJECT_ID = re.compile(r"[0-7][0-9a-f]{23}")
_SLACK = timedelta(days=1)
_TIME_ATTRIBUTE = re.compile(r"datetime|data-(?:time(?:stamp)?|ts|created(?:-at)?|date)")


def stamp_in(text: str) -> str:
    return _first(_STAMP, text) if _HAS_CLOCK.search(text) else ""


def is_date(text: str) -> bool:
    """Whether it is a whole day and no more, as between the messages of two days."""
    day = read_date(text.strip("—–- "))
    return day is not None and ":" not in text and bool(day.day and (day.year or _MONTH.search(text)))


def has_date(text: str) -> bool:
    return bool(_first(_DATE, text))


def _first(pattern: re.Pattern[str], text: str) -> str:
    found = pattern.search(_MONTH.sub(lambda month: "\x01" * len(month[0]), text))
    return text[found.start() : found.end()] if found else ""


class Clock:
    """Reads stamps in page order. One without a date is on the day last named.

    A day without a year is the next such day, or the one on which the dialogue `began`. Else it gives no times.
    """

    def __init__(self, zone: tzinfo, began: date | None = None) -> None:
        self.zone = zone
        self._began = began
        self._day: date | None = None

    def read(self, stamp: str, attributes: Iterable[tuple[str, str]]) -> float | None:
        """An attribute of the elements around an entry is more exact than its printed stamp."""
        given = (value for name, value in attributes if _TIME_ATTRIBUTE.fullmatch(name))
        moments = (parse_time(value) if value.replace(".", "", 1).isdigit() else self.parse(value) for value in given)
        return next(filter(None, moments), None) or (self.parse(stamp) if stamp else None)

    def parse(self, text: str) -> float | None:
        if printed := _first(_DATE, text):
            self._day = _day(printed)
        elif printed := _first(_DAY_OF_YEAR, text):
            self._day = self._next(printed)
        clock = _CLOCK_PARTS.search(text)
        if clock is None or self._day is None:
            return None
        hour = int(clock[1]) % 12 + 12 * (clock[4].lower() == "pm") if clock[4] else int(clock[1])
        zone = (zone_named(clock[5].upper()) if clock[5] else None) or self.zone
        try:
            moment = datetime(self._day.year, self._day.month, self._day.day, hour, int(clock[2]), tzinfo=zone)
        except ValueError:
            return None
        return parse_time(moment.timestamp() + float(clock[3] or 0))

    def _next(self, printed: str) -> date | None:
        if not (known := self._day or self._began):
            return None
        days = filter(
            None, (_day(f"{printed}{' ' if ' ' in printed else '.'}{known.year + later}") for later in (-1, 0, 1))
        )
        return next((day for day in days if day >= known - _SLACK and (self._day or day <= known + _SLACK)), None)


def day_created(object_id: str) -> date | None:
    """Suvvy's ids are MongoDB's, which begin with the second in which they were made."""
    return datetime.fromtimestamp(int(object_id[:8], 16), UTC).date() if _OBJECT_ID.fullmatch(object_id) else None


def _day(text: str) -> date | None:
    """None for `01/02/2026`, which could be either of two days."""
    day = read_date(text)
    try:
        return date(*day[:3]) if day and day == read_date(text, is_month_first=True) else None
    except ValueError:
        return None
