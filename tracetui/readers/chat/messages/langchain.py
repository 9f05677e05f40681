"""LangChain's messages, dumped in any of its ways: flat, under `data` or `kwargs`, or as a constructor call."""

from collections.abc import Iterable

from tracetui.model import Value
from tracetui.readers.chat.messages.dialect import Dialect, Piece, call_request
from tracetui.readers.chat.messages.openai_chat import reasoning, tool_calls
from tracetui.readers.values import Record, first_of, objects_in, text_of

_KINDS = frozenset({"human", "ai", "system", "tool", "function", "user", "assistant"})


def _unwrap(record: Record) -> list[Value] | None:
    match record:
        case {"lc": _, "id": [*_, str(class_name)], "kwargs": dict(fields)}:
            return [{**fields, "role": fields.get("role") or _kind(class_name)} if _kind(class_name) else fields]
        case {"type": str(kind), "data": dict(fields)} if _kind(kind) and "content" in fields:
            return [{**fields, "role": _kind(kind)}]
        case {"kwargs": {"type": str(kind), "content": _} as fields} if _kind(kind):
            return [{**fields, "role": _kind(kind)}]
        case {"type": str(kind), "content": _} if _kind(kind):
            return [{**record, "role": _kind(kind)}]
        case {"generations": [[dict(generation), *_], *_] | [dict(generation), *_]}:
            return [generation.get("message") or {"role": "ai", "content": generation.get("text")}]
    return None


def _kind(name: str) -> str:
    kind = name.removesuffix("Chunk").removesuffix("Message").lower()
    return kind if kind in _KINDS else ""


def _provider_fields(message: Record) -> Iterable[Piece]:
    """The provider's own fields, unless LangChain has also lifted them into the message."""
    extra = message["additional_kwargs"]
    if first_of(extra, "reasoning_content"):
        yield from reasoning(extra)
    if message.get("tool_calls") or message.get("invalid_tool_calls"):
        return
    if first_of(extra, "tool_calls"):
        yield from tool_calls(extra)
    elif text_of(call := first_of(extra, "function_call"), "name"):
        yield call_request(call)


DIALECT = Dialect(
    fields={
        "additional_kwargs": _provider_fields,
        "invalid_tool_calls": lambda message: map(call_request, objects_in(message["invalid_tool_calls"])),
    },
    unwrap=_unwrap,
)
