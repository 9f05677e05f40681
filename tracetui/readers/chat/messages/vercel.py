"""Model messages and UI messages of the Vercel AI SDK."""

from collections.abc import Iterable

from tracetui.model import Value
from tracetui.readers.chat.messages.dialect import Dialect, Piece, call_request, call_result, read_call, with_prompt
from tracetui.readers.values import Record, first_of, objects_in, text_of

_OUTPUT_TYPES = ("text", "json", "content", "error-text", "error-json")


def _unwrap(record: Record) -> list[Value] | None:
    prompt = record.get("prompt")
    if isinstance(prompt, list):
        return with_prompt(prompt, record)
    if isinstance(prompt, str) and record.keys() <= {"prompt", "system"}:
        return with_prompt([{"role": "user", "content": prompt}], record)
    return None


def _result(part: Record) -> Iterable[Piece]:
    output = first_of(part, "output", "result", "error")
    if (kind := text_of(output, "type")) in _OUTPUT_TYPES and "value" in output:
        return (call_result(part, output["value"], is_error=kind.startswith("error")),)
    return (call_result(part, output, is_error=part.get("type") == "tool-error"),)


def _invocation(part: Record) -> Iterable[Piece]:
    """A UI message keeps a call with its result, and may name the tool only in the part's type."""
    if part.get("role"):
        return
    call = {"toolName": text_of(part, "type").removeprefix("tool-"), **part}
    yield call_request(call)
    if not call.keys().isdisjoint(("output", "result", "errorText")):
        yield call_result(call, first_of(call, "errorText", "output", "result"), is_error=bool(call.get("errorText")))


def _invocations(record: Record) -> Iterable[Piece]:
    if not record.get("parts"):
        for invocation in objects_in(record.get("toolInvocations") or [record.get("toolInvocation")]):
            yield from _invocation(invocation)


DIALECT = Dialect(
    parts={
        "tool-call": read_call,
        "tool-result": _result,
        "tool-error": _result,
        "step-start": lambda part: (),
    },
    fields={"toolCallId": _invocation, "toolInvocation": _invocations, "toolInvocations": _invocations},
    unwrap=_unwrap,
)
