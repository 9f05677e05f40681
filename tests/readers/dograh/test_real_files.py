"""Files that Dograh's own code wrote, around stand-ins for the model and for speech."""

import json
from pathlib import Path

import pytest

from tests.readers.documents import calls, read_one
from tests.readers.dograh.test_runs import a_run, end, start
from tests.readers.spans.builders import outlines
from tests.support import records, run

FILES = Path(__file__).parent / "files"


@pytest.mark.parametrize(
    ("code", "data", "error"),
    [(500, {"error": "it is down"}, "HTTP 500: it is down"), (404, None, "HTTP 404"), (201, {"id": 1}, "")],
)
def test_an_http_error_inside_a_success_is_a_failure(code, data, error):
    result = repr({"status": "success", "status_code": code, "data": data})
    assert read_one(a_run(start(1, "find"), end(2, "find", result))).steps[0].error == error


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("timeout", [("lookup_order", {"order_id": "A-slow"}, "error")]),
        ("transfer", [("transfer_to_support", {}, "error"), ("hang_up", {}, "ok")]),
    ],
)
def test_a_timeout_and_a_failed_transfer_are_one_failed_call(name, expected):
    dialogue = read_one(json.loads((FILES / f"{name}.json").read_text()))
    assert [(tool, arguments, status) for tool, arguments, _, status in calls(dialogue)] == expected


def test_an_empty_list_inside_a_success_is_empty():
    assert "result-empty" in [finding["rule"] for finding in records("check", FILES / "empty.json")]


@pytest.mark.parametrize(("golden", "other"), [("good.json", "good-spans"), ("good-spans", "good.json")])
def test_a_case_from_one_format_passes_the_other(tmp_path, golden, other):
    case = tmp_path / "call.case.yaml"
    assert run("case", FILES / golden, "-o", case).exit_code == 0
    assert run("test", case, FILES / other).exit_code == 0


def test_a_node_whose_name_only_starts_alike_is_another_node(tmp_path):
    case, changed = tmp_path / "call.case.yaml", tmp_path / "changed.json"
    run("case", FILES / "good.json", "-o", case)
    changed.write_text((FILES / "good.json").read_text().replace("and Questions", "and Answers"))
    assert run("test", case, changed).exit_code == 1


def test_the_grading_that_arrives_later_leaves_no_gap():
    [dialogue] = records("show", FILES / "graded-spans")
    assert dialogue["gaps"] == []


def test_a_text_chat_session_opens():
    [lines] = outlines(FILES / "text-chat-session.json")
    assert lines[:4] == [
        " -> Start Call",
        "agent: Hello, this is Acme. How can I help?",
        "user: Where is my order A-17?",
        "Start Call -> Main Agenda and Questions",
    ]
    assert lines[4].startswith("lookup_order(order_id=A-17) ok")


@pytest.mark.parametrize("name", ["report.csv", "runs-list.json", "usage-runs.json", "workflow.json"])
def test_a_download_without_dialogues_says_what_to_get(tmp_path, name):
    for each in (name, "good.json"):
        (tmp_path / each).write_bytes((FILES / each).read_bytes())
    alone, in_folder = run("check", tmp_path / name), run("check", tmp_path)
    assert (alone.exit_code, in_folder.exit_code) == (2, 0)
    assert all("/api/v1/workflow/" in result.stderr for result in (alone, in_folder))
