"""Checking a section's keys and values."""

import difflib
from collections.abc import Collection
from typing import Any

from tracetui.model import Value
from tracetui.model.files import InputError

_TYPE_NAMES = {str: "text in quotes", bool: "true or false", int: "a whole number", list: "a list", dict: "a section"}


def section_of(value: Value, where: str, /, **types: type | tuple[type, ...]) -> dict[str, Value]:
    """The section's keys in lower case, each checked against the type that it must have."""
    place = f" in [{where}]" if where else ""
    if not isinstance(value, dict):
        raise InputError(f"[{where}] must be a section")
    fields = {}
    for written, item in value.items():
        key = written.strip().lower()
        if key not in types:
            raise InputError(f"unknown key `{written}`{place}; {_suggestion(key, types)}")
        expected = types[key]
        allowed = expected if isinstance(expected, tuple) else (expected,)
        if type(item) not in allowed:
            raise InputError(f"`{written}`{place} must be {_TYPE_NAMES[allowed[0]]}")
        fields[key] = item
    return fields


def choice_of(value: Value, choices: Collection[str], what: str) -> Any:
    if (choice := str(value).strip().lower()) not in choices:
        raise InputError(f"{what} must be one of {', '.join(choices)}")
    return choice


def _suggestion(key: str, known: Collection[str]) -> str:
    close = difflib.get_close_matches(key, list(known), n=1)
    return f"did you mean `{close[0]}`?" if close else f"the keys are {', '.join(known)}"
