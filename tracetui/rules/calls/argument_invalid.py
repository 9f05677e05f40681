from collections.abc import Iterator
from typing import TYPE_CHECKING

from tracetui.analysis.arguments import is_blank
from tracetui.analysis.schemas import breaches, properties_of, required_by, schema_at
from tracetui.locale import Phrase, phrase
from tracetui.model import Finding, RuleDoc, Severity, ToolCall, Value, as_text, one_line
from tracetui.rules.context import Context
from tracetui.rules.rule import quoted, report

if TYPE_CHECKING:
    from jsonschema import ValidationError

DOC = RuleDoc("argument-invalid", Severity.ERROR, fixed_in="code")


def check(context: Context) -> Iterator[Finding]:
    for place in context.all(ToolCall):
        call = place.step
        schema = schema_at(place)
        if schema and call.arguments and (faults := list(_faults(call, schema))):
            severity = Severity.ERROR if call.status == "error" else Severity.WARNING
            yield report(DOC, call, faults[0], severity=severity, evidence=faults[1:])


def _faults(call: ToolCall, schema: dict[str, Value]) -> Iterator[Phrase]:
    arguments, properties = call.arguments, properties_of(schema)
    is_open = schema.get("additionalProperties") not in (None, False) or not schema.keys().isdisjoint(
        ("patternProperties", "allOf", "anyOf", "oneOf", "$ref")
    )
    is_listed = bool(properties) or schema.get("additionalProperties") is False
    extra = [name for name in arguments if name not in properties and name not in required_by(schema)]
    if extra and is_listed and not is_open:
        key = "argument-invalid.unlisted" if properties else "argument-invalid.none-listed"
        yield phrase(key, tool=call.name, names=extra, listed=[*properties])
    # What is absent or blank at the top is for argument-missing to judge.
    given = {name: value for name, value in arguments.items() if not is_blank(value)}
    for breach in breaches(schema, given):
        # The readers decode JSON that a text argument holds, so it looks mistyped here and was not.
        is_decoded = isinstance(breach.instance, dict | list) and _takes_text(breach.schema)
        if breach.absolute_path and not is_decoded:
            yield _describe(call.name, breach)


def _takes_text(schema: Value) -> bool:
    return isinstance(schema, dict) and (
        "string" in schema.get("type", ()) or any(map(_takes_text, schema.get("anyOf", ())))
    )


def _describe(tool: str, breach: "ValidationError") -> Phrase:
    path, value = breach.json_path.removeprefix("$."), quoted(breach.instance, 60)
    wanted: Value = breach.validator_value
    if breach.validator == "type":
        return phrase("argument-invalid.type", tool=tool, path=path, value=value, types=wanted)
    if breach.validator == "enum":
        return phrase("argument-invalid.enum", tool=tool, path=path, value=value, allowed=[*map(as_text, wanted)])
    return phrase("argument-invalid.other", tool=tool, path=path, reason=one_line(breach.message, 160))
