"""OpenAI Chat Completions, with the fields that compatible servers add."""

from collections.abc import Iterable

from tracetui.model import CallRequest, Value
from tracetui.readers.chat.messages.dialect import (
    Dialect,
    Piece,
    Reasoning,
    attachment,
    call_request,
    joined_text,
    read_call,
    read_text,
    with_prompt,
)
from tracetui.readers.values import Record, first_of, objects_in, parse_container, text_of

_REASONING_KEYS = ("reasoning_content", "reasoning", "thinking")


def _unwrap(record: Record) -> list[Value] | None:
    if isinstance(messages := parse_container(record.get("messages")), list):
        return with_prompt(messages, record)
    if choices := objects_in(record.get("choices")):
        # The other choices are alternatives, not further things that were said.
        return [{"role": "assistant", "content": text} if (text := choices[0].get("text")) else choices[0]]
    if isinstance(message := first_of(record, "message", "delta"), dict):
        is_choice = "finish_reason" in record or "index" in record
        return [{**message, "role": message.get("role") or "assistant"} if is_choice else message]
    if "type" not in record and first_of(record, "tool_calls", "toolCalls"):
        return [{**record, "role": "assistant"}]
    # Gateways log a reply with no role, as its text beside its reasoning.
    said = record.keys() - _REASONING_KEYS
    if len(said) < len(record) and said and said <= {"completion", "content", "text", "rawRequest", "tool_calls"}:
        thoughts = {key: record[key] for key in _REASONING_KEYS if key in record}
        return [{**thoughts, "role": "assistant", "content": first_of(record, "completion", "content", "text")}]
    return None


def tool_calls(message: Record) -> tuple[CallRequest, ...]:
    calls = parse_container(first_of(message, "tool_calls", "toolCalls"))
    listed = map(parse_container, calls) if isinstance(calls, list) else (calls,)
    return tuple([_tool_call(call) for call in listed if isinstance(call, dict)])


def _tool_call(call: Record) -> CallRequest:
    if isinstance(custom := call.get("custom"), dict):
        arguments = {"input": custom.get("input")}
        return CallRequest(name=text_of(custom, "name"), arguments=arguments, call_id=text_of(call, "id"))
    return call_request(call)


def reasoning(message: Record) -> Iterable[Piece]:
    texts = (joined_text(message.get(key)) for key in _REASONING_KEYS)
    return (Reasoning(next(filter(None, texts), "")),)


def _spoken_reply(message: Record) -> Iterable[Piece]:
    audio = message["audio"]
    transcript = "" if message.get("content") else text_of(audio, "transcript")
    return (transcript, attachment("audio", text_of(audio, "data"), is_base64=True))


DIALECT = Dialect(
    parts={"text": read_text, "refusal": read_text, "function": read_call},
    fields={
        "tool_calls": tool_calls,
        "toolCalls": tool_calls,
        **dict.fromkeys(_REASONING_KEYS, reasoning),
        "refusal": lambda message: (text_of(message, "refusal"),),
        "audio": _spoken_reply,
    },
    unwrap=_unwrap,
)
