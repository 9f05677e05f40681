"""Claude Code: a line for each block of an Anthropic message, among lines of bookkeeping."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from tracetui.model import Value
from tracetui.readers.chat.log import read_log
from tracetui.readers.chat.messages.dialect import joined_text
from tracetui.readers.coding.typed import as_parts, failure, notice, split_off, user_items
from tracetui.readers.format import LogFormat
from tracetui.readers.parts import Part, Session, Spawn
from tracetui.readers.values import ITEMS_TO_SAMPLE, Record, first_of, objects_in, text_of

_SIGNS = (
    {"type", "sessionId", "parentUuid"},
    {"type", "session_id", "parent_tool_use_id"},  # `--output-format stream-json`
    {"type", "leafUuid"},
    {"type", "messageId", "snapshot"},
    {"type", "sessionId", "operation"},
)
_OWN_TAG = re.compile(
    r"(?:^|(?<=>)|(?<!`)(?=<system-reminder>))"
    r"[ \t]*<((?:local-command|command|bash|task|teammate|scheduled|agent|cross-session)-[\w-]+|ide_\w+"
    r"|[\w-]+-(?:reminder|hook|notification)|user-memory-input)(?: [^<>]*)?>",
    re.MULTILINE,
)
_OWN_OPENING = re.compile(
    r"\s*(?:\[Request interrupted by user|Caveat: The messages below were generated|[A-Z][\w:]* hook feedback:"
    r"|This session is being continued from a previous conversation)"
)
_OWN_FLAGS = ("isMeta", "isCompactSummary", "isVisibleInTranscriptOnly", "isSynthetic")
_COMMAND = re.compile(r"<command-(?:name|args)>(.*?)</command-", re.DOTALL)
_SUB_AGENT_TOOLS = ("Task", "Agent")


def _recognises(records: list[Value]) -> bool:
    return any(line.keys() >= sign for line in objects_in(records[:ITEMS_TO_SAMPLE]) for sign in _SIGNS)


def _read(records: list[Value]) -> Iterator[Part]:
    for key, lines in _chains(objects_in(records)).items():
        if any(first_of(line.get("message"), "role") for line in lines):
            # A resumed session starts with copies of the lines of the one before.
            session = text_of(lines[-1], "sessionId", "session_id")
            is_inner = _is_sub_agents(lines[0])
            name = key if is_inner else session
            yield Part(name=name, family=session, is_sub_agent=is_inner, read=partial(_session, name, lines))


def _is_sub_agents(line: Record) -> bool:
    return bool(line.get("isSidechain") or line.get("parent_tool_use_id"))


def _chains(records: list[Record]) -> dict[str, list[Record]]:
    """The lines of each agent. Early versions wrote a sub-agent's into the main file, linked only by their parents."""
    chains: dict[str, list[Record]] = {}
    chain_of: dict[tuple[bool, str], str] = {}
    for line in records:
        session, uuid = text_of(line, "sessionId", "session_id"), text_of(line, "uuid")
        is_inner = _is_sub_agents(line)
        if not session or not (uuid or "message" in line) or (uuid and (is_inner, uuid) in chain_of):
            continue
        key = chain_of.get((is_inner, text_of(line, "parentUuid")))
        if is_inner:
            key = text_of(line, "agentId", "parent_tool_use_id") or key or uuid
        else:
            key = chain_of[False, session] = key or chain_of.get((False, session), session)
        if uuid:
            chain_of[is_inner, uuid] = key
        chains.setdefault(key, []).append(line)
    return chains


def _session(name: str, lines: list[Record]) -> Session:
    details = {key: text_of(lines[0], key) for key in ("cwd", "gitBranch", "version")}
    dialogue = read_log({"id": name, **details, "messages": list(_items(lines))}, "claude-code", failures_flagged=True)
    return Session(replace(dialogue, identity=name), _spawns(lines))


