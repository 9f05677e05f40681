import json
import shutil
from datetime import datetime

import pytest

from tests.support import agent, call, chat, chat_text, records, run, system, user
from tests.ui.driver import SAMPLES, aged, explore


@pytest.mark.parametrize(
    ("messages", "title"),
    [
        (["/start", "Hello there!", "Hi! Where is parcel PX-5512?"], "Where is parcel PX-5512?"),
        (["Добрый день", "Здравствуйте, сколько стоит стрижка?"], "сколько стоит стрижка?"),
        (["No, thanks. Stop it"], "No, thanks. Stop it"),
        (["Hello"], "Hello"),
    ],
)
async def test_a_row_has_the_first_message_that_says_something(tmp_path, messages, title):
    chat(tmp_path / "a.json", *(user(text) + agent("Yes?") for text in messages))
    async with explore(tmp_path) as ui:
        assert ui.cursor("list").startswith(f"{title} a · {len(messages)} turn")


async def test_a_row_has_the_customer_or_else_the_trial_and_its_own_time(tmp_path):
    shutil.copy(SAMPLES / "suvvy" / "sql-case.html", tmp_path)
    chat(tmp_path / "b.json", user("Parcel"), channel="telegram")
    (tmp_path / "runs.jsonl").write_text("".join(chat_text(user("Cancel"), task=7, trial=n) + "\n" for n in (0, 1)))
    async with explore(tmp_path, size=(240, 30)) as ui:
        listed = ui.pane("list")
        assert "Олег Данилов · " in listed and " Mar " in listed and "telegram · 1 turn" in listed
        assert "Cancel task 7, trial 1 · 1 turn Cancel task 7, trial 0 · 1 turn" in listed


def test_a_log_without_timed_messages_begins_when_it_says(tmp_path):
    chat(tmp_path / "a.json", user("One"), created_at="2026-02-03T10:00:00Z")
    chat(tmp_path / "b.json", user("Two"), metadata={"startTime": 1770112800000})
    chat(tmp_path / "c.json", user("Three"), customer={"created_at": "2019-01-01"}, created="yesterday")
    assert [each["start"] for each in records("list", tmp_path)] == [*["2026-02-03T10:00:00.000000Z"] * 2, None]


async def test_a_fault_of_the_prompt_marks_no_row_and_is_listed_once(tmp_path):
    prompt = system("Always call `lookup_booking` before answering.")
    tools = [{"type": "function", "function": {"name": "find_room", "parameters": {}}}]
    aged(chat(tmp_path / "a.json", prompt, user("Broken"), call("find_room", {}, "Error: timed out"), tools=tools), 3)
    for age in (1, 2):
        aged(chat(tmp_path / f"{age}.json", prompt, user(f"Room {age}"), agent("Yes?"), tools=tools), age)
    async with explore(tmp_path) as ui:
        assert "⚠" not in ui.pane("list")
        await ui.press("]")
        assert "timed out" in ui.cursor()
        await ui.press("o")
        await ui.until("1× ⚠ The prompt names an unknown tool")
    assert "⚠" not in run("list", tmp_path).stdout
    assert run("check", tmp_path / "1.json").exit_code == 1


def trace(path, name, day, seconds, tokens):
    start = int(datetime(2026, 3, day).timestamp() * 1e9)
    asked = json.dumps([{"role": "user", "parts": [{"type": "text", "content": name}]}])
    texts = {"gen_ai.operation.name": "chat", "gen_ai.request.model": "gpt-4o", "gen_ai.input.messages": asked}
    attributes = [{"key": key, "value": {"stringValue": text}} for key, text in texts.items()]
    attributes.append({"key": "gen_ai.usage.input_tokens", "value": {"intValue": tokens}})
    times = {"startTimeUnixNano": start, "endTimeUnixNano": start + seconds * 10**9}
    span = {"traceId": f"{day:032x}", "spanId": f"{day:016x}", "name": "chat", "attributes": attributes, **times}
    path.write_text(json.dumps({"resourceSpans": [{"scopeSpans": [{"spans": [span]}]}]}))
    return path


async def test_s_sorts_and_what_lacks_the_measure_comes_last(tmp_path):
    aged(chat(tmp_path / "a.json", user("Long"), agent("Yes?"), user("More"), agent("Yes.")), 1)
    aged(chat(tmp_path / "b.json", user("Broken"), call("refund", {}, "Error: timed out")), 2)
    aged(trace(tmp_path / "c.json", "Dear", 1, 1, 900_000), 3)
    aged(trace(tmp_path / "d.json", "Slow", 2, 90, 10), 4)
    aged(trace(tmp_path / "e.json", "Late", 3, 2, 100), 5)
    async with explore(tmp_path) as ui:

        def order():
            return [word for word in ui.pane("list").split() if word in ("Long", "Broken", "Dear", "Slow", "Late")]

        assert order() == ["Long", "Broken", "Dear", "Slow", "Late"]
        for first, shown in (("Late", "time"), ("Broken", "✖"), ("Long", "2 turns"), ("Slow", "90.0 s"), ("Dear", "$")):
            await ui.press("s", "j", "enter")
            assert order()[0] == first and first in ui.pane("tree") and shown in ui.pane("list")
        await ui.press("s", "enter")
        assert order() == ["Slow", "Late", "Dear", "Long", "Broken"]
        await ui.press("f")
        assert "Long" in ui.cursor("list")


async def test_a_dialogue_that_matches_no_case_says_so(tmp_path):
    for name in ("golden.session.json", "refund.case.yaml"):
        shutil.copy(SAMPLES / "refund" / name, tmp_path)
    aged(tmp_path / "golden.session.json", 5)
    chat(tmp_path / "a.json", user("Стрижка в Казани"), agent("Да."))
    async with explore(tmp_path) as ui:
        await ui.until(lambda: "no case" in ui.cursor("list") and "matches no case" in ui.pane("tree"))
        await ui.press("J")
        assert "pass" in ui.cursor("list") and "no case" not in ui.cursor("list")
