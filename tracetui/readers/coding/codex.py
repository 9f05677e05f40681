"""Codex CLI: items of the Responses API, among events that mostly repeat them."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from tracetui.model import Value
from tracetui.readers.chat.log import read_log
from tracetui.readers.chat.messages.dialect import joined_text
from tracetui.readers.coding.typed import as_parts, failure, notice, user_items
from tracetui.readers.format import LogFormat
from tracetui.readers.parts import Part, Session, Spawn
from tracetui.readers.values import ITEMS_TO_SAMPLE, Record, digest, first_of, objects_in, parse_container, text_of

_LINE_TYPES = ("session_meta", "turn_context", "response_item", "event_msg")
_UNSHOWN_ITEMS = ("ghost_snapshot", "compaction", "compaction_summary", None)
_OWN_TEXT = re.compile(r"\s*(?:# AGENTS\.md instructions|</?image\b|<\w+[_ -]\w+[^<>]*>.*>\s*\Z|<skill>)", re.DOTALL)
_IDE_REQUEST = "## My request for Codex:"
_EXIT = re.compile(r"^(?:Exit code:|Process exited with code) (-?\d+)$", re.MULTILINE)
# A call that never ran has no exit code.
_NOT_RUN = re.compile(
    r"(?:apply_patch verification|exec_command|write_stdin) failed|(?:exec command|patch) rejected"
    r"|failed to parse function arguments|unsupported (?:custom tool )?call|execution error:|aborted(?: by user|$)"
)
_SPAWN_TOOL = "spawn_agent"


def _recognises(records: list[Value]) -> bool:
    return any(
        (line.get("type") in _LINE_TYPES and isinstance(line.get("payload"), dict))
        or line.get("record_type") == "state"
        for line in objects_in(records[:ITEMS_TO_SAMPLE])
    )


def _read(records: list[Value]) -> Iterator[Part]:
    # The earliest versions wrote the header and the items bare.
    lines: list[Record] = [
        line
        if isinstance(line.get("payload"), dict)
        else {"type": "session_meta" if "instructions" in line else "response_item", "payload": line}
        for line in objects_in(records)
    ]
    header: Record = next((line["payload"] for line in lines if line.get("type") == "session_meta"), {})
    name = text_of(header, "id") or digest(str(lines[0]))
    parent = text_of(first_of(first_of(header.get("source"), "subagent"), "thread_spawn"), "parent_thread_id")
    own = _own_lines(name, lines) if parent and header.get("forked_from_id") else lines
    yield Part(
        name=name,
        family=(text_of(header, "session_id") if header.get("session_id") != name else "") or parent or name,
        is_sub_agent=bool(parent),
        read=partial(_session, name, header, own),
    )


def _own_lines(name: str, lines: list[Record]) -> list[Record]:
    """A forked sub-agent's file starts with its parent's history. Ids are UUIDv7, which sort by time."""
    turns = (text_of(line["payload"], "turn_id") for line in lines)
    return lines[next((at for at, turn in enumerate(turns) if len(turn) == len(name) and turn > name), 0) :]


def _session(name: str, header: Record, lines: list[Record]) -> Session:
    items = _Items(lines)
    log = {
        **{key: text_of(header, key) for key in ("cwd", "originator", "cli_version")},
        "id": name,
        "system": joined_text(first_of(header, "base_instructions", "instructions")),
        "messages": items.found,
    }
    agent = text_of(header, "agent_nickname", "agent_role")
    return Session(replace(read_log(log, "codex"), identity=name, agent=agent), items.spawns)


class _Items:
    def __init__(self, lines: list[Record]) -> None:
        self.found: list[Value] = []
        self.spawns: dict[str, Spawn] = {}
        self._typed = [text for line in lines if (text := _typed_text(line["payload"]))]
        self._model = ""
        self._reply: Record = {}
        self._total: Value = None
        for line in lines:
            if line.get("type") == "response_item":
                self._add_item(line, line["payload"])
            else:
                self._add_event(line, line["payload"])

    def _add_event(self, line: Record, event: Record) -> None:
        kind = text_of(event, "type") or line.get("type")
        if kind == "turn_context":
            self._model = text_of(event, "model")
        elif kind == "token_count" and (total := first_of(event.get("info"), "total_token_usage")) != self._total:
            # The counts are written again and again, and are new only if the total is.
            self._total = total
            self._reply.setdefault("usage", first_of(event.get("info"), "last_token_usage"))
        elif kind == "error" or (kind == "task_complete" and event.get("error")):
            self.found.append(failure(text_of(event, "message") or text_of(event.get("error"), "message"), line))
        elif kind in ("compacted", "turn_aborted", "thread_rolled_back"):
            self.found.append(notice(text_of(event, "message") or kind, line))
        elif kind == "collab_agent_spawn_end" and (thread := text_of(event, "new_thread_id")):
            self.spawns[text_of(event, "call_id")] = Spawn(part=thread)

    def _add_item(self, line: Record, item: Record) -> None:
        kind, role, time = item.get("type"), item.get("role"), line.get("timestamp")
        if role == "user":
            self.found += self._user(line, as_parts(item.get("content")))
        elif role == "assistant" or kind == "reasoning" or text_of(item, "type").endswith("_call"):
            if not self.found or self.found[-1] is not self._reply:
                self._reply = {"role": "assistant", "content": [], "model": self._model, "timestamp": time}
                self.found.append(self._reply)
            is_search = kind == "tool_search_call"
            call = {**item, "type": "function_call", "name": "tool_search"} if is_search else item
            self._reply["content"] += as_parts(item.get("content")) if role else [call]
            if item.get("name") == _SPAWN_TOOL:
                self.spawns[text_of(item, "call_id")] = Spawn()
        elif text_of(item, "type").endswith("_output"):
            self.found.append({**self._result(item), "timestamp": time})
        elif role or kind not in _UNSHOWN_ITEMS:
            self.found.append({**item, "timestamp": time})

    def _user(self, line: Record, parts: list[Value]) -> Iterator[Value]:
        """An event tells what was typed. In a file that has none, the program's text is known by its tags."""
        typed: list[Value] = []
        own: list[str] = []
        for part in parts:
            text = text_of(part, "text")
            if not text:
                typed.append(part)
            elif any(text.strip() in each for each in self._typed) if self._typed else not _OWN_TEXT.match(text):
                context, _, request = text.rpartition(_IDE_REQUEST)
                typed += as_parts(request.strip() if context else text)
                own += filter(None, [context])
            elif not text.startswith(("<image", "</image")):
                own.append(text)
        return user_items(typed, own, line)

    def _result(self, item: Record) -> Record:
        call_id, output = text_of(item, "call_id"), first_of(item, "output", "tools")
        parsed = parse_container(output)
        has_failed = _has_failed(parsed)
        if call_id in self.spawns:
            # A refusal is plain prose.
            has_failed = not isinstance(parsed, dict)
            self.spawns[call_id] = Spawn(part=text_of(parsed, "agent_id") or self.spawns[call_id].part)
        return {"role": "tool", "tool_call_id": call_id, "content": output, "is_error": has_failed}


def _typed_text(event: Record) -> str:
    if text_of(event.get("item"), "type") == "UserMessage":
        return joined_text(event["item"])
    return text_of(event, "message") if event.get("type") == "user_message" else ""


def _has_failed(output: Value) -> bool:
    """A search that finds nothing exits with 1 and prints nothing, and that is an answer."""
    if isinstance(output, str):
        if _NOT_RUN.match(output):
            return True
        head, _, printed = output.partition("\nOutput:")
        code = found[1] if (found := _EXIT.search(head, 0, 2000)) else ""
    else:
        code, printed = text_of(first_of(output, "metadata"), "exit_code"), text_of(output, "output")
    return code not in ("", "0") and (code != "1" or bool(printed.strip()))


FORMAT = LogFormat(recognises=_recognises, read=_read)
