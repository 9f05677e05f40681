"""The arguments of `name(a=1, sql=SELECT x, y FROM data WHERE z = 'q')`, whose values are JSON or bare."""

import re
from collections import Counter
from collections.abc import Container
from typing import NamedTuple

from tracetui.model import Value
from tracetui.readers.values import DECODER, decode_value, parse_container

Arguments = dict[str, Value]

_FIRST_NAME = re.compile(r"\s*([^\W\d][\w.-]*)\s?=")
_NEXT_NAME = re.compile(r",\s*+([^\W\d][\w.-]*+)=(?!=)")
# An apostrophe (O'Keefe) or an inch mark (16") follows a letter or digit, and a smile's bracket a colon.
# An escaped quote opens nothing: each would be scanned to the end of the text.
_ENCLOSING = re.compile(
    r"""(?<![\w\\])(["'])(?:\\.|(?!\1).|(?<=\w)\1(?=\w))*+\1(?!\w)|(?<![:;])[()]|[\[\]{}]""", re.DOTALL
)
_SQL_LIST = re.compile(
    r"(?<==)\s*(?:SELECT|UPDATE)\s(?:(?!=SELECT).){0,10000}?\b(?:FROM|WHERE)\b", re.IGNORECASE | re.DOTALL
)
_OPENERS = {")": "(", "]": "[", "}": "{"}
_CONSTANTS = {"null": None, "None": None, "true": True, "True": True, "false": False, "False": False}
_PROSE = re.compile(r"(?!SELECT\s)\w\S*\s+\S", re.IGNORECASE)
_PROGRAMS_VALUE = re.compile(r"[\[{]|(?:null|None)?(?:,|$)")
_QUOTED = re.compile(r""""((?:[^"\\]|\\.)*+)"|'((?:[^'\\]|\\.)*+)'""", re.DOTALL)


class Reading(NamedTuple):
    arguments: Arguments | None
    otherwise: Arguments | None = None
    """What they are if each doubtful `, name=` is more of the prose before it."""


def read_arguments(calls: list[tuple[str, str]], said: str) -> dict[tuple[str, str], Reading]:
    """The arguments of an export's calls, by function and printed text. `said` is the text of its messages."""
    is_json = any(isinstance(value, str) for _, text in calls for value in (_as_json(text) or {}).values())
    split = {call: parse_arguments(call[1], is_json=is_json) for call in set(calls)}
    uses = Counter((function, name) for (function, _), arguments in split.items() for name in arguments or ())
    # A function that prints its empty arguments prints all that it has.
    complete = {call[0]: arguments for call, arguments in split.items() if arguments and "" in arguments.values()}
    readings = {}
    for (function, text), arguments in split.items():
        lone = {name for name in [*(arguments or ())][1:] if uses[function, name] == 1}
        prose = {name for name in lone if f", {name}=" in said or name not in complete.get(function, lone)}
        sure = parse_arguments(text, is_json=is_json, prose=prose) if prose else arguments
        otherwise = parse_arguments(text, is_json=is_json, prose=lone) if lone else sure
        readings[function, text] = Reading(sure, None if otherwise == sure else otherwise)
    return readings


def parse_arguments(text: str, *, is_json: bool = False, prose: Container[str] = ()) -> Arguments | None:
    """The arguments in the text between a call's brackets; None if they have no names.

    Where texts are printed without quotes, a bare number stays text: nothing says whether `007` was one.
    After several words, a name in `prose` begins no argument, unless it has a value that only a program writes.
    """
    first = _FIRST_NAME.match(text)
    if first is None:
        whole = parse_container(text.strip() or "{}")
        return decode_value(whole) if isinstance(whole, dict) else None
    if is_json and (quoted := _as_json(text)):
        return {name: decode_value(value) for name, value in quoted.items()}
    printed: dict[str, str] = {}
    name, start = first[1], first.end()
    for found in _separators(text):
        # Suvvy's names are Latin and in lower case, unlike `размер` and `VIN`.
        is_odd = (first[1].isascii() and not found[1].isascii()) or (first[1][0].islower() and found[1][0].isupper())
        is_doubtful = found[1] in prose and not _PROGRAMS_VALUE.match(text, found.end())
        is_more_words = _PROSE.match(text, start, found.start()) and (is_odd or is_doubtful)
        if found[1] != name and found[1] not in printed and not is_more_words:
            printed[name] = text[start : found.start()]
            name, start = found[1], found.end()
    printed[name] = text[start:]
    return {name: _value(value.strip()) for name, value in printed.items()}


def _as_json(text: str) -> Arguments | None:
    """None unless every value is JSON."""
    arguments, position = {}, 0
    while name := (_NEXT_NAME if position else _FIRST_NAME).match(text, position):
        try:
            value, position = DECODER.raw_decode(text, name.end())
        except (ValueError, RecursionError):
            return None
        # An article such as `12E3`, or a name such as `NaN`, is JSON only by chance.
        if name[1] in arguments or (isinstance(value, float) and re.search("[A-Za-z]", text[name.end() : position])):
            return None
        arguments[name[1]] = value
    return None if text[position:].strip() else arguments


def _separators(text: str) -> list[re.Match[str]]:
    """Each `, name=` outside brackets, quotes and SQL's own lists. A mark that is never closed is just a character."""
    spans = [found.span() for found in _SQL_LIST.finditer(text)]
    opened: list[re.Match[str]] = []
    for mark in _ENCLOSING.finditer(text):
        if mark[0] in "([{":
            opened.append(mark)
        elif mark[1] or (opened and opened[-1][0] == _OPENERS[mark[0]]):
            spans.append(((mark if mark[1] else opened.pop()).start(), mark.end()))
    is_enclosed = bytearray(len(text))
    for start, end in spans:
        is_enclosed[start:end] = b"\1" * (end - start)
    return [found for found in _NEXT_NAME.finditer(text) if not is_enclosed[found.start()]]


def _value(text: str) -> Value:
    if text in _CONSTANTS:
        return _CONSTANTS[text]
    if _QUOTED.fullmatch(text) and isinstance(unquoted := parse_container(f"[{text}]"), list):
        return decode_value(unquoted[0])
    return decode_value(text)
