"""When a dialogue took place, as its agent knew it."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, date, datetime, time, tzinfo
from functools import lru_cache

from tracetui.text.dates import days_in, times_in
from tracetui.text.words import wording
from tracetui.text.zones import ZONE, zones_in

_TODAY_IS = wording("TODAY_IS", r"\b{}([^\n]{0,60})")


def moment_of(prompts: Iterable[str], stamp: float | None) -> datetime | None:
    return next(iter(moments_of(prompts, stamp)), None)


def moments_of(prompts: Iterable[str], stamp: float | None) -> list[datetime]:
    """The time that a prompt states, in each zone that it may mean or in UTC, or else the timestamp."""
    for days, clock, zones in (statement for prompt in prompts for statement in _statements(prompt)):
        # With dots the day comes first. `03/02/2026` has two readings, and only a timestamp can choose.
        if len(days) == 1 or (days and stamp):
            return [_moment(days, clock, zone, stamp) for zone in zones]
    return [datetime.fromtimestamp(stamp, UTC)] if stamp else []


def _moment(days: set[date], clock: time | None, zone: tzinfo, stamp: float | None) -> datetime:
    stamped = datetime.fromtimestamp(stamp, zone) if stamp else None
    day = min(days, key=lambda day: abs(day - (stamped.date() if stamped else day)))
    return datetime.combine(day, clock or (stamped.time() if stamped else time()), zone)


def dates_in(text: str) -> set[date]:
    found = set()
    for year, month, day in days_in(re.sub(r"\b(\d\d?)\.(\d\d?)\.(\d{4})", r"\3-\2-\1", text)):
        with suppress(ValueError):
            found |= {date(2000 + year, month, day)} if year is not None else set()
    return found


@lru_cache(maxsize=64)  # dialogues share their prompts
def _statements(prompt: str) -> list[tuple[set[date], time | None, list[tzinfo]]]:
    texts = _TODAY_IS.findall(prompt)
    return [(dates_in(text), _clock_in(ZONE.sub(" ", text)), zones_in(text) or [UTC]) for text in texts]


def _clock_in(text: str) -> time | None:
    with suppress(ValueError):
        [clock] = times_in(re.sub(r"(?<=\d)T(?=\d)|[+-]\d\d:\d\d\b(?!:)", " ", text))
        return time.fromisoformat(clock)
    return None
