"""Logs that follow no provider: a message to a line, roles of their own, and their own word for a crash."""

import pytest

from tests.readers.documents import open_all, read_all, read_one, said, write_lines
from tests.support import agent, call, records, run, system, user
from tracetui.readers.spans.prompts import read_response

HELLO = user("Hi") + agent("Hello")


def tagged(messages, **fields):
    return [{**message, **fields} for message in messages]


@pytest.mark.parametrize("key", ["chat_id", "conversationId", "session", "thread_id", "user_id"])
def test_lines_are_grouped_by_the_id_that_they_carry(key):
    first, second = tagged(HELLO, **{key: 1}), tagged(user("Bye") + agent("See you"), **{key: 2})
    dialogues = read_all(first[0], second[0], first[1], second[1])
    assert [(each.id, each.title, len(each.steps)) for each in dialogues] == [("1", "Hi", 2), ("2", "Bye", 2)]


def test_a_result_without_an_id_follows_its_call():
    request, result = call("find", {}, "found")
    first, second = read_all(*tagged([request], chat_id="a"), *tagged(HELLO, chat_id="b"), result)
    assert (first.steps[0].result, len(second.steps)) == ("found", 2)


def test_without_ids_only_a_repeated_prompt_starts_a_conversation():
    assert len(read_all(*system("Be brief"), *HELLO, *system("Be brief"), *HELLO)) == 2
    assert len(read_all(*system("Be brief"), *HELLO, *system("It is late"), *HELLO)) == 1
    assert len(read_all(*tagged(user("Hi"), user_id="ann"), *tagged(agent("Hello"), user_id="bot"))) == 1


def test_lone_messages_among_whole_dialogues_stay_together(tmp_path):
    whole = [{"id": str(number), "messages": user(f"Question {number}")} for number in range(4)]
    dialogues = open_all(write_lines(tmp_path / "log.jsonl", *whole[:3], *tagged(HELLO, chat_id="x"), whole[3]))
    assert {each.id: len(each.steps) for each in dialogues} == {"0": 1, "1": 1, "2": 1, "3": 1, "x": 2}


@pytest.mark.parametrize(
    ("written", "role"),
    [("client", "user"), ("Caller", "user"), ("Клиент", "user"), ("бот", "agent"), ("оператор", "operator")],
)
def test_roles_as_applications_spell_them(written, role):
    dialogue = read_one([{"role": written, "content": "Hi"}])
    assert (said(dialogue), dialogue.unread) == ([(role, "Hi")], 0)


@pytest.mark.parametrize(("other", "role"), [(agent("Hello"), "user"), (user("Hello"), "agent")])
def test_a_guess_at_a_role_is_shown_and_reported(tmp_path, other, role):
    path = write_lines(tmp_path / "log.json", [{"role": "tenant", "content": "Hi"}, *other])
    guess, message, _ = records("show", path)[0]["steps"]
    assert ("`tenant` is unknown" in guess["text"], message["role"]) == (True, role)
    told = run("check", path).stderr
    assert "log.json: the role tenant is unknown" in told and "skipped" not in told


@pytest.mark.parametrize(
    "reply",
    [
        agent("<think>Greet them</think>\nHello"),
        agent("Greet them</think>Hello"),
        agent("Greet them\n</think>\n\nHello"),
        [*tagged(agent("Greet them"), channel="analysis"), *agent("Hello")],
        [{"role": "reasoning", "content": "Greet them"}, *agent("Hello")],
    ],
)
def test_reasoning_is_not_speech(reply):
    dialogue = read_one(user("Hi") + reply)
    assert said(dialogue) == [("user", "Hi"), ("agent", "Hello")]
    assert dialogue.steps[1].response[0].reasoning == "Greet them"


@pytest.mark.parametrize("text", ["Split it at `</think>` first.", "The tag </think> ends it."])
def test_a_reply_may_speak_of_the_closing_tag(text):
    assert said(read_one(user("Hi") + agent(text)))[1] == ("agent", text)


def test_a_reply_without_a_role_keeps_its_reasoning_apart_but_structured_output_is_whole():
    [quiet] = read_response([], [{"completion": "", "reasoning": "Not for me"}])
    [data] = read_response([], [{"verdict": "spam", "reasoning": "Links"}])
    assert (quiet.text, quiet.reasoning, "Links" in data.text) == ("", "Not for me", True)


@pytest.mark.parametrize(
    "fields",
    [
        {"status": "failed"},
        {"status": "TIMEOUT"},
        {"exception": "RateLimitError: slow down"},
        {"status_code": 429},
        {"statusCode": "503"},
        {"exit_code": 137},
        {"response": {"status_code": 500, "body": {}}},
        {"metadata": {"error": {"message": "Overloaded"}}},
        {"messages": [*user("Hi"), {"role": "assistant", "content": None, "status": "failed"}]},
        {"messages": [*user("Hi"), {"event": "crash", "error": "Out of memory"}]},
    ],
)
def test_a_run_that_says_it_died_has_an_error_and_is_never_folded(tmp_path, fields):
    died = {"conversation_id": "c", "messages": user("Hi"), **fields}
    first, _ = open_all(write_lines(tmp_path / "log.jsonl", died, {"conversation_id": "c", "messages": HELLO}))
    assert first.steps[-1].topic == "error"


@pytest.mark.parametrize(
    "fields",
    [{"status": "completed"}, {"status_code": 200}, {"error": "none"}, {"success": False}, {"status": "card_failed"}],
)
def test_other_fields_are_no_error(fields):
    assert [step.kind for step in read_one({"messages": HELLO, **fields}).steps] == ["message", "message"]


def test_lines_with_a_speaker_and_a_text(tmp_path):
    lines = [{"speaker": "customer", "text": "Hi"}, {"speaker": "bot", "text": "Hello"}]
    [dialogue] = records("show", write_lines(tmp_path / "log.jsonl", *lines))
    assert [(step["role"], step["text"]) for step in dialogue["steps"]] == [("user", "Hi"), ("agent", "Hello")]


@pytest.mark.parametrize("as_lines", [True, False])
def test_whole_dialogues_among_lone_messages_stay_apart(tmp_path, as_lines):
    def exchange(question):
        return [{"role": "user", "content": question}, {"role": "assistant", "content": "Yes"}]

    records = [{"messages": exchange("One")}, {"messages": exchange("Two")}, *exchange("Three")]
    dialogues = open_all(write_lines(tmp_path / "log.jsonl", *(records if as_lines else [records])))
    assert [said(each) for each in dialogues] == [[("user", q), ("agent", "Yes")] for q in ("One", "Two", "Three")]
