from collections.abc import Iterator
from typing import TYPE_CHECKING

from tracetui.analysis.arguments import is_blank
from tracetui.analysis.schemas import breaches, properties_of, required_by, schema_at
from tracetui.model import Finding, RuleDoc, Severity, ToolCall, Value, as_text, one_line
from tracetui.rules.context import Context
from tracetui.rules.rule import listed, quoted, report

if TYPE_CHECKING:
    from jsonschema import ValidationError

DOC = RuleDoc("argument-invalid", Severity.ERROR)


def check(context: Context) -> Iterator[Finding]:
    for place in context.all(ToolCall):
        call = place.step
        schema = schema_at(place)
        if schema and call.arguments and (faults := list(_faults(call.arguments, schema))):
            severity = Severity.ERROR if call.status == "error" else Severity.WARNING
            yield report(DOC, call, f"In the call to {call.name}, {faults[0]}.", severity=severity, evidence=faults[1:])


def _faults(arguments: dict[str, Value], schema: dict[str, Value]) -> Iterator[str]:
    properties = properties_of(schema)
    is_open = schema.get("additionalProperties") not in (None, False) or not schema.keys().isdisjoint(
        ("patternProperties", "allOf", "anyOf", "oneOf", "$ref")
    )
    is_listed = bool(properties) or schema.get("additionalProperties") is False
    extra = [name for name in arguments if name not in properties and name not in required_by(schema)]
    if extra and is_listed and not is_open:
        yield f"the schema has no {listed(extra)} (it has {listed(properties) or 'no arguments'})"
    # What is absent or blank at the top is for argument-missing to judge.
    given = {name: value for name, value in arguments.items() if not is_blank(value)}
    for breach in breaches(schema, given):
        # The readers decode JSON that a text argument holds, so it looks mistyped here and was not.
        is_decoded = isinstance(breach.instance, dict | list) and _takes_text(breach.schema)
        if breach.absolute_path and not is_decoded:
            yield _describe(breach)


def _takes_text(schema: Value) -> bool:
    return isinstance(schema, dict) and (
        "string" in schema.get("type", ()) or any(map(_takes_text, schema.get("anyOf", ())))
    )


def _describe(breach: "ValidationError") -> str:
    path = breach.json_path.removeprefix("$.")
    wanted: Value = breach.validator_value
    if breach.validator == "type":
        return f"{path} is {quoted(breach.instance, 60)}, but the schema asks for {' or '.join(wanted)}"
    if breach.validator == "enum":
        return f"{path} is {quoted(breach.instance, 60)}, but the schema allows only {listed(map(as_text, wanted))}"
    return f"{path} breaks the schema: {one_line(breach.message, 160)}"
