"""The one place that everything shareable goes through."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import is_dataclass, replace
from itertools import chain
from typing import Self, TypeVar, cast

from tracetui.locale import Phrase
from tracetui.model import Dialogue, Value
from tracetui.text.masking.fields import (
    assigned_secrets,
    embedded_json,
    kind_of_leaf,
    kind_under,
    words_in,
)
from tracetui.text.masking.gathering import content_names, given_away, is_reference, secrets_in
from tracetui.text.masking.known import KnownSecrets, may_be_amount
from tracetui.text.masking.secret import PLACEHOLDER, Found, Kind, placeholder_for
from tracetui.text.masking.shapes import keys_in
from tracetui.text.words import either, wording

_Record = TypeVar("_Record")

# Masking one secret can lay bare the edge of the next.
_MOST_PASSES = 4
_SHORTEST_ASSIGNMENT = len("pwd=123")
_AMOUNT_FIELD = wording("AMOUNT_LABEL", rf"\b{{}}\b(?! {either('BARE_CODE')})")


class Masker:
    """Replaces secrets with placeholders. `Masker()` finds only those that give themselves away on the spot."""

    def __init__(self, known: Mapping[str, Kind] | None = None) -> None:
        self._known = KnownSecrets(known or {})
        self.knows_secrets = bool(known)

    @classmethod
    def of(cls, dialogues: Iterable[Dialogue]) -> Self:
        """A secret that gives itself away once in these dialogues is masked wherever it stands bare."""
        return cls(secrets_in(dialogues))

    def text(self, text: str) -> str:
        if not (self.knows_secrets or given_away(text)):
            return text
        for _ in range(_MOST_PASSES):
            before, text = text, _replaced(text, chain(given_away(text), self._known.find(text)))
            if text == before:
                break
        return text

    def value(self, value: Value) -> Value:
        """A copy of a decoded value. A number that is a secret becomes a placeholder too."""
        return _masked(value, "", None, self._scalar)

    def record(self, record: _Record) -> _Record:
        """A copy of a dialogue, a step, a finding or a phrase, or of a tuple of them, without `raw`."""
        item: Value = record
        if isinstance(item, Phrase):
            parameters = ((name, part if name == "count" else self.record(part)) for name, part in item.parameters)
            return cast(_Record, replace(item, parameters=tuple(parameters)))
        if isinstance(item, tuple):
            return cast(_Record, getattr(item, "_make", tuple)(map(self.record, item)))
        if is_dataclass(item) and not isinstance(item, type):
            masked = {name: self.record(part) for name, part in _contents(item)}
            return cast(_Record, replace(item, **masked, **({"raw": None} if hasattr(item, "raw") else {})))
        return cast(_Record, self.value(item))

    def _scalar(self, name: str, kind: Kind | None, item: Value) -> Value:
        text = str(item)
        if kind:
            return placeholder_for(text, kind)
        if may_be_amount(text) and _AMOUNT_FIELD.search(words_in(name)):
            return item
        if is_reference(name, text):
            return item if (masked := _replaced(text, self._known.find(text))) == text else masked
        return item if (masked := self.text(text)) == text else masked


def without_credentials(value: Value) -> Value:
    """A copy without keys, tokens and passwords: details of a dialogue that not even the screen should show."""

    def scalar(_: str, kind: Kind | None, item: Value) -> Value:
        if kind in ("key", "password"):
            return placeholder_for("", kind)
        if not isinstance(item, str) or len(item) < _SHORTEST_ASSIGNMENT:
            return item
        assigned = (found for found in assigned_secrets(item) if found.kind in ("key", "password"))
        return _replaced(item, chain(keys_in(item), assigned))

    return _masked(value, "", None, scalar)


def _masked(value: Value, name: str, kind: Kind | None, scalar: Callable[[str, Kind | None, Value], Value]) -> Value:
    if isinstance(value, dict):
        return {
            # A record may be keyed by a card or a token, but a field's name stays even if it is someone's password.
            scalar(name, None, key) if re.search(r"\d", str(key)) else key: _masked(
                item, str(key), kind_under(str(key), kind, value), scalar
            )
            for key, item in value.items()
        }
    if isinstance(value, list | tuple):
        return [_masked(item, name, kind, scalar) for item in value]
    if (inner := embedded_json(value)) is not None:
        masked = _masked(inner, name, kind, scalar)
        return value if masked == inner else json.dumps(masked, ensure_ascii=False)
    if value is None or isinstance(value, bool):
        return value
    return scalar(name, kind_of_leaf(name, kind, value), value)


def _replaced(text: str, found: Iterable[Found]) -> str:
    """Overlapping secrets become one placeholder, and what starts inside a placeholder is masked already."""
    places = sorted(found, key=lambda one: (one.start, -one.end, one.kind))
    if not places:
        return text
    taken = {at for match in PLACEHOLDER.finditer(text) for at in range(*match.span())}
    parts, done = [], 0
    for start, end, kind in places:
        if start >= done and start not in taken:
            parts += [text[done:start], placeholder_for(text[start:end], kind)]
        elif start >= done:
            continue
        done = max(done, end)
        while done in taken and done - 1 in taken and text[done] != "<":
            done += 1
    return "".join(parts) + text[done:]


def _contents(record: Value) -> Iterator[tuple[str, Value]]:
    kind: type = type(record)
    for name in content_names(kind):
        if (part := getattr(record, name)) and (name in ("result", "value") or not isinstance(part, int | float)):
            yield name, part
