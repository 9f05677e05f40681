import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tracetui.readers.suvvy.html.calls.arguments import parse_arguments


@pytest.mark.parametrize(
    ("text", "arguments"),
    [
        ("", {}),
        (
            'ids=[13070099], dates=["2026-01-23"], staff_id=null',
            {"ids": [13070099], "dates": ["2026-01-23"], "staff_id": None},
        ),
        ("file=Portrait Sizes (without photos)", {"file": "Portrait Sizes (without photos)"}),
        ("date=, summ_usd=, number=590FV", {"date": "", "summ_usd": "", "number": "590FV"}),
        ("code=007, paid=true", {"code": "007", "paid": True}),
        (
            "q=SELECT a, b=1 FROM data WHERE c='x, d=y', n=2",
            {"q": "SELECT a, b=1 FROM data WHERE c='x, d=y'", "n": "2"},
        ),
        ("q=UPDATE data SET a=1, b=2 WHERE c=3", {"q": "UPDATE data SET a=1, b=2 WHERE c=3"}),
        ("q=SELECT * FROM data WHERE n = 'O''Keefe, a=1'", {"q": "SELECT * FROM data WHERE n = 'O''Keefe, a=1'"}),
        ("a=O'Keefe, b=D'Arcy, c=16\" x 20\", d=(", {"a": "O'Keefe", "b": "D'Arcy", "c": '16" x 20"', "d": "("}),
        ("a=:(, b=:)", {"a": ":(", "b": ":)"}),
        ("city=\"Москва, a=1\", note='hi'", {"city": "Москва, a=1", "note": "hi"}),
        ("filter={'a': [1, None]}", {"filter": {"a": [1, None]}}),
        ('{"a": 1}', {"a": 1}),
        ("note=платье в пол, размер=M, VIN=X, qty=1", {"note": "платье в пол, размер=M, VIN=X", "qty": "1"}),
        ("id=1, Имя=Анна, VIN=X", {"id": "1", "Имя": "Анна", "VIN": "X"}),
        ("имя=Анна Белова, город=Тула", {"имя": "Анна Белова", "город": "Тула"}),
        ('a=x \\"y, b=1, c=2"', {"a": 'x \\"y', "b": "1", "c": '2"'}),
        ("just text", None),
    ],
)
def test_arguments(text, arguments):
    assert parse_arguments(text) == arguments


WORDS = st.sampled_from(
    ["Москва", "O'Keefe", '16"', "a = b", "д. 8,", "(x, y=1)", "'p, q=r'", ":)", "10:00", "1)", "50%"]
)
TEXTS = st.lists(WORDS, max_size=4).map(lambda words: " ".join(["и", *words, "т.д."]))
LISTS = st.lists(st.integers() | st.none() | st.text("ab,=()]'\" ", max_size=8), max_size=3)
NAMES = st.sampled_from(["date", "sql_query", "staff_id", "file"])


@settings(derandomize=True, max_examples=200)
@given(st.dictionaries(NAMES, st.just("") | st.none() | TEXTS | LISTS))
def test_printed_arguments_are_read_back(arguments):
    printed = (f"{name}={value if isinstance(value, str) else json.dumps(value)}" for name, value in arguments.items())
    assert parse_arguments(", ".join(printed)) == arguments


@settings(derandomize=True, max_examples=200)
@given(st.text("ab=, ()[]{}'\"\\\n", max_size=30))
def test_any_value_is_read(text):
    assert next(iter(parse_arguments(f"first={text}"))) == "first"
