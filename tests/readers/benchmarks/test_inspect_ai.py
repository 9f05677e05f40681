import json
import sys

import pytest

from tests.readers.benchmarks.samples import INSPECT, SAMPLE
from tests.readers.documents import open_one, read_one, said, tool_calls
from tests.support import run

if sys.version_info >= (3, 14):
    import zipfile
else:
    from backports.zstd import zipfile


def archive(path, compression):
    with zipfile.ZipFile(path, "w", compression) as file:
        file.writestr("_journal/start.json", json.dumps({"eval": INSPECT["eval"]}))
        file.writestr("samples/7_epoch_2.json", json.dumps(SAMPLE))
    return path


def test_a_sample_has_its_texts_tools_failures_and_score():
    dialogue = read_one(INSPECT)
    [call] = tool_calls(dialogue)
    assert (dialogue.id, dialogue.title, call.status, call.error) == (
        "guess/7/2",
        "Find the number",
        "error",
        "Too slow",
    )
    assert ([tool.name for tool in dialogue.tools], dialogue.steps[1].finish_reason) == (["bash"], "tool_calls")
    assert (dialogue.meta["task"], dialogue.meta["metadata"]) == ("guess/7", {"match": "I"})


@pytest.mark.parametrize("compression", [zipfile.ZIP_DEFLATED, zipfile.ZIP_ZSTANDARD])
def test_an_archive_in_a_folder_gives_the_same(tmp_path, compression):
    archive(tmp_path / "run.eval", compression)
    assert open_one(tmp_path).steps == read_one(INSPECT).steps


def test_an_archive_that_stops_short_says_so(tmp_path):
    path = archive(tmp_path / "run.eval", zipfile.ZIP_DEFLATED)
    path.write_bytes(path.read_bytes()[:200])
    assert "the archive stops short" in run("show", path).stderr


def calling(call_id, name, text=""):
    return {"role": "assistant", "content": text, "tool_calls": [{"id": call_id, "function": name, "arguments": {}}]}


def delegating(tool, retold, **event):
    """A sample whose only call runs the agent `pilot`."""

    def reply(message):
        return {
            "event": "model",
            "span_id": "s2",
            "input_refs": [[0, 1]],
            "output": {"choices": [{"message": message}]},
        }

    events = [
        {"event": "span_begin", "id": "s1", "type": "tool", "name": tool},
        {"event": "tool", "id": "c1", "function": tool, **event},
        {"event": "span_begin", "id": "s2", "parent_id": "s1", "type": "agent", "name": "pilot"},
        reply(calling("c2", "tide")),
        {"event": "tool", "span_id": "s2", "id": "c2", "function": "tide", "result": "", "error": {"message": "Down"}},
        reply({"role": "assistant", "content": "attachment://f0"}),
    ]
    result = {"role": "tool", "tool_call_id": "c1", "content": "Done"}
    messages = [{"role": "user", "content": "When?"}, calling("c1", tool), result, *retold]
    sample = {
        "id": 1,
        "messages": [*messages, {"role": "assistant", "content": "Later."}],
        "events": events,
        "events_data": {"messages": [{"role": "user", "content": "Find the tide"}]},
        "attachments": {"f0": "No table."},
    }
    return read_one({**INSPECT, "samples": [sample]})


def test_an_agent_that_is_a_tool_opens_inside_its_call():
    call = tool_calls(delegating("pilot", []))[0]
    assert (call.agent, said(call)) == ("pilot", [("user", "Find the tide"), ("agent", "No table.")])
    assert [(inner.name, inner.error) for inner in tool_calls(call)] == [("tide", "Down")]


@pytest.mark.parametrize(
    "retold",
    [
        [{"role": "assistant", "content": "[pilot] tide()"}, {"role": "user", "content": "Down"}],
        [calling("c2", "tide", "[pilot]"), {"role": "tool", "tool_call_id": "c2", "content": "Down"}],
    ],
)
def test_after_a_handoff_the_agents_work_is_shown_as_it_happened(retold):
    done = {"role": "user", "content": "The pilot agent has completed its work."}
    dialogue = delegating("transfer_to_pilot", [*retold, done], agent="pilot")
    assert said(dialogue) == [("user", "When?"), ("agent", "No table."), ("agent", "Later.")]
    assert [step.target for step in dialogue.steps if step.kind == "handoff"] == ["pilot"]
    assert [(call.name, call.error) for call in tool_calls(dialogue)] == [("tide", "Down")]
