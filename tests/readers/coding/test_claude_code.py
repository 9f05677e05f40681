import pytest

from tests.readers.coding.samples import CLAUDE, CLAUDE_SUB_AGENT, asks, claude, gets, uses, writes
from tests.readers.documents import calls, open_all, open_one, said, tool_calls, write_lines
from tests.support import records
from tracetui.model import Event, LlmCall, walk

OWN_FILE = [{**line, "agentId": "a1"} for line in CLAUDE_SUB_AGENT]


def opened(folder, *entries):
    snapshot = {"type": "file-history-snapshot", "messageId": "x", "snapshot": {}}
    return open_one(write_lines(folder / "s1.jsonl", snapshot, *claude(*entries)))


def test_the_lines_of_one_reply_are_one_model_call(tmp_path):
    first, second = writes("m1", uses("t1", "Read", path="a")), writes("m1", uses("t2", "Read", path="b"), tokens=40)
    log, missing = gets("t1", "Error: line one of a log"), gets("t2", "No such file", is_error=True)
    dialogue = opened(tmp_path, asks("Read both"), first, log, second, missing)
    assert [step.output_tokens for step in dialogue.steps if isinstance(step, LlmCall)] == [40]
    assert [status for *_, status in calls(dialogue)] == ["ok", "error"]


@pytest.mark.parametrize(
    "own",
    [
        (asks("The text of a skill"), {"isMeta": True}),
        (asks("A summary of the above"), {"isCompactSummary": True}),
        asks("[Request interrupted by user]"),
        asks("<command-name>/model</command-name>\n<command-args></command-args>"),
        asks("<local-command-stdout>Model set</local-command-stdout>"),
        asks("<bash-stdout>a.py</bash-stdout><bash-stderr></bash-stderr>"),
        asks([{"type": "text", "text": "<task-notification>Finished</task-notification>"}]),
    ],
)
def test_the_programs_text_is_an_event(tmp_path, own):
    dialogue = opened(tmp_path, own, asks("Hi"), writes("m1", "Hello"))
    assert said(dialogue) == [("user", "Hi"), ("agent", "Hello")]
    assert isinstance(dialogue.steps[0], Event)


@pytest.mark.parametrize(
    ("sent", "typed"),
    [
        ("<ide_opened_file>a.py</ide_opened_file>\nFix it\n<system-reminder>Be brief</system-reminder>", "Fix it"),
        (
            "<command-message>x</command-message><command-name>/fix</command-name><command-args>7</command-args>",
            "/fix 7",
        ),
        ("Go on<system-reminder>Be brief</system-reminder>", "Go on"),
        ("Is `<system-reminder>x</system-reminder>` yours?", "Is `<system-reminder>x</system-reminder>` yours?"),
        ("<my-page>Hello</my-page>", "<my-page>Hello</my-page>"),
    ],
)
def test_what_was_typed_stays_the_users(tmp_path, sent, typed):
    assert said(opened(tmp_path, asks(sent), writes("m1", "Done")))[0] == ("user", typed)


def test_a_failed_request_is_an_error_and_not_a_reply(tmp_path):
    failed = ({**writes("m1", "API Error: 529"), "model": "<synthetic>"}, {"isApiErrorMessage": True})
    assert [(step.kind, step.text) for step in opened(tmp_path, asks("Hi"), failed).steps[1:]] == [
        ("event", "API Error: 529")
    ]


@pytest.mark.parametrize(
    ("files", "target"),
    [
        ({"s1.jsonl": CLAUDE, "s1/subagents/agent-a1.jsonl": OWN_FILE}, "."),
        ({"s1.jsonl": CLAUDE, "s1/subagents/agent-a1.jsonl": OWN_FILE}, "s1.jsonl"),
        ({"s1.jsonl": CLAUDE[:2], "agent-a1.jsonl": OWN_FILE}, "."),
        ({"s1.jsonl": [*CLAUDE[:2], *CLAUDE_SUB_AGENT, {**CLAUDE[2], "toolUseResult": {}}]}, "."),
    ],
    ids=["folder", "main file", "still at work", "inline"],
)
def test_a_sub_agent_opens_inside_its_call(tmp_path, files, target):
    for name, lines in files.items():
        write_lines(tmp_path / name, *lines)
    dialogue = open_one(tmp_path / target)
    [task] = tool_calls(dialogue)
    assert (task.agent, [call.name for call in tool_calls(task)], dialogue.gaps) == ("counter", ["Bash"], ())
    assert (dialogue.id, dialogue.source) == ("s1", str(tmp_path / "s1.jsonl"))
    ids = [step.id for step in walk(dialogue.steps)]
    assert len(set(ids)) == len(ids)


def test_a_missing_file_is_named_and_a_stray_one_is_listed(tmp_path):
    write_lines(tmp_path / "s1.jsonl", *CLAUDE)
    stray = claude(asks("Warm up"), writes("m9", "Ready"), first_second=50, isSidechain=True, agentId="a2")
    write_lines(tmp_path / "z.jsonl", *stray)
    main, alone = open_all(tmp_path)
    assert (main.gaps[0].startswith("The work of 1 sub-agent"), alone.title) == (True, "Warm up")


def test_an_earlier_copy_of_a_session_counts_once(tmp_path):
    write_lines(tmp_path / "old.jsonl", *CLAUDE[:1])
    write_lines(tmp_path / "new.jsonl", *CLAUDE)
    assert [dialogue["source"] for dialogue in records("show", tmp_path)] == [str(tmp_path / "new.jsonl")]


def test_a_failed_shell_command_raises_no_alarm(tmp_path):
    failing = [
        writes("m1", uses("t1", "Bash", command="make test")),
        gets("t1", "Exit code 2\n1 failed", is_error=True),
    ]
    opened(tmp_path, asks("Do the tests pass?"), *failing, writes("m2", "No, one of them fails."))
    assert {finding["severity"] for finding in records("check", tmp_path)} <= {"note"}


def test_a_hooks_feedback_is_not_the_users(tmp_path):
    assert said(opened(tmp_path, asks("Hi"), asks("Stop hook feedback:\n[lint]: 2 problems"))) == [("user", "Hi")]


def test_an_edit_that_the_user_declined_is_a_note(tmp_path):
    refusal = gets(
        "t1", "The user doesn't want to proceed with this tool use. The tool use was rejected.", is_error=True
    )
    opened(tmp_path, asks("Fix a.py"), writes("m1", uses("t1", "Edit", file_path="a.py")), refusal)
    assert [(found["rule"], found["severity"]) for found in records("check", tmp_path)] == [("call-failed", "note")]
