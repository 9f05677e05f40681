"""Model-written sessions in the shapes that the three programs write."""

from itertools import count


def at(second):
    return f"2026-03-01T10:00:{second:02}.000Z"


def claude(*entries, session="s1", first_second=0, **common):
    """An entry is a message, or a message and further fields of its line."""
    lines, parent = [], None
    for second, entry in zip(count(first_second), entries):
        message, more = entry if isinstance(entry, tuple) else (entry, {})
        line = {"type": message["role"], "sessionId": session, "parentUuid": parent, "uuid": f"{session}-{second}"}
        lines.append({**line, "timestamp": at(second), "message": message, **common, **more})
        parent = line["uuid"]
    return lines


def asks(content):
    return {"role": "user", "content": content}


def writes(reply_id, block, tokens=1):
    block = {"type": "text", "text": block} if isinstance(block, str) else block
    return {"role": "assistant", "id": reply_id, "model": "m-1", "content": [block], "usage": {"output_tokens": tokens}}


def uses(call_id, name, **arguments):
    return {"type": "tool_use", "id": call_id, "name": name, "input": arguments}


def gets(call_id, content, **fields):
    return asks([{"type": "tool_result", "tool_use_id": call_id, "content": content, **fields}])


CLAUDE = claude(
    asks("Count the tests"),
    writes("m1", uses("t1", "Task", subagent_type="counter", prompt="Count the files in tests/")),
    (gets("t1", "Nine"), {"toolUseResult": {"agentId": "a1"}, "timestamp": at(30)}),
    writes("m2", "There are nine."),
)
CLAUDE_SUB_AGENT = claude(
    asks("Count the files in tests/"),
    writes("m3", uses("t2", "Bash", command="ls tests | wc -l")),
    gets("t2", "9"),
    writes("m4", "Nine"),
    first_second=10,
    isSidechain=True,
)


def codex(kind, **payload):
    return {"timestamp": at(0), "type": kind, "payload": payload}


def codex_says(role, text):
    return codex("response_item", type="message", role=role, content=[{"type": "input_text", "text": text}])


def codex_types(text):
    return [codex_says("user", text), codex("event_msg", type="user_message", message=text)]


def codex_calls(call_id, name, output):
    return [
        codex("response_item", type="function_call", call_id=call_id, name=name, arguments='{"cmd": "make"}'),
        codex("response_item", type="function_call_output", call_id=call_id, output=output),
    ]


def codex_counts(total, last):
    info = {"total_token_usage": {"input_tokens": total}, "last_token_usage": {"input_tokens": last}}
    return codex("event_msg", type="token_count", info=info)


CODEX = [
    codex("session_meta", id="0190-a", base_instructions={"text": "Be careful."}),
    codex_says("user", "<environment_context>\n<cwd>/shop</cwd>\n</environment_context>"),
    codex("turn_context", turn_id="0190-b", model="m-1"),
    *codex_types("Build it"),
    *codex_calls("c1", "spawn_agent", '{"agent_id": "0190-c"}'),
    codex_counts(100, 100),
    codex_says("user", "Warning: a note from the program"),
    codex_counts(100, 100),
    codex("event_msg", type="agent_message", message="Built."),
    codex_says("assistant", "Built."),
    codex_counts(250, 150),
]


def gemini(message_id, kind, content, second=0, **fields):
    return {"id": message_id, "timestamp": at(second), "type": kind, "content": content, **fields}


def gemini_call(name, output, status="success", **arguments):
    result = [{"functionResponse": {"name": name, "response": {"output": output}}}]
    return {"id": name, "name": name, "args": arguments, "result": result, "status": status, "timestamp": at(20)}


GEMINI_HEADER = {"sessionId": "main-1", "projectHash": "ab12", "kind": "main"}
GEMINI = [
    gemini(
        "1", "user", [{"text": "Explain @a.py"}, {"text": "\n--- Content from referenced files ---"}, {"text": "x"}]
    ),
    gemini(
        "2", "gemini", "Asking.", 1, toolCalls=[gemini_call("helper", "Subagent 'helper' finished.", q="What is x?")]
    ),
    gemini("3", "gemini", "It is a name.", 30, thoughts=[{"subject": "Plan", "description": "Be short"}]),
    gemini("4", "info", "Request cancelled.", 31),
]
