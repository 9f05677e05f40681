"""The one place where values that were stored as text are decoded."""

import ast
import json
import re
import warnings
import zlib
from math import isfinite
from typing import TypeAlias

from tracetui.model import Value
from tracetui.model.text import MAX_NESTING, is_too_deep

Record: TypeAlias = dict[str, Value]
"""A JSON object."""

# Python's own parser needs some 100 bytes of memory for each byte that it reads.
MAX_REPR_LENGTH = 1_000_000

# How far into a list a format looks to recognise it.
ITEMS_TO_SAMPLE = 20

DECODER = json.JSONDecoder(strict=False)

_OPENING = re.compile(r"""\s*+(?:"\\*+)*+[\[{]""")
_ESCAPES = re.compile(r"(?<!\\)(?:\\++u[0-9a-fA-F]{4})++")
# The look-ahead dismisses most quotes at once.
_QUOTED_CONTAINER = re.compile(r'"(?=[\s\\\[{])(?:\s|\\++[nrt])*+[\[{]')


def decode_value(value: Value) -> Value:
    """Objects and lists inside strings (JSON or Python repr) become values, at any depth. `"4"` stays a string."""
    if isinstance(value, str):
        return decode_text(value)
    if isinstance(value, dict):
        return {key: decode_value(item) for key, item in value.items()}
    if isinstance(value, list):
        return [decode_value(item) for item in value]
    return value


def parse_container(value: Value) -> Value:
    """The object or list that a string holds, with the strings inside it untouched; any other value as it is.

    For envelopes such as a list of messages, whose texts must stay text even if they look like `[711, 407]`.
    """
    if not isinstance(value, str) or not _OPENING.match(value):
        return value
    try:
        parsed = DECODER.decode(value)
    except (ValueError, RecursionError):
        return _parse_repr(value)
    if isinstance(parsed, str) and isinstance(parsed := parse_container(parsed), str):
        return value
    return parsed


def unescape(text: str) -> str:
    """`\\u041c` becomes `М`, however many times it was escaped."""
    return _ESCAPES.sub(_characters, text) if "\\u" in text else text


def first_of(record: Value, *keys: str) -> Value:
    """The value under the first of these keys that is not null; None too if the record is not an object."""
    if isinstance(record, dict):
        for key in keys:
            if key in record and (value := record[key]) is not None:
                return value
    return None


def text_of(record: Value, *keys: str) -> str:
    """The first string or whole number under these keys that is not empty, as text."""
    if isinstance(record, dict):
        for key in keys:
            if key in record and (type(value := record[key]) is int or (value and isinstance(value, str))):
                return str(value)
    return ""


def objects_in(value: Value) -> list[Record]:
    """The objects in a list; none if it is not a list."""
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def fields_of(value: Value) -> Record:
    """An object; an empty one if it is anything else."""
    return value if isinstance(value, dict) else {}


def number(value: Value) -> float | None:
    """Langfuse stores every attribute as text, and Pipecat writes `NOT_GIVEN`."""
    try:
        parsed = float(value)
    except (TypeError, ValueError, OverflowError):
        return None
    return parsed if isfinite(parsed) else None


def flag(value: Value) -> bool | None:
    return {"true": True, "false": False}.get(str(value).lower()) if isinstance(value, bool | str) else None


def unquoted(value: Value) -> Value:
    """The text inside a JSON string."""
    while isinstance(value, str) and len(value) > 1 and value[0] == value[-1] == '"':
        try:
            value = json.loads(value, strict=False)
        except ValueError:
            break
    return value


def read_count(value: Value) -> int | None:
    """A whole number that may be written as text."""
    if isinstance(value, str) and value.isdecimal() and len(value) < 20:
        return int(value)
    is_count = isinstance(value, int | float) and not isinstance(value, bool) and 0 <= value < 1e19
    return int(value) if is_count else None


def digest(text: str) -> str:
    """A short, stable name for a text."""
    return f"{zlib.crc32(text.encode(errors='replace')):08x}"


def decode_text(text: str) -> Value:
    parsed = parse_container(text)
    if isinstance(parsed, str):
        return unescape(text)
    if len(text) > 2 * MAX_NESTING and is_too_deep(parsed):
        return text
    # Walking a large result is slow, and most hold nothing more to decode.
    may_hold_more = "'" in text or ("\\" in text and r"\\u" in text) or _QUOTED_CONTAINER.search(text)
    return decode_value(parsed) if may_hold_more else parsed


def _parse_repr(text: str) -> Value:
    if len(text) > MAX_REPR_LENGTH:
        return text
    try:
        with warnings.catch_warnings(action="ignore"):
            parsed = ast.literal_eval(text.strip())
        # The round trip turns tuples into lists and keys into strings, and refuses sets and bytes.
        return json.loads(json.dumps(parsed)) if isinstance(parsed, dict | list) else text
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return text


def _characters(match: re.Match[str]) -> str:
    units = bytes.fromhex(re.sub(r"\\+u", "", match.group()))
    return units.decode("utf-16-be", errors="replace")
