"""Bare messages are read by a shorter way, which must lead to the same place."""

import random

from tests.readers.documents import read_one

TEXTS = ("Hi", "", " ", None, "<think>Hm</think>Yes", "Bye ###STOP###", '{"error": "no"}', "[1]", 7, ["a"])


def messages(chance):
    """One, and usually the results of its calls."""

    def rarely(usual, *others):
        return chance.choice(others) if chance.random() < 0.15 else usual

    calls = [
        {
            "id": rarely(f"c{n}", "c0", "", 3),
            "function": {
                "name": rarely("find", "final_answer", "transfer_to_bob", ""),
                "arguments": rarely('{"n": 1}', "{", None),
            },
        }
        for n in range(chance.choice((0, 0, 1, 1, 2)))
    ]
    odd = ({"name": "bob"}, {"refusal": None}, {"refusal": "No"}, {"parts": []}, {"error": "Crashed"}, {"name": "find"})
    role = rarely("assistant" if calls else "user", "assistant", "user", "tool", "system", "Bob", "operator")
    yield {"role": role, "content": chance.choice(TEXTS), "tool_calls": calls, **rarely({}, *odd)}
    for call in rarely(calls, calls[::-1], calls[1:], calls * 2):
        yield {
            "role": "tool",
            "tool_call_id": rarely(call["id"], "c1", None),
            "content": chance.choice(TEXTS),
            **rarely({}, *odd),
        }


def test_a_field_that_means_nothing_changes_nothing():
    for seed in range(300):
        chance = random.Random(seed)
        log = [{"role": "user", "content": "Hi"}, *(each for _ in range(8) for each in messages(chance))]
        assert read_one({"messages": log}) == read_one({"messages": [{**each, "n": 1} for each in log]}), seed
