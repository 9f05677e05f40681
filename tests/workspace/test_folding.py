"""A dialogue counts once if it merely grew, and no other run is lost to it."""

import json
from pathlib import Path

import pytest

from tests.support import agent, call, chat, chat_text, records, run, user
from tests.ui.driver import aged, nested_export, said, suvvy_page
from tracetui.workspace.batch import read_dialogues

ASKED, ANSWERED = user("A"), user("A") + agent("Done")


def log(folder, *lines):
    (folder / "log.jsonl").write_text("\n".join(lines))
    return [len(dialogue["steps"]) for dialogue in records("show", folder)]


def sources(folder):
    return [Path(dialogue["source"]).name for dialogue in records("show", folder)]


def test_a_dialogue_exported_again_counts_once(tmp_path):
    nested_export(tmp_path / "first.html")
    aged(nested_export(tmp_path / "second.html", said("customer", "More")), 5)
    aged(chat(tmp_path / "chat.json", user("Hi"), id="c1"), 5)
    chat(tmp_path / "chat (1).json", user("Hi"), agent("Hello"), id="c1")
    chat(tmp_path / "chat (2).json", user("Hi"), agent("Other run"), id="c1")
    chat(tmp_path / "chat (3).json", user("Hi"))
    assert sources(tmp_path) == ["chat (1).json", "chat (2).json", "chat (3).json", "second.html"]
    assert "first.html: 1 dialogue exported again in" in run("show", tmp_path).stderr


def test_pages_with_one_id_and_other_content_both_count(tmp_path):
    for name in ("monday", "tuesday"):
        (tmp_path / f"{name}.html").write_text(suvvy_page(said("customer", name), said("ai", "Hello")), "utf-8")
    assert sources(tmp_path) == ["monday.html", "tuesday.html"]


def test_a_history_written_again_at_every_step_is_one_dialogue_and_that_is_said(tmp_path):
    steps = [ASKED, ASKED + call("find", {"q": "a"}), ASKED + call("find", {"q": "a"}, "found") + agent("Done")]
    assert log(tmp_path, chat_text(user("B"), id="b"), *(chat_text(each, id="a") for each in steps)) == [1, 3]
    result = run("check", tmp_path)
    assert (result.exit_code, "2 earlier versions" in result.stderr) == (0, True)
    [problem] = read_dialogues([tmp_path])[1]
    assert (problem.state, "2 earlier versions" in str(problem)) == ("skipped", True)


@pytest.mark.parametrize(("call_id", "count"), [("call_Zq81mPwT4vKc07LdXe5Rb2Ny", 1), ("call_1", 2)])
def test_without_an_id_only_a_providers_call_id_shows_one_dialogue(tmp_path, call_id, count):
    request = {"id": call_id, "type": "function", "function": {"name": "find", "arguments": "{}"}}
    begun = [*ASKED, {"role": "assistant", "tool_calls": [request]}]
    assert len(log(tmp_path, chat_text(begun), chat_text(begun, agent("Done")))) == count


def test_a_response_that_comes_back_in_a_later_request_shows_one_dialogue(tmp_path):
    def exchange(messages, answer):
        response = {"choices": [{"message": agent(answer)[0]}], "usage": {"prompt_tokens": 5, "completion_tokens": 2}}
        return json.dumps({"request": {"messages": messages}, "response": response})

    assert len(log(tmp_path, exchange(ASKED, "Done"), exchange(ANSWERED + user("Thanks"), "Bye"))) == 1


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (chat_text(ASKED), chat_text(ANSWERED)),
        (chat_text(ANSWERED, id="a"), chat_text(ANSWERED, id="a")),
        (chat_text(ASKED, id="a", error="RateLimitError: 429"), chat_text(ANSWERED, id="a")),
        (chat_text(ASKED, call("delete", {}), id="a"), chat_text(ASKED, call("find", {}, "ok"), id="a")),
        (chat_text(ASKED, call("f", {}, "one"), id="a"), chat_text(ASKED, call("f", {}, "two"), agent("Ok"), id="a")),
        *(
            (chat_text(ASKED, id="a", **{name: 1}), chat_text(ANSWERED, id="a", **{name: 2}))
            for name in ("trial", "request_id", "customer", "orderId")
        ),
        (chat_text(ASKED, id="a", metadata={"user_id": "x"}), chat_text(ANSWERED, id="a", metadata={"user_id": "y"})),
    ],
    ids=range(10),
)
def test_a_run_is_not_lost_to_a_later_one_that_starts_alike(tmp_path, first, second):
    assert len(log(tmp_path, first, second)) == 2


def test_one_run_that_went_on_does_not_hide_many_that_stopped(tmp_path):
    assert log(tmp_path, *[chat_text(ASKED, id="a")] * 4, chat_text(ANSWERED, id="a")) == [1, 1, 1, 2]


@pytest.mark.parametrize(("second_id", "is_said"), [("a", True), ("b", False)])
def test_records_that_may_be_turns_of_one_dialogue_are_named_as_a_cause_of_alarms(tmp_path, second_id, is_said):
    first = user("Where is ORD-1042?") + agent("On its way.")
    second = user("Cancel it.") + call("cancel_order", {"order_id": "ORD-1042"}, "done") + agent("Cancelled.")
    log(tmp_path, chat_text(first, id="a"), chat_text(second, id=second_id))
    assert ("If they are turns of one dialogue" in run("check", tmp_path).stderr) == is_said


def logs(folder, **files):
    for name, lines in files.items():
        (folder / f"{name}.jsonl").write_text("\n".join(lines))
    return sources(folder)


def looked_up(number, *more, call_id="call_Zq81mPwT4vKc07LdXe5Rb2N", **fields):
    return chat_text(ASKED, call("find", {"n": number}, "found", f"{call_id}{number}"), *more, **fields)


def test_what_two_exports_share_counts_once(tmp_path):
    shared = [looked_up(1), chat_text(ANSWERED), chat_text(ANSWERED)]
    monday = [looked_up(0), *shared, looked_up(2, id="late"), chat_text(ASKED)]
    tuesday = [*shared, looked_up(2, agent("Done"), id="late"), looked_up(3)]
    assert logs(tmp_path, mon=monday, tue=tuesday) == ["mon.jsonl"] * 2 + ["tue.jsonl"] * 5
    assert "mon.jsonl: 4 dialogues exported again in" in run("check", tmp_path).stderr
    assert logs(tmp_path, week=monday[:1] + tuesday) == ["mon.jsonl"] + ["week.jsonl"] * 6


@pytest.mark.parametrize(
    ("first", "second", "count"),
    [
        (*[chat_text(ANSWERED, id="a", created_at="2026-03-01T10:00:00Z")] * 2, 3),
        (*(looked_up(1, id="a", created_at=f"2026-03-0{day}T10:00:00Z") for day in (1, 2)), 4),
        (*[looked_up(1, call_id="call_", id="a")] * 2, 4),
        (looked_up(1, trial=1), looked_up(1, trial=2), 4),
        (looked_up(1), looked_up(1, agent("Done")), 4),
        (looked_up(1, id="a"), looked_up(1, call_id="call_Hn55aQwT4vKc07LdXe5Rb2N", id="a"), 4),
    ],
    ids=["exported again", "other day", "scripted", "other trial", "stopped short", "rerun"],
)
def test_a_rerun_in_another_log_is_not_taken_for_an_export(tmp_path, first, second, count):
    assert len(logs(tmp_path, a=[first, chat_text(user("B"))], b=[second, chat_text(user("C"))])) == count
