import json

import pytest

from tests.readers.documents import calls, kinds, read_one, said
from tests.support import run
from tracetui.model import Handoff, Speech
from tracetui.readers.files import may_hold_traces, read_document

TOKEN = "3f1c9a52-7be0-4d11-9c33-aa01d2e4f5b6"
LINK = f"https://voice.example.com/api/v1/public/download/workflow/{TOKEN}/recording"
DONE = "{'status': 'done'}"


def event(second, kind, **payload):
    return {"type": f"rtf-{kind}", "payload": payload, "timestamp": f"2026-03-16T09:00:{second:06.3f}+00:00"}


def start(second, name, **payload):
    return event(second, "function-call-start", function_name=name, tool_call_id=name, **payload)


def end(second, name, result):
    return event(second, "function-call-end", function_name=name, tool_call_id=name, result=result)


def moved(second):
    return event(second, "node-transition", node_name="Booking", previous_node_name="Greeting")


def a_run(*events, **fields):
    logs = {"realtime_feedback_events": list(events)}
    return {
        "id": 7,
        "workflow_id": 2,
        "is_completed": True,
        "created_at": "2026-03-16T09:00:00Z",
        "logs": logs,
        **fields,
    }


def test_a_call():
    dialogue = read_one(
        a_run(
            event(1, "user-transcription", text="A ta", final=False),
            event(2, "user-transcription", text="A table, please", final=True),
            event(2.4, "ttfb-metric", ttfb_seconds=0.4, processor="OpenAILLMService#0", model="gpt-4.1"),
            start(3, "find_table", arguments={"guests": 4}),
            end(4, "find_table", "{'free': True, 'area': None}"),
            event(5, "latency-measured", latency_seconds=3.1),
            event(6, "bot-text", text="We have one."),
            event(7, "pipeline-error", error="TTS quota exceeded", fatal=True),
        )
    )
    assert (dialogue.format, dialogue.id, dialogue.model) == ("dograh", "7", "gpt-4.1")
    assert said(dialogue) == [("user", "A table, please"), ("agent", "We have one.")]
    assert calls(dialogue) == [("find_table", {"guests": 4}, {"free": True, "area": None}, "ok")]
    assert dialogue.steps[2].duration == 1
    speech = [
        (step.direction, step.first_byte, step.reply_delay) for step in dialogue.steps if isinstance(step, Speech)
    ]
    assert speech == [("heard", None, None), ("spoken", 0.4, 3.1)]
    assert (dialogue.steps[-1].topic, dialogue.steps[-1].text) == ("error", "TTS quota exceeded (fatal)")


def test_a_delay_logged_after_the_reply():
    steps = read_one(a_run(event(1, "bot-text", text="Hi"), event(2, "latency-measured", latency_seconds=2))).steps
    assert steps[0].reply_delay == 2


def test_what_the_run_did_not_record_is_not_a_fault():
    silent, lost, cut = read_one(a_run(start(1, "a"), end(2, "a", None), end(3, "b", "4"), start(4, "c"))).steps
    assert (silent.arguments_recorded, silent.result_recorded, silent.status) == (False, False, "ok")
    assert (lost.name, lost.result, cut.status) == ("b", "4", "unanswered")


@pytest.mark.parametrize(
    "events",
    [
        [start(2, "book"), moved(2.1), end(2.2, "book", DONE)],
        [start(2, "book"), end(2.1, "book", DONE), moved(2.2)],
        [moved(2), start(2.1, "book"), end(2.2, "book", DONE)],
        [start(2, "book"), event(2.1, "bot-text", text="One moment"), moved(2.2), end(2.3, "book", DONE)],
    ],
)
def test_a_pathway_call_is_its_transition_and_a_custom_one_stays(events):
    dialogue = read_one(a_run(start(0, "send_sms"), end(1, "send_sms", DONE), *events))
    assert [name for name, *_ in calls(dialogue)] == ["send_sms"]
    handoffs = [(step.source, step.target, step.tool) for step in dialogue.steps if isinstance(step, Handoff)]
    assert handoffs == [("Greeting", "Booking", "book")]


def test_an_empty_transcription_is_speech_but_no_message():
    assert kinds(read_one(a_run(event(1, "user-transcription", text="", final=True)))) == ["speech"]


def test_the_token_and_public_links_are_only_in_the_recordings_location(tmp_path):
    record = a_run(
        start(1, "send_sms", arguments={"text": f"Listen: {LINK}"}),
        end(2, "send_sms", repr({"sent": TOKEN})),
        public_access_token=TOKEN,
        recording_url="recordings/7.wav",
        recording_public_url=LINK,
        transcript_public_url=LINK.replace("recording", "transcript"),
        gathered_context={"note": f"see {LINK}", "trace_url": "https://traces.example.com/t/1", "call_tags": ["vip"]},
    )
    dialogue = read_one(record)
    assert [(file.name, file.location) for file in dialogue.attachments] == [("recording.wav", LINK)]
    assert dialogue.meta["gathered_context"] == {"note": "see <masked>", "call_tags": ["vip"]}
    path = tmp_path / "run.json"
    path.write_text(json.dumps(record))
    shown = [
        repr(dialogue),
        repr([step.raw for step in dialogue.steps]),
        run("show", path).stdout,
        run("show", path, "--json").stdout,
    ]
    assert not [text for text in shown if TOKEN in text or "voice.example.com" in text]


def test_a_list_of_runs_says_where_the_dialogues_are():
    reading = read_document(json.dumps({"runs": [{"id": 1, "workflow_id": 2, "is_completed": True}]}).encode())
    assert "without their dialogues" in str(reading.faults[0].cause)


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("times", "seconds"),
    [("", None), ("[2026-03-16T09:00:00Z] ", None), ("[2026-03-16T09:00:00Z -> 2026-03-16T09:00:02Z] ", 2)],
)
def test_a_transcript(times, seconds, newline):
    text = f"{times}assistant: Hello.\nHow can I help?\n{times}user: A table: for two\n".replace("\n", newline)
    [dialogue] = read_document(text.encode()).items
    assert said(dialogue) == [("agent", "Hello.\nHow can I help?"), ("user", "A table: for two")]
    assert (dialogue.steps[0].start is not None, dialogue.steps[0].duration) == (bool(times), seconds)


def test_a_settings_file_is_no_transcript():
    assert not may_hold_traces(b"user: root\nport: 22\n")
