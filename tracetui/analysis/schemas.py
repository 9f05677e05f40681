"""What a tool's JSON Schema asks of its arguments."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from itertools import islice
from typing import TYPE_CHECKING, Any

from tracetui.analysis.turns import Place
from tracetui.model import ToolCall, Value
from tracetui.model.files import InputError
from tracetui.text.patterns import UserPattern

if TYPE_CHECKING:
    from jsonschema import ValidationError

MOST_BREACHES = 20

_TYPES = frozenset({"string", "number", "integer", "boolean", "array", "object", "null"})
_SUBSCHEMAS = frozenset({"items", "prefixItems", "anyOf", "oneOf", "allOf", "additionalProperties"})
_SCHEMA_MAPS = frozenset({"properties", "$defs", "definitions"})
_BOUNDS = ("minimum", "maximum", "minLength", "maxLength", "minItems", "maxItems")
_CHECKED = frozenset({"type", "enum", "const", "required", "pattern", "$ref", *_BOUNDS})


def schema_at(place: Place[ToolCall]) -> dict[str, Value] | None:
    spec = place.setup.tools.get(place.step.name)
    return spec.schema if spec and spec.schema else None


def properties_of(schema: dict[str, Value] | None) -> dict[str, Value]:
    properties = (schema or {}).get("properties")
    return properties if isinstance(properties, dict) else {}


def required_by(schema: dict[str, Value]) -> list[str]:
    required = schema.get("required")
    return [name for name in required if isinstance(name, str)] if isinstance(required, list) else []


def may_be_blank(schema: Value) -> bool:
    """Strict mode lists every argument as required, and marks the optional ones with a null type or a default."""
    if not isinstance(schema, dict):
        return False
    options = schema.get("anyOf") or schema.get("oneOf")
    return (
        "default" in schema
        or schema.get("nullable") is True
        or "null" in _types(schema.get("type"))
        or (isinstance(options, list) and any(map(may_be_blank, options)))
    )


def breaches(schema: dict[str, Value], arguments: dict[str, Value]) -> Iterator["ValidationError"]:
    """How the arguments break the schema. A schema that cannot be followed gives no verdict."""
    from jsonschema.exceptions import UnknownType, best_match
    from referencing import Registry
    from referencing.exceptions import Unresolvable

    try:
        # An empty registry, so that a `$ref` is never fetched.
        validator = _validator()(_standard(schema), registry=Registry())
        errors = list(islice(validator.iter_errors(arguments), MOST_BREACHES))
    except (Unresolvable, UnknownType, TypeError, AttributeError, RecursionError):
        return
    for error in errors:
        yield best_match([error]) or error


@cache
def _validator() -> Any:
    from jsonschema import Draft202012Validator, ValidationError, validators

    def pattern(_: object, source: str, text: Value, __: object) -> Iterator[ValidationError]:
        """The library's own has no time limit, and a pattern from a trace could backtrack for ever."""
        with suppress(InputError):  # too slow, or in a syntax that Python lacks
            if isinstance(text, str) and not UserPattern(source, ignore_case=False).search(text):
                yield ValidationError(f"{text!r} does not match {source!r}")

    return validators.extend(Draft202012Validator, {"pattern": pattern})  # type: ignore[no-untyped-call]


def _standard(schema: Value) -> Value:
    """The part of a schema that is checked, with Gemini's `STRING` and `nullable` in standard form."""
    if isinstance(schema, list):
        return [_standard(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    standard = {key: value for key, value in schema.items() if key in _CHECKED and value is not None}
    standard |= {key: _standard(schema[key]) for key in _SUBSCHEMAS & schema.keys() if schema[key] is not None}
    for key in _SCHEMA_MAPS & schema.keys():
        standard[key] = {name: _standard(item) for name, item in (schema[key] or {}).items()}
    if "oneOf" in standard:  # Without the keywords that were left out, several options may fit.
        standard["anyOf"] = standard.pop("oneOf")
    if "patternProperties" in schema:
        standard.pop("additionalProperties", None)
    types = _types(standard.pop("type", None))
    if types and _TYPES.issuperset(types):
        standard["type"] = types
    return {"anyOf": [standard, {"type": "null"}]} if schema.get("nullable") else standard


def _types(declared: Value) -> list[str]:
    return [name.lower() for name in (declared if isinstance(declared, list) else [declared]) if isinstance(name, str)]
