"""Secrets that the name of their field gives away."""

import json
import re
from collections.abc import Iterator
from functools import lru_cache

from tracetui.model.text import Value, is_too_deep
from tracetui.text.identifiers import name_words
from tracetui.text.masking.secret import PLACEHOLDER, Found, Kind, digits_of
from tracetui.text.words import either

_QUALIFIER = r"(?: ?(?:value|hash|confirm(?:ation)?|\d))?$"
_NUMBERED = rf"(?:{either('CARD_NAME')}|{either('ACCOUNT_NAME')})"
_NAMES: tuple[tuple[Kind, str], ...] = (
    ("password", rf"{either('PASSWORD_NAME')}{_QUALIFIER}"),
    ("code", rf"\b{either('CODE_NAME')}{_QUALIFIER}"),
    ("key", rf"{either('KEY_NAME')}{_QUALIFIER}"),
    ("account", rf"(?:{_NUMBERED}|\bcc)s? ?{either('NUMBER_NAME')}s?$|\b{either('NUMBER_NAME')} {_NUMBERED}$"),
)
# Cursors, a tokenizer's marks, and facts about a secret.
_HARMLESS = r"\b(?:page|next|continuation|sync|first|per|[be]os|pad|stop) ?token$|^(?:has|is|needs|requires?|max|min) "
_JSON_TYPES = ("string", "integer", "number", "boolean", "array", "object")
_SCHEMA_SAMPLES = ("default", "const", "example", "examples")

_AS_WRITTEN = "|".join(pattern for _, pattern in _NAMES).replace(" ", "[-_ ]*").replace(r"\b", "")
ASSIGNMENT_SIGN = rf"""(?i)(?:{_AS_WRITTEN})[-_]*\\*["'`]?\s*[:=]"""
_ASSIGNMENT = re.compile(r"""[:=](?<!::)(?<!==)=? ?(?=[^\s/:])""")
_NAME_AT_END = re.compile(r"""(?:api )?[\w-]++(?=\\*["'`]? ?$)""", re.IGNORECASE)
# A syntax error quotes a piece of the query.
_PARSERS_TOKEN = re.compile(r"(?:unrecogni[sz]ed|unexpected) token ?$", re.IGNORECASE)
_QUOTED = re.compile(r"""(\\{0,7}["'])((?:(?!\1)(?:\\.|[^\n])){0,4000}?)(?:\1|$)""", re.MULTILINE)
_BARE = re.compile(r"""[^\s"'`\\&,;<>()\[\]{}]{3,4000}(?<![.!?:])""")
_NEXT_ITEM = re.compile(r"\[\s*|,\s*")


@lru_cache(maxsize=4096)
def words_in(name: str) -> str:
    """`pinCode`, `PIN_CODE` and `pin-code` are all `pin code`."""
    return " ".join(name_words(name[-60:], digits=True))


@lru_cache(maxsize=4096)
def kind_of_field(name: str) -> Kind | None:
    words = words_in(name)
    if re.search(_HARMLESS, words):
        return None
    return next((kind for kind, pattern in _NAMES if re.search(pattern, words)), None)


@lru_cache(maxsize=4096)
def _names_account(name: str) -> bool:
    return bool(re.search(rf"\b{_NUMBERED}s?$", words_in(name)))


@lru_cache(maxsize=4096)
def may_name_secret(name: str) -> bool:
    return name == "value" or bool(kind_of_field(name)) or _names_account(name)


def kind_of_leaf(name: str, inherited: Kind | None, item: Value) -> Kind | None:
    """What a scalar is, going by its own name and by the field around it."""
    text = str(item)
    if item is None or isinstance(item, bool) or not text.strip() or PLACEHOLDER.fullmatch(text):
        return None
    if inherited == "account":
        return "account" if len(digits_of(text)) > 4 and not PLACEHOLDER.search(text) else None
    # `account` and `card` may as well hold a name or an id.
    if not inherited and len(text) > 11 and re.fullmatch(r"(?:[A-Z]{2}\d\d[A-Z ]{0,5})?\d[\dA-Z -]{11,36}", text):
        return "account" if _names_account(name) else None
    return inherited


def kind_under(key: str, inherited: Kind | None, parent: dict[str, Value]) -> Kind | None:
    """A secret field hides all that it holds, except that a schema only describes one."""
    if inherited and (parent.get("type") in _JSON_TYPES or "anyOf" in parent or "$ref" in parent):
        return inherited if key in _SCHEMA_SAMPLES else None
    if key == "value" and isinstance(label := parent.get("name", parent.get("key")), str):
        key = label
    # In a record such as `credentials`, only the members with telling names are worth looking for elsewhere.
    return kind_of_field(key) or ("key" if inherited in ("code", "password") else inherited)


def leaves(value: Value) -> Iterator[tuple[str, Kind | None, Value]]:
    """Each filled scalar, with its field's name and the kind of secret that this makes it."""
    pending: list[tuple[str, Kind | None, Value]] = [("", None, value)]
    while pending:
        name, kind, item = pending.pop()
        if isinstance(item, dict):
            pending += ((str(k), kind_under(str(k), kind, item), v) for k, v in reversed(item.items()))
        elif isinstance(item, list | tuple):
            pending += ((name, kind, inner) for inner in reversed(item))
        elif (inner := embedded_json(item)) is not None:
            pending.append((name, kind, inner))
        elif item is not None and item != "" and not isinstance(item, bool):
            yield name, kind_of_leaf(name, kind, item), item


def embedded_json(item: Value) -> Value:
    """The record or list that a string spells, if it does. One that is nested too deep stays text."""
    if isinstance(item, str) and item.startswith(("{", "[")):
        try:
            return None if is_too_deep(value := json.loads(item)) else value
        except (ValueError, RecursionError):
            pass
    return None


def assigned_secrets(text: str) -> Iterator[Found]:
    """Fields written out in a text: `pin=4821`, `"api_keys": ["…"]`, a URL's `?token=…`."""
    done = 0
    for sign in _ASSIGNMENT.finditer(text):
        if sign.start() < done or not (name := _name_before(text[max(0, sign.start() - 48) : sign.start()])):
            continue
        if kind := kind_of_field(name):
            for start, done in _values_at(text, sign):
                if kind_of_leaf(name, kind, text[start:done]):
                    yield Found(start, done, kind)


def _name_before(text: str) -> str:
    match = _NAME_AT_END.search(text)
    return match.group() if match and not _PARSERS_TOKEN.search(text) else ""


def _values_at(text: str, sign: re.Match[str]) -> Iterator[tuple[int, int]]:
    at, is_list = sign.end(), text[sign.end()] == "["
    while not is_list or (gap := _NEXT_ITEM.match(text, at)):
        at = gap.end() if is_list and gap else at
        if match := _QUOTED.match(text, at):
            yield match.span(2)
        elif not (match := _BARE.match(text, at)):
            return
        # Without quotes it may be prose ("password: forgotten"), so it takes a tight equals sign or a digit.
        elif re.search(r"\d", match[0]) or (
            sign[0] == "=" and match[0].lower() not in ("none", "null", "true", "false")
        ):
            yield match.span()
        if not is_list:
            return
        at = match.end()
