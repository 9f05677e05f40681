"""Checking a section's keys and values."""

import difflib
from collections.abc import Collection, Iterable
from typing import Any

from tracetui.locale import Phrase, phrase
from tracetui.model import Value
from tracetui.model.files import InputError


def section_of(value: Value, where: str, /, **types: type | tuple[type, ...]) -> dict[str, Value]:
    """The section's keys in lower case, each checked against the type that it must have."""
    if not isinstance(value, dict):
        raise InputError(phrase("config.section", where=where))
    fields = {}
    for written, item in value.items():
        key = written.strip().lower()
        if key not in types:
            if close := difflib.get_close_matches(key, list(types), n=1):
                raise InputError(phrase("config.misspelt-key", key=key_in(written, where), meant=close[0]))
            raise InputError(phrase("config.unknown-key", key=key_in(written, where), known=", ".join(types)))
        expected = types[key]
        allowed = expected if isinstance(expected, tuple) else (expected,)
        if type(item) not in allowed:
            raise InputError(phrase(f"config.must-be.{allowed[0].__name__}", key=key_in(written, where)))
        fields[key] = item
    return fields


def choice_of(value: Value, choices: Collection[str], what: str | Phrase) -> Any:
    if (choice := str(value).strip().lower()) not in choices:
        raise InputError(phrase("config.one-of", key=what, choices=", ".join(choices)))
    return choice


def spelt(section: Iterable[str], name: str) -> str:
    """The key as the user spelt it: the config is read without regard to case."""
    return next((key for key in section if key.lower().split() == name.lower().split()), name)


def key_in(key: str, where: str) -> str | Phrase:
    return phrase("config.key-in", key=key, where=where) if where else f"`{key}`"
