"""Items of OpenAI's Responses API."""

from collections.abc import Iterable

from tracetui.model import CallRequest, CallResult, Value
from tracetui.readers.chat.messages.dialect import (
    Dialect,
    Piece,
    call_result,
    read_call,
    read_reasoning,
    read_text,
    with_prompt,
)
from tracetui.readers.values import Record, decode_value, first_of, text_of

_HOSTED = ("web_search", "file_search", "code_interpreter", "image_generation", "mcp")
_RUN_BY_CLIENT = ("computer", "local_shell", "shell", "apply_patch", "custom_tool")
_ARGUMENT_KEYS = ("queries", "code", "input", "revised_prompt")


def _unwrap(record: Record) -> list[Value] | None:
    asked, answered = record.get("input"), record.get("output")
    if isinstance(asked, str) and not record.keys().isdisjoint(("model", "instructions", "tools")):
        asked = [{"role": "user", "content": asked}]
    if isinstance(asked, list):
        return with_prompt(asked + answered if isinstance(answered, list) else asked, record)
    return answered if isinstance(answered, list) else None


def _built_in_call(item: Record) -> CallRequest:
    arguments = decode_value(first_of(item, "arguments", "action", "operation"))
    if not isinstance(arguments, dict):
        arguments = {key: item[key] for key in _ARGUMENT_KEYS if item.get(key) is not None}
    name = text_of(item, "name") or item["type"].removesuffix("_call")
    return CallRequest(name=name, arguments=arguments, call_id=text_of(item, "call_id", "id"))


def _hosted_call(item: Record) -> Iterable[Piece]:
    """The provider ran it, so one item is both the call and its result."""
    call = _built_in_call(item)
    value = decode_value(first_of(item, "error", "output", "outputs", "results", "result"))
    has_failed = bool(item.get("error")) or item.get("status") == "failed"
    return (call, CallResult(value=value, call_id=call.call_id, name=call.name, is_error=has_failed))


def _output(item: Record) -> Iterable[Piece]:
    output = item.get("output")
    # The JavaScript Agents SDK wraps it in a single text part.
    return (call_result(item, [output] if text_of(output, "type") == "text" else output),)


DIALECT = Dialect(
    parts={
        "input_text": read_text,
        "output_text": read_text,
        "output_audio": read_text,
        "reasoning": read_reasoning,
        "function_call": read_call,
        "function_call_output": _output,
        "function_call_result": _output,
        **{f"{tool}_call": _hosted_call for tool in _HOSTED},
        **{f"{tool}_call": lambda item: (_built_in_call(item),) for tool in _RUN_BY_CLIENT},
        **{f"{tool}_call_output": _output for tool in _RUN_BY_CLIENT},
    },
    unwrap=_unwrap,
)
