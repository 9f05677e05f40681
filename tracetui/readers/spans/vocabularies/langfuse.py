"""The attributes of Langfuse's SDK, which its exports are turned into as well."""

from tracetui.locale import phrase
from tracetui.model import Value
from tracetui.readers.span import Span
from tracetui.readers.spans.vocabularies.facts import Facts, kind_called
from tracetui.readers.times import parse_time
from tracetui.readers.values import first_of, number, parse_container, text_of, unquoted

_PREFIX = "langfuse.observation."


def describe(span: Span) -> Facts | None:
    fields = {key.removeprefix(_PREFIX): value for key, value in span.attributes.items() if key.startswith("langfuse.")}
    if not fields:
        return None
    kind = kind_called(text_of(fields, "type"))
    usage = parse_container(fields.get("usage_details"))
    began = parse_time(unquoted(fields.get("completion_start_time")))
    definitions = parse_container(fields.get("tool_definitions"))
    is_call = kind in ("llm", "tool", "guardrail", "retrieval")
    return {
        "vocabulary": "langfuse",
        "switch": phrase("switch.langfuse"),
        "kind": kind,
        "input": fields.get("input") if is_call else first_of(fields, "langfuse.trace.input", "input"),
        "output": fields.get("output") if is_call else first_of(fields, "langfuse.trace.output", "output"),
        "tools": first_of(fields.get("metadata"), "tools") or _listed(definitions),
        "model": text_of(fields, "model.name"),
        "input_tokens": _total(usage, "input", "prompt_tokens", "input_tokens", "promptTokens"),
        "output_tokens": _total(usage, "output", "completion_tokens", "output_tokens", "completionTokens"),
        "first_byte": began - span.start if began and span.start and began >= span.start else None,
    }


def _total(usage: Value, side: str, *provider_keys: str) -> Value:
    """Langfuse takes cached and reasoning tokens out of `input` and `output`, and lists them as `input_…`."""
    if first_of(usage, side) is None:
        return first_of(usage, *provider_keys)
    return sum(number(count) or 0 for key, count in usage.items() if key == side or key.startswith(f"{side}_"))


def _listed(definitions: Value) -> Value:
    if not isinstance(definitions, dict):
        return definitions
    parsed = {name: parse_container(definition) for name, definition in definitions.items()}
    return [{**body, "name": name} if isinstance(body, dict) else name for name, body in parsed.items()]
