"""Times as the user's clock shows them."""

from datetime import datetime

from tracetui.locale import worded


def moment_label(seconds: float) -> str:
    return f"{datetime.fromtimestamp(seconds):%H:%M:%S}"


def date_label(seconds: float) -> str:
    return f"{datetime.fromtimestamp(seconds):%Y-%m-%d %H:%M:%S}"


def age_label(seconds: float) -> str:
    """The time for today, the day for this year, and otherwise the year."""
    moment, now = datetime.fromtimestamp(max(0, seconds)), datetime.now()
    if moment.date() == now.date():
        return f"{moment:%H:%M}"
    return _day_label(moment) if moment.year == now.year else f"{moment:%Y}"


def _day_label(moment: datetime) -> str:
    month = worded("ui.time.months").split()[moment.month - 1]
    return worded("ui.time.day", day=moment.day, month=month)
