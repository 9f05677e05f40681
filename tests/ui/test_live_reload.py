import shutil
import sys

import pytest

from tests.support import agent, call, chat, chat_text, user
from tests.ui.driver import aged, explore, nested_export, said


async def test_new_renamed_and_deleted_files_show_while_the_cursor_stays(tmp_path):
    first = aged(chat(tmp_path / "a.json", user("First"), agent("One"), user("Again"), agent("Two")), 5)
    async with explore(tmp_path) as ui:
        await ui.press("h", "G")
        second = chat(tmp_path / "deep" / "er" / "b.json", user("Second"))
        await ui.until("Second")
        assert "Second" in ui.rows("list")[1]
        assert "First" in ui.cursor("list")

        await ui.press("i")
        first.rename(tmp_path / "renamed.json")
        await ui.until(lambda: "renamed.json" in ui.pane("detail"))
        assert "Two" in ui.cursor()
        assert "One" not in ui.pane("tree")

        second.unlink()
        await ui.until(lambda: "Second" not in ui.text)
        assert "Two" in ui.cursor()


async def test_an_open_sub_agent_stays_open_when_its_export_grows(tmp_path):
    export = nested_export(tmp_path / "dialog.html")
    async with explore(tmp_path) as ui:
        await ui.press("n", "enter", "G")
        before = ui.app.session.opened
        nested_export(export, said("customer", "Try again, please"))
        await ui.until(lambda: ui.app.session.opened is not before)
        assert "› Parts" in ui.text
        assert "Stock is unknown." in ui.cursor()
        await ui.press("escape")
        assert "Try again, please" in ui.pane("tree")
        assert "find_parts" in ui.cursor()


async def test_a_half_written_file_keeps_its_last_good_view(tmp_path):
    path = chat(tmp_path / "a.json", user("Hello"), agent("Hi there"))
    longer = chat_text(user("Hello"), agent("Hi there"), user("And more"))
    async with explore(tmp_path) as ui:
        await ui.press("j")
        path.write_text(longer[:40])
        await ui.until("last good view")
        assert "a.json incomplete" in ui.pane("list")
        assert "Hi there" in ui.cursor()

        path.write_text(longer)
        await ui.until("And more")
        assert "incomplete" not in ui.text
        assert "Hi there" in ui.cursor()


async def test_a_broken_file_is_listed_with_its_cause(tmp_path):
    aged(chat(tmp_path / "good.json", user("Hello")), 5)
    (tmp_path / "bad.json").write_text('{"messages": [} ]}')
    async with explore(tmp_path) as ui:
        assert "Hello" in ui.cursor()
        assert "1 file not fully read" in ui.text
        await ui.press("escape", "k")
        assert "invalid JSON" in ui.pane("detail")


async def test_a_download_appears_when_it_is_finished_and_replaces_the_earlier_export(tmp_path):
    aged(nested_export(tmp_path / "dialog.html"), 5)
    async with explore(tmp_path) as ui:
        download = nested_export(tmp_path / "dialog (1).html.crdownload", said("customer", "Later words"))
        await ui.until("skipped")
        download.rename(tmp_path / "dialog (1).html")
        await ui.until("earlier version")
        assert "1 dialogue" in ui.text
        assert "skipped" not in ui.text


async def test_follow_opens_each_appended_dialogue_at_its_end(tmp_path):
    log = tmp_path / "log.jsonl"
    log.write_text(chat_text(user("Run one")) + "\n")
    async with explore(tmp_path) as ui:
        await ui.press("f")
        with log.open("a") as file:
            file.write(chat_text(user("Run two"), agent("Done")) + "\n")
        await ui.until(lambda: "Done" in ui.cursor())
        assert "Run two" in ui.cursor("list")


