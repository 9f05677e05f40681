"""What an expression may call. JSON does not tell 5 from 5.0, so unlike strict CEL, numbers of both kinds mix."""

import operator
import re
from collections.abc import Callable
from datetime import UTC, datetime, timedelta, tzinfo
from functools import partial

from celpy import celtypes
from celpy.adapter import json_to_cel
from celpy.evaluation import CELEvalError

from tracetui.model import Value
from tracetui.text.dates import month_comes_first, read_date
from tracetui.text.mentions import mentions
from tracetui.text.patterns import UserPattern
from tracetui.text.searchable_text import shared_text

MACROS = frozenset({"all", "exists", "exists_one", "filter", "map"})

# The library's own pattern for this backtracks without end.
_DURATION = re.compile(r"[-+]?(?:\d{1,9}(?:\.\d{1,9})?(?:ms|[hms])){1,4}")
_DECIMALS = 9

_Function = Callable[..., Value]


def plain(value: Value) -> Value:
    """The ordinary Python value."""
    match value:
        case celtypes.BoolType() | bool():
            return bool(value)
        case int():
            return int.__int__(value)
        case float():
            return float.__float__(value)
        case str():
            return str.__str__(value)
        case list():
            return [plain(item) for item in value]
        case dict():
            return {plain(key): plain(item) for key, item in value.items()}
    return value


def _is_number(value: Value) -> bool:
    return type(value) in (int, float)


def _binary(function: _Function) -> _Function:
    def apply(left: Value, right: Value) -> Value:
        error = next((each for each in (left, right) if isinstance(each, CELEvalError)), None)
        return error or function(left, right)

    return apply


def _comparison(compare: _Function) -> _Function:
    def apply(left: Value, right: Value) -> Value:
        pair = plain(left), plain(right)
        # `"100" == 100` would be false, and blame the agent for a slip in the policy.
        if len({float if _is_number(each) else type(each) for each in pair if each is not None}) > 1:
            raise TypeError
        return celtypes.BoolType(compare(*pair))

    return _binary(apply)


def _arithmetic(calculate: _Function, *others: type) -> _Function:
    """`others` are what it takes besides numbers. Python would also repeat or format a text, to any length."""

    def apply(left: Value, right: Value) -> Value:
        pair = plain(left), plain(right)
        # As in CEL, 6 / 2 can be an index. But 7 / 2 is 3.5, since the 7 may have been 7.0 before it was JSON.
        if all(type(each) is int for each in pair) and not (calculate is operator.truediv and pair[0] % pair[1]):
            return calculate(*map(celtypes.IntType, pair))
        if all(map(_is_number, pair)):
            return celtypes.DoubleType(round(calculate(*pair), _DECIMALS))
        if not (isinstance(left, others) and isinstance(right, others)):
            raise TypeError
        return json_to_cel(calculate(*pair)) if isinstance(left, str | list) else calculate(left, right)

    return _binary(apply)


def _is_in(item: Value, collection: Value) -> Value:
    if not isinstance(collection, list | dict):
        raise TypeError
    return celtypes.BoolType(plain(item) in plain(collection))


def _timestamp(zone: tzinfo, value: Value) -> Value:
    """ISO 8601, or a date in any spelling that has one reading. If it names no zone, it is in the given one."""
    if isinstance(value, datetime):
        return value
    if _is_number(value := plain(value)):
        return celtypes.TimestampType(datetime.fromtimestamp(value, UTC))
    try:
        moment = datetime.fromisoformat(value)
    except ValueError:
        is_month_first = month_comes_first([value])
        if is_month_first is None or not (day := read_date(value, is_month_first)):
            raise
        moment = datetime(day.year, day.month, day.day) + timedelta(minutes=day.minute)
    return celtypes.TimestampType(moment.replace(tzinfo=moment.tzinfo or zone))


def _part_of_time(method: str, zone: tzinfo, moment: Value, named: Value = None) -> Value:
    """The library would read the clock in UTC, unless the expression names a zone."""
    shown = moment if named or not isinstance(moment, datetime) else moment.astimezone(zone).replace(tzinfo=UTC)
    return getattr(celtypes.TimestampType(shown) if isinstance(shown, datetime) else shown, method)(named)


def time_functions(zone: tzinfo) -> dict[str, _Function]:
    """Those that go by the zone of `now`."""
    parts = ("getFullYear", "getMonth", "getDate", "getDayOfWeek", "getHours", "getMinutes")
    return {"timestamp": partial(_timestamp, zone)} | {name: partial(_part_of_time, name, zone) for name in parts}


def _duration(text: Value) -> Value:
    if not _DURATION.fullmatch(text):
        raise ValueError
    return celtypes.DurationType(text)


def _mentions(text: Value, value: Value) -> Value:
    if not (isinstance(text, str) and isinstance(value, str | int | float)):
        raise TypeError
    value = round(plain(value), _DECIMALS) if isinstance(value, float) else plain(value)
    return celtypes.BoolType(mentions(shared_text(plain(text)), value))


def _sum(numbers: Value) -> Value:
    return json_to_cel(round(sum(plain(numbers)), _DECIMALS))


FUNCTIONS: dict[str, _Function] = {
    **{
        f"_{sign}_": _comparison(compare)
        for sign, compare in {
            "==": operator.eq,
            "!=": operator.ne,
            "<": operator.lt,
            "<=": operator.le,
            ">": operator.gt,
            ">=": operator.ge,
        }.items()
    },
    "_+_": _arithmetic(operator.add, str, list, datetime, timedelta),
    "_-_": _arithmetic(operator.sub, datetime, timedelta),
    "_*_": _arithmetic(operator.mul),
    "_/_": _arithmetic(operator.truediv),
    "_%_": _arithmetic(operator.mod),
    "_in_": _binary(_is_in),
    "matches": lambda text, pattern: celtypes.BoolType(bool(UserPattern(plain(pattern)).search(plain(text)))),
    "mentions": _mentions,
    "lower": lambda text: celtypes.StringType(text.lower()),
    **time_functions(UTC),
    "duration": _duration,
    "sum": _sum,
}
CALLABLE = frozenset(
    {
        *filter(str.isalpha, FUNCTIONS),
        *("has", "size", "contains", "startsWith", "endsWith", "int", "double", "string"),
        *("last", "calls"),
    }
)
