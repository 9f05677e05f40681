"""Suvvy's JSON: the dialogue API of 2024, the history API of 2023, and a custom channel's webhook."""

from collections.abc import Iterator
from dataclasses import replace

from tracetui.locale import phrase
from tracetui.model import Attachment, CallRequest, CallResult, ChatMessage, Dialogue, Event, Message, Role, Step, Value
from tracetui.readers.chat.transcript import Transcript
from tracetui.readers.format import JsonFormat
from tracetui.readers.times import parse_time
from tracetui.readers.values import decode_value, first_of, objects_in, text_of
from tracetui.text.masking import without_credentials

_ROLES: dict[str, Role] = {
    "customer": "user",
    "human": "user",
    "sent_image": "user",
    "audio_message": "user",
    "ai": "agent",
    "employee": "operator",
    "system": "system",
}
_HISTORY_ROLES = ("human", "ai", "system", "function_call", "function_result", "sent_image", "audio_message")
_WEBHOOK_EVENTS = ("new_messages", "test_request")
_CHAT_DETAILS = ("chat_id", "source", "client_name", "client_phone", "placeholders")
# The API gives a file no type, and a viewer needs one. These are how common files begin in base64.
_SIGNATURES = {
    "/9j/": "image/jpeg",
    "iVBOR": "image/png",
    "R0lGOD": "image/gif",
    "T2dnUw": "audio/ogg",
    "SUQz": "audio/mpeg",
}


def steps_of(messages: list[dict[str, Value]], prefix: str = "") -> tuple[Step, ...]:
    """The steps that messages of either API generation make."""
    transcript = Transcript()
    for number, message in enumerate(messages, 1):
        key, time = f"{prefix}{number}", parse_time(first_of(message, "created_at", "time"))
        entry = _dialogue_entry(key, message) if "message_data" in message else _history_entry(key, message)
        if isinstance(entry, ChatMessage):
            transcript.add_message(key, entry, time)
        else:
            transcript.add_steps(replace(entry, start=time))
    return transcript.steps()


def _recognises(value: Value) -> bool:
    if isinstance(value, list):
        return bool(value) and (_is_api_message(value[0]) or all(map(_is_webhook, value)))
    if not isinstance(value, dict):
        return False
    messages = first_of(value, "messages", "history")
    if not isinstance(messages, list):
        return False
    return ("unique_id" in value and "channel_name" in value) or (bool(messages) and _is_api_message(messages[0]))


def _is_api_message(value: Value) -> bool:
    if not isinstance(value, dict):
        return False
    is_history = value.get("role") in _HISTORY_ROLES and "text" in value and "message_id" in value
    return is_history or ("message_sender" in value and "message_data" in value)


def _is_webhook(value: Value) -> bool:
    """A single request is offered again as a list, with the others in its file, so that they make one dialogue."""
    if not isinstance(value, dict):
        return False
    return value.get("event_type") in _WEBHOOK_EVENTS or {"api_version", "chat_id", "message_sender"} <= value.keys()


def _read(value: Value) -> Iterator[Dialogue]:
    if isinstance(value, dict):
        yield _dialogue(value)
    elif _is_webhook(value[0]):
        yield from _webhook_dialogues(value)
    else:
        yield Dialogue(format="suvvy-api", steps=steps_of(objects_in(value)))


def _dialogue(record: dict[str, Value]) -> Dialogue:
    steps = steps_of(objects_in(first_of(record, "messages", "history")))
    has_stop = any(isinstance(step, Event) and step.topic == "stopped" for step in steps)
    if first_of(record, "is_stopped", "stopped") is True and not has_stop:
        reason = text_of(record, "stop_reason") or str(phrase("suvvy.no-reason"))
        steps += (Event(id="stopped", topic="stopped", text=reason, start=parse_time(record.get("stopped_at"))),)
    # `unique_id` is chosen by the integration, so two bots may share one.
    identity = text_of(record, "dialogue_id", "_id")
    details = {name: value for name, value in record.items() if name not in ("messages", "history")}
    return Dialogue(
        format="suvvy-api",
        id=identity or text_of(record, "unique_id"),
        identity=identity,
        meta={"dialogue": without_credentials(details)},
        steps=steps,
    )


