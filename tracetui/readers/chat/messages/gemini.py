"""Gemini's contents, which Google ADK uses too. Keys are camelCase or snake_case, and unused ones may be null."""

from collections.abc import Iterable

from tracetui.model import CallRequest, CallResult, Value
from tracetui.readers.chat.messages.dialect import (
    Dialect,
    Piece,
    Reasoning,
    attachment,
    call_request,
    call_result,
    with_prompt,
)
from tracetui.readers.values import Record, first_of, objects_in, parse_container, text_of

_CODE_TOOL = "code_execution"


def _unwrap(record: Record) -> list[Value] | None:
    if (contents := record.get("contents")) is not None and ("model" in record or isinstance(contents, list)):
        listed = contents if isinstance(contents, list) else [contents]
        return with_prompt([_with_role(content, "user") for content in listed], record)
    if candidates := objects_in(record.get("candidates")):
        return [_with_role(candidates[0].get("content"), "model")]
    if first_of(record.get("content"), "parts") is not None:
        return [_with_role(record["content"], "user" if record.get("author") == "user" else "model")]
    if first_of(message := first_of(record, "new_message", "newMessage"), "parts") is not None:
        return [_with_role(message, "user")]
    return None


def _with_role(content: Value, role: str) -> Value:
    if isinstance(content, str):
        return {"role": role, "content": content}
    return {**content, "role": role} if first_of(content, "parts") and not content.get("role") else content


def _text(part: Record) -> Iterable[Piece]:
    text = text_of(part, "text")
    return (Reasoning(text) if part.get("thought") is True else text,)


def _call(part: Record) -> Iterable[Piece]:
    """Also reads the `function_call` of older OpenAI messages."""
    return map(call_request, objects_in([parse_container(first_of(part, "function_call", "functionCall"))]))


def _response(part: Record) -> Iterable[Piece]:
    for response in objects_in([first_of(part, "function_response", "functionResponse")]):
        yield call_result(response, response.get("response"))


def _media(part: Record) -> Iterable[Piece]:
    media = first_of(part, "inline_data", "inlineData", "file_data", "fileData")
    # Python's SDK writes bytes in the URL-safe alphabet.
    data = text_of(media, "data").replace("-", "+").replace("_", "/")
    kind, name = text_of(media, "mime_type", "mimeType") or "file", text_of(media, "display_name", "displayName")
    return (attachment(kind, data or text_of(media, "file_uri", "fileUri"), name, is_base64=bool(data)),)


def _code(part: Record) -> Iterable[Piece]:
    code = text_of(first_of(part, "executable_code", "executableCode"), "code")
    return (CallRequest(name=_CODE_TOOL, arguments={"code": code}),)


def _code_result(part: Record) -> Iterable[Piece]:
    result = first_of(part, "code_execution_result", "codeExecutionResult")
    has_failed = text_of(result, "outcome") in ("OUTCOME_FAILED", "OUTCOME_DEADLINE_EXCEEDED")
    return (CallResult(value=text_of(result, "output"), name=_CODE_TOOL, is_error=has_failed),)


DIALECT = Dialect(
    fields={
        "text": _text,
        **dict.fromkeys(("function_call", "functionCall"), _call),
        **dict.fromkeys(("function_response", "functionResponse"), _response),
        **dict.fromkeys(("inline_data", "inlineData", "file_data", "fileData"), _media),
        **dict.fromkeys(("executable_code", "executableCode"), _code),
        **dict.fromkeys(("code_execution_result", "codeExecutionResult"), _code_result),
    },
    unwrap=_unwrap,
)
