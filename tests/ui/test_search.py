import json

import pytest

from tests.support import agent, call, chat, user
from tests.ui.driver import aged, explore, nested_export


@pytest.fixture
def folder(tmp_path):
    aged(nested_export(tmp_path / "parts.html"), 3)
    escaped = json.dumps({"messages": user("Доставка") + call("zones", {"kind": "all"}, [{"city": "Москва"}])})
    (tmp_path / "escaped.json").write_text(escaped)
    aged(tmp_path / "escaped.json", 2)
    aged(chat(tmp_path / "street.json", user("Where?"), agent("In Hauptstraße, by the warehouse")), 1)
    chat(tmp_path / "plain.json", user("Hello"), call("zones_admin", {"kind": "all"}, "Error: denied"))
    return tmp_path


async def test_words_and_filters_find_the_right_dialogues(folder):
    expected = {
        "МОСКВА": ["Доставка"],
        "hauptstrasse": ["Where?"],
        "warehouse": ["Where?", "Have you got"],
        '"is offline"': ["Have you got"],
        "warehouse role:agent": ["Where?"],
        "tool:zones": ["Hello", "Доставка"],
        "tool:=zones": ["Доставка"],
        "is:error": ["Hello", "Have you got"],
        "rule:call-failed denied": ["Hello"],
        "file:street": ["Where?"],
        "pat@example.com": ["Have you got"],
        "nowhere": [],
    }
    async with explore(folder) as ui:
        for query, titles in expected.items():
            await ui.press("/")
            ui.app.focused.value = query
            await ui.press("enter")
            await ui.until(lambda: "found" in ui.text and "searching" not in ui.text)
            rows = [row for row in ui.rows("list")[1:] if row.strip()][::2]
            assert len(rows) == len(titles), query
            assert all(title in row for title, row in zip(titles, rows, strict=True)), query
            await ui.press("escape")
            assert "4 dialogues" in ui.text


async def test_n_walks_the_hits_across_dialogues_and_into_sub_agents(folder):
    async with explore(folder) as ui:
        await ui.press("/", *"warehouse", "enter")
        await ui.until(lambda: "found in 2 dialogues" in ui.text and "Hauptstraße" in ui.cursor())
        tree = ui.app.screen.query_one("#tree")
        assert any(segment.text == "warehouse" for y in range(1, 6) for segment in tree._drawn[y])
        await ui.press("n")
        assert "count_stock" in ui.cursor()


async def test_a_mistyped_filter_is_explained(folder):
    async with explore(folder) as ui:
        await ui.press("/", *"is:bad")
        await ui.until("is: takes error, warning")


async def test_a_file_filter_leaves_n_to_the_calls(folder):
    async with explore(folder) as ui:
        await ui.press("/", *"file:parts", "enter")
        await ui.until(lambda: "pads" in ui.cursor())
        await ui.press("n")
        assert "find_parts" in ui.cursor()
