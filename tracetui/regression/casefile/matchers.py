"""Comparing a call's arguments with the values and matchers in a case."""

import difflib
import math
import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import combinations
from typing import TypeAlias

from tracetui.analysis.arguments import is_blank
from tracetui.analysis.sql_text import sql_of
from tracetui.locale import Phrase, phrase
from tracetui.model import ToolCall, Value, as_text, one_line
from tracetui.regression.casefile.pairing import pair_up
from tracetui.tables.sql.same_query import same_query
from tracetui.text.contacts import phone_key
from tracetui.text.identifiers import is_id_name, name_words
from tracetui.text.likeness import folded, key_of
from tracetui.text.masking import PLACEHOLDER
from tracetui.text.masking.secret import digits_of
from tracetui.text.patterns import UserPattern

MATCHERS = ("any", "pattern", "one_of", "near", "from", "in_order", "equals")
SHOWN_WIDTH = 160
WORDS = "words"
"""A matcher for facts alone."""
YES_TO, NO_TO = "yes_to", "no_to"
"""Matchers for the facts that an answer must give. Each holds a question."""
IN_TEXT = "*"
"""In place of a field in `from`: an identifier in the words of a result."""

Returned: TypeAlias = Callable[[str], list[Value]]
"""Given `tool.field`, what that tool returned in that field in the run being judged."""

_Mismatch: TypeAlias = tuple[str, Value, Value]
"""A path, what was expected there, and what was passed."""

_SIDES = frozenset({"old", "new", "from", "to", "source", "target", "current", "replacement"})
_NUMERAL = re.compile(r"-?(?:0|[1-9][0-9]{0,200})(?:\.[0-9]+)?")
_MOMENT = re.compile(r"(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d)(?::00(?:\.0+)?)?(Z|[+-]\d\d:\d\d)?")


def looks_like_sql(value: Value) -> bool:
    return isinstance(value, str) and sql_of(ToolCall(id="", name="", arguments={"": value})) is not None


def matcher_in(value: Value) -> str:
    """The matcher that a value from a case stands for, or the empty string if it is an ordinary value."""
    if isinstance(value, dict) and value.keys() == {"near", "tolerance"}:
        return "near"
    return next(iter(value)) if isinstance(value, dict) and len(value) == 1 and next(iter(value)) in MATCHERS else ""


def misspelt_matcher(value: Value) -> str:
    if not isinstance(value, dict) or matcher_in(value):
        return ""
    if len(value) == 2 and not {"near", "tolerance"}.isdisjoint(value):
        return "near"
    close = difflib.get_close_matches(next(iter(value)).lower(), MATCHERS, cutoff=0.8) if len(value) == 1 else []
    return close[0] if close else ""


def literal(value: Value) -> Value:
    """The value, spelled so that no part of it reads as a matcher."""
    if isinstance(value, list):
        return [literal(item) for item in value]
    if isinstance(value, dict):
        fields = {key: literal(item) for key, item in value.items()}
        return {"equals": fields} if matcher_in(fields) or misspelt_matcher(fields) else fields
    return value


def example_of(arguments: dict[str, Value]) -> dict[str, Value]:
    """Arguments that would fit, without those whose matcher names no value. It is also the reverse of `literal`."""
    return {name: _example(v) for name, v in arguments.items() if matcher_in(v) not in ("any", "pattern", "from")}


def _example(value: Value) -> Value:
    matcher = matcher_in(value)
    if matcher in ("one_of", "near", "in_order"):
        return _example(value[matcher][0] if matcher == "one_of" else value[matcher])
    value = value["equals"] if matcher == "equals" else value
    return (
        example_of(value) if isinstance(value, dict) else [*map(_example, value)] if isinstance(value, list) else value
    )


