"""Trajectories of SWE-agent and mini-swe-agent: chat logs in which a call may be only text, and its result a user's."""

import re
from collections.abc import Iterator

from tracetui.locale import phrase
from tracetui.model import Dialogue, Event, Value
from tracetui.readers.chat.log import read_log
from tracetui.readers.chat.messages.dialect import joined_text
from tracetui.readers.chat.messages.usage import finish_reason
from tracetui.readers.format import JsonFormat
from tracetui.readers.values import Record, first_of, objects_in, text_of

_COMMAND = re.compile(r"```(?:bash|mswea_bash_command)[^\S\n]*\n(.*?)\n```", re.DOTALL)
# A search that finds nothing exits with 1 and prints nothing, and that is an answer.
_FAILED = re.compile(r"<returncode>(?!0<|1</returncode>\s*<output>\s*</output>)-?\d+</returncode>")


def _is_mini(record: Value) -> bool:
    return text_of(record, "trajectory_format").startswith("mini-swe-agent") and "messages" in record


def _recognises(record: Value) -> bool:
    return _is_mini(record) or (
        isinstance(first_of(record, "history"), list) and record.keys() >= {"trajectory", "environment"}
    )


def _read(record: Record) -> list[Dialogue]:
    info = record.get("info")
    status = text_of(info, "exit_status")
    items = list(_items(objects_in(first_of(record, "history", "messages")), _is_mini(record)))
    if patch := text_of(info, "submission"):
        items.append(Event(id="", text=str(phrase("log.submission")), details=patch, raw=patch))
    if status and status.lower() != "submitted":
        items.append(Event(id="", text=status, topic="stopped", raw=status))
    log = {"task_id": record.get("instance_id"), "exit_status": status, "messages": items}
    return [read_log(log, "swe-agent", failures_flagged=True)]


def _items(messages: list[Record], is_mini: bool) -> Iterator[Value]:
    waiting: list[str] = []
    has_answered = False
    for number, message in enumerate(messages):
        role, text, extra = message.get("role"), joined_text(message), message.get("extra")
        time = first_of(extra, "timestamp") or message.get("timestamp")
        if message.get("is_demo"):
            yield Event(id="", text=str(phrase("log.demonstration")), details=text, raw=message)
        elif role == "assistant":
            calls = objects_in(message.get("tool_calls")) or _written_calls(message, number, is_mini)
            waiting, has_answered = [text_of(call, "id") for call in calls], True
            response = first_of(extra, "response")
            facts = {"model": first_of(response, "model"), "usage": first_of(response, "usage"), "timestamp": time}
            yield {**message, **facts, "tool_calls": calls, "finish_reason": finish_reason(response)}
        elif role == "tool" or (waiting and role in ("user", "exit")):
            named = message.get("tool_call_id") or next(iter(message.get("tool_call_ids") or waiting), "")
            waiting = [each for each in waiting if each != named]
            is_error = bool(_FAILED.search(text, 0, 2000) or first_of(extra, "exception_info"))
            yield {"role": "tool", "tool_call_id": named, "content": text, "is_error": is_error, "timestamp": time}
        elif role == "user" and has_answered:
            # Nobody is there to talk to: it is the harness, with a complaint about the format or a limit.
            yield {"role": "system", "content": text}
        elif role != "exit":
            yield message


def _written_calls(message: Record, number: int, is_mini: bool) -> list[Record]:
    if is_mini:
        commands = _COMMAND.findall(joined_text(message))
        name, command = "bash", commands[0] if len(commands) == 1 else ""
    else:
        command = text_of(message, "action").strip()
        name = "".join(command.split(maxsplit=1)[:1])
    return [{"id": f"step-{number}", "name": name, "arguments": {"command": command}}] if command else []


FORMAT = JsonFormat(recognises=_recognises, read=_read)
