"""The rows of a result, whether it is JSON, XML or lines of text."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import chain, islice
from typing import TypeAlias

from tracetui.model import Value
from tracetui.text.dates import times_in
from tracetui.text.figures import quantities_in
from tracetui.text.identifiers import name_words
from tracetui.text.requests import stems_of
from tracetui.text.words import says

MOST_ROWS, MOST_CELLS, DEEPEST, LONGEST_TEXT = 200, 60, 5, 50_000
# A longer text describes its row and does not name it.
LONGEST_LABEL = 80

_CONTAINERS = (dict, list)
_ELEMENT = re.compile(r"<(\w+)>((?:\s*<\w+>[^<>]*</\w+>)+)\s*</\1>")
_FIELD = re.compile(r"<(\w+)>([^<>]*)</")
_CELL_END = re.compile(r"\s*[|;\t]\s*|\s[-–—]\s|[:,]\s")
_RULER = re.compile(r"[\s|:+=-]*")

# Rows share most of their labels.
_label_stems = lru_cache(maxsize=4096)(stems_of)


class Row:
    def __init__(self, cells: Iterable[tuple[str, Value]]) -> None:
        self._cells = cells

    @cached_property
    def cells(self) -> list[tuple[str, Value]]:
        """Each single value, however deep, with its innermost key."""
        return list(islice(self._cells, MOST_CELLS))

    @cached_property
    def labels(self) -> list[str]:
        return [value for _, value in self.cells if isinstance(value, str) and len(value) <= LONGEST_LABEL]

    @cached_property
    def stems(self) -> frozenset[str]:
        return frozenset().union(*map(_label_stems, self.labels))

    @cached_property
    def numbers(self) -> dict[float, str]:
        """Each with its key."""
        return {
            number: key
            for key, value in self.cells
            for number in ([value] if not isinstance(value, str) else () if value.isalpha() else quantities_in(value))
            if type(number) in (int, float)
        }

    @cached_property
    def times(self) -> set[str]:
        return times_in(" ".join(label for label in self.labels if ":" in label or label.endswith(("m", "M"))))

    @property
    def is_to_be_had(self) -> bool:
        """Nothing in it says zero, no or sold out."""
        return not any(_says_none(key, value) for key, value in self.cells if value is not None)

    def __str__(self) -> str:
        return ", ".join(str(value) for _, value in self.cells)


Rows: TypeAlias = tuple[str, list[Row]]
"""Rows of one kind, and the key that they stand under."""


def lists_in(result: Value, key: str = "", depth: int = 0) -> Iterator[Rows]:
    """Each list in a result, outermost first. A map from names to records, or to numbers, is a list too."""
    if isinstance(result, str) and not depth:
        yield key, _rows_of_text(result[:LONGEST_TEXT])
    if not isinstance(result, _CONTAINERS) or not 0 < len(result) <= MOST_ROWS or depth > DEEPEST:
        return
    if isinstance(result, list):
        yield key, [Row(_cells(key, item)) for item in result]
    elif len(result) > 1 and _is_map([*result.values()]):
        yield key, [Row(chain([("", name)], _cells(key, item))) for name, item in result.items()]
    else:
        for name, item in result.items():
            if isinstance(item, _CONTAINERS):
                yield from lists_in(item, name, depth + 1)


def as_row(result: Value) -> Row:
    return Row(_cells("", result))


def named_rows(rows: list[Row], stems: frozenset[str]) -> list[Row]:
    """Those that the words single out. "Senior stylist" names that row alone, and so does "stylist" its own."""
    if not stems:
        return []
    common = frozenset.intersection(*(row.stems for row in rows))
    if not (telling := stems - common):
        return []
    hits = [(row, found) for row in rows if (found := row.stems & telling)]
    best = [(row, found) for row, found in hits if not any(found < other for _, other in hits)]
    whole = [
        (row, found)
        for row, found in best
        if any(found & (own := _label_stems(label)) and own <= stems | common for label in row.labels)
    ]
    return [row for row, found in best if (row, found) in whole or all(found != other for _, other in whole)]


def _says_none(key: str, value: Value) -> bool:
    if isinstance(value, str):
        return bool(says("NOT_TO_BE_HAD", value.replace("_", " ")) or "0" in value.split())
    key = " ".join(name_words(key))
    return bool(says("NOT_TO_BE_HAD", key)) if value is True else not value and not says("NO_STOCK_FIELD", key)


def _is_map(values: list[Value]) -> bool:
    if all(isinstance(value, dict) for value in values):
        return all(value.keys() & values[0].keys() for value in values)
    return all(type(value) in (int, float) for value in values)


def _cells(key: str, value: Value) -> Iterator[tuple[str, Value]]:
    if isinstance(value, dict):
        for name, item in value.items():
            if isinstance(item, _CONTAINERS):
                yield from _cells(name, item)
            else:
                yield name, item
    elif isinstance(value, list):
        for item in value[:MOST_CELLS]:
            yield from _cells(key, item)
    else:
        yield key, value


def _rows_of_text(text: str) -> list[Row]:
    if "</" in text and (elements := _ELEMENT.findall(text)):
        return [Row(_FIELD.findall(inside)) for _, inside in elements[:MOST_ROWS]]
    lines = [line for line in text.split("\n" if "\n" in text.strip() else "; ") if not _RULER.fullmatch(line)]
    return [Row(("", cell) for cell in _CELL_END.split(line.strip("| "))) for line in lines[:MOST_ROWS]]
