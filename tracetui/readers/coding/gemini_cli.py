"""Gemini CLI: one document, or a header and then a line for each message and for each change to one."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from tracetui.locale import phrase
from tracetui.model import Value
from tracetui.readers.chat.log import read_log
from tracetui.readers.chat.messages.dialect import joined_text
from tracetui.readers.coding.typed import as_parts, failure, notice, split_off, user_items
from tracetui.readers.format import LogFormat
from tracetui.readers.parts import Part, Session, Spawn
from tracetui.readers.values import Record, first_of, objects_in, text_of

_OWN_TAG = re.compile(r"^<(session_context|hook_context|state_snapshot)>", re.MULTILINE)
_OWN_OPENINGS = ("System: ", "This is the Gemini CLI.")
_FILES_FOLLOW = "--- Content from referenced files ---"
# A search that finds nothing exits with 1 and prints nothing, and that is an answer.
_FAILED_COMMAND = re.compile(r"^Exit Code: [1-9]\d*$", re.MULTILINE)
_FOUND_NOTHING = re.compile(r"Output: \(empty\)\n(?:Error: \(none\)\n)?Exit Code: 1$", re.MULTILINE)
_SUB_AGENT_TOOLS = ("task", "invoke_agent", "delegate_to_agent")


def _is_header(record: Value) -> bool:
    return isinstance(record, dict) and record.keys() >= {"sessionId", "projectHash"}


def _read(records: list[Value]) -> Iterator[Part]:
    sessions: dict[str, list[Record]] = {}
    lines: list[Record] = []
    for record in objects_in(records):
        lines = sessions.setdefault(text_of(record, "sessionId"), []) if _is_header(record) else lines
        lines.append(record)
    for name, lines in sessions.items():
        # A sub-agent's file does not name its parent, but its folder does, and a newer parent names the sub-agent.
        is_inner = lines[0].get("kind") == "subagent"
        messages = _latest(lines)
        spawns = _spawns(messages)
        yield Part(
            name=name,
            family="" if is_inner else name,
            is_sub_agent=is_inner,
            members=tuple(spawn.part for spawn in spawns.values() if spawn.part),
            read=partial(_session, name, messages, spawns),
        )


def _session(name: str, messages: list[Record], spawns: dict[str, Spawn]) -> Session:
    log = {"id": name, "messages": [item for message in messages for item in _items(message)]}
    return Session(replace(read_log(log, "gemini-cli", failures_flagged=True), identity=name), spawns)


def _spawns(messages: list[Record]) -> dict[str, Spawn]:
    return {
        text_of(call, "id"): Spawn(text_of(call.get("resultDisplay"), "agentName"), text_of(call, "agentId"))
        for message in messages
        for call in objects_in(message.get("toolCalls"))
        if _is_spawn(call)
    }


def _is_spawn(call: Record) -> bool:
    is_said = joined_text(_output(call)).startswith("Subagent ")
    is_shown = first_of(call.get("resultDisplay"), "isSubagentProgress")
    return bool(is_said or is_shown or call.get("agentId") or call.get("name") in _SUB_AGENT_TOOLS)


def _latest(lines: list[Record]) -> list[Record]:
    """The last version of each message. Those that were rewound stay, since their calls were made."""
    messages: dict[str, Record] = {}
    for number, line in enumerate(lines):
        for message in objects_in(first_of(line.get("$set", line), "messages")) or [line]:
            if "type" in message:
                messages[text_of(message, "id") or f"line {len(messages)}"] = message
        patch = line.get("$patch")
        for update in objects_in([patch, *objects_in(first_of(patch, "updates"))]):
            if known := messages.get(text_of(update, "id")):
                calls = {text_of(call, "id"): call for call in objects_in(update.get("toolCalls"))}
                patched = [call | calls.get(text_of(call, "id"), {}) for call in objects_in(known.get("toolCalls"))]
                messages[text_of(update, "id")] = {**known, **update, "toolCalls": patched}
        if "$rewindTo" in line:
            messages[f"rewind {number}"] = {"type": "info", "content": str(phrase("log.rewound"))}
    return list(messages.values())


def _items(message: Record) -> Iterator[Value]:
    if message["type"] == "user":
        yield from _user(message)
    elif message["type"] == "gemini":
        yield from _reply(message)
    else:
        yield (failure if message["type"] == "error" else notice)(joined_text(message), message)


def _user(message: Record) -> Iterator[Value]:
    typed: list[Value] = []
    own: list[str] = []
    are_files = False
    for part in as_parts(message.get("content")):
        text = joined_text(part)
        if not text:
            # The call's own record has its result.
            typed += [] if first_of(part, "functionResponse") else [part]
        elif are_files or text.startswith(_OWN_OPENINGS):
            own.append(text)
        else:
            words, marker, files = text.partition(_FILES_FOLLOW)
            words, elements = split_off(words.strip(), _OWN_TAG)
            typed += as_parts(words)
            own += filter(None, [*elements, marker + files])
            are_files = bool(marker)
    # For a custom command, this is what was typed, and the content is what it stands for.
    shown = joined_text(message.get("displayContent")).strip()
    if shown.startswith("/") and shown != joined_text(typed):
        typed, own = as_parts(shown), [joined_text(typed), *own]
    return user_items(typed, own, message)


def _reply(message: Record) -> Iterator[Value]:
    calls, tokens = objects_in(message.get("toolCalls")), message.get("tokens")
    parts = [part for part in as_parts(message.get("content")) if not (calls and first_of(part, "functionCall"))]
    thoughts = objects_in(message.get("thoughts"))
    yield {
        "role": "assistant",
        "content": parts,
        "reasoning": "\n".join(f"{text_of(each, 'subject')}: {text_of(each, 'description')}" for each in thoughts),
        "tool_calls": [{key: call.get(key) for key in ("id", "name", "args")} for call in calls],
        "model": message.get("model"),
        "usage": {
            "input_tokens": first_of(tokens, "input"),
            "output_tokens": first_of(tokens, "output"),
            "thoughts_token_count": first_of(tokens, "thoughts"),
        },
        "timestamp": message.get("timestamp"),
    }
    for call in calls:
        output, has_failed = _output(call), call.get("status") in ("error", "cancelled")
        if call.get("name") == "run_shell_command" and isinstance(output, str):
            has_failed |= bool(_FAILED_COMMAND.search(output)) and not _FOUND_NOTHING.search(output)
        if output is not None or has_failed or call.get("status") == "success":
            result = {"tool_call_id": call.get("id"), "content": output, "is_error": has_failed}
            yield {"role": "tool", **result, "timestamp": call.get("timestamp")}


def _output(call: Record) -> Value:
    result = call.get("result")
    responses = [first_of(part.get("functionResponse"), "response") for part in objects_in(result)]
    response = next(filter(None, responses), result or None)
    is_wrapped = isinstance(response, dict) and response.keys() in ({"output"}, {"error"})
    return first_of(response, "output", "error") if is_wrapped else response


FORMAT = LogFormat(recognises=lambda records: _is_header(records[0]), read=_read)
