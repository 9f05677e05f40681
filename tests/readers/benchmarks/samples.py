"""Model-written results in the shapes that the harnesses write."""


def atif(name, *steps, **fields):
    return {"schema_version": "ATIF-v1.7", "session_id": name, "agent": {"name": name}, "steps": list(steps), **fields}


def atif_step(call_ids, *results):
    calls = [{"tool_call_id": each, "function_name": "run", "arguments": {"n": each}} for each in call_ids]
    return {"source": "agent", "message": "Working", "tool_calls": calls, "observation": {"results": list(results)}}


ASK = {"source": "user", "message": "Tidy up"}
REFERENCE = {"source_call_id": "a", "content": "Done", "subagent_trajectory_ref": [{"session_id": "helper"}]}
HELPER = atif("helper", ASK, atif_step("b", {"content": "ok"}))
ATIF = atif("main", ASK, atif_step("a", REFERENCE), subagent_trajectories=[HELPER])

SAMPLE = {
    "id": 7,
    "epoch": 2,
    "target": "42",
    "messages": [
        {"role": "user", "content": "attachment://f0"},
        {
            "role": "assistant",
            "id": "r1",
            "content": "",
            "tool_calls": [{"id": "c", "function": "bash", "arguments": {}}],
        },
        {"role": "tool", "tool_call_id": "c", "content": "", "error": {"type": "timeout", "message": "Too slow"}},
    ],
    "events": [
        {
            "event": "model",
            "tools": [{"name": "bash", "parameters": {"type": "object"}}],
            "output": {"choices": [{"message": {"id": "r1"}, "stop_reason": "tool_calls"}]},
        }
    ],
    "scores": {"match": {"value": "I"}},
    "attachments": {"f0": "Find the number"},
}
INSPECT = {"version": 2, "status": "success", "eval": {"task": "guess", "model": "m-1"}, "samples": [SAMPLE]}

SWE_AGENT = {
    "environment": "main",
    "trajectory": [],
    "history": [
        {"role": "user", "content": "An example", "is_demo": True},
        {"role": "user", "content": "Fix the bug"},
        {"role": "assistant", "content": "Looking.", "action": "open a.py"},
        {"role": "user", "content": "1: x = 1"},
    ],
    "info": {"exit_status": "exit_cost"},
}
MINI = {
    "trajectory_format": "mini-swe-agent-1",
    "messages": [
        {"role": "user", "content": "Fix the bug"},
        {"role": "assistant", "content": "Testing.\n```bash\nmake\n```"},
        {"role": "user", "content": "<returncode>2</returncode>\n<output>No rule</output>"},
        {"role": "assistant", "tool_calls": [{"id": "c", "function": {"name": "bash", "arguments": "{}"}}]},
        {"role": "exit", "content": "a patch"},
    ],
    "info": {"exit_status": "Submitted", "submission": "a patch"},
}
