import json
import shutil

import pytest

from tests.support import agent, call, chat, run, user
from tests.ui.driver import SAMPLES, explore


@pytest.fixture
def folder(tmp_path):
    def failed(number, error):
        return call("book", {}, f"Error: {error}", f"c{number}")

    runs = tmp_path / "runs"
    chat(runs / "a.json", user("To Oslo"), failed(1, "flight A1 is full"), failed(2, "flight A2 is full"), version=1)
    chat(runs / "b.json", user("To Rome"), failed(1, "no such card"), failed(2, "flight B7 is full"), version=2)
    chat(runs / "c.json", user("To Bern"), call("find_flight", {"to": "Bern"}, []), agent("None."), version=2)
    return runs


@pytest.mark.parametrize("size", [(80, 24), (180, 45)])
async def test_problems_are_grouped_by_cause_and_lead_to_their_dialogues(folder, size):
    async with explore(folder, size=size) as ui:
        await ui.press("o")
        assert "3× ✖ flight … is full book" in " ".join(ui.cursor("problems").split())
        assert "3 times in 2 dialogues" in ui.pane("example") and "→ " in ui.pane("example")
        await ui.press("tab")
        assert "book 4 4 0" in ui.pane("figures") and "find_flight 1 0 1" in ui.pane("figures")
        await ui.press("shift+tab", "j", "enter")
        await ui.until(lambda: "found in 1 dialogue" in ui.text and "no such card" in ui.cursor())


async def test_it_follows_the_search_and_narrows_it(folder):
    async with explore(folder) as ui:
        await ui.press("/", *"oslo", "enter", "o")
        assert "Top problems in: oslo" in ui.text and "no such card" not in ui.pane("problems")
        assert "2× ✖ flight" in ui.cursor("problems")
        await ui.press("enter")
        await ui.until("found in 1 dialogue")


async def test_tags_and_failed_cases_are_counted(tmp_path):
    folder = shutil.copytree(SAMPLES / "refund", tmp_path / "refund")
    name = run("list", folder).stdout.split()[0]
    run("mark", folder, "--dialogue", name, "--tag", "slow")
    async with explore(folder) as ui:
        await ui.press("o")
        assert "fails refund 4" in ui.pane("figures") and "#slow 1" in ui.pane("figures")
        await ui.press("tab", "j", "enter")
        await ui.until("found in 4 dialogues")


async def test_tokens_cost_and_latency(tmp_path):
    def dialogue(number):
        usage = {"prompt_tokens": 1000 * number, "prompt_tokens_details": {"cached_tokens": 100}}
        asked = {"role": "user", "content": f"Run {number}", "timestamp": 1_750_000_000}
        model = "gpt-4o" if number < 20 else "our-own"
        answer = {"role": "assistant", "content": "Hi", "timestamp": 1_750_000_000 + number}
        return json.dumps({"messages": [asked, {**answer, "model": model, "usage": usage}]})

    (tmp_path / "log.jsonl").write_text("".join(f"{dialogue(number)}\n" for number in range(1, 21)))
    async with explore(tmp_path) as ui:
        await ui.press("o")
        figures = ui.pane("figures")
        assert "10,500 19,000" in figures and "10.5 s 19.0 s" in figures and "█" in figures
        assert "210,000 (2,000 cached)" in figures
        assert "$0.47 + unknown" in figures and "No price is known for our-own" in figures


async def test_a_key_writes_a_report_on_the_listed_dialogues_and_asks_before_replacing(folder, monkeypatch):
    monkeypatch.chdir(folder.parent)
    report = folder.parent / "q.md"
    report.write_text("Mine")
    async with explore(folder) as ui:
        await ui.press("/", *"version:2", "enter", "R", *"q.txt", "enter")
        assert "must end in .html or .md" in " ".join(ui.text.split())
        await ui.press(*["backspace"] * 3, *"md", "enter")
        assert report.read_text() == "Mine"
        await ui.press("enter")
        await ui.until("Wrote a report on 2 dialogues")
    assert "To Rome" in report.read_text("utf-8") and "To Oslo" not in report.read_text("utf-8")


async def test_an_unknown_filter_gets_a_hint(folder):
    async with explore(folder) as ui:
        await ui.press("/", *"verison:2")
        await ui.until("did you mean version?")


async def test_a_report_masks_what_it_quotes_from_the_other_runs_of_a_task(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for number, word in enumerate(("tulip-77x", "tulip-77x", "other-11y")):
        told = user(f"My password is {word}") + call("unlock_account", {"account": "A-1042", "word": word}, "Done")
        chat(tmp_path / "runs" / f"{number}.json", user("Please unlock my account A-1042."), told, task_id=7)
    async with explore(tmp_path / "runs") as ui:
        await ui.press("R", "enter")
        await ui.until("Wrote a report")
    report = (tmp_path / "tracetui-report.html").read_text("utf-8")
    assert "trial-differs" in report and "tulip" not in report


async def test_what_sets_the_bad_dialogues_apart_leads_to_them(tmp_path):
    for number in range(20):
        looked = call("get_order", {}, {"total": 5}) if number < 12 else []
        chat(tmp_path / f"{number}.json", user(f"Question {number}"), looked, agent("So."), succeeded=number < 12)
    async with explore(tmp_path) as ui:
        await ui.press("o")
        assert "get_order was not called 100% of the bad, 0% of the good" in ui.pane("figures")
        await ui.press("tab", "j", "enter")
        await ui.until("found in 8 dialogues")
