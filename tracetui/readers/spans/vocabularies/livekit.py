"""The spans of LiveKit Agents. Newer releases put `pii.` into the name of each attribute that holds content."""

from tracetui.readers.span import Span
from tracetui.readers.spans.vocabularies.facts import Facts
from tracetui.readers.values import Record, first_of, flag, number, objects_in, parse_container, text_of

VOCABULARY = "livekit"


def describe(span: Span) -> Facts | None:
    if not any(key.startswith("lk.") for key in span.attributes):
        return None
    fields = {key[3:].removeprefix("pii."): value for key, value in span.attributes.items() if key.startswith("lk.")}
    return {"vocabulary": VOCABULARY, **_facts(span.name, fields)}


def _facts(name: str, fields: Record) -> Facts:
    if "function_tool.name" in fields:
        return {
            "kind": "tool",
            "name": text_of(fields, "function_tool.name"),
            "call_id": text_of(fields, "function_tool.id"),
            "input": fields.get("function_tool.arguments"),
            "output": fields.get("function_tool.output"),
        }
    if "user_transcript" in fields:
        # A recogniser that gives no confidence is recorded as having none.
        confidence = number(fields.get("transcript_confidence")) or None
        return {"kind": "heard", "output": fields["user_transcript"], "confidence": confidence}
    if name in ("agent_turn", "assistant_turn", "realtime_assistant_turn"):
        return {
            "kind": "turn",
            "input": fields.get("user_input"),
            "output": fields.get("response.text"),
            "interrupted": flag(fields.get("interrupted")),
            "reply_delay": number(fields.get("e2e_latency")),
        }
    if name == "llm_node":
        items = objects_in(first_of(parse_container(fields.get("chat_ctx")), "items"))
        calls = objects_in(parse_container(fields.get("response.function_calls")))
        reply = {"role": "assistant", "content": fields.get("response.text"), "tool_calls": calls}
        return {
            "kind": "llm",
            "prompt": [item for item in items if "role" in item or "call_id" in item],
            "response": [reply] if calls or reply["content"] else None,
            "tools": fields.get("function_tools"),
            "first_byte": number(fields.get("response.ttft")),
        }
    if name == "start_agent_activity":
        return {"kind": "agent", "name": text_of(fields, "agent_label")}
    return {"first_byte": number(fields.get("response.ttfb"))}
