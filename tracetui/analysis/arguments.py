"""The single values that a call passes."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tracetui.analysis.sql_text import sql_of
from tracetui.model import Handoff, ToolCall, Value
from tracetui.text.identifiers import is_id_name, is_identifier

# A regex rather than the parser: the query may be broken, and most dialogues never need sqlglot.
_SQL_TOKEN = re.compile(r"""'((?:[^']|'')*+)'|"([^"]*+)"|`([^`]*+)`|(\d++(?:\.\d++)?)(?!\w)|(\w++)""")
_SQL_OPERATORS = frozenset({"like", "ilike", "in", "not", "is", "between", "lower", "upper", "trim", "and", "or"})
_SQL_COUNTS = frozenset({"limit", "offset", "by", "top", "select"})


class Argument(NamedTuple):
    path: str
    """`flights[0].date`"""
    name: str
    """The innermost key or, for a literal in a query, the column that it is compared with."""
    value: Value


def single_values(call: ToolCall | Handoff) -> Iterator[Argument]:
    """Each string, number, boolean and null in the arguments, in order. A query gives its literals."""
    sql = sql_of(call) if isinstance(call, ToolCall) else None
    for name, value in call.arguments.items():
        if sql is not None and value == sql:
            yield from _literals(name, sql)
        elif isinstance(value, dict | list):
            yield from _leaves(name, name, value)
        else:
            yield Argument(name, name, value)


def subject_of(call: ToolCall) -> str:
    """The first identifier that the call passes, which as a rule names what it is about. Empty if there is none."""
    found = (
        str(value)
        for name, value in call.arguments.items()
        if is_identifier(value, name) or (value and is_id_name(name))
    )
    return next(found, "")


def is_blank(value: Value) -> bool:
    """Null, or an empty string, list or object. Zero and false are values."""
    return not value.strip() if isinstance(value, str) else value is None or value in ([], {})


def _leaves(path: str, name: str, value: Value) -> Iterator[Argument]:
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _leaves(f"{path}.{key}", str(key), item)
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from _leaves(f"{path}[{index}]", name, item)
    else:
        yield Argument(path, name, value)


def _literals(path: str, sql: str) -> Iterator[Argument]:
    column = ""
    for match in _SQL_TOKEN.finditer(sql):
        string, quoted, backticked, number, word = match.groups()
        if string is not None:
            yield Argument(f"{path}: {column}", column, string.replace("''", "'").strip("%"))
        elif number is not None:
            if column.lower() not in _SQL_COUNTS:
                yield Argument(f"{path}: {column}", column, number)
        elif word is None or word.lower() not in _SQL_OPERATORS:
            column = word or quoted or backticked or ""
