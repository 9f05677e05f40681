"""Why a call does not fit an entry of a case."""

from collections.abc import Iterator
from typing import NamedTuple

from tracetui.analysis.arguments import is_blank
from tracetui.locale import Phrase, phrase
from tracetui.model import Value, as_text
from tracetui.regression.casefile.case import CallPattern
from tracetui.regression.casefile.matchers import argument_faults, comparable, matcher_in, shown
from tracetui.regression.expectations.facts import conveys, describe_fact
from tracetui.regression.expectations.run import Call, Run, Schema, fields_in, part_of
from tracetui.regression.judge.verdict import Difference
from tracetui.text.likeness import key_of
from tracetui.text.masking import PLACEHOLDER
from tracetui.text.masking.secret import digits_of
from tracetui.text.searchable_text import SearchableText


class Passed(NamedTuple):
    """An argument, or a field inside one, with what the case and the schema say of it."""

    path: str
    """`flights.date`, for each item of a list alike."""
    value: Value
    expected: Value
    schema: Schema


_UNLISTED = object()


def misfits(pattern: CallPattern, inside: str, call: Call, run: Run) -> list[Difference]:
    found, step = [], call.step
    if inside and key_of(inside) not in call.agents:
        found.append(Difference("arguments", phrase("difference.outside", tool=pattern.name, agent=inside), step.id))
    if step.arguments_recorded:
        found += [Difference("arguments", text, step.id) for text in _argument_misfits(pattern, call, run)]
    if pattern.confirmed and run.has_words and not run.consent.may_be_given(step):
        found.append(Difference("order", phrase("difference.unconfirmed", tool=pattern.name), step.id))
    return found


def unlisted(pattern: CallPattern, call: Call, run: Run) -> list[Passed]:
    """What the call passes beyond the entry's `arguments`, unless leaving it out would come to the same."""
    return [
        passed
        for passed in _passed(pattern.arguments, call.step.arguments, run.schema_of(call.step))
        if passed.expected is _UNLISTED and not is_blank(passed.value) and not _is_default(passed)
    ]


def _argument_misfits(pattern: CallPattern, call: Call, run: Run) -> Iterator[Phrase]:
    tool, arguments = pattern.name, call.step.arguments
    yield from argument_faults(tool, pattern.arguments, arguments, run.returned)
    for fact in pattern.carries:
        if not conveys(SearchableText(arguments), fact, run.returned):
            yield phrase("difference.not-carried", tool=tool, fact=describe_fact(fact, run.returned))
    for passed in _passed(pattern.arguments, arguments, {}):
        if _is_made_up_secret(passed, call, run):
            yield phrase("difference.made-up-secret", tool=tool, argument=passed.path)
    for passed in unlisted(pattern, call, run) if pattern.may_pass is not None else ():
        if passed.path not in (pattern.may_pass or ()) and not _is_copied_field(passed, call, run):
            yield phrase("difference.extra-argument", tool=tool, argument=passed.path, value=shown(passed.value))


def _passed(expected: Value, actual: Value, schema: Schema, path: str = "") -> Iterator[Passed]:
    """It goes as deep as the case spells the value out."""
    matcher = matcher_in(expected) if path else ""
    spelled = expected[matcher] if matcher in ("equals", "in_order") else None if matcher else expected
    if not isinstance(spelled, dict | list):
        yield Passed(path, actual, expected, schema)
    elif isinstance(spelled, dict) and isinstance(actual, dict):
        for name, value in actual.items():
            inner = part_of(part_of(schema, "properties"), name)
            yield from _passed(spelled.get(name, _UNLISTED), value, inner, f"{path}.{name}" if path else name)
    elif isinstance(spelled, list) and isinstance(actual, list):
        records = (item for item in spelled if isinstance(item, dict) and not matcher_in(item))
        fields = {name: value for record in records for name, value in record.items()}
        for item in actual if fields else ():
            yield from _passed({"equals": fields}, item, part_of(schema, "items"), path)


def _is_default(passed: Passed) -> bool:
    return "default" in passed.schema and bool(comparable(passed.schema["default"]) == comparable(passed.value))


def _is_copied_field(passed: Passed, call: Call, run: Run) -> bool:
    """Agents often pass a whole record from a result where a part of it would do."""
    owner, _, name = passed.path.rpartition(".")
    if not owner or isinstance(passed.value, bool):
        return False
    if (name, passed.value) in fields_in([earlier.result for earlier in run.calls if earlier.position < call.position]):
        return True
    source = run.sources.supplier(call.step.id, passed.value)
    return source is not None and source.kind == "result"


def _is_made_up_secret(passed: Passed, call: Call, run: Run) -> bool:
    """A case cannot hold the secret, so it must be the one that this run was given."""
    if not (isinstance(passed.expected, str) and PLACEHOLDER.fullmatch(passed.expected)) or not run.has_words:
        return False
    if PLACEHOLDER.fullmatch(as_text(passed.value)) or run.sources.supplier(call.step.id, passed.value):
        return False
    # A card that the trace never shows may have come from an unrecorded prompt. Its last digits are then all to go by.
    sources = run.sources.before(call.step.id)
    return any(digits_of(passed.expected) in source.passage.key for source in sources if source.kind != "own")
