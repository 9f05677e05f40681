"""The one place that everything shareable goes through."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import fields, is_dataclass, replace
from functools import cache, lru_cache
from itertools import chain
from operator import attrgetter
from typing import Self, TypeVar, cast

from tracetui.locale import Phrase
from tracetui.model import Dialogue, Message, Step, ToolCall, Value, walk
from tracetui.text.masking.fields import (
    ASSIGNMENT_SIGN,
    assigned_secrets,
    embedded_json,
    kind_of_field,
    kind_of_leaf,
    kind_under,
    leaves,
    may_name_secret,
    words_in,
)
from tracetui.text.masking.known import KnownSecrets, may_be_amount
from tracetui.text.masking.passphrases import is_ordinary_word
from tracetui.text.masking.secret import PLACEHOLDER, Found, Kind, placeholder_for
from tracetui.text.masking.sentences import replied_secrets, said_secrets, said_sign
from tracetui.text.masking.shapes import ACCOUNT_SIGN, KEY_SIGN, accounts_in, keys_in
from tracetui.text.sieve import Sieve
from tracetui.text.words import either, wording

_Record = TypeVar("_Record")

# The model's fields that hold our own words, ids and measurements, which code goes by.
_STRUCTURE = frozenset(
    {
        "id",
        "step",
        "call_id",
        "rule",
        "tool",
        "name",
        "role",
        "status",
        "topic",
        "direction",
        "group",
        "format",
        "source",
    }
)
_NOT_SCANNED = ("result_text", "location")
# Masking one secret can lay bare the edge of the next.
_MOST_PASSES = 4
_REFERENCE = wording("REFERENCE_NAME", r"\b{}s?\b")
_ONE_WORD = re.compile(r"\w+|[\d.-]+")
_VERIFIES = re.compile(r"verif|otp|sms|2fa|mfa|auth|login")
_FINDERS = (keys_in, accounts_in, assigned_secrets, said_secrets)
_SIEVE = Sieve(KEY_SIGN, ACCOUNT_SIGN, ASSIGNMENT_SIGN, said_sign())


class Masker:
    """Replaces secrets with placeholders. `Masker()` finds only those that give themselves away on the spot."""

    def __init__(self, known: Mapping[str, Kind] | None = None) -> None:
        self._known = KnownSecrets(known or {})
        self.knows_secrets = bool(known)

    @classmethod
    def of(cls, dialogues: Iterable[Dialogue]) -> Self:
        """A secret that gives itself away once in these dialogues is masked wherever it stands bare."""
        found = chain.from_iterable(map(_secrets_of, dialogues))
        return cls({secret: kind for secret, kind in found if _is_telling(secret, kind)})

    def text(self, text: str) -> str:
        for _ in range(_MOST_PASSES):
            before, text = text, _replaced(text, chain(_given_away(text), self._known.find(text)))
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
        if may_be_amount(text) and wording("AMOUNT_LABEL", rf"\b{{}}\b(?! {either('BARE_CODE')})").search(
            words_in(name)
        ):
            return item
        if _is_reference(name, text):
            return item if (masked := _replaced(text, self._known.find(text))) == text else masked
        return item if (masked := self.text(text)) == text else masked


def without_credentials(value: Value) -> Value:
    """A copy without keys, tokens and passwords: details of a dialogue that not even the screen should show."""

    def scalar(_: str, kind: Kind | None, item: Value) -> Value:
        if kind in ("key", "password"):
            return placeholder_for("", kind)
        if not isinstance(item, str):
            return item
        return _replaced(
            item, chain(keys_in(item), (f for f in assigned_secrets(item) if f.kind in ("key", "password")))
        )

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


def _given_away(text: str) -> tuple[Found, ...]:
    """Most values of a result are too short for a key or a card, and have no room for both a secret and its name."""
    return () if len(text) < 7 or (len(text) < 14 and _ONE_WORD.fullmatch(text)) else _found_in(text)


@lru_cache(maxsize=512)  # dialogues share their prompts and their tools
def _found_in(text: str) -> tuple[Found, ...]:
    return tuple(found for at in sorted(_SIEVE(text)) for found in _FINDERS[at](text))


def _may_hold_secrets(value: Value) -> bool:
    """Several times quicker than looking at each field."""
    if isinstance(value, str):
        return value.startswith(("{", "[")) or bool(_found_in(value))
    names: set[str] = set()
    texts, pending = [""], [value]
    for item in pending:
        if isinstance(item, str):
            texts.append(item)
        elif isinstance(item, dict):
            names.update(item)
            pending += item.values()
        elif isinstance(item, list | tuple):
            pending += item
        else:
            texts.append(str(item))
    text = "\0".join(texts)
    return "\0{" in text or "\0[" in text or any(map(may_name_secret, map(str, names))) or bool(_SIEVE(text))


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
    for name in _content_names(kind):
        if (part := getattr(record, name)) and (name in ("result", "value") or not isinstance(part, int | float)):
            yield name, part


@cache
def _content_names(kind: type) -> list[str]:
    return [field.name for field in fields(kind) if field.name not in _STRUCTURE and field.name != "raw"]


@cache
def _scanned_parts(kind: type) -> "attrgetter[Value] | None":
    """None for anything but the model's own records."""
    names = [name for name in _content_names(kind) if name not in _NOT_SCANNED] if is_dataclass(kind) else []
    return attrgetter(*names, names[0]) if names else None  # of one name it gives no tuple


