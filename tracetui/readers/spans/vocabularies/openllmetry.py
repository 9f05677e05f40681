"""OpenLLMetry, Traceloop's vocabulary. Its newer releases use the GenAI conventions beside it."""

from tracetui.locale import phrase
from tracetui.model import Value
from tracetui.readers.span import Span
from tracetui.readers.spans.vocabularies.facts import Facts, kind_called, numbered, numbered_calls
from tracetui.readers.values import Record, first_of, parse_container, text_of, unquoted

_MARKS = ("traceloop.", "llm.request.type", "gen_ai.prompt.", "gen_ai.completion.")


def describe(span: Span) -> Facts | None:
    attributes = span.attributes
    if not any(key.startswith(_MARKS) for key in attributes):
        return None
    prompt = [_message(fields, "user") for fields in numbered(attributes, "gen_ai.prompt")]
    response = [_message(fields, "assistant") for fields in numbered(attributes, "gen_ai.completion")]
    written = text_of(attributes, "llm.request.type", "traceloop.span.kind")
    kind = "llm" if (prompt or response) and not written else kind_called(written)
    return {
        "vocabulary": "openllmetry",
        "switch": phrase("switch.openllmetry"),
        "kind": kind,
        "name": "" if kind == "handoff" else text_of(attributes, "traceloop.entity.name"),
        "input": _unwrapped(attributes.get("traceloop.entity.input"), "inputs", "input_str"),
        "output": _unwrapped(attributes.get("traceloop.entity.output"), "outputs", "output"),
        "prompt": prompt,
        "response": response,
        "tools": numbered(attributes, "llm.request.functions"),
    }


def _unwrapped(value: Value, *keys: str) -> Value:
    """The LangChain instrumentation records a callback's arguments, of which only one is the value."""
    parsed = parse_container(value)
    is_callback = isinstance(parsed, dict) and "kwargs" in parsed and not parsed.keys().isdisjoint(keys)
    return first_of(parsed, *keys) if is_callback else parsed


def _message(fields: Record, role: str) -> Record:
    calls = numbered_calls(fields, "tool_calls")
    if name := fields.get("function_call.name"):
        calls.append({"name": name, "arguments": fields.get("function_call.arguments")})
    content = fields.get("content")
    match parse_container(content):
        case [{"type": str()}, *_] as parts if fields.get("role") != "tool":
            content = parts
    written_role = text_of(fields, "role")
    return {
        "role": role if written_role in ("", "unknown") else written_role,
        "content": None if content == "null" else unquoted(content),
        "tool_calls": calls,
        "tool_call_id": fields.get("tool_call_id"),
    }
