"""What counts as a date: in a whole value such as a cell, and in prose."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple, TypeAlias

from tracetui.text.sieve import Sieve
from tracetui.text.words import either, numbered

MONTHS = numbered("MONTHS", 1)
"""The number of each month's name, in every form and in lower case."""
MONTH = rf"(?:{'|'.join(MONTHS)})(?![^\W\d])\.?"
"""A regular expression for a month's name, and not for a word that merely starts like one."""

Day: TypeAlias = tuple[int | None, int, int]
"""The year's last two digits, if given; month; day."""

_LONGEST = 40
_MAY_BE_DATE = re.compile(r"\d[^\d.]|\d\.\d+\.").search
_TIME = re.compile(r"(?:,?\s+|t)(\d\d?):(\d\d)(?::\d\d(?:\.\d+)?)?\s*([ap]m)?\s*(?:z|utc|[+-]\d\d:?\d\d)?$")
# A digit comes before each look-behind, which lets a search skip to the next digit.
_CLOCK = re.compile(
    r"(\d(?<![\d:.+]\d)(?:(?<=[012])\d)?)(?::([0-5]\d))?(?!\d)"
    rf"(?: ?(?:({either('MORNING')})|({either('EVENING')})))?"
)
_YEAR_FIRST = re.compile(r"(\d(?<!\d\d)\d{3})([-./])(\d\d?)(?:\2(\d\d?))?(?!\d)")
_YEAR_LAST = re.compile(r"(\d(?<![\d./-]\d)\d?)([-./])(\d\d?)\2(\d{4}|\d\d)(?!\d)")
# `3.5` is a number and `3-5` a range.
_NO_YEAR = re.compile(r"(\d(?<![\d./-]\d)\d?)(?:/|\.(?=\d\d)|(?<=\d\d)-(?=\d\d))(\d\d?)(?![-./]?\d)")
_ORDINAL, _SMALL_WORD = either("ORDINAL_ENDING"), either("DATE_FILLER")
_FILLER = re.compile(rf"(?<=\d){_ORDINAL}\b|(?<![^\W\d]){_SMALL_WORD}\b|^{either('WEEKDAY')}\b")
_DAY = rf"(\d\d?){_ORDINAL}?"
_YEAR = r"(?:,?\s(\d{4}))?"
_OTHER_DAY = rf"(?:{_DAY}(?:\s{either('AND_OR')}\s|, |[-–]))?"
_DAY_FIRST = re.compile(rf"(?=\d)\b{_OTHER_DAY}{_DAY}\s(?:{_SMALL_WORD}\s)?({MONTH}){_YEAR}")
_MONTH_FIRST = re.compile(rf"\b({MONTH})\s(?:{_SMALL_WORD}\s)?{_DAY}\b{_YEAR}")
may_hold_time = Sieve(rf"[0-9](?::[0-9]| ?(?:[AP]M|{either('MORNING')}|{either('EVENING')}))")
_ON_THE_CLOCK = re.compile(r"\d\d?(?::\d\d ?(?:[ap]m\b)?| ?[ap]m\b)")
_DAY_NAME = re.compile(rf"\b(?:{'|'.join(numbered('WEEKDAYS', 0))})\b")
_NAMING_A_TIME = (_YEAR_FIRST, _YEAR_LAST, _ON_THE_CLOCK, _DAY_FIRST, _MONTH_FIRST, _DAY_NAME)
_SIEVE = Sieve(*(pattern.pattern for pattern in _NAMING_A_TIME))


class Date(NamedTuple):
    """A part that the text leaves out is 0."""

    year: int
    month: int
    day: int
    minute: int = 0
    """Of the day."""

    def covers(self, other: "Date") -> bool:
        """Whether the other date is this one or falls within it. Either may leave the year out."""
        is_same_year = self.year == other.year or (not (self.year and other.year) and bool(self.day))
        return (
            is_same_year
            and self.month == other.month
            and self.day in (0, other.day)
            and self.minute in (0, other.minute)
        )

    @property
    def iso(self) -> str:
        return f"{self.year:04}-{self.month:02}-{self.day:02}"


