import pytest

from tests.readers.coding.samples import GEMINI, GEMINI_HEADER, gemini, gemini_call
from tests.readers.documents import open_one, said, tool_calls, write_lines

DOCUMENT = {**GEMINI_HEADER, "messages": GEMINI}
UNFINISHED = {**GEMINI[1], "toolCalls": []}
LINES = [GEMINI_HEADER, GEMINI[0], UNFINISHED, {"$set": {"lastUpdated": "2026-03-01"}}, *GEMINI[1:]]


@pytest.mark.parametrize("lines", [[DOCUMENT], LINES])
def test_both_forms_give_the_same_dialogue(tmp_path, lines):
    dialogue = open_one(write_lines(tmp_path / "session.jsonl", *lines))
    assert said(dialogue) == [("user", "Explain @a.py"), ("agent", "Asking."), ("agent", "It is a name.")]
    assert [call.result for call in tool_calls(dialogue)] == ["Subagent 'helper' finished."]
    assert dialogue.steps[-3].response[0].reasoning == "Plan: Be short"


@pytest.mark.parametrize(
    ("output", "recorded", "status"),
    [
        ("Output: Error: none found", "success", "ok"),
        ("Output: no rule\nExit Code: 2", "success", "error"),
        ("Output: (empty)\nExit Code: 1", "success", "ok"),
        ("Denied", "cancelled", "error"),
    ],
)
def test_a_command_has_failed_by_its_status_or_its_exit_code(tmp_path, output, recorded, status):
    reply = gemini("2", "gemini", "", toolCalls=[gemini_call("run_shell_command", output, recorded)])
    [call] = tool_calls(open_one(write_lines(tmp_path / "session.jsonl", GEMINI_HEADER, reply)))
    assert call.status == status


def test_a_sub_agent_is_found_by_its_folder_and_its_time(tmp_path):
    write_lines(tmp_path / "session.json", DOCUMENT)
    inner = [gemini("1", "user", "Your task: explain x", 5), gemini("2", "gemini", "A name", 6)]
    write_lines(tmp_path / "main-1" / "k.json", {**DOCUMENT, "sessionId": "k", "kind": "subagent", "messages": inner})
    [call] = tool_calls(open_one(tmp_path))
    assert (call.agent, said(call)[-1]) == ("helper", ("agent", "A name"))


def test_a_sub_agent_that_its_call_names_is_found_in_any_folder(tmp_path):
    reply = gemini("2", "gemini", "", toolCalls=[gemini_call("helper", "Done") | {"agentId": "k"}])
    write_lines(tmp_path / "session.json", {**DOCUMENT, "messages": [GEMINI[0], reply]})
    inner = [gemini("1", "user", "Explain x"), gemini("2", "gemini", "A name")]
    write_lines(tmp_path / "k.json", {**DOCUMENT, "sessionId": "k", "kind": "subagent", "messages": inner})
    [call] = tool_calls(open_one(tmp_path))
    assert said(call)[-1] == ("agent", "A name")