async def test_editing_the_config_judges_the_open_dialogue_again(tmp_path):
    chat(tmp_path / "a.json", user("Cancel"), call("cancel", {"all": True}, "Error: too late"))
    config = tmp_path / "tracetui.toml"
    async with explore(tmp_path) as ui:
        assert "✖ call-failed" in ui.pane("tree")
        config.write_text('[rules]\ncall-failed = "note"\n')
        await ui.until(lambda: "• call-failed" in ui.pane("tree"))
        config.write_text("[rules\n")
        await ui.until("tracetui.toml")
        assert "• call-failed" in ui.pane("tree")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows keeps a folder for as long as it is watched")
async def test_a_folder_deleted_while_open_can_come_back(tmp_path):
    folder = tmp_path / "exports"
    chat(folder / "a.json", user("Before"))
    async with explore(folder) as ui:
        shutil.rmtree(folder)
        await ui.until(lambda: "not fully read" in ui.text and "Before" not in ui.text)
        chat(folder / "b.json", user("After"))
        await ui.until(lambda: "After" in ui.cursor())


async def test_the_timer_alone_notices_changes(tmp_path, monkeypatch):
    """As on a network or WSL mount."""
    monkeypatch.setattr("tracetui.workspace.watch.watch", lambda *_: None)
    async with explore(tmp_path) as ui:
        chat(tmp_path / "a.json", user("Polled"))
        await ui.until(lambda: "Polled" in ui.cursor())


async def test_a_storm_of_writes_ends_with_every_dialogue_once(tmp_path):
    async with explore(tmp_path) as ui:
        with (tmp_path / "log.jsonl").open("a") as log:
            for number in range(200):
                line = chat_text(user(f"Line {number}")) + "\n"
                for half in (line[:20], line[20:]):
                    log.write(half)
                    log.flush()
                chat(tmp_path / f"{number % 20}.json", user(f"File {number}"))
                if number % 10 == 0:
                    await ui.pilot.pause(0.03)
        expected = {f"Line {n}" for n in range(200)} | {f"File {n}" for n in range(180, 200)}
        await ui.until(
            lambda: sorted(each.summary.title for each in ui.app.session.snapshot.dialogues) == sorted(expected)
        )
        await ui.until(lambda: not ui.app.session.snapshot.problems)


async def test_an_arrival_is_announced_while_the_list_is_folded_away(tmp_path):
    aged(chat(tmp_path / "a.json", user("First")), 5)
    async with explore(tmp_path, size=(80, 24)) as ui:
        chat(tmp_path / "b.json", user("Second"))
        await ui.until("New: Second")
        assert "First" in ui.cursor()


async def test_a_sub_agents_window_closes_when_its_export_is_deleted(tmp_path):
    aged(chat(tmp_path / "other.json", user("Another dialogue")), 5)
    export = nested_export(tmp_path / "dialog.html")
    async with explore(tmp_path) as ui:
        await ui.press("n", "enter", "n", "enter", "?")
        export.unlink()
        await ui.until("its export is gone")
        assert "Another dialogue" in ui.cursor()


async def test_under_a_search_the_open_dialogue_stays_open_when_it_changes(tmp_path):
    older = aged(chat(tmp_path / "a.json", user("Apple pie")), 5)
    chat(tmp_path / "b.json", user("Apple jam"))
    async with explore(tmp_path) as ui:
        await ui.press("/", *"apple", "enter")
        await ui.until("found in 2")
        await ui.press("n")
        aged(chat(tmp_path / "draft", user("Apple pie"), agent("Baked")), 5).replace(older)
        await ui.until("Baked")
        assert "Apple pie" in ui.cursor("list")


async def test_what_was_folded_or_not_understood_is_marked(tmp_path):
    lines = chat_text(user("Hi"), id="a"), chat_text(user("Hi"), agent("Hello"), id="a")
    (tmp_path / "log.jsonl").write_text("\n".join(lines))
    aged(tmp_path / "log.jsonl", 5)
    chat(tmp_path / "odd.json", user("Cancel"), [{"type": "robot"}] * 3)
    async with explore(tmp_path) as ui:
        assert "? Cancel" in ui.cursor("list")
        assert "unread" in ui.cursor("list")
        await ui.until("1 earlier version folded")
        await ui.press("g")
        await ui.until(lambda: "Most of odd.json was not understood" in ui.pane("detail"))
