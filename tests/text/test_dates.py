import pytest

from tracetui.text.dates import Date, as_days, days_in, read_date


@pytest.mark.parametrize(
    "text",
    ["3 мая 2026 г.", "воскресенье, 3-го мая 2026 года", "Sunday, the 3rd of May 2026", "May 3, 2026", "03.05.26"],
)
def test_a_cell_and_a_sentence_give_the_same_date(text):
    assert read_date(text) == Date(2026, 5, 3)
    assert (26, 5, 3) in days_in(f"It comes on {text} at noon") & as_days(text)


@pytest.mark.parametrize(
    ("text", "month"), [("к 3-му марта", 3), ("3 сент.", 9), ("Sept. 3", 9), ("3\u00a0Dec", 12), ("on 3.05", 5)]
)
def test_a_day_without_a_year(text, month):
    assert (None, month, 3) in days_in(text)


@pytest.mark.parametrize(
    "text", ["3 майки", "3 marching bands", "3 декорации", "5 октав", "junior 3", "rated 3.5", "3-5 days"]
)
def test_a_date_needs_a_whole_month(text):
    assert read_date(text) is None
    assert days_in(text) == set()
