"""Message parts of OpenTelemetry's GenAI conventions."""

from collections.abc import Iterable

from tracetui.readers.chat.messages.dialect import Dialect, Piece, call_result, read_call
from tracetui.readers.values import Record, first_of


def _response(part: Record) -> Iterable[Piece]:
    return (call_result(part, first_of(part, "response", "result", "content", "output")),)


DIALECT = Dialect(parts={"tool_call": read_call, "tool_call_response": _response, "tool_call_result": _response})
