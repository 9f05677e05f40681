import json

from tests.readers.documents import read_one, said
from tests.support import agent, records, run, user

BY_USER = [
    {"role": "user", "content": None, "tool_calls": [{"id": "u1", "name": "reboot", "arguments": {"pin": "X-9917"}}]},
    {"role": "tool", "id": "u1", "content": "Error: no power", "requestor": "user", "error": True},
]


def results(messages, implementation="llm_agent"):
    return {
        "info": {
            "agent_info": {"implementation": implementation, "llm": "m-1"},
            "environment_info": {"domain_name": "telecom", "policy": "Be kind.", "tool_defs": None},
        },
        "tasks": [{"id": "t1", "ticket": "No signal since Monday."}],
        "simulations": [{"id": "s1", "task_id": "t1", "termination_reason": "user_stop", "messages": messages}],
    }


def test_the_policy_is_the_prompt_and_the_task_stands_at_the_end():
    dialogue = read_one(results(user("Hi") + agent("Hello")))
    assert said(dialogue) == [("system", "Be kind."), ("user", "Hi"), ("agent", "Hello")]
    assert (dialogue.model, dialogue.meta["task"], dialogue.steps[-1].details["id"]) == ("m-1", "t1", "t1")


def test_only_an_agent_with_no_user_is_given_the_ticket():
    assert said(read_one(results([], "llm_agent_solo"))) == [("system", "Be kind.\n\nNo signal since Monday.")]


def test_the_users_own_call_is_marked_and_is_not_the_agents_fault(tmp_path):
    path = tmp_path / "results.json"
    path.write_text(json.dumps(results(user("Hi") + agent("Please restart it.") + BY_USER + user("It is dead."))))
    [dialogue] = records("show", path)
    [call] = [step for step in dialogue["steps"] if step["kind"] == "tool"]
    assert (call["name"], call["agent"], call["status"]) == ("reboot", "user", "error")
    assert [finding for finding in records("check", path) if finding["step"] == call["id"]] == []


def test_a_case_does_not_expect_the_users_own_call(tmp_path):
    good, other, case = (tmp_path / name for name in ("good.json", "other.json", "signal.case.yaml"))
    fixed = [BY_USER[0], {**BY_USER[1], "content": "Restarted", "error": False}]
    opening, closing = user("I have no signal") + agent("Please restart it."), user("It works.") + agent("Good.")
    good.write_text(json.dumps(results(opening + fixed + closing)))
    other.write_text(json.dumps(results(opening + closing)))
    assert run("case", good, "-o", case).exit_code == 0
    assert "reboot" not in case.read_text("utf-8")
    assert run("test", case, other).exit_code == 0