def read_date(text: str, is_month_first: bool = False) -> Date | None:
    """`is_month_first` settles `01/02/2024`; with dots the day always comes first."""
    if len(text) > _LONGEST:
        return None
    text, minute = text.strip().lower(), 0
    if ":" in text and (time := _TIME.search(text)):
        hour = int(time[1]) % 12 + 12 * (time[3] == "pm") if time[3] else int(time[1])
        text, minute = text[: time.start()], hour * 60 + int(time[2])
    if (match := _YEAR_FIRST.fullmatch(text)) and (match[4] or match[2] != "."):
        year, month, day = int(match[1]), int(match[3]), int(match[4] or 0)
    elif match := _YEAR_LAST.fullmatch(text):
        day, month, year = int(match[1]), int(match[3]), _full_year(match[4])
        if month > 12 or (is_month_first and match[2] != "." and day <= 12):
            day, month = month, day
    else:
        year, month, day = _in_words(text)
    return Date(year, month, day, minute) if 1 <= month <= 12 and day <= 31 and (year or day) else None


def _in_words(text: str) -> tuple[int, int, int]:
    parts = re.findall(r"\d+|[^\W\d]+", _FILLER.sub("", text))
    words = [part for part in parts if not part.isdecimal()]
    days = [part for part in parts if part.isdecimal() and len(part) <= 2]
    years = [part for part in parts if part.isdecimal() and len(part) == 4] or days[1:]
    if len(words) != 1 or len(years) > 1 or len(parts) != 1 + bool(days) + len(years) or re.search(r"\d[-–]\d", text):
        return 0, 0, 0
    return _full_year(years[0]) if years else 0, MONTHS.get(words[0], 0), int(days[0]) if days else 0


def _full_year(digits: str) -> int:
    year = int(digits)
    return year if len(digits) == 4 else year + (2000 if year < 50 else 1900)


def month_comes_first(cells: Iterable[str]) -> bool | None:
    """What the cells show about dates such as `01/02/2024`. None if they leave it open."""
    answer: bool | None = False
    for cell in cells:
        if (match := _YEAR_LAST.match(cell)) and match[2] != ".":
            if max(int(match[1]), int(match[3])) > 12:
                return int(match[3]) > 12
            answer = None
    return answer


def days_in(text: str) -> set[Day]:
    """Every date that the text can be read to name: 03/02 is both 3 February and 2 March."""
    text = text.lower()
    found = [(year, month, day) for year, _, month, day in _YEAR_FIRST.findall(text) if day]
    either_way = [(year, first, second) for first, _, second, year in _YEAR_LAST.findall(text)]
    either_way += [("", first, second) for first, second in _NO_YEAR.findall(text)]
    found += [*either_way, *((year, second, first) for year, first, second in either_way)]
    for other_day, day, month, year in _DAY_FIRST.findall(text):
        found += [(year, MONTHS[month.rstrip(".")], each) for each in (day, other_day) if each]
    found += [(year, MONTHS[month.rstrip(".")], day) for month, day, year in _MONTH_FIRST.findall(text)]
    return {
        (int(year) % 100 if year else None, int(month), int(day))
        for year, month, day in found
        if 1 <= int(month) <= 12 and 1 <= int(day) <= 31
    }


def without_dates(text: str) -> str:
    """In lower case, with no date, weekday or time of day."""
    text = text.lower()
    for at in sorted(_SIEVE(text)):
        text = _NAMING_A_TIME[at].sub(" ", text)
    return text


def as_days(value: str) -> set[Day]:
    """Each way in which prose may name the day that a whole value stands for; nothing if it is no full date."""
    date = read_date(value) if _MAY_BE_DATE(value) else None
    days = days_in(_TIME.sub("", value.lower())) if date and date.year and date.day else set()
    return days | {(None, month, day) for _, month, day in days}


def times_in(text: str) -> set[str]:
    """The times of day that the text names, as `14:30`. "2:30 pm" is one of them, and so is "2 pm"."""
    return {time for time, _ in locate_times(text)}


def locate_times(text: str) -> Iterator[tuple[str, re.Match[str]]]:
    text = text.lower()
    for match in _CLOCK.finditer(text) if may_hold_time(text) else ():
        hour, minute, morning, evening = match.groups()
        if minute or morning or evening:
            yield (
                f"{int(hour) % 12 + 12 * bool(evening) if morning or evening else int(hour):02}:{minute or '00'}",
                match,
            )
