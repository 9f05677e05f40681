"""Which of a call's arguments another good run would have to repeat."""

import re

from tracetui.analysis.arguments import is_blank, single_values
from tracetui.analysis.sources import embedded_identifiers
from tracetui.model import Handoff, ToolCall, Value, as_text
from tracetui.regression.casefile.case import CallPattern
from tracetui.regression.casefile.matchers import comparable, is_masked, literal, looks_like_sql
from tracetui.regression.expectations.facts import created_by, unique
from tracetui.regression.expectations.run import Call, Run, Schema, part_of
from tracetui.text.identifiers import identifiers_in, is_identifier, name_words
from tracetui.text.masking import MASK, PLACEHOLDER
from tracetui.text.words import words

LONGEST_PHRASE = 6

_PROSE_NAMES, _ADDRESS_NAMES = words("PROSE_NAMES"), words("ADDRESS_NAMES")
_VOLATILE_NAME = re.compile(
    r"idempotency|nonce|timestamp|correlation|(?:^|_)(?:request|trace|span|call|session|run)_?id$"
    r"|^(?:created|updated|sent|requested)_at$|^(?:now|ts|seed)$"
)
_GENERATED = re.compile(
    r"[0-9a-f]{8}(?:-?[0-9a-f]{4}){3}-?[0-9a-f]{12}|.*\d\d:\d\d:(?!00(?!\.0*[1-9]))\d\d.{0,14}", re.I
)
_LEFT_OUT = object()


def stable_arguments(step: ToolCall | Handoff, run: Run) -> dict[str, Value]:
    """Without free text, and what changes from run to run."""
    return _fields(step.arguments, run.schema_of(step), step.id, run)


def carrying(call: Call, run: Run) -> CallPattern:
    """It asks only for the identifiers that the call passes on: those that are arguments, and those in its text."""
    step = call.step
    arguments = {
        name: value
        for name, value in stable_arguments(step, run).items()
        if is_identifier(step.arguments[name], name) or is_masked(value)
    }
    named = {as_text(step.arguments[name]) for name in arguments}
    inside = [
        value
        for argument in single_values(step)
        for value in (
            [argument.value] if is_identifier(argument.value, argument.name) else embedded_identifiers(argument)
        )
        if as_text(value) not in named and not _is_volatile(argument.name, value, step.id, run)
        if run.sources.supplier(step.id, value) or not (run.has_words and run.has_results)
    ]
    carries = tuple(created_by(value, step.id, run) or value for value in unique(inside))
    return CallPattern(name=call.name, is_handoff=run.kind(call) == "agent", arguments=arguments, carries=carries)


def subjects(step: ToolCall | Handoff) -> set[str]:
    """What a call is about: its values, and the identifiers in its text."""
    found = set()
    for argument in single_values(step):
        if argument.value not in (None, "", MASK) and not isinstance(argument.value, bool):
            found |= {as_text(argument.value), *identifiers_in(as_text(argument.value))}
    return {value.casefold() for value in found}


def _fields(fields: dict[str, Value], schema: Schema, step: str, run: Run) -> dict[str, Value]:
    properties = part_of(schema, "properties")
    kept = {name: _essence(name, value, part_of(properties, name), step, run) for name, value in fields.items()}
    return {name: value for name, value in kept.items() if value is not _LEFT_OUT}


def _essence(name: str, value: Value, schema: Schema, step: str, run: Run) -> Value:
    if isinstance(value, dict) and value:
        kept = _fields(value, schema, step, run)
        is_plain = literal(dict.fromkeys(kept)) == dict.fromkeys(kept)
        return _LEFT_OUT if not kept else kept if is_plain else {"equals": kept}
    if isinstance(value, list):
        items = [_essence(name, item, part_of(schema, "items"), step, run) for item in value]
        if items and all(item is _LEFT_OUT for item in items):
            return _LEFT_OUT
        return [{"pattern": ".*"} if item is _LEFT_OUT else item for item in items]
    if isinstance(value, str) and PLACEHOLDER.fullmatch(value):
        return value
    if _is_volatile(name, value, step, run) or _is_free_text(name, value, schema, run):
        return _LEFT_OUT
    if "default" in schema and not is_blank(value) and comparable(schema["default"]) == comparable(value):
        return {"one_of": [value, None]}
    return (is_identifier(value, name) and created_by(value, step, run)) or value


def _is_volatile(name: str, value: Value, step: str, run: Run) -> bool:
    if is_masked(value):
        return True
    looks_generated = _VOLATILE_NAME.search("_".join(name_words(name))) or (
        isinstance(value, str) and len(value) < 50 and _GENERATED.fullmatch(value)
    )
    if not looks_generated:
        return False
    source = run.sources.supplier(step, value)
    return source is None or source.kind in ("prompt", "details")


def _is_free_text(name: str, value: Value, schema: Schema, run: Run) -> bool:
    if not isinstance(value, str) or "enum" in schema:
        return False
    length, is_prose = len(value.split()), not _PROSE_NAMES.isdisjoint(name_words(name)[-1:])
    if (length <= LONGEST_PHRASE and not is_prose) or looks_like_sql(value):
        return False
    if not is_prose:
        return not any(word in name.lower() for word in _ADDRESS_NAMES)
    return not (is_identifier(value) or (length <= LONGEST_PHRASE and _is_fixed_choice(value, schema, run)))


def _is_fixed_choice(value: str, schema: Schema, run: Run) -> bool:
    """A prompt that quotes the phrase makes it one of a set, as an `enum` would."""
    texts = (text for text in (*run.prompts, as_text(schema.get("description"))) if value and value in text)
    return any(re.search(rf"""['"`«‘“]{re.escape(value)}['"`»’”]""", text) for text in texts)
