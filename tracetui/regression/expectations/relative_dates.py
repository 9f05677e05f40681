"""Dates that the user gave as "tomorrow" or "on Friday", which move with the day of the run."""

import re
from dataclasses import fields, is_dataclass, replace
from datetime import date, timedelta
from typing import TypeVar

from tracetui.analysis.clock import dates_in, moment_of
from tracetui.model import Value, as_text, walk
from tracetui.regression.casefile.case import WEEKDAYS, Case
from tracetui.regression.expectations.run import Run
from tracetui.text.dates import days_in
from tracetui.text.likeness import words_of
from tracetui.text.words import numbered, wording

_Part = TypeVar("_Part")

_NEAR_DAYS, _WEEKDAYS = numbered("NEAR_DAYS", -2), numbered("WEEKDAYS", 0)
_DAYS_AHEAD = wording("DAYS_AHEAD", r"\b{}\b")
_SPELLINGS = ("%Y-%m-%d", "%d.%m.%Y", "%Y/%m/%d", "%m/%d/%Y", "%d/%m/%Y", "%d-%m-%Y")
_DATE = re.compile(r"(?<!\d)(?:\d{4}[-/]\d\d[-/]\d\d|\d\d[-./]\d\d[-./]\d{4})(?!\d)")
_FURTHEST_DAYS = 60


def date_of(run: Run) -> date | None:
    """The day that the agent took for today: the one in its prompt, or else that of the run's first timestamp."""
    start = next((step.start for step in walk(run.dialogue.steps) if step.start), None)
    moment = moment_of(run.prompts, start)
    return moment.date() if moment else None


def relative_dates(run: Run) -> dict[str, int | str]:
    """Each date that the calls used and the user named relatively: its days from today, or its weekday."""
    if not (today := date_of(run)):
        return {}
    text = " ".join(run.input)
    joined = f"_{'_'.join(words_of(text)).replace('_the_', '_')}_"
    offsets = {days for word, days in _NEAR_DAYS.items() if f"_{word}_" in joined}
    weekdays = {number for word, number in _WEEKDAYS.items() if f"_{word}_" in joined}
    spelled_out = {(month, day) for _, month, day in days_in(text)}
    found: dict[str, int | str] = {}
    for day in sorted(dates_in(as_text([call.step.arguments for call in run.calls]))):
        days = (day - today).days
        if (day.month, day.day) in spelled_out:
            continue
        if days in offsets or (0 < abs(days) <= _FURTHEST_DAYS and _DAYS_AHEAD.search(text)):
            found[day.isoformat()] = days
        elif day.weekday() in weekdays and 0 < days <= len(WEEKDAYS):
            found[day.isoformat()] = WEEKDAYS[day.weekday()]
    return found


def moved_to(today: date | None, case: Case) -> Case:
    """The case as it would be had the verified run been made today."""
    moves = date_moves(today, case)
    return replace(respelled(case, moves), relative_dates={}) if moves else case


def date_moves(today: date | None, case: Case) -> dict[str, str]:
    """What each spelling of each relative date becomes."""
    moves: dict[str, str] = {}
    if not today:
        return moves
    for recorded, when in case.relative_dates.items():
        days = when if isinstance(when, int) else (WEEKDAYS.index(when) - today.weekday() - 1) % len(WEEKDAYS) + 1
        for spelling in _SPELLINGS:
            old, new = (day.strftime(spelling) for day in (date.fromisoformat(recorded), today + timedelta(days)))
            moves.setdefault(old, new)
    return moves


def respelled(part: _Part, dates: dict[str, str]) -> _Part:
    new: Value = part
    if isinstance(part, str):
        new = _DATE.sub(lambda match: dates.get(match[0], match[0]), part)
    elif isinstance(part, dict):
        new = {respelled(key, dates): respelled(item, dates) for key, item in part.items()}
    elif isinstance(part, list | tuple):
        new = type(part)(respelled(item, dates) for item in part)
    elif is_dataclass(new) and not isinstance(new, type):
        new = replace(new, **{field.name: respelled(getattr(new, field.name), dates) for field in fields(new)})
    result: _Part = new
    return result
