"""LangGraph's handoffs, pauses and agents, reduced from the spans that its instrumentations write."""

import json

import pytest

from tests.readers.spans.builders import asks, chat, opened, returns, said, shown, span, tool
from tracetui.model import Message, ToolCall

ASK, DONE = said("user", "Refund order 7"), said("assistant", "Refunded.")
REFUND, REFUNDED = asks("refund", "c1", amount=5), returns("RF-1", "c1")
INTERRUPT = "(Interrupt(value={'approve': 5}, id='b4'),)"
PAUSED = 'notice: Paused for a person\'s decision: {"approve": 5}'
RESUMED = "notice: Resumed with the answer: true"


def tagged(node, **metadata):
    node["attributes"]["metadata"] = json.dumps({"thread_id": "t1", **metadata})
    return node


def chain(name, start, end, given, *children, node=False, **more):
    made = span(name, start, end, {"input.value": json.dumps(given)}, *children, **more)
    return tagged(made, langgraph_node=name, langgraph_checkpoint_ns=f"{name}:1") if node else tagged(made)


def message(content):
    return {"type": "tool", "content": content, "tool_call_id": "c1"}


def command(goto, content, graph="__parent__"):
    return {"graph": graph, "update": {"messages": [ASK, message(content)]}, "resume": None, "goto": goto}


def raised(text, how):
    return {"events": [("exception", {"exception.message": text})]} if how == "event" else {"error": text}


def paused_run(how="event"):
    refund = tagged(tool("refund", 2, 3, {"amount": 5}, **raised(INTERRUPT, how)), langgraph_checkpoint_ns="tools:1")
    tools = chain("tools", 2, 3, {}, refund, node=True, **raised(INTERRUPT, how))
    return chain("LangGraph", 0, 4, {"messages": [ASK]}, chat(1, [ASK], REFUND), tools)


def resumed_run(amount=5):
    refund = tagged(tool("refund", 6, 7, {"amount": amount}, "RF-1"), langgraph_checkpoint_ns="tools:1")
    tools = chain("tools", 6, 7, {"messages": [ASK]}, refund, node=True)
    resume = {"graph": None, "update": None, "resume": True, "goto": []}
    return chain("LangGraph", 5, 9, resume, tools, chat(8, [ASK, REFUND, REFUNDED], DONE))


@pytest.mark.parametrize("how", ["event", "status"])
def test_a_paused_and_resumed_call_is_one_call(tmp_path, how):
    expected = ["user: Refund order 7", "refund(amount=5) ok RF-1", PAUSED, RESUMED, "agent: Refunded."]
    assert shown(tmp_path, paused_run(how), resumed_run()) == [expected]


def test_a_script_that_is_run_again_after_a_pause_begins_a_new_dialogue(tmp_path):
    again = chain("LangGraph", 10, 14, {"messages": [ASK]}, chat(11, [ASK], DONE))
    assert len(shown(tmp_path, paused_run(), again)) == 2


def review():
    asking = chain("review", 2, 3, {}, node=True, **raised(INTERRUPT, "event"))
    return chain("LangGraph", 0, 4, {"messages": [ASK]}, chat(1, [ASK], REFUND), asking, tool("other", 0, 0.5, {}, "x"))


@pytest.mark.parametrize("run", [paused_run, review])
def test_a_call_that_waits_for_a_person_has_not_failed(tmp_path, run):
    call = next(step for step in opened(tmp_path, run()).steps if getattr(step, "name", "") == "refund")
    assert (call.status, call.result_recorded) == ("ok", False)


def test_arguments_that_the_person_changed_are_the_ones_shown(tmp_path):
    (lines,) = shown(tmp_path, review(), resumed_run(amount=4))
    assert [line for line in lines if "refund(" in line] == ["refund(amount=4) ok RF-1"]


def test_a_call_that_the_person_rejected_did_not_work(tmp_path):
    resume = {"graph": None, "update": None, "resume": {"decisions": [{"type": "reject"}]}, "goto": []}
    after = chat(8, [ASK, REFUND, returns("Not now", "c1")], said("assistant", "Sorry."))
    (lines,) = shown(tmp_path, review(), chain("LangGraph", 5, 9, resume, chain("review", 6, 7, {}, node=True), after))
    assert "refund(amount=5) error Not now" in lines


@pytest.mark.parametrize("wrap", [lambda value: value, lambda value: {"output": value}])
@pytest.mark.parametrize(
    ("returned", "expected"),
    [
        (command("refunds", "Over to refunds"), " -> refunds"),
        (command([{"node": "refunds", "arg": {}}], "Over to refunds"), " -> refunds"),
        (command("refunds", '{"id": 1}'), "escalate() ok {'id': 1}"),
        (command([], "Saved", graph=None), "escalate() ok Saved"),
        (command("__end__", "Closed"), "escalate() ok Closed"),
        (message("Saved"), "escalate() ok Saved"),
    ],
)
def test_a_command_is_a_handoff_or_gives_its_message_and_never_the_state(tmp_path, wrap, returned, expected):
    call = tool("escalate", 1, 2, {}, json.dumps(wrap(returned)))
    tools = span("tools", 0, 3, {}, call, error="", **raised("ParentCommand(Command(graph='__parent__'))", "event"))
    assert shown(tmp_path, tools) == [[expected]]


@pytest.mark.parametrize(("graph", "expected"), [("clerk", "clerk"), ("LangGraph", "refunds")])
def test_an_agent_has_the_name_of_its_graph_or_of_the_node_that_it_fills(tmp_path, graph, expected):
    inner = chain(graph, 1, 4, {}, chain("agent", 2, 3, {}, chat(2, [ASK], DONE), node=True))
    dialogue = opened(tmp_path, chain("LangGraph", 0, 5, {}, chain("refunds", 1, 4, {}, inner, node=True)))
    assert [step.author for step in dialogue.steps if isinstance(step, Message)][-1] == dialogue.agent == expected
    assert not any(key.startswith("langgraph") for key in dialogue.meta)


def test_flattened_metadata_names_the_thread_and_the_sub_agent(tmp_path):
    names = {"langfuse.observation.metadata.lc_agent_name": '"policy"', "langsmith.metadata.thread_id": "t9"}
    dialogue = opened(tmp_path, tool("ask", 0, 4, {}, "yes", span("policy", 1, 3, names, chat(2, [ASK], DONE))))
    assert dialogue.id == "t9"
    assert [step.agent for step in dialogue.steps if isinstance(step, ToolCall)] == ["policy"]