def comparable(value: Value) -> Value:
    """A scalar in the form in which it is compared. A code keeps its case; a phrase does not."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, str | int) and (phone := phone_key(str(value).strip())):
        return phone
    if not isinstance(value, str):
        return value
    if moment := _MOMENT.fullmatch(value):
        return moment.expand(r"\1T\2\3").replace("Z", "+00:00")
    words = value.split()
    if len(words) != 1 or (words[0].isalpha() and not words[0].isascii()):
        return folded(" ".join(words))
    if _NUMERAL.fullmatch(words[0]):
        return float(words[0]) if "." in words[0] else int(words[0])
    return words[0]


def words_in(fact: Value) -> str:
    return as_text(fact[WORDS]) if isinstance(fact, dict) and fact.keys() == {WORDS} else ""


def question_in(fact: Value) -> str:
    is_answer = isinstance(fact, dict) and fact.keys() in ({YES_TO}, {NO_TO})
    return as_text(fact.get(YES_TO) or fact.get(NO_TO) or "") if is_answer else ""


def fits_masked(recorded: str, text: str) -> bool:
    """Whether the text is the recorded one with anything for each placeholder. A card keeps its last digits."""
    if PLACEHOLDER.fullmatch(recorded):
        return bool(text) and digits_of(text).endswith(digits_of(recorded))
    first, *others = map(key_of, PLACEHOLDER.split(recorded))
    if not others or not (key := key_of(text)).startswith(first):
        return first == key_of(text)
    end = len(first)
    for piece in others[:-1]:
        if (end := key.find(piece, end)) < 0:
            return False
        end += len(piece)
    return key[end:].endswith(others[-1])


def is_masked(value: Value) -> bool:
    return isinstance(value, str) and bool(PLACEHOLDER.search(value))


def describe(expected: Value) -> Phrase | str:
    match matcher_in(expected):
        case "any":
            return phrase("expected.any")
        case "pattern":
            return phrase("expected.pattern", pattern=expected["pattern"])
        case "one_of":
            return phrase("expected.one-of", options=list(map(describe, expected["one_of"])))
        case "near":
            return f"{expected['near']} ± {expected['tolerance']}"
        case "from":
            tool, _, field = expected["from"].rpartition(".")
            return phrase(
                "expected.identifier-from" if field == IN_TEXT else "expected.field-from", tool=tool, field=field
            )
        case "in_order" | "equals" as matcher:
            return shown(expected[matcher])
    if question := question_in(expected):
        return phrase("expected.yes-to" if YES_TO in expected else "expected.no-to", question=shown(question))
    return shown(words_in(expected) or expected)


def shown(value: Value) -> str:
    return one_line(as_text(value), SHOWN_WIDTH) or '""'


def argument_faults(
    tool: str, expected: dict[str, Value], actual: dict[str, Value], returned: Returned
) -> list[Phrase]:
    """One sentence for each expected argument that differs. Arguments that are not expected do not count."""
    return [
        phrase(
            "difference.argument-missing" if got is None else "difference.argument",
            tool=tool,
            argument=path,
            value=shown(got),
            expected=describe(want),
        )
        for path, want, got in _field_faults(expected, actual, "", returned)
    ] or list(_crossed_lists(tool, expected, actual))


def _faults(expected: Value, actual: Value, path: str, returned: Returned) -> Iterator[_Mismatch]:
    matcher = matcher_in(expected)
    plain = expected["equals"] if matcher == "equals" else None if matcher else expected
    if isinstance(plain, dict) and isinstance(actual, dict):
        yield from _field_faults(plain, actual, f"{path}.", returned)
    elif isinstance(plain, list) and isinstance(actual, list) and len(plain) == len(actual):
        yield from _item_faults(plain, actual, path, returned)
    elif not (_is_same(plain, actual) if matcher in ("", "equals") else _satisfies(expected, actual, returned)):
        yield path, expected, actual


def _field_faults(
    expected: dict[str, Value], actual: dict[str, Value], prefix: str, returned: Returned
) -> Iterator[_Mismatch]:
    for name, value in expected.items():
        yield from _faults(value, actual.get(name), prefix + name, returned)


def _item_faults(expected: list[Value], actual: list[Value], path: str, returned: Returned) -> Iterator[_Mismatch]:
    """The same items in another order are no difference."""
    if all(_fits(want, got, returned) for want, got in zip(expected, actual, strict=True)):
        return
    chosen = pair_up([[n for n, got in enumerate(actual) if _fits(want, got, returned)] for want in expected])
    unmatched = [want for n, want in enumerate(expected) if n not in chosen]
    for want, place in zip(unmatched, sorted(set(range(len(actual))) - set(chosen.values())), strict=True):
        yield from _faults(want, actual[place], f"{path}[{place}]", returned)


def _crossed_lists(tool: str, expected: dict[str, Value], actual: dict[str, Value]) -> Iterator[Phrase]:
    """`item_ids` and `new_item_ids` may be in any order, but in the same one."""
    lists = {
        name: value
        for name, value in expected.items()
        if isinstance(value, list) and len(value) > 1 and not any(isinstance(item, dict | list) for item in value)
    }
    for first, second in combinations(lists, 2):
        if _go_together(first, second, lists) and _pairs(lists, first, second) != _pairs(actual, first, second):
            was, due = ([shown(side[first]), shown(side[second])] for side in (actual, lists))
            yield phrase("difference.crossed", tool=tool, first=first, second=second, values=was, expected=due)


def _go_together(first: str, second: str, lists: dict[str, Value]) -> bool:
    """One names the other's successors, or gives a number for each of its items."""
    a, b = ({*name_words(name)} - _SIDES for name in (first, second))
    measures = (
        not is_id_name(name) and all(isinstance(comparable(item), int | float) for item in lists[name])
        for name in (first, second)
    )
    return (bool(a) and a == b) or any(measures)


def _pairs(arguments: dict[str, Value], first: str, second: str) -> Counter[tuple[Value, Value]]:
    if len(arguments[first]) != len(arguments[second]):
        return Counter()
    sides = ([comparable(item) or None for item in arguments[name]] for name in (first, second))
    return Counter(zip(*sides, strict=True))


def _fits(expected: Value, actual: Value, returned: Returned) -> bool:
    return next(_faults(expected, actual, "", returned), None) is None


def _is_same(expected: Value, actual: Value) -> bool:
    if is_blank(expected) or is_blank(actual):
        return is_blank(expected) and is_blank(actual)
    if is_masked(expected):
        return fits_masked(expected, as_text(actual))
    if looks_like_sql(expected) and isinstance(actual, str):
        return same_query(expected, actual)
    return bool(comparable(expected) == comparable(actual))


def _satisfies(expected: dict[str, Value], actual: Value, returned: Returned) -> bool:
    match matcher_in(expected):
        case "any":
            return not is_blank(actual)
        case "pattern":
            pattern = UserPattern(f"(?s){expected['pattern']}", ignore_case=False)
            return actual is not None and bool(pattern.fullmatch(as_text(actual)))
        case "one_of":
            return any(_fits(option, actual, returned) for option in expected["one_of"])
        case "near":
            return is_near(comparable(actual), expected["near"], expected["tolerance"])
        case "from":
            return any(_is_same(value, actual) for value in returned(expected["from"]))
    items = expected["in_order"]
    is_as_long = isinstance(actual, list) and len(actual) == len(items)
    return is_as_long and all(_fits(want, got, returned) for want, got in zip(items, actual, strict=True))


def is_near(number: Value, target: float, tolerance: float) -> bool:
    if not isinstance(number, int | float) or abs(number) > 1e300:
        return False
    distance = abs(number - target)
    return distance <= tolerance or math.isclose(distance, tolerance)
