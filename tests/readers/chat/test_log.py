import pytest

from tests.readers.documents import calls, kinds, read_all, read_one, said
from tests.support import agent, call, system, user
from tracetui.readers.files import read_document

HELLO = user("Hi") + agent("Hello")


def ask(*requests):
    """One message with parallel calls, each given as (id, name, number)."""
    listed = [{"id": id, "function": {"name": name, "arguments": {"n": n}}} for id, name, n in requests]
    return {"role": "assistant", "tool_calls": listed}


def reply(call_id, content, **fields):
    return {"role": "tool", "tool_call_id": call_id, "content": content, **fields}


@pytest.mark.parametrize(
    "lines",
    [
        [HELLO],
        HELLO,
        [{"messages": HELLO}],
        [[{"messages": HELLO}]],
        [{"simulations": [{"messages": HELLO}]}],
        [{"message": message, "timestamp": "2025-01-01T10:00:00Z"} for message in HELLO],
        [{"request": {"messages": user("Hi")}, "response": {"choices": [{"message": agent("Hello")[0]}]}}],
        [{"responses_create_params": {"input": user("Hi")}, "response": {"output": agent("Hello")}}],
        [{"model": "m", "input": "Hi", "output": agent("Hello"), "object": "response"}],
        [{"messages": HELLO, "response": agent("Hello")[0]}],
    ],
)
def test_every_container_gives_the_same_dialogue(lines):
    assert said(read_one(*lines)) == [("user", "Hi"), ("agent", "Hello")]


def test_each_line_may_be_a_dialogue():
    first, second = read_all({"messages": HELLO, "id": "a"}, user("Bye"))
    assert (first.id, first.title, second.id, second.title) == ("a", "Hi", "", "Bye")


@pytest.mark.parametrize(
    ("messages", "results"),
    [
        ([ask(("a", "f", 1), ("b", "f", 2)), reply("b", "two"), reply("a", "one")], ["one", "two"]),
        ([ask(("a", "f", 1)), reply("a", "one"), ask(("a", "g", 2)), reply("a", "two")], ["one", "two"]),
        ([ask(("a", "f", 1)), ask(("a", "f", 2)), reply("a", "two")], [None, "two"]),
        ([ask(("a", "f", 1), ("a", "f", 2)), reply("a", "one"), reply("a", "two")], ["one", "two"]),
        ([ask(("a", "f", 1), ("a", "g", 2)), reply("a", "two", name="g")], [None, "two"]),
        ([ask(("a", "f", 1), ("b", "f", 2)), reply("b", "two")], [None, "two"]),
        ([ask(("", "f", 1), ("", "g", 2)), reply("", "two", name="g"), reply("", "one")], ["one", "two"]),
        ([ask(("", "f", 1)), *user("Well?"), ask(("", "f", 2)), reply("", "two")], [None, "two"]),
        ([ask(("a", "f", 1)), reply("x", "one", name="f")], ["one"]),
        ([ask(("a", "f", 1)), reply("x", "stray", name="f"), reply("a", "one")], ["one"]),
        ([ask(("a", "f", 1)), reply("x", "stray")], [None]),
    ],
)
def test_results_find_their_calls(messages, results):
    found = calls(read_one(messages))
    assert [(result, status) for *_, result, status in found] == [(r, "ok" if r else "unanswered") for r in results]


def test_what_cannot_be_placed_stays_visible():
    _, stray, unknown = read_one([*user("Hi"), reply("c9", "[1]"), {"type": "checkpoint"}]).steps
    assert (stray.text, stray.details) == ("A result with no call before it: c9", [1])
    assert unknown.text == "Not a message: checkpoint"


def test_failures_are_known_by_flag_or_by_wording():
    flagged = {
        "role": "user",
        "content": [{"type": "tool_result", "tool_use_id": "a", "content": "No", "is_error": True}],
    }
    steps = read_one([ask(("a", "f", 1)), flagged, *call("g", {}, "Error: full")]).steps
    assert [(step.status, step.error) for step in steps] == [("error", "No"), ("error", "Error: full")]


def test_values_are_decoded_but_utterances_are_not():
    dialogue = read_one(call("f", {"id": "4", "rows": "[1]"}, "{'city': '\\u041c'}") + agent("[711, 407]"))
    assert calls(dialogue) == [("f", {"id": "4", "rows": [1]}, {"city": "М"}, "ok")]
    assert said(dialogue) == [("agent", "[711, 407]")]


