"""Inspect's logs, as JSON or as an `.eval` archive. Each sample is a dialogue."""

import io
import sys
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from tracetui.locale import phrase
from tracetui.model import Dialogue, Event, Value
from tracetui.model.files import InputError
from tracetui.readers.benchmarks.inspect_agents import InnerAgent, inner_agents
from tracetui.readers.chat.log import read_log
from tracetui.readers.chat.messages.dialect import joined_text
from tracetui.readers.format import MAX_DOCUMENT_BYTES, MAX_MEGABYTES, BinaryFormat, IncompleteError, JsonFormat
from tracetui.readers.json_records import json_records
from tracetui.readers.parts import Part, Session, Spawn, join_parts
from tracetui.readers.values import Record, fields_of, first_of, objects_in, text_of

_HEADERS = ("header.json", "_journal/start.json")
_ATTACHMENT = "attachment://"


def _is_log(record: Value) -> bool:
    return bool(text_of(first_of(record, "eval"), "task")) and "status" in record


def _read_log(log: Record) -> Iterator[Dialogue]:
    return (_dialogue(log.get("eval"), sample) for sample in objects_in(log.get("samples")))


def _is_archive(data: bytes) -> bool:
    return data.startswith(b"PK\x03\x04") and (b"_journal/" in data or (b"header.json" in data and b"_epoch_" in data))


def _read_archive(data: bytes) -> Iterator[Dialogue]:
    if sys.version_info >= (3, 14):
        import zipfile
    else:
        from backports.zstd import zipfile

    def load(name: str) -> Value:
        _, record = next(json_records(archive.read(name).decode(errors="replace")), (0, {}))
        if isinstance(record, InputError):
            raise InputError(phrase("file.in-member", member=name, cause=record.cause))
        return record

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_DOCUMENT_BYTES:
                raise InputError(phrase("file.too-large-unzipped", megabytes=MAX_MEGABYTES))
            # A sample that was tried again is there twice, and the last counts.
            names = dict.fromkeys(archive.namelist())
            header = next((load(name) for name in _HEADERS if name in names), None)
            for name in names:
                if name.startswith("samples/") and name.endswith(".json"):
                    yield _dialogue(first_of(header, "eval"), load(name))
    except zipfile.BadZipFile:
        raise IncompleteError(phrase("file.archive-damaged")) from None


def _dialogue(run: Value, sample: Record) -> Dialogue:
    attachments = fields_of(sample.get("attachments"))
    requests = [event for event in objects_in(sample.get("events")) if event.get("event") == "model"]
    by_reply = {
        text_of(choice.get("message"), "id"): (request, choice)
        for request in requests
        for choice in objects_in(first_of(request.get("output"), "choices"))
    }
    tools = {text_of(tool, "name"): tool for request in requests for tool in objects_in(request.get("tools"))}
    asked = sample.get("input")
    messages = sample.get("messages") or (asked if isinstance(asked, list) else [{"role": "user", "content": asked}])
    agents = inner_agents(sample)
    spawns = {call_id: Spawn(agent.name, call_id) for call_id, agent in agents.items() if not agent.is_handoff}

    def session(log: Record, messages: Value, *ending: Event) -> Session:
        told = _with_handoffs(objects_in(_resolved(messages, attachments)), agents, attachments)
        items = [each if isinstance(each, Event) else _message(each, by_reply) for each in told]
        return Session(read_log({**log, "messages": [*items, *ending]}, "inspect", failures_flagged=True), spawns)

    limit = text_of(sample.get("limit"), "type")
    stop = Event(id="", text=str(phrase("log.limit", limit=limit)), topic="stopped", details=sample.get("limit"))
    task, epoch = f"{text_of(run, 'task')}/{text_of(sample, 'id')}", sample.get("epoch") or 1
    log = {
        "id": task if epoch == 1 else f"{task}/{epoch}",
        "task_id": task,
        "trial": epoch,
        "model": text_of(run, "model"),
        "metadata": {name: first_of(score, "value") for name, score in fields_of(sample.get("scores")).items()},
        "tools": _resolved(list(tools.values()), attachments),
        "error": sample.get("error"),
        "info": {"task": {key: sample[key] for key in ("target", "scores") if sample.get(key)}},
    }
    parts = [
        Part(name="", family="", read=partial(session, log, messages, *([stop] if limit else []))),
        *(Part(name=call_id, family="", read=partial(session, {}, agents[call_id].messages)) for call_id in spawns),
    ]
    return replace(next(join_parts(parts))[0], traces=())


def _with_handoffs(
    messages: list[Record], agents: dict[str, InnerAgent], attachments: Record
) -> Iterator[Record | Event]:
    """After a handoff the messages retell the agent's work, with calls as text and results as the user's words."""
    retold, own_calls = "", set()
    for message in messages:
        role, call_id = message.get("role"), text_of(message, "tool_call_id")
        if retold and role == "user" and not message.get("source"):
            if (text := joined_text(message)).startswith(f"The {retold} "):
                yield Event(id="", text=text, raw=message)
        elif role == "assistant":
            if not (retold and joined_text(message).startswith(f"[{retold}]")):
                retold, own_calls = "", {text_of(call, "id") for call in objects_in(message.get("tool_calls"))}
                yield message
        elif not (retold and role == "tool") or call_id in own_calls:
            yield message
            if (agent := agents.get(call_id)) and agent.is_handoff:
                retold, others = agent.name, {key: each for key, each in agents.items() if key != call_id}
                yield from _with_handoffs(_resolved(agent.messages, attachments), others, attachments)


def _message(message: Record, by_reply: dict[str, tuple[Record, Record]]) -> Record:
    if message.get("role") != "assistant":
        return message
    request, choice = by_reply.get(text_of(message, "id") or "none", ({}, {}))
    content = message.get("content")
    return {
        **message,
        "content": [_part(part) for part in objects_in(content)] or content,
        "usage": first_of(request.get("output"), "usage"),
        "stop_reason": choice.get("stop_reason"),
        "timestamp": request.get("timestamp"),
    }


def _part(part: Record) -> Record:
    if part.get("type") == "tool_use":  # the provider ran it, and the part has its result too
        return {**part, "type": "mcp_call"}
    return {"type": "reasoning", "summary": part.get("summary")} if part.get("redacted") else part


def _resolved(value: Value, attachments: Record) -> Value:
    """Long texts are stored once, and referred to."""
    if isinstance(value, str):
        return attachments.get(value[len(_ATTACHMENT) :], value) if value.startswith(_ATTACHMENT) else value
    if isinstance(value, dict):
        return {key: _resolved(item, attachments) for key, item in value.items()}
    return [_resolved(item, attachments) for item in value] if isinstance(value, list) else value


FORMATS = (JsonFormat(recognises=_is_log, read=_read_log), BinaryFormat(recognises=_is_archive, read=_read_archive))
