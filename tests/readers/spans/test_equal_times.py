"""A store that keeps whole seconds gives many spans one time, and lists them in any order."""

import random

import pytest

from tests.readers.spans.builders import agent, asks, chat, flat, outlines, returns, said, save, tool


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
