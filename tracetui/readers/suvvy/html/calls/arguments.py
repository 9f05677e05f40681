"""The arguments of `name(a=1, sql=SELECT x, y FROM data WHERE z = 'q')`, whose values are JSON or bare."""

import re
from collections.abc import Iterator

from tracetui.model import Value
from tracetui.readers.values import DECODER, decode_value, parse_container

_TOKEN = re.compile(r"""(?P<comma>,\s*+(?P<name>[^\W\d][\w.-]*+)=(?!=))|\\.|(?<![:;])[()]|[\[\]{}"']""")
_FIRST_NAME = re.compile(r"\s*([^\W\d][\w.-]*)\s?=")
_NEXT_NAME = re.compile(r"(?:^|\s*,)\s*([^\W\d][\w.-]*)\s?=\s*")
_DECIMAL = re.compile(r"-?\d+\.\d+")
_OPENERS = {")": "(", "]": "[", "}": "{"}
_CONSTANTS = {"null": None, "None": None, "true": True, "True": True, "false": False, "False": False}
_SQL_START = re.compile(r"\s*(?:SELECT|UPDATE)\s", re.IGNORECASE)
_SQL_LIST_END = re.compile(r"\b(?:FROM|WHERE)\b", re.IGNORECASE)
_SEVERAL_WORDS = re.compile(r"\w\S*\s+\S")
_QUOTED = re.compile(r""""((?:[^"\\]|\\.)*+)"|'((?:[^'\\]|\\.)*+)'""", re.DOTALL)


def has_quoted_text(text: str) -> bool:
    """Whether these arguments show that their page prints values as JSON."""
    return any(isinstance(value, str) for value in (_as_json(text) or {}).values())


def parse_arguments(text: str, *, is_json: bool = False) -> dict[str, Value] | None:
    """The arguments in the text between a call's brackets; None if they have no names.

    Where texts are printed without quotes, a bare number stays text: nothing says whether `007` was one.
    """
    if not text.strip():
        return {}
    first = _FIRST_NAME.match(text)
    if first is None:
        whole = parse_container(text)
        return decode_value(whole) if isinstance(whole, dict) else None
    if is_json and (quoted := _as_json(text)):
        return {name: decode_value(value) for name, value in quoted.items()}

    printed: dict[str, str] = {}
    name, start = first[1], first.end()
    sql_list_end = _sql_list_end(text, start)
    for comma in _separators(text):
        is_new = comma["name"] != name and comma["name"] not in printed
        if (
            is_new
            and comma.start() >= sql_list_end
            and not _is_prose(text[start : min(comma.start(), start + 200)], first[1], comma["name"])
        ):
            printed[name] = text[start : comma.start()]
            name, start = comma["name"], comma.end()
            sql_list_end = _sql_list_end(text, start)
    printed[name] = text[start:]
    return {name: _value(value.strip()) for name, value in printed.items()}


def _as_json(text: str) -> dict[str, Value] | None:
    """None unless every value is JSON."""
    arguments, position = {}, 0
    while name := _NEXT_NAME.match(text, position):
        try:
            value, position = DECODER.raw_decode(text, name.end())
        except (ValueError, RecursionError):
            return None
        # An article such as `12E3`, or a name such as `NaN`, is JSON only by chance.
        if name[1] in arguments or (isinstance(value, float) and not _DECIMAL.fullmatch(text, name.end(), position)):
            return None
        arguments[name[1]] = value
    return None if text[position:].strip() else arguments


def _is_prose(value: str, first: str, name: str) -> bool:
    """Suvvy's names are Latin and in lower case, so after several words `, размер=M` and `, VIN=XW8` are more words."""
    is_odd = (first.isascii() and not name.isascii()) or (first[0].islower() and name[0].isupper())
    return is_odd and _SEVERAL_WORDS.match(value) is not None


def _separators(text: str) -> Iterator[re.Match[str]]:
    """Each `, name=` outside brackets and quotes. One that is never closed is just a character."""
    commas: list[re.Match[str]] = []
    open_brackets: list[tuple[str, int]] = []
    quote, commas_before_quote = "", 0
    last_closing = {mark: _last_closing_quote(text, mark) for mark in "\"'"}
    for token in _TOKEN.finditer(text):
        mark, position = token.group(), token.start()
        if token["comma"]:
            commas.append(token)
        elif quote:
            if mark == quote and _closes_quote(text, position):
                quote = ""
                del commas[commas_before_quote:]
        elif mark in last_closing:
            # An apostrophe (O'Keefe) or an inch mark (16") follows a letter or digit.
            if position < last_closing[mark] and not text[position - 1].isalnum():
                quote, commas_before_quote = mark, len(commas)
        elif mark in "([{":
            open_brackets.append((mark, len(commas)))
        elif open_brackets and open_brackets[-1][0] == _OPENERS.get(mark):
            del commas[open_brackets.pop()[1] :]
    return iter(commas)


def _closes_quote(text: str, position: int) -> bool:
    return not text[position + 1 : position + 2].isalnum()


def _last_closing_quote(text: str, mark: str) -> int:
    position = text.rfind(mark)
    while position >= 0 and not _closes_quote(text, position):
        position = text.rfind(mark, 0, position)
    return position


def _sql_list_end(text: str, start: int) -> int:
    """Where the list ends in `UPDATE data SET a=1, b=2 WHERE`, whose commas part no arguments."""
    end = _SQL_LIST_END.search(text, start, start + 10_000) if _SQL_START.match(text, start) else None
    return end.start() if end else start


def _value(text: str) -> Value:
    if text in _CONSTANTS:
        return _CONSTANTS[text]
    if _QUOTED.fullmatch(text) and isinstance(unquoted := parse_container(f"[{text}]"), list):
        return decode_value(unquoted[0])
    return decode_value(text)
