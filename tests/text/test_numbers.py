import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tracetui.text.figures import figures_in, numbers_in, quantities_in
from tracetui.text.numbers import decimal_marks, number_in


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("12.500 €", 12500),
        ("€1.234.567", 1234567),
        ("12.500,50\u00a0€", 12500.5),
        ("12\u2009500 ₽", 12500),
        ("12'500 CHF", 12500),
        ("$12,500", 12500),
        ("₹1,25,000", 125000),
        ("₹1,02,50,000.50", 10250000.5),
        ("0,125 kg", 0.125),
        ("$0.125", 0.125),
        ("12.500 kg", 12.5),
        ("4.125%", 4.125),
    ],
)
def test_a_figure_is_read_as_a_person_would(text, value):
    assert [figure.value for figure in figures_in(f"It is {text} now.")] == quantities_in(text) == [value]


def test_an_address_is_no_figure():
    assert list(figures_in("Open 192.168.100.200 on 02.03.2026")) == []


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.integers(1, 10**10), st.sampled_from([",.", " ,", "\u00a0.", ".,", "\u2009,", "\u202f,", "'."]))
def test_a_cell_and_a_sentence_give_the_same_number(cents, marks):
    text = f"{cents / 100:,.2f} €".translate(str.maketrans(",.", marks))
    assert number_in(text, marks[1]) == cents / 100
    assert [(figure.value, figure.decimals) for figure in figures_in(f"costs {text} now")] == [(cents / 100, 2)]
    assert cents / 100 in numbers_in(f"costs {text} now")


def test_the_start_of_a_code_is_no_quantity():
    assert quantities_in("Code 4KX7T3 or 590FV: 128GB, 12kg, 500USD, 300руб") == [128, 12, 500, 300]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(["1", "25", "500", "000"]), min_size=1, max_size=5), st.sampled_from(",. "))
def test_digits_in_any_groups_are_read_without_a_crash(groups, mark):
    text = mark.join(groups)
    assert {figure.value for figure in figures_in(f"${text}")} <= numbers_in(text) | set(quantities_in(f"${text}"))
    assert all(number_in(text, each) is not None for each in decimal_marks([text]))
