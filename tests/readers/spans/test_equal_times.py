"""A store that keeps whole seconds gives many spans one time, and lists them in any order."""

import random

import pytest

from tests.readers.spans.builders import agent, asks, chat, flat, opened, outlines, returns, said, save, span, tool


def turns(with_ids):
    """Two turns of one session. The same look-up is made in both, and twice in the first."""
    history, time = [], 0
    for question, orders in (("Where is 7?", (7, 8, 7)), ("And now?", (7,))):
        history, began, steps = [*history, said("user", question)], time, []
        for order in orders:
            call_id = f"c{time}" if with_ids else None
            request = asks("find", call_id, order=order)
            steps += [
                chat(time + 1, history, request),
                tool("find", time + 2, time + 2.5, {"order": order}, f"at {order}", call_id=call_id),
            ]
            history, time = [*history, request, returns(f"at {order}", call_id)], time + 2
        steps.append(chat(time + 1, history, reply := said("assistant", f"It is there ({time}).")))
        history, time = [*history, reply], time + 2
        yield agent("desk", began, time, *steps, session="0123456789abcdef")


@pytest.mark.parametrize("with_ids", [True, False])
@pytest.mark.parametrize("tick", [3, 5, 1000])
def test_coarse_times_in_any_order_give_the_same_dialogue(tmp_path, with_ids, tick):
    spans = flat(*turns(with_ids))
    expected = outlines(save(tmp_path, spans))
    assert sum("find(" in line for line in expected[0]) == 4
    for row in spans:
        for key in ("start_time", "end_time"):
            row[key] -= row[key] % (tick * 10**9)
    for seed in range(6):
        random.Random(seed).shuffle(spans)
        assert outlines(save(tmp_path, spans)) == expected, seed


def with_sub_agent_and_handoff():
    """No session: only its history ties the second turn to the first."""
    asked, request, task = [said("user", "Where is 7?")], asks("clerk", "c1"), [said("user", "Find 7")]
    clerk = tool("clerk", 2, 4, {}, "Here", agent("clerk", 2.1, 3.9, chat(3, task, said("assistant", "Here"))))
    history = [*asked, request, returns("Here", "c1")]
    yield agent(
        "desk", 0, 6, chat(1, asked, request), clerk, chat(5, history, reply := said("assistant", "It is here."))
    )
    history += [reply, said("user", "Refund it")]
    handoff = span("handoff", 9, 9.5, {"gen_ai.operation.name": "agent_handoff", "gen_ai.handoff.to_agent": "till"})
    desk = agent("desk", 7, 10, chat(8, history, asks("transfer_to_till", "c2")), handoff)
    retold = [*history, said("user", "For context: desk handed over")]
    yield span("run", 7, 13, {}, desk, agent("till", 11, 13, chat(12, retold, said("assistant", "Refunded."))))


def with_one_call_by_two_agents():
    def work(name, time):
        asked, request = [said("system", name), said("user", "Convert 5")], asks("convert", value=5)
        reply = chat(time + 2, [*asked, request, returns("8")], said("assistant", f"{name} got 8."), length=3)
        return chat(time, asked, request, length=1.4), tool("convert", time + 1.5, time + 1.6, {"value": 5}, "8"), reply

    yield agent("team", 0, 30, *work("planner", 1.3), *work("analyst", 10.3))


@pytest.mark.parametrize(("traces", "tick"), [(with_sub_agent_and_handoff, 1000), (with_one_call_by_two_agents, 3)])
def test_nothing_is_shown_twice(tmp_path, traces, tick):
    spans = flat(*traces())
    [expected] = outlines(save(tmp_path, spans))
    for row in spans:
        for key in ("start_time", "end_time"):
            row[key] -= row[key] % (tick * 10**9)
    for seed in range(8):
        random.Random(seed).shuffle(spans)
        assert outlines(save(tmp_path, spans)) == [expected], seed


def test_an_order_that_nothing_tells_is_said_to_be_unknown(tmp_path):
    for second, is_unknown in ((1, True), (2, False)):
        dialogue = opened(
            tmp_path, agent("desk", 0, 3, chat(1, None, None), chat(second, None, None), tool("find", 2.6, 3))
        )
        assert any("order of the steps" in gap for gap in dialogue.gaps) == is_unknown
