"""Finding all the secrets that a dialogue gives away."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import fields, is_dataclass
from functools import cache, lru_cache
from itertools import chain
from operator import attrgetter

from tracetui.model import Dialogue, Message, Step, ToolCall, Value, walk
from tracetui.text.masking.fields import (
    ASSIGNMENT_SIGN,
    assigned_secrets,
    kind_of_field,
    leaves,
    may_name_secret,
    words_in,
)
from tracetui.text.masking.passphrases import is_ordinary_word
from tracetui.text.masking.said import SAID_SIGN, replied_secrets, said_secrets
from tracetui.text.masking.secret import PLACEHOLDER, Found, Kind
from tracetui.text.masking.shapes import ACCOUNT_SIGN, KEY_SIGN, accounts_in, keys_in
from tracetui.text.sieve import Sieve
from tracetui.text.words import wording

# The model's fields that hold our own words, ids and measurements, which code goes by.
_STRUCTURE = frozenset(
    [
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
        "raw",
    ]
)
_NOT_SCANNED = ("result_text", "location")
_SHORTEST_PROMPT = 2000
_REFERENCE = wording("REFERENCE_NAME", r"\b{}s?\b")
_ONE_WORD = re.compile(r"\w+|[\d.-]+")
_VERIFIES = re.compile(r"verif|otp|sms|2fa|mfa|auth|login")
_FINDERS = (keys_in, accounts_in, assigned_secrets, said_secrets)
_SIEVE = Sieve(KEY_SIGN, ACCOUNT_SIGN, ASSIGNMENT_SIGN, SAID_SIGN)


def secrets_in(dialogues: Iterable[Dialogue]) -> dict[str, Kind]:
    """Those that are worth masking wherever they stand."""
    found = chain.from_iterable(map(_secrets_of, dialogues))
    return {secret: kind for secret, kind in found if _is_telling(secret, kind)}


def given_away(text: str) -> tuple[Found, ...]:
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


@cache
def content_names(kind: type) -> list[str]:
    return [field.name for field in fields(kind) if field.name not in _STRUCTURE]


@cache
def _scanned_parts(kind: type) -> "attrgetter[Value] | None":
    """None for anything but the model's own records."""
    names = [name for name in content_names(kind) if name not in _NOT_SCANNED] if is_dataclass(kind) else []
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
    prompts: list[Value] = []
    others: list[Value] = []
    for value in _values_in(dialogue):
        (prompts if isinstance(value, str) and len(value) >= _SHORTEST_PROMPT else others).append(value)
    # Most dialogues have no secret, which one look at all of it shows. A prompt is looked at alone, and so only once.
    values = list(filter(_may_hold_secrets, prompts + others if _may_hold_secrets(others) else prompts))
    for name, kind, text in dict.fromkeys((name, kind, str(item)) for name, kind, item in leaves(values)):
        if kind:
            # A bare `token` or `signature` may hold an ordinary word; an `api_key` does not.
            is_sure = kind == "key" and kind_of_field(name) and re.search(r"(?:key|secret|. token)s?$", words_in(name))
            yield text, "password" if is_sure else kind
        if not is_reference(name, text):
            yield from ((text[found.start : found.end], found.kind) for found in given_away(text))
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


def is_reference(name: str, text: str) -> bool:
    """An order's number may happen to look like a card's."""
    return text.isdecimal() and bool(_REFERENCE.search(words_in(name)))


def _is_telling(secret: str, kind: Kind) -> bool:
    """Whether it is worth masking elsewhere. A `token` may hold "USDT", and a `password` "required"."""
    if PLACEHOLDER.search(secret) or not re.search(r"[^\W_xX]", secret):
        return False
    if kind == "key":
        return " " not in secret and len(secret) >= (6 if re.search(r"\d", secret) else 16)
    return not is_ordinary_word(secret)
