"""Message dialects: each provider's way of writing a prompt, reduced to `ChatMessage`s."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import replace
from itertools import groupby
from typing import Any

from tracetui.analysis.failures import error_in
from tracetui.model import Attachment, CallRequest, CallResult, ChatMessage, Value, as_text
from tracetui.readers.chat.messages import (
    anthropic,
    gemini,
    genai,
    langchain,
    llamaindex,
    openai_chat,
    responses,
    vercel,
)
from tracetui.readers.chat.messages.dialect import (
    MEDIA_PARTS,
    Piece,
    Reasoning,
    call_result,
    read_media,
    read_reasoning,
)
from tracetui.readers.chat.messages.roles import ChatRole, is_thought, role_in, role_of
from tracetui.readers.chat.messages.tools import is_definition, parse_tools
from tracetui.readers.values import Record, first_of, objects_in, parse_container, text_of

__all__ = ["is_message", "parse_messages", "parse_tools"]

DIALECTS = (
    langchain.DIALECT,
    openai_chat.DIALECT,
    responses.DIALECT,
    anthropic.DIALECT,
    gemini.DIALECT,
    genai.DIALECT,
    vercel.DIALECT,
)

_CONTENT_KEYS = ("content", "parts", "tool_calls", "function_call", "text", "message")
_SIGNATURE_KEYS = frozenset({"thought", "thought_signature", "thoughtSignature", "cachePoint"})
# A chat template may put the opening tag in the prompt, and a token limit may cut the closing one off. A closing tag
# after a space or a quote is being talked about.
_THOUGHT = re.compile(
    r"""\s*<(think|thinking)>(?P<tagged>.*?)(?:</\1>|\Z)|(?P<closed>(?:(?!<think>).)*?)(?<![ `'"(])</think>""",
    re.DOTALL,
)
_PARTS = {kind: reader for dialect in DIALECTS for kind, reader in dialect.parts.items()}
_PARTS |= dict.fromkeys(MEDIA_PARTS, read_media)
_FIELDS = {key: reader for dialect in DIALECTS for key, reader in dialect.fields.items()}
_OTHER_FIELDS = frozenset({*_FIELDS, "parts", "contents", "message"} - {"tool_calls"})


def parse_messages(value: Value) -> list[ChatMessage]:
    """The messages in a list, a single message, a request body or a response, in any dialect, or in JSON text of one.

    A request's separate system prompt comes first, as a `system` message. Anything else gives no messages.
    Results are decoded, and always come in messages of their own with the role `tool`.
    """
    value = parse_container(value)
    if isinstance(value, list):
        return [message for item in value for message in parse_messages(item)]
    if not isinstance(value, dict):
        return []
    if isinstance(role := value.get("role") or role_in(value), str) and role:
        if "blocks" in value and llamaindex.has_blocks(value):
            value = llamaindex.with_parts(value)
        messages = _read_message(value, role)
        return messages if role in ("user", "tool") else [_without_thoughts(message, role) for message in messages]
    for dialect in DIALECTS:
        if (inside := dialect.unwrap(value)) is not None:
            return parse_messages(inside)
    if reader := _PARTS.get(text_of(value, "type")):
        return _grouped("assistant", reader(value), "", value)
    # Gemini lets the user's role go unsaid.
    if objects_in(value.get("parts")):
        return _read_message(value, "user")
    return []


def is_message(value: Value) -> bool:
    """Whether a value is plainly one message or one Responses item, and not other data that has a `role`."""
    if not isinstance(value, dict):
        return False
    if role := role_in(value):
        return role_of(role) is not None and (
            not value.keys().isdisjoint(_CONTENT_KEYS) or llamaindex.has_blocks(value)
        )
    if isinstance(message := value.get("message"), dict):
        return "role" in message and is_message(message)
    if text_of(value, "type") in ("function_call", "function_call_output"):
        return "call_id" in value
    if "parts" in value:
        return any(not part.keys().isdisjoint(_FIELDS) for part in objects_in(value["parts"]))
    return any(map(is_message, langchain.DIALECT.unwrap(value) or ()))


def _read_message(record: Record, written_role: str) -> list[ChatMessage]:
    role = role_of(written_role)
    content = record.get("content")
    if role == "tool":
        return [] if is_definition(record) else _read_results(record)
    name = text_of(record, "name") if role else written_role
    role = role or "assistant"
    # Most messages of most logs are OpenAI's plain text or calls, which need none of the general work below.
    has_other_fields = not _OTHER_FIELDS.isdisjoint(record) and any(map(record.get, _OTHER_FIELDS))
    if (content is None or isinstance(content, str)) and not has_other_fields:
        calls = openai_chat.tool_calls(record) if record.get("tool_calls") else ()
        return [ChatMessage(role=role, text=content or "", calls=calls, name=name, raw=record)]
    pieces = list(_content_pieces(record.get("parts") or content or first_of(record, "contents", "message")))
    # LangChain, among others, keeps a call or a text both in the content and beside it.
    known = set(map(_identity, pieces)) - {None}
    for piece in _field_pieces(record):
        if (identity := _identity(piece)) not in known:
            pieces.append(piece)
            if isinstance(piece, Reasoning):
                known.add(identity)
    return _grouped(role, pieces, name, record)


def _without_thoughts(message: ChatMessage, written_role: str) -> ChatMessage:
    """Open models write their reasoning into the text, or as a message on a channel or with a role of its own."""
    if message.role != "assistant" or not message.text:
        return message
    if message.raw.get("channel") == "analysis" or (written_role != "assistant" and is_thought(written_role)):
        thought, said = message.text, ""
    elif "think" in message.text and (found := _THOUGHT.match(message.text)):
        thought, said = (found["tagged"] or found["closed"] or "").strip(), message.text[found.end() :].lstrip()
    else:
        return message
    return replace(message, text=said, reasoning=message.reasoning or thought)


def _identity(piece: Piece) -> Hashable:
    if isinstance(piece, CallRequest):
        return (piece.call_id, piece.name) if piece.call_id else None
    return piece if isinstance(piece, str | Reasoning) else None


def _read_results(record: Record) -> list[ChatMessage]:
    content = first_of(record, "parts", "content", "output", "result")
    results: tuple[CallResult, ...] = ()
    if isinstance(content, list):
        results = tuple(piece for piece in _content_pieces(content) if isinstance(piece, CallResult))
    if not results and "parts" in record:
        content = "\n".join(piece for piece in _content_pieces(content) if isinstance(piece, str))
    error = error_in({"error": record["error"]}) if record.get("error") else ""
    results = results or (call_result(record, error if error and not content else content, is_error=bool(error)),)
    return [ChatMessage(role="tool", results=results, raw=record)]


def _content_pieces(content: Value) -> Iterator[Piece]:
    if isinstance(content, list):
        for part in content:
            yield from _content_pieces(part)
    elif not isinstance(content, dict):
        yield "" if content is None else as_text(content)
    elif reader := _PARTS.get(text_of(content, "type")):
        yield from reader(content)
    # Microsoft.Extensions.AI gives the name of the class, with or without its namespace.
    elif text_of(content, "type").endswith("TextReasoningContent"):
        yield from read_reasoning(content)
    elif not _FIELDS.keys().isdisjoint(content) or content.keys() <= _SIGNATURE_KEYS:
        yield from _field_pieces(content)
    elif "parts" in content:
        yield from _content_pieces(content["parts"])
    elif "type" in content and not text_of(content, "content"):
        yield Attachment(type="file", name=text_of(content, "type"), is_unread=True)
    else:
        yield text_of(content, "content") or as_text(content)


def _field_pieces(record: Record) -> Iterator[Piece]:
    for key, value in record.items():
        if value and (reader := _FIELDS.get(key)):
            yield from reader(record)


def _grouped(role: ChatRole, pieces: Iterable[Piece], name: str, raw: Record) -> list[ChatMessage]:
    """One message, unless results split it: what follows a result was said after the call."""
    groups = groupby(filter(None, pieces), key=lambda piece: isinstance(piece, CallResult))
    messages = [_message("tool" if are_results else role, group, name, raw) for are_results, group in groups]
    return messages or [ChatMessage(role=role, name=name, raw=raw)]


def _message(role: ChatRole, pieces: Iterable[Piece], name: str, raw: Record) -> ChatMessage:
    by_kind: defaultdict[type, list[Any]] = defaultdict(list)
    for piece in pieces:
        by_kind[type(piece)].append(piece)
    return ChatMessage(
        role=role,
        text="\n".join(by_kind[str]),
        reasoning="\n".join(thought.text for thought in by_kind[Reasoning] if thought.text),
        calls=tuple(by_kind[CallRequest]),
        results=tuple(by_kind[CallResult]),
        attachments=tuple(by_kind[Attachment]),
        name=name,
        raw=raw,
    )
