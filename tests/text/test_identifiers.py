import pytest

from tracetui.text.contacts import phone_key
from tracetui.text.identifiers import identifiers_in, name_words


def test_identifiers_in_prose():
    text = "Order 2217 (mia_li_3668, #W2378156) of 2026-03-02: 128GB, 3rd, 24-hour, 4500 roubles, a@b.co."
    assert identifiers_in(text) == ["2217", "mia_li_3668", "#W2378156", "a@b.co"]


def test_a_date_is_no_code_but_a_code_may_start_like_a_month():
    assert identifiers_in("On 12-OCT-2024 or 2024-10-12T10:00, use DEC2024.") == ["DEC2024"]


@pytest.mark.parametrize(
    ("text", "key"),
    [
        ("8 (900) 000-11-22", "+79000001122"),
        ("79000001122", "+79000001122"),
        ("8 495 123-45-67", "+74951234567"),
        ("+44 20 7946 0958", "+442079460958"),
        ("1-555-012-3456", "+15550123456"),
        ("(555) 012-3456", "5550123456"),
        ("15550123456", ""),
        ("1 500 000 000", ""),
    ],
)
def test_phone_numbers(text, key):
    assert phone_key(text) == key
    assert identifiers_in(f"Ring {text}.") == [text] * bool(key)


def test_the_words_of_a_name():
    assert name_words("getHTTPOrderIDs_by-имяКлиента") == ("get", "http", "order", "ids", "by", "имя", "клиента")
