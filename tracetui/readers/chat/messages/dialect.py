"""What a dialect provides, and the pieces that every dialect's messages break into."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from tracetui.model import Attachment, CallRequest, CallResult, Value, as_text
from tracetui.readers.values import Record, decode_value, first_of, parse_container, text_of


class Reasoning(NamedTuple):
    text: str


Piece: TypeAlias = str | Reasoning | CallRequest | CallResult | Attachment
PieceReader: TypeAlias = Callable[[Record], Iterable[Piece]]


@dataclass(frozen=True, kw_only=True)
class Dialect:
    """Dialects get mixed within one message, so each lists what it knows and none has to be detected."""

    parts: Mapping[str, PieceReader] = field(default_factory=dict)
    """Readers of a part or item, by its `type`."""
    fields: Mapping[str, PieceReader] = field(default_factory=dict)
    """Readers of a message or an untyped part, by a key that it has a value for."""
    unwrap: Callable[[Record], list[Value] | None] = lambda record: None
    """What is inside a request, a response or another wrapper of this dialect; None for anything else."""


_SYSTEM_KEYS = ("system", "instructions", "system_instruction", "systemInstruction", "system_prompt", "systemPrompt")
_MEDIA_TYPE_KEYS = ("mediaType", "media_type", "mimeType", "mime_type", "modality")
_DATA_KEYS = ("data", "file_data", "image", "audio", "base64")
MEDIA_PARTS = {
    **dict.fromkeys(("image", "image_url", "input_image"), "image"),
    **dict.fromkeys(("audio", "input_audio"), "audio"),
    "video": "video",
    **dict.fromkeys(("file", "input_file", "document", "blob", "uri", "binary"), "file"),
    **dict.fromkeys(("image-url", "audio-url", "video-url", "document-url"), "file"),
}
"""The types of part that `read_media` reads, each with what it holds unless it says so itself."""
_TEXT_TYPES = ("text", "input_text", "output_text")


def call_request(record: Record) -> CallRequest:
    """A call, under any dialect's names for its three fields."""
    function = record.get("function")
    body = function if isinstance(function, dict) else record
    written = first_of(body, "arguments", "args", "input", "parameters", "tool_input")
    arguments = decode_value(written)
    is_object = isinstance(arguments, dict)
    return CallRequest(
        name=text_of(body, "name", "toolName", "tool_name", "function_name", "function"),
        arguments=arguments if is_object else {},
        call_id=text_of(record, "call_id", "tool_call_id", "toolCallId", "callId", "toolUseId", "id"),
        malformed="" if is_object or written in (None, "null") else as_text(written).strip(),
    )


def call_result(record: Record, content: Value, is_error: bool = False) -> CallResult:
    """A result, with the id, name and error flag that the record around it has."""
    return CallResult(
        value=decode_value(_plain(content)),
        text=content if isinstance(content, str) else "",
        call_id=text_of(record, "tool_call_id", "call_id", "tool_use_id", "toolCallId", "callId", "toolUseId", "id"),
        name=text_of(record, "name", "toolName", "tool_name"),
        is_error=is_error or first_of(record, "is_error", "isError") is True or record.get("status") == "error",
    )


def read_call(part: Record) -> Iterable[Piece]:
    return (call_request(part),)


def read_text(part: Record) -> Iterable[Piece]:
    text = first_of(part, "text", "content", "refusal", "transcript")
    # The Assistants API keeps the text in `text.value`.
    return () if text is None else (text_of(text, "value") or as_text(text),)


def read_media(part: Record) -> Iterable[Piece]:
    """An image, a sound or a file. The dialects share types of part, with the data in the part or one level down."""
    inner = first_of(part, "source", "file", "image", "image_url", "input_audio")
    media = {**part, **inner} if isinstance(inner, dict) else part
    kind = text_of(media, *_MEDIA_TYPE_KEYS) or MEDIA_PARTS[part["type"]]
    if kind == "audio" and (encoding := text_of(inner, "format")):
        kind = f"audio/{encoding}"
    keys = ("content",) if part["type"] in ("blob", "binary") else _DATA_KEYS
    data = "" if media.get("type") == "text" else text_of(media, *keys)
    link, name = text_of(media, "uri", "url", "image_url", "file_url"), text_of(media, "filename", "title")
    return (text_of(part, "transcript"), attachment(kind, data or link, name, is_base64=bool(data)))


def read_reasoning(part: Record) -> Iterable[Piece]:
    texts = (joined_text(part.get(key)) for key in ("thinking", "reasoning", "text", "content", "summary"))
    return (Reasoning(next(filter(None, texts), "")),)


def joined_text(value: Value) -> str:
    """The text of a string, a part or a list of either."""
    if isinstance(value, list):
        return "\n".join(filter(None, map(joined_text, value)))
    if isinstance(value, dict):
        return joined_text(first_of(value, "text", "content", "parts"))
    return value if isinstance(value, str) else ""


def prompt_before(messages: list[Value], request: Record) -> list[Value]:
    """The request's separate system prompt as a list of one message; of none if the messages already start with it."""
    text = joined_text(first_of(request, *_SYSTEM_KEYS) or first_of(request.get("config"), *_SYSTEM_KEYS))
    if not text or (messages and text_of(messages[0], "role") == "system" and joined_text(messages[0]) == text):
        return []
    return [{"role": "system", "content": text}]


def with_prompt(messages: list[Value], request: Record) -> list[Value]:
    return [*prompt_before(messages, request), *messages]


def attachment(kind: str, source: str, name: str = "", is_base64: bool = False) -> Attachment:
    """`source` is a URL, a `data:` URI or, with `is_base64`, bare data."""
    if is_base64 and source and not source.startswith(("data:", "http://", "https://")):
        source = f"data:{kind if '/' in kind else 'application/octet-stream'};base64,{source}"
    size = None
    if source.startswith("data:"):
        header, _, data = source.partition(",")
        declared = header.removeprefix("data:").partition(";")[0]
        kind = kind if declared in ("", "application/octet-stream") else declared
        size = len(data.rstrip("=")) * 3 // 4 if header.endswith(";base64") else None
    return Attachment(type=kind, name=name, size=size, location=source)


def _plain(content: Value) -> Value:
    """A result without the text parts that it was wrapped in for sending."""
    if not content or not isinstance(content, list) or not all(map(_is_text_part, content)):
        return content
    texts = [part["text"] for part in content]
    if len(texts) > 1 and not isinstance(parse_container(texts[0]), str):
        return texts
    return "\n".join(texts)


def _is_text_part(part: Value) -> bool:
    if not isinstance(part, dict) or not isinstance(part.get("text"), str):
        return False
    return part.get("type") in _TEXT_TYPES or len(part) == 1
