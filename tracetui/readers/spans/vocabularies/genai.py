"""OpenTelemetry's conventions for generative AI, with the messages in attributes or in events."""

from tracetui.locale import phrase
from tracetui.model import Value
from tracetui.readers.span import Span, SpanEvent
from tracetui.readers.spans.vocabularies.facts import Facts, Kind
from tracetui.readers.values import Record, first_of, number, objects_in, parse_container, text_of

_KINDS: dict[str, Kind] = {
    **dict.fromkeys(("chat", "chat.completions", "chat.streaming_completions", "completion", "call_llm"), "llm"),
    **dict.fromkeys(("text_completion", "text.completions", "generate_content", "responses", "response"), "llm"),
    **dict.fromkeys(("embeddings", "embedding", "create_agent"), "plumbing"),
    **dict.fromkeys(("invoke_workflow", "execute_event_loop_cycle"), "wrapper"),
    **dict.fromkeys(("agent_handoff", "handoff"), "handoff"),
    "execute_tool": "tool",
    "invoke_agent": "agent",
    "guardrail_check": "guardrail",
    "retrieval": "retrieval",
}
_MESSAGE_EVENTS = {f"gen_ai.{role}.message": role for role in ("system", "user", "assistant", "tool")}
_DETAIL_EVENTS = ("gen_ai.client.inference.operation.details", "gen_ai.content.prompt", "gen_ai.content.completion")
_ELIDED = "<elided>"
_PROMPT_KEYS = ("gen_ai.input.messages", "gen_ai.prompt")
_RESPONSE_KEYS = ("gen_ai.output.messages", "gen_ai.completion")


def describe(span: Span) -> Facts | None:
    attributes = span.attributes
    for event in span.events:
        if event.name in _DETAIL_EVENTS:
            attributes = {**event.attributes, **attributes}
    # The conventions put the operation in the span's name too.
    named = _KINDS[span.name.partition(" ")[0]] if span.name.startswith(("execute_tool ", "invoke_agent ")) else ""
    if not any(key.startswith("gen_ai.") for key in attributes):
        return {"kind": named} if named else None
    kind = _kind(attributes, named)
    facts: Facts = {
        "vocabulary": "genai",
        "switch": phrase("switch.genai"),
        "kind": kind,
        "agent": text_of(attributes, "gen_ai.handoff.from_agent", "gen_ai.agent.name"),
        "name": text_of(attributes, "gen_ai.handoff.to_agent" if kind == "handoff" else f"gen_ai.{kind}.name"),
    }
    if kind == "tool":
        return {**facts, **_tool(attributes, span.events)}
    if kind == "guardrail":
        return {**facts, "output": {"triggered": attributes.get("gen_ai.guardrail.triggered")}}
    prompt, response = first_of(attributes, *_PROMPT_KEYS), first_of(attributes, *_RESPONSE_KEYS)
    events = [event for event in span.events if first_of(event.attributes.get("body"), "content") != _ELIDED]
    said = [_message(event, _MESSAGE_EVENTS[event.name]) for event in events if event.name in _MESSAGE_EVENTS]
    choices = [_message(event, "assistant") for event in events if event.name == "gen_ai.choice"]
    return {
        **facts,
        "system": attributes.get("gen_ai.system_instructions"),
        "prompt": prompt or said,
        "response": response or choices,
        "input": prompt,
        "output": response,
        "tools": attributes.get("gen_ai.tool.definitions"),
        "model": text_of(attributes, "gen_ai.response.model", "gen_ai.request.model"),
        "input_tokens": first_of(attributes, "gen_ai.usage.input_tokens", "gen_ai.usage.prompt_tokens"),
        "output_tokens": first_of(attributes, "gen_ai.usage.output_tokens", "gen_ai.usage.completion_tokens"),
        "first_byte": number(attributes.get("gen_ai.response.time_to_first_chunk")),
    }


def _kind(attributes: Record, named: Kind) -> Kind:
    if operation := text_of(attributes, "gen_ai.operation.name"):
        return _KINDS.get(operation, "")
    if named or "gen_ai.tool.name" in attributes:
        return named or "tool"
    has_usage = first_of(attributes, "gen_ai.usage.input_tokens", "gen_ai.usage.prompt_tokens") is not None
    has_content = has_usage or first_of(attributes, *_PROMPT_KEYS) is not None
    return "llm" if has_content and "gen_ai.request.model" in attributes else ""


def _tool(attributes: Record, events: tuple[SpanEvent, ...]) -> Facts:
    # Strands records a tool's arguments and result as the events of a model call.
    by_name = {event.name: event.attributes for event in events}
    arguments = first_of(attributes, "gen_ai.tool.call.arguments", "gen_ai.tool.input", *_PROMPT_KEYS)
    result = first_of(attributes, "gen_ai.tool.call.result", "gen_ai.tool.output", *_RESPONSE_KEYS)
    return {
        "call_id": text_of(attributes, "gen_ai.tool.call.id"),
        "input": first_of(by_name.get("gen_ai.tool.message"), "content") if arguments is None else arguments,
        "output": first_of(by_name.get("gen_ai.choice"), "message") if result is None else result,
    }


def _message(event: SpanEvent, role: str) -> Value:
    body = parse_container(first_of(event.attributes, "gen_ai.event.content", "body"))
    fields = body if isinstance(body, dict) else event.attributes
    content = first_of(fields, "content", "message")
    parsed = parse_container(content)
    if "message" in fields and isinstance(parsed, dict) and not parsed.keys().isdisjoint(("content", "tool_calls")):
        return {**parsed, "role": role}
    if isinstance(content, dict) and "parts" in content:
        # Google logs every turn of the history as a user's message, with its real role inside.
        return {"role": role, **content}
    if role == "tool" and "id" in fields:
        fields = {"tool_call_id": fields["id"], **fields}
    has_parts = any(
        not part.keys().isdisjoint(("text", "type", "toolUse", "toolResult")) for part in objects_in(parsed)
    )
    return {**fields, "role": role, "content": parsed if has_parts else content}
