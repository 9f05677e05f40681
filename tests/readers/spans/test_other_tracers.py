"""LangSmith, MLflow and LiveKit, on model-written traces."""

import json
from datetime import UTC, datetime

import pytest

from tests.readers.documents import open_one, read_all, write_lines
from tests.readers.spans.builders import (
    EPOCH,
    QUESTION,
    REPLY,
    REQUEST,
    RESULT,
    WEATHER,
    agent,
    chat,
    flat,
    opened,
    outlines,
    said,
    save,
    shown,
    span,
    tool,
    weather_run,
)


def langsmith_run(number, kind, name, inputs, outputs):
    times = {"start_time": f"2026-03-01T10:00:0{number}", "end_time": f"2026-03-01T10:00:0{number or 9}.5"}
    links = {"id": f"r{number}", "trace_id": "r0", "parent_run_id": "r0" if number else None}
    order = {"dotted_order": f"20260301T10000{number}000000Zr{number}", "extra": {"metadata": {"thread_id": "t1"}}}
    return {**links, **times, **order, "run_type": kind, "name": name, "inputs": inputs, "outputs": outputs}


RUNS = [
    langsmith_run(0, "chain", "graph", {"messages": [QUESTION]}, {"messages": [QUESTION, REQUEST, RESULT, REPLY]}),
    langsmith_run(1, "llm", "model", {"messages": [[QUESTION]]}, {"generations": [[{"message": REQUEST}]]}),
    langsmith_run(2, "tool", "weather", {"input": "{'city': 'Oslo'}"}, {"output": "rain"}),
    langsmith_run(3, "llm", "model", {"messages": [QUESTION, REQUEST, RESULT]}, {"choices": [{"message": REPLY}]}),
]
POSTS = [{**run, "outputs": {}, "end_time": None} for run in RUNS]
PATCHES = [{key: run[key] for key in ("id", "trace_id", "dotted_order", "outputs", "end_time")} for run in RUNS]


@pytest.mark.parametrize(
    "lines",
    [
        RUNS,
        [{"runs": RUNS}],
        [{**RUNS[0], "child_runs": RUNS[1:]}],
        [{"post": POSTS}, {"patch": PATCHES}],
        [*({"operation": "post", **run} for run in POSTS), *({"operation": "patch", **run} for run in PATCHES)],
    ],
)
def test_langsmith_runs_in_any_wrapping(tmp_path, lines):
    path = write_lines(tmp_path / "runs.jsonl", *lines)
    assert (outlines(path), open_one(path).id) == ([WEATHER], "t1")


def mlflow_span(name, start, kind, inputs, outputs, *children):
    fields = {"mlflow.spanType": kind, "mlflow.spanInputs": inputs, "mlflow.spanOutputs": outputs, "tool_call_id": None}
    return span(name, start, start + 0.5 + len(children), {k: json.dumps(v) for k, v in fields.items()}, *children)


def test_an_mlflow_trace_has_its_session(tmp_path):
    steps = [
        mlflow_span("model", 1, "CHAT_MODEL", {"messages": [QUESTION]}, {"choices": [{"message": REQUEST}]}),
        mlflow_span("weather", 2, "TOOL", {"city": "Oslo"}, "rain"),
        mlflow_span("model", 3, "CHAT_MODEL", {"messages": [QUESTION, REQUEST, RESULT]}, REPLY),
    ]
    spans = flat(mlflow_span("predict", 0, "AGENT", {"question": "Weather in Oslo?"}, "It rains.", *steps))
    info = {"trace_id": "tr-1", "trace_metadata": {"mlflow.trace.session": "chat-1"}}
    path = write_lines(tmp_path / "trace.json", {"info": info, "data": {"spans": spans}})
    assert (outlines(path), open_one(path).id) == ([WEATHER], "chat-1")


