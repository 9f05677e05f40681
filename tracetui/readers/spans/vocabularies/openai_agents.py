"""The `span_data` of the OpenAI Agents SDK."""

from tracetui.locale import phrase
from tracetui.model import Value
from tracetui.readers.span import Span
from tracetui.readers.spans.vocabularies.facts import Facts, Kind
from tracetui.readers.values import Record, first_of, flag, text_of

_SWITCH = phrase("switch.openai-agents")
_RESPONSES_SWITCH = phrase("switch.openai-agents-responses")
_KINDS: dict[str, Kind] = {
    "agent": "agent",
    "function": "tool",
    "guardrail": "guardrail",
    "speech_group": "plumbing",
    "mcp_tools": "plumbing",
}


def describe(span: Span) -> Facts | None:
    data = span.attributes.get("openai.agents.span_data")
    if not isinstance(data, dict):
        return None
    match kind := text_of(data, "type"):
        case "generation" | "response":
            return _model_call(data)
        case "handoff":
            return {"kind": "handoff", "name": text_of(data, "to_agent"), "agent": text_of(data, "from_agent")}
        case "transcription":
            return _speech("heard", data, data.get("output"), data.get("input"))
        case "speech":
            return _speech("spoken", data, data.get("input"), data.get("output"))
    return {
        "switch": _SWITCH,
        "kind": _KINDS.get(kind, "wrapper"),
        "name": text_of(data, "name"),
        "input": data.get("input"),
        "output": data.get("output"),
        "tools": data.get("tools"),
        "triggered": flag(data.get("triggered")),
    }


def _model_call(data: Record) -> Facts:
    response = data.get("response")
    usage = data.get("usage") or first_of(response, "usage")
    return {
        "switch": _RESPONSES_SWITCH if data["type"] == "response" else _SWITCH,
        "kind": "llm",
        "system": first_of(response, "instructions"),
        "input": first_of(data, "input", "_input"),
        "output": response or first_of(data, "output", "_response"),
        "tools": data.get("tools") or first_of(response, "tools"),
        "model": text_of(data, "model") or text_of(response, "model"),
        "usage": usage,
        "input_tokens": first_of(usage, "input_tokens", "prompt_tokens"),
        "output_tokens": first_of(usage, "output_tokens", "completion_tokens"),
    }


def _speech(kind: Kind, data: Record, text: Value, audio: Value) -> Facts:
    return {"switch": _SWITCH, "kind": kind, "output": text, "audio": audio, "model": text_of(data, "model")}