def test_broken_arguments_are_kept_as_written():
    broken, empty = read_one(call("f", '{"id": ', "no") + call("g", "", "yes")).steps
    assert (broken.arguments, broken.malformed, empty.malformed) == ({}, '{"id":', "")


def test_step_ids_survive_growth():
    messages = system("Be brief") + user("Hi") + call("f", {}, "1") + agent("One") + user("More") + call("f", {}, "2")
    ids = [step.id for step in read_one(messages).steps]
    assert len(set(ids)) == len(ids)
    for length in range(1, len(messages)):
        earlier = [step.id for step in read_one(messages[:length]).steps]
        assert earlier == ids[: len(earlier)]


def test_a_tau_bench_result_has_its_verdict_and_no_stop_mark():
    run = {
        "task_id": 3,
        "trial": 0,
        "reward": 0.0,
        "info": {"task": {"actions": []}},
        "traj": HELLO + user("###STOP###"),
    }
    stopped, thanked = read_all([run, {**run, "traj": user("Thanks! ###STOP###")}])
    assert (stopped.format, stopped.meta) == ("tau-bench", {"task": 3, "trial": 0, "reward": 0.0})
    assert said(stopped) == [("user", "Hi"), ("agent", "Hello")]
    assert stopped.steps[-1].details == {"actions": []}
    assert said(thanked) == [("user", "Thanks!")]


def test_a_run_that_crashed_shows_why():
    [step] = read_one({"task_id": 3, "traj": [], "info": {"error": "rate limit"}}).steps
    assert (step.topic, step.text) == ("error", "rate limit")


def test_a_response_gives_a_model_step():
    thought = {"type": "reasoning", "summary": [{"type": "summary_text", "text": "Greet"}]}
    response = {"model": "m-1", "usage": {"input_tokens": 7, "output_tokens": 2}, "output": [thought, *agent("Hello")]}
    dialogue = read_one({"request": {"instructions": "Be brief", "input": user("Hi")}, "response": response})
    assert kinds(dialogue) == ["message", "message", "llm", "message"]
    llm = dialogue.steps[2]
    assert (dialogue.model, llm.input_tokens, llm.output_tokens, llm.system_prompt) == ("m-1", 7, 2, "Be brief")
    assert ([message.text for message in llm.history], llm.response[0].reasoning) == (["Hi"], "Greet")


def test_only_a_message_with_reasoning_or_usage_gets_a_model_step():
    dialogue = read_one([*HELLO, {"role": "assistant", "content": "Bye", "reasoning_content": "Leave"}])
    assert kinds(dialogue) == ["message", "message", "llm", "message"]


def test_a_hosted_search_is_not_unanswered():
    search = {"type": "web_search_call", "id": "w", "status": "completed", "action": {"query": "Oslo"}}
    _, step = read_one([*user("News?"), search]).steps
    assert (step.name, step.arguments, step.status, step.result_recorded) == (
        "web_search",
        {"query": "Oslo"},
        "ok",
        False,
    )


def test_pseudo_tools_become_what_they_stand_for():
    dialogue = read_one(
        call("transfer_to_billing", {"order": 1}, {"assistant": "Billing"})
        + call("transfer_to_human_agents", {}, "Transfer successful")
        + call("final_answer", {"answer": "Done"})
    )
    assert kinds(dialogue) == ["handoff", "tool", "message"]
    assert (dialogue.steps[0].target, dialogue.steps[0].arguments) == ("Billing", {"order": 1})
    assert said(dialogue) == [("agent", "Done")]


def test_keys_stay_out_of_the_details():
    dialogue = read_one({"messages": HELLO, "api_key": "hunter2", "max_tokens": 5, "metadata": {"token": "hunter2"}})
    assert "hunter2" not in str(dialogue.meta)
    assert dialogue.meta["max_tokens"] == 5


@pytest.mark.parametrize("data", [b'[{"name": "Ann", "role": "user"}]', b'{"messages": ["a"]}', b'{"data": []}'])
def test_other_data_is_not_taken_for_a_log(data):
    assert read_document(data).items == []
