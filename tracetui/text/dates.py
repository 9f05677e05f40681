"""Dates in the spellings of English and Russian tables."""

import re
from collections.abc import Iterable
from typing import NamedTuple

_ENGLISH = "january february march april may june july august september october november december"
_RUSSIAN = "январь февраль март апрель май июнь июль август сентябрь октябрь ноябрь декабрь"
_RUSSIAN_OF = "января февраля марта апреля мая июня июля августа сентября октября ноября декабря"
_MONTHS = {
    name[:length]: number
    for names in (_ENGLISH, _RUSSIAN, _RUSSIAN_OF)
    for number, name in enumerate(names.split(), 1)
    for length in (3, 4, len(name))
}
_TIME = re.compile(r"(?:,?\s+|t)(\d\d?):(\d\d)(?::\d\d(?:\.\d+)?)?\s*([ap]m)?\s*(?:z|[+-]\d\d:?\d\d)?$")
_YEAR_FIRST = re.compile(r"(\d{4})([-./])(\d\d?)(?:\2(\d\d?))?")
_YEAR_LAST = re.compile(r"(\d\d?)([-./])(\d\d?)\2(\d{4}|\d\d)")
_FILLER = re.compile(r"(?<=\d)(?:st|nd|rd|th)\b|\bof\b|г(?:ода|\.)?$|^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*")
_LONGEST = 40
_MONTH = rf"({'|'.join(name for name in _MONTHS if len(name) == 3)})[^\W\d]{{0,6}}\.?"
_DAY = r"(\d\d?)(?:st|nd|rd|th|-?го|-?е)?"
_YEAR = r"(?:,? (\d{4}))?"
_ANY_YEAR_FIRST = re.compile(r"(?<!\d)(\d{4})[-./](\d\d?)[-./](\d\d?)(?!\d)")
_ANY_YEAR_LAST = re.compile(r"(?<![\d./-])(\d\d?)[-./](\d\d?)(?:[-./](\d{4}|\d\d))?(?!\d)")
_DAY_FIRST = re.compile(rf"\b(?:{_DAY}(?: or | and | или | и |, |[-–]))?{_DAY} (?:of )?{_MONTH}{_YEAR}")
_MONTH_FIRST = re.compile(rf"\b{_MONTH} (?:the )?{_DAY}\b{_YEAR}")


Day = tuple[int | None, int, int]
"""Year, if given; month; day."""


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
    return _full_year(years[0]) if years else 0, _MONTHS.get(words[0], 0), int(days[0]) if days else 0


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
    found = list(_ANY_YEAR_FIRST.findall(text))
    for first, second, year in _ANY_YEAR_LAST.findall(text):
        found += [(year, second, first), (year, first, second)]
    for other_day, day, month, year in _DAY_FIRST.findall(text):
        found += [(year, _MONTHS[month], day), (year, _MONTHS[month], other_day or day)]
    found += [(year, _MONTHS[month], day) for month, day, year in _MONTH_FIRST.findall(text)]
    return {
        (int(year) % 100 if year else None, int(month), int(day))
        for year, month, day in found
        if 1 <= int(month) <= 12 and 1 <= int(day) <= 31
    }


def as_days(value: str) -> set[Day]:
    """The date that a whole value stands for, with or without a time; nothing if it is no date."""
    match = _ANY_YEAR_FIRST.match(value) or _ANY_YEAR_LAST.match(value)
    is_date = match and match.group(3) and value[match.end() : match.end() + 1] in ("", "T", " ")
    return days_in(match.group()) if match and is_date else set()
