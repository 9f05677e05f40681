"""Assembly holds whatever the order, the copies, the losses and the junk."""

import json
import re
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.readers.spans.builders import QUESTION, REPLY, agent, chat, flat, save, span, tool, weather_run
from tests.readers.spans.test_containers import DOCUMENTS
from tests.readers.spans.test_vocabularies import VOCABULARIES
from tests.readers.spans.test_voice import dograh_call
from tests.support import records
from tracetui.model import Message, ToolCall, walk
from tracetui.model.files import InputError
from tracetui.readers.files import read_document
from tracetui.readers.format import JsonFormat
from tracetui.readers.spans import assemble, threads
from tracetui.readers.spans.containers import FORMATS

SAMPLES = Path(__file__).parents[3] / "sample_exports" / "agents"
QUICK = settings(derandomize=True, deadline=None, max_examples=25, database=None)


def spans_in(rows):
    return read_document(json.dumps(rows).encode()).items


RUNS = [
    *(read_document(path.read_bytes()).items for path in sorted(SAMPLES.iterdir())),
    spans_in(flat(dograh_call())),
    spans_in(flat(weather_run())),
]
JUNK = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from(["", "{", "[]", '{"a": 1}', "user", "x"]),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(
            st.sampled_from(["role", "content", "type", "name", "args", "kwargs", "spans"]), inner, max_size=3
        )
    ),
    max_leaves=4,
)


def steps_of(spans):
    return [step for dialogue in assemble(spans) for step in walk(dialogue.steps)]


@QUICK
@given(st.sampled_from(RUNS), st.randoms(use_true_random=False))
def test_order_and_copies_change_nothing(spans, random):
    mixed = [*spans, *random.sample(spans, 3)]
    random.shuffle(mixed)
    assert assemble(mixed) == assemble(spans)


@QUICK
@given(st.sampled_from(RUNS), st.randoms(use_true_random=False))
def test_lost_spans_make_no_new_calls_and_no_clashing_ids(spans, random):
    kept = [span for span in spans if random.random() < 0.7]
    whole = [step.name for step in steps_of(spans) if isinstance(step, ToolCall)]
    for dialogue in assemble(kept):
        steps = list(walk(dialogue.steps))
        assert len({step.id for step in steps}) == len(steps)
        names = [step.name for step in steps if isinstance(step, ToolCall) and step.name in whole]
        assert all(names.count(name) <= whole.count(name) for name in names)


@pytest.mark.parametrize("spans", RUNS)
def test_steps_keep_their_ids_as_spans_arrive(spans):
    arriving = sorted(spans, key=lambda span: span.end or 0)
    final = {step.id: step for step in steps_of(spans)}
    for count in range(1, len(arriving)):
        for step in steps_of(arriving[:count]):
            if isinstance(step, Message) and step.raw.get("name") == "tts":
                continue  # a sentence that is spoken before the model has finished gives way to the whole reply
            if isinstance(step, Message):
                assert final[step.id].text == step.text
            elif step.kind != "event":
                assert step.id in final


@pytest.mark.parametrize("spans", RUNS)
def test_the_best_piece_of_a_trace_gives_the_key_of_the_whole(spans):
    for trace_id, thread in threads(spans).items():
        assert min(threads([span])[trace_id] for span in spans if span.trace_id == trace_id).key == thread.key


@settings(QUICK, max_examples=150)
@given(st.data())
def test_junk_in_an_attribute_breaks_nothing(data):
    told = [
        flat(span("main", 0, 4, {}, *(span(name, 1, 2, fields) for name, fields in run)))
        for run in VOCABULARIES.values()
    ]
    spans = data.draw(st.sampled_from([*map(spans_in, told), *RUNS[2:]]))
    victim = data.draw(st.sampled_from([span for span in spans if span.attributes]))
    spoilt = {**victim.attributes, data.draw(st.sampled_from(sorted(victim.attributes))): data.draw(JUNK)}
    spans = [replace(span, attributes=spoilt) if span is victim else span for span in spans]
    assert threads(spans).keys() == {trace for dialogue in assemble(spans) for trace in dialogue.traces}


def spoil(value, data):
    if not value or not isinstance(value, dict | list) or data.draw(st.integers(0, 5)) == 0:
        return data.draw(JUNK)
    key = data.draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value))))
    copy = value.copy()
    copy[key] = spoil(value[key], data)
    return copy


@settings(QUICK, max_examples=200)
@given(st.sampled_from(sorted(DOCUMENTS)), st.data())
def test_junk_in_a_container_is_read_or_refused(name, data):
    document = spoil(json.loads(json.dumps(DOCUMENTS[name])), data)
    for value in document if isinstance(document, list) else [document]:
        for format in FORMATS:
            if isinstance(format, JsonFormat) and format.recognises(value):
                try:
                    spans = list(format.read(value))
                except InputError:
                    continue
                assert {span.trace_id for span in spans} == {t for dialogue in assemble(spans) for t in dialogue.traces}


def test_spans_that_are_their_own_ancestors(tmp_path):
    rows = flat(weather_run())
    rows[0]["parent_span_id"] = rows[-1]["span_id"]
    rows[1]["parent_span_id"] = rows[1]["span_id"]
    (dialogue,) = records("show", save(tmp_path, rows))
    assert [step["kind"] for step in dialogue["steps"]] == ["message", "llm", "tool", "llm", "message"]


@pytest.mark.parametrize(
    "level", [lambda n, below: agent("a", 0, 9, below), lambda n, below: tool(f"t{n}", 0, 9, {}, "", below)]
)
def test_a_very_deep_tree_loses_nothing(level):
    run = chat(1, [QUESTION], REPLY)
    for number in range(2000):
        run = level(number, run)
    rows = flat(run)
    steps = steps_of(spans_in(rows))
    assert [step.text for step in steps if isinstance(step, Message)] == ["Weather in Oslo?", "It rains."]
    assert sum(isinstance(step, ToolCall) for step in steps) == sum("execute_tool" in row["name"] for row in rows)


def test_spans_with_equal_times_are_taken_in_file_order(tmp_path):
    sample = SAMPLES / "accounting-assistant.jsonl"
    coarse = tmp_path / "coarse.jsonl"
    coarse.write_text(re.sub(r"(T\d\d:\d\d:\d\d)\.\d+", r"\1", sample.read_text("utf-8")), "utf-8")

    def calls(path):
        [dialogue] = records("show", path)
        return sorted(step["name"] for step in dialogue["steps"] if step["kind"] == "tool")

    assert calls(coarse) == calls(sample)