def livekit_call(prefix):
    def own(name, start, end, fields, *children):
        return span(name, start, end, {prefix + key: value for key, value in fields.items()}, *children)

    def model(start, history, text, calls=()):
        fields = {"chat_ctx": json.dumps({"items": history}), "response.function_calls": json.dumps(calls)}
        attempts = [chat(start, history, None, name="llm_request", length=0.1, error="Timed out")] if calls else []
        attempts.append(chat(start + 0.2, history, said("assistant", text), name="llm_request"))
        return own("llm_node", start, start + 0.8, {**fields, "response.text": text}, *attempts)

    hello = said("user", "Hello")
    request = {"type": "function_call", "call_id": "c1", "name": "weather", "arguments": '{"city": "Oslo"}'}
    tool = {"function_tool.name": "weather", "function_tool.id": "c1", "function_tool.output": "rain"}
    return span(
        "agent_session",
        0,
        20,
        {},
        own("user_turn", 1, 2, {"user_transcript": "Hello"}),
        own("agent_turn", 2, 3, {"user_input": "Hello", "interrupted": True}, model(2, [hello], "Never said")),
        own("user_turn", 3, 4, {"user_transcript": "Weather in Oslo?"}),
        own(
            "agent_turn",
            4,
            6,
            {"user_input": "Weather in Oslo?"},
            model(4, [hello, QUESTION], "", [request]),
            own("function_tool", 5, 6, tool),
        ),
        own("agent_turn", 6, 9, {"response.text": "It rains."}, model(6, [hello, QUESTION, request], "It rains.")),
    )


@pytest.mark.parametrize("prefix", ["lk.", "lk.pii."])
def test_livekit_shows_what_the_caller_heard(tmp_path, prefix):
    [lines] = shown(tmp_path, livekit_call(prefix))
    assert [line for line in lines if not line.startswith("notice")] == ["user: Hello", *WEATHER]
    assert [step.model for step in opened(tmp_path, livekit_call(prefix)).steps if step.kind == "llm"] == ["m1"] * 3


def test_a_run_that_two_tools_recorded_has_each_call_once(tmp_path):
    at = datetime(2026, 3, 1, 10, tzinfo=UTC).timestamp() - EPOCH
    asked, ran = chat(at + 1, [QUESTION], [REQUEST]), tool("weather", at + 2, at + 3, {"city": "Oslo"}, "rain")
    replied = chat(at + 3, [QUESTION, REQUEST, RESULT], [REPLY])
    save(tmp_path, flat(agent("graph", at, at + 9, asked, ran, replied, session="t1")))
    write_lines(tmp_path / "runs.jsonl", *RUNS)
    assert outlines(tmp_path) == [WEATHER, WEATHER]


def two_turns(restyle=lambda row: row, late=0.0):
    thanks = [QUESTION, REQUEST, RESULT, REPLY, said("user", "Thanks")]
    second = agent("forecaster", 10 + late, 12, chat(11, thanks, said("assistant", "Welcome.")), session="chat-1")
    return [restyle(row) for row in flat(weather_run(late, session="chat-1"), second)]


def test_two_tracers_in_one_kind_of_file_and_one_session_each_give_the_whole_dialogue(tmp_path):
    def restyle(row):
        return {**row, "name": f"my.{row['name']}", "attributes": {**row["attributes"], "my.version": 2}}

    whole = [*WEATHER, "user: Thanks", "agent: Welcome."]
    assert outlines(save(tmp_path, [*two_turns(), *two_turns(restyle, late=0.01)])) == [whole, whole]


def test_a_second_tracer_without_content_is_known_by_its_times(tmp_path):
    def emptied(row):
        return {**row, "attributes": {key: value for key, value in row["attributes"].items() if "messages" not in key}}

    first, second = outlines(save(tmp_path, [*two_turns(), *two_turns(emptied, late=0.01)]))
    assert (first, second) == ([*WEATHER, "user: Thanks", "agent: Welcome."], [WEATHER[1]])


def test_a_check_that_runs_beside_the_agent_is_no_second_tracer(tmp_path):
    check = chat(1.1, [QUESTION], said("assistant", "Safe"), name="screen", attributes={"session.id": "chat-1"})
    assert len(outlines(save(tmp_path, [*two_turns(), *flat(check)]))) == 1


def test_a_langsmith_span_does_not_hold_the_runs_below_it():
    root, *below = RUNS
    spans = read_all({**root, "child_runs": below})
    assert len(spans) == len(RUNS)
    assert "child_runs" not in str(spans)
