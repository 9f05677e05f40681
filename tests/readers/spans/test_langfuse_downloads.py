"""The downloads of Langfuse's web interface that hold no trace record."""

import csv
import json

import pytest

from tests.readers.spans.builders import QUESTION, REPLY, outlines, save
from tests.support import records, run


def row(name, kind, start, end, depth, **fields):
    times = {"startTime": f"2026-03-16T09:00:{start:02}Z", "endTime": f"2026-03-16T09:00:{end:02}Z"}
    return {"id": name, "type": kind, "name": name, "depth": depth, **times, **fields}


ROWS = [
    row("run", "SPAN", 0, 20, 0),
    row("ask", "TOOL", 1, 9, 1, input={"q": 1}, output="wet"),
    row("model", "GENERATION", 3, 8, 2, input=[QUESTION], output=REPLY),
    row("clock", "TOOL", 2, 4, 1, input={}, output="noon"),
]


@pytest.mark.parametrize("rows", [ROWS, sorted(ROWS, key=lambda row: row["startTime"])], ids=["tree", "by time"])
def test_the_log_view_is_nested_by_its_depths(tmp_path, rows):
    [lines] = outlines(save(tmp_path, rows))
    assert lines[:2] == ["ask(q=1) ok wet", ["user: Weather in Oslo?", "agent: It rains."]]
    assert lines[2].startswith("clock()")


def test_scores_beside_the_observations_are_the_dialogues_fields(tmp_path):
    scores = [{"id": "s1", "name": "helpful", "traceId": "t1", "dataType": "BOOLEAN", "value": 0}]
    path = save(tmp_path, {"observations": [{**ROWS[2], "traceId": "t1"}], "scores": scores})
    assert records("show", path)[0]["meta"]["scores"] == {"helpful": False}


def test_a_session_download_says_how_to_get_the_content(tmp_path):
    session = {"id": "chat-1", "projectId": "p", "createdAt": "2026-03-16", "traces": [{"id": "t1", "timestamp": 1}]}
    (tmp_path / "session.json").write_text(json.dumps(session))
    assert "--session chat-1" in run("show", tmp_path / "session.json").stderr


@pytest.mark.parametrize("suffix", ["json", "csv"])
@pytest.mark.parametrize(
    "own", [{"timestamp": "2026-03-16", "sessionId": "s"}, {"traceId": "t", "type": "SPAN", "startTime": "2026-03-16"}]
)
def test_a_tables_score_columns_are_the_dialogues_fields(tmp_path, own, suffix):
    fields = {"id": "a", "name": "chat", "input": "Hi", "output": "Hello", "tags": ["beta"], **own}
    fields |= {"tone": ["curt"], "accuracy": [0, 0.5], "unused": None}
    with (path := tmp_path / f"export.{suffix}").open("w", newline="") as file:
        if suffix == "csv":
            csv.writer(file).writerows([fields, map(json.dumps, fields.values())])
        else:
            json.dump([fields], file)
    assert records("show", path)[0]["meta"]["scores"] == {"tone": "curt", "accuracy": [0, 0.5]}
    assert len(records("list", path, "--where", "accuracy:<0.2")) == 1
