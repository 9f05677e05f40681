"""Decoded values, and how they become text that is safe to show."""

import gc
import json
import re
from collections.abc import Iterator
from functools import cache
from typing import Any, TypeAlias

Value: TypeAlias = Any
"""Whatever JSON can hold."""

MAX_NESTING = 200

# Control bytes drive the terminal, direction overrides reorder what it shows, and lone surrogates cannot be encoded.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """The text with each control character replaced by a visible stand-in. Newlines and tabs stay."""
    return _UNSAFE.sub(_stand_in, text.replace("\r\n", "\n"))


def _stand_in(match: re.Match[str]) -> str:
    code = ord(match.group())
    return chr(0x2400 + code) if code < 0x20 else "\ufffd"


def as_text(value: Value, indent: int | None = None) -> str:
    """A string as it is; anything else as JSON."""
    return value if isinstance(value, str) else _encoder(indent).encode(value)


@cache
def _encoder(indent: int | None) -> json.JSONEncoder:
    """`json.dumps` would make one for each call."""
    return json.JSONEncoder(ensure_ascii=False, indent=indent, default=str)


def one_line(text: str, width: int) -> str:
    """The start of the text on one line, with an ellipsis if there is more."""
    head = text.lstrip()[: width * 4]
    line = " ".join(head.split())
    is_whole = len(line) <= width and len(head) < width * 4
    return line if is_whole else line[: width - 1] + "…"


def is_too_deep(record: Value, levels: int = MAX_NESTING) -> bool:
    """The collector's list of what objects hold is the quickest way down a level."""
    level = [record]
    for _ in range(levels):
        if not (level := gc.get_referents(*level)):
            return False
    return any(isinstance(value, dict | list) for value in level)


def scalars(value: Value) -> Iterator[str | int | float | bool]:
    """Every string, number and boolean inside a value, in order."""
    pending = [value]
    while pending:
        item = pending.pop()
        if isinstance(item, dict):
            pending.extend(reversed(item.values()))
        elif isinstance(item, list | tuple):
            pending.extend(reversed(item))
        elif item is not None:
            yield item
