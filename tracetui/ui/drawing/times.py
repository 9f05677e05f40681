"""Times as the user's clock shows them."""

from datetime import datetime

from tracetui.locale import worded

_UNAMBIGUOUS_DAYS = 330


def moment_label(seconds: float) -> str:
    return f"{datetime.fromtimestamp(seconds):%H:%M:%S}"


def date_label(seconds: float) -> str:
    return f"{datetime.fromtimestamp(seconds):%Y-%m-%d %H:%M:%S}"


def when_labels(seconds: float) -> tuple[str, str]:
    """In full, and in short: the time for today, the day for the past months, and otherwise the month."""
    moment, now = datetime.fromtimestamp(max(0, seconds)), datetime.now()
    month = worded("ui.time.months").split()[moment.month - 1]
    day = worded("ui.time.day", day=moment.day, month=month)
    long_day = day if moment.year == now.year else f"{day} {moment.year}"
    short_day = day if 0 <= (now - moment).days < _UNAMBIGUOUS_DAYS else f"{month} {moment.year}"
    return f"{long_day} {moment:%H:%M}", f"{moment:%H:%M}" if moment.date() == now.date() else short_day
