"""YAML that keeps line numbers when read, and keeps text as text both ways.

A general loader would turn the id `007` into a number and `2026-01-27` into a date, which no trace holds.
"""

import difflib
import json
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import count
from typing import Any, NoReturn

from tracetui.locale import Phrase, phrase, worded
from tracetui.model import Value, one_line
from tracetui.model.files import InputError

MAX_DEPTH = 60
MAX_NODES = 500_000

_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]{0,300})(?:\.[0-9]+(?:[eE][-+]?[0-9]+)?|[eE][-+][0-9]+)?")
_WORDS: dict[str, Value] = {"": None, "~": None, "null": None, "true": True, "false": False}
_PLAIN = re.compile(r"[^\W\d][\w@/-]*(?:[. ][\w@/-]+)*")
_RESERVED = frozenset({"null", "true", "false", "yes", "no", "on", "off", "y", "n"})
_UNPRINTABLE = re.compile("[\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff\ufffe\uffff]")
_LONGEST_SIMPLE_KEY = 1000


class LineError(InputError):
    def __init__(self, line: int, message: str | Phrase) -> None:
        super().__init__(phrase("file.at-line", line=line, cause=message))


@dataclass(frozen=True, slots=True)
class Node:
    line: int
    content: "dict[str, Node] | list[Node] | str"
    is_plain: bool = False
    """Written without quotes, so it may be a number, a boolean or null."""

    def refuse(self, message: str | Phrase) -> NoReturn:
        raise LineError(self.line, message)

    @property
    def is_null(self) -> bool:
        return self.is_plain and self.value() is None

    def value(self) -> Value:
        if isinstance(self.content, dict):
            return {key: node.value() for key, node in self.content.items()}
        if isinstance(self.content, list):
            return [node.value() for node in self.content]
        if not self.is_plain:
            return self.content
        if _NUMBER.fullmatch(self.content):
            return json.loads(self.content)
        return _WORDS.get(self.content.lower(), self.content)

    def fields(self, what: str | Phrase, known: Collection[str] | None = None) -> "Fields":
        if self.is_null:
            return Fields()
        if not isinstance(self.content, dict):
            self.refuse(phrase("casefile.not-mapping", what=what))
        for key, node in self.content.items():
            if known is not None and key not in known:
                node.refuse(
                    phrase("casefile.unknown-key", key=one_line(key, 60), what=what, advice=suggestion(key, known))
                )
        return Fields(self.content)

    def items(self) -> "list[Node]":
        """A list, or one thing that stands for a list of one."""
        return self.content if isinstance(self.content, list) else [] if self.is_null else [self]

    def text(self, what: str | Phrase) -> str:
        if not isinstance(self.content, str):
            self.refuse(phrase("casefile.not-text", what=what))
        return "" if self.is_null else self.content


_NOTHING = Node(1, "", is_plain=True)


class Fields(dict[str, Node]):
    """A key that is left out reads as null."""

    def __missing__(self, key: str) -> Node:
        return _NOTHING

    def text(self, key: str) -> str:
        return self[key].text(f"`{key}`")

    def flag(self, key: str) -> bool:
        word = self.text(key).lower()
        if word not in ("true", "yes", "false", "no", ""):
            self[key].refuse(phrase("casefile.not-flag", what=f"`{key}`"))
        return word in ("true", "yes")

    def fields(self, key: str, known: Collection[str] | None = None) -> "Fields":
        return self[key].fields(f"`{key}`", known)


def suggestion(word: str, known: Collection[str]) -> str:
    close = difflib.get_close_matches(word[:100].lower(), known, n=1)
    if close:
        return worded("casefile.did-you-mean", name=close[0])
    return worded("casefile.use-one-of", names=", ".join(known))


def parse_yaml(text: str) -> Node:
    from ruamel.yaml import YAML
    from ruamel.yaml.error import MarkedYAMLError
    from ruamel.yaml.reader import ReaderError

    try:
        root = YAML(typ="safe", pure=True).compose(text)
    except MarkedYAMLError as error:
        line = (error.problem_mark or error.context_mark).line
        cause = error.problem
        if start := error.context_mark:
            cause = phrase("casefile.from-line", cause=cause, context=error.context, line=start.line + 1)
        hint = _hint(text.split("\n")[max(0, line - 1) : line + 1])
        raise LineError(line + 1, phrase("casefile.bad-yaml-here", cause=hint or cause)) from None
    except ReaderError as error:
        raise LineError(text.count("\n", 0, error.position) + 1, phrase("casefile.control-character")) from None
    except RecursionError:
        raise InputError(phrase("casefile.too-deep", levels=MAX_DEPTH)) from None
    except (ValueError, OverflowError, AssertionError) as error:  # a bad escape or %YAML directive
        raise InputError(phrase("casefile.bad-yaml", error=str(error))) from None
    return _NOTHING if root is None else _converted(root, root.start_mark.line + 1, 0, count(1))


def _hint(lines: list[str]) -> str:
    """For the causes that cannot be seen."""
    if any(re.match(r" *\t", line) for line in lines):
        return worded("casefile.tabs")
    return worded("casefile.no-break-spaces") if any(re.search("(?:^ *|[:-])\u00a0", line) for line in lines) else ""


def _converted(node: Any, line: int, depth: int, tally: Iterator[int]) -> Node:
    """It counts as it goes, because aliases can make a short file endless."""
    if depth > MAX_DEPTH:
        raise LineError(line, phrase("casefile.too-deep-here", levels=MAX_DEPTH))
    if next(tally) > MAX_NODES:
        raise LineError(line, phrase("casefile.too-many-values", most=MAX_NODES))
    if node.id == "scalar":
        return Node(line, node.value, is_plain=not node.style)
    if node.id == "sequence":
        return Node(line, [_converted(item, item.start_mark.line + 1, depth + 1, tally) for item in node.value])
    fields: dict[str, Node] = {}
    for key, item in node.value:
        key_line = key.start_mark.line + 1
        if key.id != "scalar":
            raise LineError(key_line, phrase("casefile.bad-key"))
        if key.value in fields:
            raise LineError(key_line, phrase("casefile.repeated-key", key=key.value, line=fields[key.value].line))
        fields[key.value] = _converted(item, key_line, depth + 1, tally)
    return Node(line, fields)


def inline(value: Value) -> str:
    """The value as YAML on one line."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_key(str(key))}: {inline(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(inline, value)) + "]"
    if isinstance(value, str) and _PLAIN.fullmatch(value) and value.lower() not in _RESERVED:
        return value
    return _UNPRINTABLE.sub(lambda m: f"\\u{ord(m.group()):04x}", json.dumps(value, ensure_ascii=False, default=str))


def _key(name: str) -> str:
    text = inline(name)
    return f"? {text} " if len(text) > _LONGEST_SIMPLE_KEY else text
