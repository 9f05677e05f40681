import pytest

from tests.readers.coding.samples import CODEX, codex, codex_calls, codex_says, codex_types
from tests.readers.documents import open_one, said, tool_calls, write_lines
from tracetui.model import LlmCall


def test_each_thing_is_said_once_and_only_what_was_typed_is_the_users(tmp_path):
    dialogue = open_one(write_lines(tmp_path / "rollout.jsonl", *CODEX))
    assert said(dialogue) == [("system", "Be careful."), ("user", "Build it"), ("agent", "Built.")]
    requests = [step for step in dialogue.steps if isinstance(step, LlmCall)]
    assert [(step.model, step.input_tokens) for step in requests] == [("m-1", 100), ("m-1", 150)]


def test_an_early_file_has_bare_items_and_no_events(tmp_path):
    items = [line["payload"] for line in CODEX[1:2] + CODEX[3:4]]
    path = write_lines(tmp_path / "rollout.jsonl", {"id": "a", "instructions": None}, {"record_type": "state"}, *items)
    assert said(open_one(path)) == [("user", "Build it")]


def test_an_editors_context_is_not_the_request(tmp_path):
    sent = "# Context from my IDE setup:\n\n## Open tabs:\n- a.py\n\n## My request for Codex:\nBuild it\n"
    assert open_one(write_lines(tmp_path / "rollout.jsonl", CODEX[0], *codex_types(sent))).title == "Build it"


@pytest.mark.parametrize(
    ("name", "output", "status"),
    [
        ("shell", "Process exited with code 0\nOutput:\nExit code: 2", "ok"),
        ("shell", "Exit code: 2\nOutput:\nNo rule", "error"),
        ("shell", "Process exited with code 1\nOutput:\n", "ok"),
        ("shell", '{"output": "No rule", "metadata": {"exit_code": 1}}', "error"),
        ("apply_patch", "apply_patch verification failed: Failed to find expected lines", "error"),
        ("apply_patch", "Success. Updated the following files:\nM a.py", "ok"),
        ("shell", "exec command rejected by user", "error"),
        ("spawn_agent", "Too many agents", "error"),
    ],
)
def test_a_failure_is_known_by_its_exit_code(tmp_path, name, output, status):
    [call] = tool_calls(open_one(write_lines(tmp_path / "rollout.jsonl", CODEX[0], *codex_calls("c1", name, output))))
    assert call.status == status


def test_a_forked_sub_agent_opens_in_its_call_without_its_parents_history(tmp_path):
    source = {"subagent": {"thread_spawn": {"parent_thread_id": "0190-a"}}}
    header = codex("session_meta", id="0190-c", forked_from_id="0190-a", source=source, agent_nickname="Ada")
    own = [codex("turn_context", turn_id="0190-d"), *codex_types("Run make"), codex_says("assistant", "Ran.")]
    write_lines(tmp_path / "01" / "parent.jsonl", *CODEX)
    write_lines(tmp_path / "02" / "child.jsonl", header, *CODEX[:5], *own)
    [call] = tool_calls(open_one(tmp_path))
    assert (call.agent, said(call)) == ("Ada", [("user", "Run make"), ("agent", "Ran.")])


@pytest.mark.parametrize("order", ["abcd", "dcba", "cadb"])
def test_sub_agents_open_inside_each_other_at_any_depth(tmp_path, order):
    write_lines(tmp_path / "main.jsonl", *CODEX)
    for file, (parent, name, child) in zip(order, ("ace", "cef", "efg", "fgh"), strict=True):
        source = {"subagent": {"thread_spawn": {"parent_thread_id": f"0190-{parent}"}}}
        spawning = codex_calls(f"c-{name}", "spawn_agent", f'{{"agent_id": "0190-{child}"}}')
        header = codex("session_meta", id=f"0190-{name}", source=source)
        write_lines(tmp_path / f"{file}.jsonl", header, *codex_types(f"Task {name}"), *spawning)
    holder = open_one(tmp_path)
    for name in "cefg":
        [holder] = tool_calls(holder)
        assert said(holder) == [("user", f"Task {name}")]
