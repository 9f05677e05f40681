"""Message parts of OpenTelemetry's GenAI conventions."""

from collections.abc import Iterable

from tracetui.readers.chat.messages.dialect import Dialect, Piece, Record, attachment, call_result, read_call
from tracetui.readers.values import first_of, text_of


def _response(part: Record) -> Iterable[Piece]:
    return (call_result(part, first_of(part, "response", "result", "content", "output")),)


def _media(part: Record) -> Iterable[Piece]:
    kind = text_of(part, "mime_type", "media_type", "modality") or "file"
    data = text_of(part, "content")
    return (attachment(kind, data or text_of(part, "uri", "url"), is_base64=bool(data)),)


DIALECT = Dialect(
    parts={
        "tool_call": read_call,
        "tool_call_response": _response,
        "tool_call_result": _response,
        **dict.fromkeys(("blob", "uri", "binary", "image-url", "audio-url", "video-url", "document-url"), _media),
    }
)
