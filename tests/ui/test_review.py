import string

import pytest

from tests.support import agent, call, chat, records, run, user
from tests.ui.driver import aged, explore, nested_export


@pytest.fixture
def folder(tmp_path):
    for age, name in enumerate(("first", "second", "third")):
        aged(chat(tmp_path / f"{name}.json", user(f"The {name} request"), agent("An answer")), age + 1)
    return tmp_path


def review_of(folder, name):
    return records("mark", folder, "--dialogue", f"{name}.json")[0]


def verdicts(folder):
    return [review_of(folder, name)["verdict"] for name in ("first", "second", "third")]


async def test_one_key_marks_and_moves_on_even_when_typed_ahead(folder):
    async with explore(folder, size=(80, 24)) as ui:
        await ui.burst("+", "-")
        await ui.until("Marked bad. 2 of 3 reviewed.")
        assert "The third request" in ui.pane("tree")
        assert verdicts(folder) == ["good", "bad", None]
    async with explore(folder) as ui:
        assert "2 of 3 reviewed" in ui.text and "The first request good" in ui.cursor("list")
        await ui.press("u")
        assert "third" in ui.cursor("list")
        await ui.press("+", "u")
        assert "No other dialogue in the list is unreviewed" in ui.text


async def test_the_next_unreviewed_is_found_from_the_top_and_within_the_search(folder):
    chat(folder / "other.json", user("Something else"))
    async with explore(folder) as ui:
        await ui.press("/", *"request", "enter", "J", "J", "-")
        assert "first" in ui.cursor("list")


async def test_no_character_typed_into_the_search_acts_as_a_key(folder):
    async with explore(folder) as ui:
        await ui.burst("/", *string.punctuation, *"0№euX")
        assert ui.app.focused.value == string.punctuation + "0№euX" and verdicts(folder) == [None] * 3


async def test_a_mark_is_undone_and_a_verdict_cleared(folder):
    async with explore(folder) as ui:
        await ui.press("+", "K", "-", "U")
        assert "The first request good" in ui.cursor("list")
        await ui.press("0")
        assert verdicts(folder) == [None] * 3
        await ui.press("U", "U", "U")
        assert verdicts(folder) == [None] * 3 and "no mark to undo" in ui.text


async def test_undo_returns_to_a_dialogue_that_its_mark_took_out_of_the_search(folder):
    async with explore(folder) as ui:
        await ui.press("/", *"-verdict:good", "enter", "+")
        assert "first" not in ui.pane("list")
        await ui.press("U")
        assert "first" in ui.cursor("list") and "The first request" in ui.pane("tree")


async def test_tags_and_notes_go_on_the_dialogue_or_the_step_and_stay_text(folder):
    async with explore(folder) as ui:
        await ui.burst("#", *"Wrong price, tone", "enter", "j", "e", *"[/b] q+ too", "tab", *" curt", "enter")
        await ui.until(lambda: "An answer ✎ [/b] q+ too curt" in ui.cursor())
        assert "#wrong-price #tone user" in ui.pane("tree") and "✎ #wrong" in ui.cursor("list")
        await ui.press("e", *"lost", "escape", "#", *["backspace"] * len("tone, "), "enter")
        review = review_of(folder, "first")
        assert review["tags"] == ["wrong-price"]
        assert [(note["text"], bool(note["step"])) for note in review["notes"]] == [("[/b] q+ too curt", True)]
        await ui.press("e", "tab", "!", "enter")
        assert [note["text"] for note in review_of(folder, "first")["notes"]] == ["[/b] q+ too curt!"]
        await ui.press("J", "#", "w")
        await ui.until("wrong-price ")
        await ui.until(lambda: ui.app.focused._suggestion)
        await ui.press("right", "enter")
        assert review_of(folder, "second")["tags"] == ["wrong-price"]


async def test_a_dismissed_finding_stops_counting_and_can_be_brought_back(tmp_path):
    chat(tmp_path / "a.json", user("Refund it"), call("refund", {}, "Error: timed out"))
    async with explore(tmp_path) as ui:
        await ui.press("]", "X")
        assert "Dismissed as wrong" in ui.pane("detail") and "✖" not in ui.cursor("list")
        assert run("check", tmp_path).exit_code == 0
        await ui.press("X")
        assert "✖" in ui.cursor("list")
        assert run("check", tmp_path).exit_code == 1


async def test_the_keys_work_in_a_sub_agent_s_window(folder):
    nested_export(folder / "parts.html")
    async with explore(folder) as ui:
        await ui.press("n", "enter", "e", "tab", *"inner", "enter")
        assert "✎ inner" in ui.cursor()
        await ui.press("-")
        assert "first" in ui.cursor("list") and "1 of 4 reviewed" in ui.text


async def test_another_program_s_marks_show_and_are_kept(folder):
    async with explore(folder) as ui:
        run("mark", folder, "--dialogue", "second.json", "--verdict", "bad")
        await ui.until("1 of 3 reviewed")
        await ui.press("+")
        assert "third" in ui.cursor("list") and verdicts(folder) == ["good", "bad", None]


async def test_a_folder_that_cannot_be_written_to_is_said_and_nothing_is_lost(folder, tmp_path_factory, monkeypatch):
    spare = tmp_path_factory.mktemp("user") / "data"
    monkeypatch.setattr("tracetui.workspace.review.journal.user_data_path", lambda *_, **__: spare)
    (folder / "tracetui.reviews").mkdir()  # permissions would not stop root
    spare.touch()
    async with explore(folder) as ui:
        await ui.press("+")
        assert "was not saved" in ui.text and len(ui.app.session.workspace.reviews.unsaved_lines()) == 1
        spare.unlink()
        await ui.press("-")
        assert "The folder cannot be written to" in ui.text
        await ui.press("j")
        assert "2 of 3 reviewed · read-only folder" in ui.text
    assert verdicts(folder) == ["good", "bad", None]
