"""Content blocks of Anthropic's Messages API, and of Bedrock's Converse API, which is modelled on it."""

from collections.abc import Iterable

from tracetui.readers.chat.messages.dialect import (
    Dialect,
    Piece,
    Reasoning,
    call_request,
    call_result,
    joined_text,
    read_call,
    read_reasoning,
)
from tracetui.readers.values import Record, first_of, objects_in, text_of

_SERVER_TOOLS = (
    "mcp",
    "web_search",
    "web_fetch",
    "code_execution",
    "bash_code_execution",
    "text_editor_code_execution",
    "tool_search",
)


def _result(block: Record) -> Iterable[Piece]:
    content = first_of(block, "content", "result", "output")
    return (call_result(block, content, is_error=text_of(content, "type").endswith("_error")),)


def _converse_result(block: Record) -> Iterable[Piece]:
    for result in objects_in([block["toolResult"]]):
        match content := result.get("content"):
            case [{"json": value}]:
                content = value
        yield call_result(result, content)


DIALECT = Dialect(
    parts={
        "thinking": read_reasoning,
        "redacted_thinking": lambda block: (),
        **dict.fromkeys(("tool_use", "server_tool_use", "mcp_tool_use"), read_call),
        "tool_result": _result,
        **{f"{tool}_tool_result": _result for tool in _SERVER_TOOLS},
    },
    fields={
        "toolUse": lambda block: map(call_request, objects_in([block["toolUse"]])),
        "toolResult": _converse_result,
        "reasoningContent": lambda block: (
            Reasoning(joined_text(first_of(block["reasoningContent"], "reasoningText"))),
        ),
    },
)
