"""Files that Dograh's own code wrote, around stand-ins for the model and for speech."""

import json
from pathlib import Path

import pytest

from tests.readers.documents import calls, read_one
from tests.readers.dograh.test_runs import DONE, a_run, end, event, start
from tests.readers.spans.builders import asks, flat, outlines, returns, said, save
from tests.readers.spans.test_voice import calling, llm, turn
from tests.support import records, run

FILES = Path(__file__).parent / "files"


@pytest.mark.parametrize(
    ("code", "data", "error"),
    [
        (500, {"error": "it is down"}, "HTTP 500: it is down"),
        ("404", None, "HTTP 404"),
        (201, {"id": 1}, ""),
        (200, {"error": "no such order"}, "no such order"),
        (200, {"id": 1, "error": None}, ""),
    ],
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


@pytest.mark.parametrize("order", [1, -1])
def test_nodes_that_spans_cut_to_one_name_stay_two(tmp_path, order):
    nodes, asked = ["Start", "Collect Customer Name", "Collect Customer Phone"], said("user", "Book a table")
    history, spans, events = [asked], [], [event(0, "node-transition", node_name="Start")]
    events.append(event(0.5, "user-transcription", text="Book a table"))
    for number, (node, following) in enumerate(zip(nodes, [*nodes[1:], None], strict=True), 1):
        edge = f"edge_{number}"
        spans.append(llm(node, number, history, calling(edge, edge) if following else "Your phone?"))
        spans[-1]["name"] = f"llm-{node}".lower().replace(" ", "-")[:20]
        history = [*history, asks(edge, edge), returns('{"status": "done"}', edge)]
        if following:
            moved = event(number, "node-transition", node_name=following, previous_node_name=node)
            events += [moved, start(number, edge, arguments={}), end(number, edge, DONE)]
    run_json = save(tmp_path, a_run(*events, event(5, "bot-text", text="Your phone?")), "run.json")
    golden, other = (run_json, save(tmp_path, flat(turn(1, 0, 9, *spans))))[::order]
    assert run("case", golden, "-o", tmp_path / "c.case.yaml").exit_code == 0
    assert (result := run("test", tmp_path / "c.case.yaml", other)).exit_code == 0, result.stdout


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