def _values_in(dialogue: Dialogue) -> Iterable[Value]:
    """Each once, since each model call repeats the prompt and the history."""
    values: dict[str | int, Value] = {}
    pending: list[Value] = [dialogue]
    for item in pending:
        if isinstance(item, str):
            values[item] = item
        elif isinstance(item, tuple):
            pending += item
        elif parts := _scanned_parts(item.__class__):
            pending += filter(None, parts(item))
        elif not isinstance(item, float):  # a time or a score
            values[id(item)] = item
    return values.values()


def _secrets_of(dialogue: Dialogue) -> Iterator[tuple[str, Kind]]:
    values = [value for value in _values_in(dialogue) if _may_hold_secrets(value)]
    for name, kind, text in dict.fromkeys((name, kind, str(item)) for name, kind, item in leaves(values)):
        if kind:
            # A bare `token` or `signature` may hold an ordinary word; an `api_key` does not.
            is_sure = kind == "key" and kind_of_field(name) and re.search(r"(?:key|secret|. token)s?$", words_in(name))
            yield text, "password" if is_sure else kind
        if not _is_reference(name, text):
            yield from ((text[found.start : found.end], found.kind) for found in _given_away(text))
    yield from _implied_secrets(walk(dialogue.steps))


def _implied_secrets(steps: Iterable[Step]) -> Iterator[tuple[str, Kind]]:
    """Those that only another step gives away: the question before a reply, or the name of a tool."""
    question = ""
    for step in steps:
        if isinstance(step, Message) and step.role == "user":
            reply = step.text.strip()
            yield from ((reply[found.start : found.end], found.kind) for found in replied_secrets(question, reply))
        elif isinstance(step, Message) and step.role != "system":
            question = step.text
        elif isinstance(step, ToolCall) and _VERIFIES.search(step.name.lower()):
            yield from ((code, "code") for code in re.findall(r"^\d{4,8}$", str(step.arguments.get("code"))))


def _is_reference(name: str, text: str) -> bool:
    """An order's number may happen to look like a card's."""
    return text.isdecimal() and bool(_REFERENCE.search(words_in(name)))


def _is_telling(secret: str, kind: Kind) -> bool:
    """Whether it is worth masking elsewhere. A `token` may hold "USDT", and a `password` "required"."""
    if PLACEHOLDER.search(secret) or not re.search(r"[^\W_xX]", secret):
        return False
    if kind == "key":
        return " " not in secret and len(secret) >= (6 if re.search(r"\d", secret) else 16)
    return not is_ordinary_word(secret)