def _dialogue_entry(key: str, message: dict[str, Value]) -> Step | ChatMessage:
    kind, content = text_of(message["message_data"], "data_type"), first_of(message["message_data"], "content")
    sender = text_of(message, "message_sender")
    match kind:
        case "text":
            return _said(key, sender, content if isinstance(content, str) else text_of(content, "text"), message)
        case "image" | "audio":
            text = text_of(content, "found_file_text", "transcribed_text")
            return _said(key, sender, text, message, _inline_file(kind, "", text_of(content, "base64_file")))
        case "tool_calls":
            calls = objects_in(first_of(content, "tool_calls") or content)
            requests = tuple(_request(call.get("function"), text_of(call, "tool_call_id")) for call in calls)
            return ChatMessage(role="assistant", calls=requests, raw=message)
        case "tool_response":
            value = decode_value(first_of(content, "tool_response"))
            result = CallResult(
                value=value, call_id=text_of(content, "tool_call_id"), name=text_of(content, "tool_name")
            )
            return ChatMessage(role="tool", results=(result,), raw=message)
        case "event" if text_of(content, "event_type") == "dialogue_stopped":
            return Event(
                id=key, topic="stopped", text=text_of(content, "reason") or str(phrase("suvvy.no-reason")), raw=message
            )
    name = text_of(content, "event_type") or kind or str(phrase("suvvy.unknown-message"))
    return Event(id=key, text=name.replace("_", " "), details=content, raw=message)


def _history_entry(key: str, message: dict[str, Value]) -> Step | ChatMessage:
    role, text, function = text_of(message, "role"), text_of(message, "text"), message.get("function")
    if role == "function_call":
        return ChatMessage(role="assistant", calls=(_request(function),), raw=message)
    if role == "function_result":
        result = CallResult(value=decode_value(message.get("text")), name=text_of(function, "name"))
        return ChatMessage(role="tool", results=(result,), raw=message)
    files = [
        Attachment(type=kind, name=text_of(message[kind], f"{kind}_id"))
        for kind in ("image", "audio")
        if message.get(kind)
    ]
    return _said(key, role, text, message, *files)


def _request(function: Value, call_id: str = "") -> CallRequest:
    given = first_of(function, "arguments", "args") or {}
    arguments = decode_value(given)
    name = text_of(function, "name") or "(unnamed)"
    if isinstance(arguments, dict):
        return CallRequest(name=name, arguments=arguments, call_id=call_id)
    return CallRequest(name=name, arguments={}, call_id=call_id, malformed=str(given))


def _said(key: str, sender: str, text: str, raw: Value, *attachments: Attachment) -> Step:
    """An `information` message is shown in the dashboard and never sent to the model."""
    if sender not in _ROLES:
        return Event(id=key, text=text or sender, raw=raw)
    return Message(id=key, role=_ROLES[sender], text=text, attachments=attachments, raw=raw)


def _inline_file(kind: str, name: str, data: str) -> Attachment:
    data = data.rpartition(",")[2]
    media_type = next((known for start, known in _SIGNATURES.items() if data.startswith(start)), "")
    return Attachment(
        type=media_type or kind,
        name=name,
        size=len(data.rstrip("=")) * 3 // 4 if data else None,
        location=f"data:{media_type or 'application/octet-stream'};base64,{data}" if data else "",
    )


def _webhook_dialogues(requests: list[dict[str, Value]]) -> Iterator[Dialogue]:
    """One dialogue a chat. A request that names no chat is in the chat of the one before it."""
    chats: dict[str, list[dict[str, Value]]] = {}
    chat_id = next(filter(None, (text_of(request, "chat_id") for request in requests)), "")
    for request in requests:
        chat_id = text_of(request, "chat_id") or chat_id
        chats.setdefault(chat_id, []).append(request)
    for chat_id, chat in chats.items():
        details = {name: request[name] for request in chat for name in _CHAT_DETAILS if request.get(name)}
        yield Dialogue(
            format="suvvy-webhook",
            id=chat_id,
            meta={"dialogue": without_credentials(details)} if details else {},
            steps=tuple(
                step for number, request in enumerate(chat, 1) for step in _webhook_steps(str(number), request)
            ),
            gaps=(str(phrase("suvvy.webhook-gap")),),
        )


def _webhook_steps(key: str, request: dict[str, Value]) -> Iterator[Step]:
    if request.get("event_type") == "test_request":
        yield Event(id=key, text=str(phrase("suvvy.webhook-test")), raw=request)
    elif "event_type" not in request:
        files = [
            _inline_file(text_of(file, "file_type") or "file", text_of(file, "file_name"), text_of(file, "data"))
            for file in objects_in(request.get("attachments"))
        ]
        yield _said(key, text_of(request, "message_sender"), text_of(request, "text"), request, *files)
    for number, message in enumerate(objects_in(request.get("new_messages")), 1):
        files = [_linked_file(file, text_of(message, "type")) for file in objects_in([message.get("file")])]
        yield _said(
            f"{key}.{number}", text_of(message, "message_sender") or "ai", text_of(message, "text"), message, *files
        )


def _linked_file(file: dict[str, Value], kind: str) -> Attachment:
    size = file.get("size_bytes")
    return Attachment(
        type=text_of(file, "mime_type") or (kind if kind in ("image", "audio", "video") else "file"),
        name=text_of(file, "name"),
        size=size if isinstance(size, int) else None,
        location=text_of(file, "url"),
    )


FORMAT = JsonFormat(recognises=_recognises, read=_read)