def _spawns(lines: list[Record]) -> dict[str, Spawn]:
    spawns: dict[str, Spawn] = {}
    for line in lines:
        blocks = objects_in(first_of(line.get("message"), "content"))
        for block in blocks:
            if block.get("name") in _SUB_AGENT_TOOLS:
                spawns[text_of(block, "id")] = Spawn(text_of(block.get("input"), "subagent_type"))
        result = next(iter(blocks), None)
        call_id = text_of(result, "tool_use_id") or text_of(line, "parentToolUseID")
        # The result names the sub-agent's file. While it is still at work, only lines of progress do.
        if call_id and (part := text_of(first_of(line, "toolUseResult", "data"), "agentId")):
            spawns[call_id] = spawns.get(call_id, Spawn())._replace(part=part)
    return spawns


def _items(lines: list[Record]) -> Iterator[Value]:
    replies: dict[str, Record] = {}
    answered = _answered_lines(lines)
    for number, line in enumerate(lines):
        message: Value = line.get("message")
        if not first_of(message, "role"):
            yield from _bookkeeping(line)
        elif message["role"] == "user":
            yield from _user(line, message.get("content"), number in answered)
        elif message.get("model") == "<synthetic>":
            yield (failure if line.get("isApiErrorMessage") else notice)(joined_text(message), line)
        elif reply := replies.get(text_of(message, "id")):
            reply["content"] += as_parts(message.get("content"))
            reply.update({key: message[key] for key in ("usage", "stop_reason") if message.get(key)})
        else:
            reply = {**message, "content": [*as_parts(message.get("content"))], "timestamp": line.get("timestamp")}
            replies[text_of(message, "id") or str(number)] = reply
            yield reply


def _answered_lines(lines: list[Record]) -> set[int]:
    """Those that the model speaks next after."""
    answered, is_model_next = set(), False
    for number, line in reversed(list(enumerate(lines))):
        if is_model_next:
            answered.add(number)
        if (role := first_of(line.get("message"), "role")) and not line.get("isMeta"):
            is_model_next = role == "assistant" and line["message"].get("model") != "<synthetic>"
    return answered


def _bookkeeping(line: Record) -> Iterator[Value]:
    """Most of it repeats what other lines say."""
    attachment: Value = line.get("attachment")
    if text_of(attachment, "type") == "queued_command":
        yield from _user({**line, "isMeta": attachment.get("isMeta")}, attachment.get("prompt"), True)
    elif isinstance(content := first_of(attachment, "content") or line.get("content"), str) and content:
        yield notice(_command_in(content) or content, line)
    elif isinstance(attachment, dict):
        yield replace(notice(text_of(attachment, "type"), line), topic="plumbing", details=attachment)
    elif line.get("type") == "result" and line.get("is_error"):
        yield failure(text_of(line, "result", "subtype"), line)


def _command_in(text: str) -> str:
    return " ".join(_COMMAND.findall(text)).strip() if text.lstrip().startswith("<command-") else ""


def _user(line: Record, content: Value, is_answered: bool) -> Iterator[Value]:
    is_compacting = text_of(line, "agentId").startswith("acompact")
    is_own = is_compacting or any(map(line.get, _OWN_FLAGS)) or text_of(line.get("origin"), "kind") not in ("", "human")
    typed, own = [], []
    for part in as_parts(content):
        text = text_of(part, "text")
        if not text:
            typed.append(part)
        elif is_own or _OWN_OPENING.match(text):
            own.append(text)
        elif command := _command_in(text):
            # `/review` is a request, and `/clear` is not.
            typed += as_parts(command) if is_answered else []
            own += [] if is_answered else [command]
        else:
            words, elements = split_off(text, _OWN_TAG)
            typed += as_parts(words)
            own += elements
    return user_items(typed or first_of(line.get("message"), "parts"), own, line)


FORMAT = LogFormat(recognises=_recognises, read=_read)
