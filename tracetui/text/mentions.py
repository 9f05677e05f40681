"""Whether prose names a value, in any of the ways in which people write it."""

from collections.abc import Iterator

from tracetui.model import Value
from tracetui.text.dates import as_days, times_in
from tracetui.text.figures import scaled_numbers_in
from tracetui.text.likeness import key_of
from tracetui.text.searchable_text import CLOSE_READING, SearchableText


def mentions(passage: SearchableText, fact: Value) -> bool:
    """`49.9` is in "49,90 €", `4` in "four bags", `ORD-1042` in "ord 1042" and `2026-01-27` in "27 January"."""
    if isinstance(fact, int | float):
        # A small number is too easily found inside a date or a code.
        numbers = passage.quantities if fact in range(100) else passage.numbers
        if abs(fact) in numbers or (fact >= 1000 and fact in scaled_numbers_in(passage.text[:CLOSE_READING])):
            return True
        return str(abs(fact)) in _spelled_out(passage)
    if days := as_days(fact):
        return not passage.days.isdisjoint(days)
    if times_in(fact) == {fact} and fact in times_in(passage.text):
        return True
    return passage.holds(key) if (key := key_of(fact)) else fact in passage.text


def _spelled_out(passage: SearchableText) -> Iterator[str]:
    written = set(passage.words)
    return (word for word in passage.dictated.words if word not in written)
