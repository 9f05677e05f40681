"""OpenInference, the vocabulary of Arize Phoenix."""

from tracetui.locale import phrase
from tracetui.model import Value
from tracetui.readers.span import Span
from tracetui.readers.spans.vocabularies.facts import Facts, kind_called, numbered, numbered_calls
from tracetui.readers.values import Record, first_of, flag, parse_container, text_of

_HIDDEN = "__REDACTED__"
_HANDOFF = "handoff to "
# OpenTelemetry's default limit, past which parts of a flattened history are lost.
_MAX_ATTRIBUTES = 128


def describe(span: Span) -> Facts | None:
    if not any(
        key.startswith(("openinference.", "input.value", "output.value", "llm.input_messages"))
        for key in span.attributes
    ):
        return None
    attributes = {key: value for key, value in span.attributes.items() if value != _HIDDEN}
    written = text_of(attributes, "openinference.span.kind")
    kind = "llm" if not written and "llm.model_name" in attributes else kind_called(written)
    if kind == "tool" and "tool.name" not in attributes and (span.name == "handoff" or span.name.startswith(_HANDOFF)):
        target = span.name[len(_HANDOFF) :] or text_of(attributes, "output.value")
        return {"kind": "handoff", "name": target, "agent": text_of(attributes, "input.value")}
    if kind == "llm" and _is_request(attributes.get("output.value")):
        return {"kind": "plumbing"}
    name_keys = ("tool.name", "tool_call.function.name") if kind == "tool" else ("agent.name", "graph.node.id")
    facts: Facts = {
        "vocabulary": "openinference",
        "switch": phrase("switch.openinference"),
        "kind": kind,
        "name": text_of(attributes, *name_keys),
        "input": first_of(attributes, "input.value", "tool_call.function.arguments"),
        "output": attributes.get("output.value"),
        "call_id": text_of(attributes, "tool.id", "tool_call.id"),
        "parameters": attributes.get("tool.parameters"),
        "triggered": flag(attributes.get("guardrail.triggered")),
    }
    if kind == "agent" and "smolagents.max_steps" in attributes:
        facts["name"] = span.name.removesuffix(".run")
    if kind == "retrieval":
        facts["output"] = numbered(attributes, "retrieval.documents") or facts["output"]
    if kind == "tool":
        return facts
    is_cut = (span.dropped_attributes or len(span.attributes) == _MAX_ATTRIBUTES) and "input.value" in attributes
    facts |= _model_call(attributes, is_cut=bool(is_cut))
    # Of a LangGraph state, only the first message is flattened, and at times only its role.
    is_state = kind != "llm" and text_of(attributes, "input.value").startswith('{"messages"')
    return {**facts, "prompt": None} if is_state else facts


def _is_request(output: Value) -> bool:
    """LlamaIndex types every method of a model's client as LLM, even the one that only puts the request together."""
    return isinstance(output, str) and output.startswith('{"messages"') and '"tools":' in output


def _model_call(attributes: Record, *, is_cut: bool) -> Facts:
    prompt = [_message(fields) for fields in numbered(attributes, "llm.input_messages")]
    completion_prompts = parse_container(attributes.get("llm.prompts"))
    if not prompt and isinstance(completion_prompts, list):
        prompt = [{"role": "user", "content": text} for text in completion_prompts if isinstance(text, str)]
    tools = [fields.get("tool.json_schema") for fields in numbered(attributes, "llm.tools")]
    return {
        "system": prompt[0]["content"] if is_cut and prompt and prompt[0]["role"] == "system" else None,
        "prompt": None if is_cut else prompt,
        "response": [_message(fields, "assistant") for fields in numbered(attributes, "llm.output_messages")],
        "tools": tools or first_of(parse_container(attributes.get("llm.invocation_parameters")), "tools", "functions"),
        "model": text_of(attributes, "llm.model_name"),
        "input_tokens": attributes.get("llm.token_count.prompt"),
        "output_tokens": attributes.get("llm.token_count.completion"),
    }


def _message(fields: Record, role: str = "user") -> Record:
    calls = numbered_calls(fields, "message.tool_calls", "tool_call.")
    if name := fields.get("message.function_call_name"):
        calls.append({"name": name, "arguments": fields.get("message.function_call_arguments_json")})
    parts = [_part(part) for part in numbered(fields, "message.contents")]
    texts = [text.get("") for text in numbered(fields, "message.content")]
    message = {
        "role": fields.get("message.role") or role,
        # A text may be in both.
        "content": fields.get("message.content") or parts or texts or None,
        "name": fields.get("message.name"),
        "tool_call_id": fields.get("message.tool_call_id"),
        "tool_calls": calls or None,
    }
    if message["tool_call_id"] and not calls and message["role"] == "user":
        message["role"] = "tool"
    return {key: value for key, value in message.items() if value is not None or key == "content"}


def _part(fields: Record) -> Record:
    if url := fields.get("message_content.image.image.url"):
        return {"type": "image_url", "image_url": url}
    is_reasoning = fields.get("message_content.type") == "reasoning"
    return {"type": "reasoning" if is_reasoning else "text", "text": fields.get("message_content.text", "")}
