"""Voice calls, from Pipecat and from Dograh's fork of it."""

import json
from pathlib import Path

from tests.readers.spans.builders import asks, opened, outlines, returns, said, shown, span
from tracetui.model import LlmCall, Speech
from tracetui.workspace.batch import read_dialogues

SAMPLES = Path(__file__).parents[3] / "sample_exports" / "agents"
TOOLS = [
    {"type": "function", "function": {"name": name}}
    for name in ("get_current_time", "sms", "book", "hang_up", "to_booking", "to_end")
]


def turn(number, start, end, *children, interrupted=False):
    return span(f"turn-{number}", start, end, {"turn.number": number, "turn.was_interrupted": interrupted}, *children)


def stt(start, text, is_final=True):
    return span("stt", start, start + 0.5, {"output": text, "is_final": is_final, "gen_ai.request.model": "nova"})


def tts(start, text):
    return span("tts", start, start + 0.2, {"input": text, "metrics.ttfb": 0.25})


def llm(node, start, messages, output):
    given = json.dumps({"messages": [said("system", f"You are at {node}."), *messages], "tools": TOOLS})
    return span(f"llm-{node}", start, start + 0.5, {"input": given, "output": output, "metrics.ttfb": "NOT_GIVEN"})


def calling(name, call_id):
    return json.dumps({"tool_calls": [{"function_name": name, "tool_call_id": call_id, "arguments": {}}]})


def dograh_call():
    history = [said("assistant", "Hello!"), said("user", "A table, please.")]
    moved = [*history, asks("to_booking", "c1"), returns('{"status": "done"}', "c1")]
    booked = [*moved, asks("book", "c2"), returns('{"status": "done"}', "c2")]
    return span(
        "conversation", 0, 30, {"conversation.id": "417"},
        turn(1, 0, 2, tts(1, "Hello!")),
        turn(
            2, 2, 12,
            stt(2.2, "A tab", is_final=False), stt(3, "A table,"), stt(4, "please."),
            llm("start", 5, history, calling("to_booking", "c1")),
            llm("variable-extraction", 5.6, [said("user", "Extract the name")], '{"name": null}'),
            llm("booking", 6, moved, calling("book", "c2")),
            llm("booking", 7, booked, "**Booked.** Anything else?"),
            tts(7.2, "Booked."), tts(8, "Anything else?"),
            interrupted=True,
        ),
        turn(
            3, 12, 20,
            llm("booking", 13, [*booked, said("user", "The caller is quiet.")], "Bye."), tts(14, "Bye."),
            interrupted=True,
        ),
    )  # fmt: skip


def test_a_dograh_call_reads_as_a_conversation(tmp_path):
    assert shown(tmp_path, dograh_call()) == [
        [
            " -> start",
            "agent: Hello!",
            "user: A table,",
            "user: please.",
            "start -> booking",
            "book() ok {'status': 'done'}",
            "agent: **Booked.** Anything else?",
            "system: The caller is quiet.",
            "agent: Bye.",
        ]
    ]


def test_speech_has_what_was_received_and_interrupted(tmp_path):
    speech = [step for step in opened(tmp_path, dograh_call()).steps if isinstance(step, Speech)]
    assert [step.received for step in speech if step.direction == "heard"] == ["A table, please."] * 2
    assert [step.text for step in speech if step.interrupted] == ["Anything else?"]
    assert [(step.text, round(step.reply_delay, 2)) for step in speech if step.reply_delay] == [("Booked.", 2.95)]


def test_tools_are_grouped_where_that_can_be_told(tmp_path):
    dialogue = opened(tmp_path, dograh_call())
    call = next(step for step in dialogue.steps if isinstance(step, LlmCall))
    assert (dialogue.id, call.agent, call.system_prompt) == ("417", "start", "You are at start.")
    assert [tool.group for tool in call.tools] == ["system", "custom", "custom", "", "pathway", "pathway"]


def test_the_pipecat_sample():
    path = SAMPLES / "table-booking-call.otlp.jsonl"
    (lines,) = outlines(path)
    assert [line.partition(":")[0].partition("(")[0] for line in lines] == [
        *("agent", "user", "check_availability", "agent", "user", "book_table", "agent")
    ]
    (dialogue,), _ = read_dialogues([path])
    spoken = [step for step in dialogue.steps if isinstance(step, Speech) and step.direction == "spoken"]
    assert [(step.interrupted, step.reply_delay and round(step.reply_delay, 2)) for step in spoken] == [
        *((False, None), (False, 0.88), (False, 0.83))
    ]


def test_a_call_that_pipecat_leaves_out_of_a_response_is_taken_from_the_next_prompt(tmp_path):
    history = [said("user", "A table, please.")]
    booked = [*history, asks("book", "c1"), returns("T-1", "c1")]
    dialogue = opened(tmp_path, turn(1, 0, 9, llm("start", 1, history, None), llm("start", 2, booked, "Booked.")))
    first = next(step for step in dialogue.steps if isinstance(step, LlmCall))
    assert [call.name for reply in first.response for call in reply.calls] == ["book"]
    assert [step.result for step in dialogue.steps if step.kind == "tool"] == ["T-1"]
