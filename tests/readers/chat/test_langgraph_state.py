from tests.readers.documents import calls, read_one, said

MESSAGES = [
    {"type": "human", "content": "Refund order 7"},
    {"type": "ai", "content": "", "tool_calls": [{"id": "c", "name": "refund", "args": {"order": 7}}]},
    {"type": "tool", "tool_call_id": "c", "content": "Sent"},
]


def state(length, **fields):
    own, parent = ({"thread_id": "t1", "checkpoint_id": f"k{number}"} for number in (length, length - 1))
    return {"values": {"messages": MESSAGES[:length]}, "checkpoint": own, "parent_checkpoint": parent, **fields}


def test_a_history_is_one_dialogue():
    dialogue = read_one([state(3), state(2), state(1)])
    assert (dialogue.id, said(dialogue)) == ("t1", [("user", "Refund order 7")])
    assert calls(dialogue) == [("refund", {"order": 7}, "Sent", "ok")]


def test_a_pause_and_a_crash_are_shown():
    paused = read_one(state(2, tasks=[{"interrupts": [{"value": "Approve?"}]}])).steps[-1]
    crashed = read_one(state(2, tasks=[{"error": "KeyError('order')"}])).steps[-1]
    assert (paused.topic, paused.details) == ("stopped", [{"value": "Approve?"}])
    assert (crashed.topic, crashed.text) == ("error", "KeyError('order')")


def test_a_snapshot_that_json_wrote_as_a_list_is_a_state():
    config = {"configurable": {"thread_id": "t1"}}
    task = ["id", "tools", [], "KeyError('order')", []]
    snapshot = [{"messages": MESSAGES}, [], config, {}, "2026-03-16", None, [task], []]
    for dialogue in (read_one(snapshot), read_one([snapshot])):
        assert (dialogue.id, dialogue.steps[-1].text) == ("t1", "KeyError('order')")
        assert calls(dialogue) == [("refund", {"order": 7}, "Sent", "ok")]
