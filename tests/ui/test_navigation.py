import pytest

from tests.support import agent, call, chat, user
from tests.ui.driver import aged, explore, nested_export


@pytest.fixture
def folder(tmp_path):
    aged(chat(tmp_path / "old.json", user("Cancel it"), call("cancel", {"all": True}, "Error: too late")), 5)
    rows = [{"city": "Riga", "days": 2}, {"city": "Oslo", "days": 10}]
    chat(
        tmp_path / "new.json",
        user("Where do you deliver?"),
        call("list_cities", {"region": "north"}, rows),
        agent("Riga and Oslo."),
        user("When are you open?"),
        call("get_hours", {"day": "monday"}, "<hours><from>9</from><to>18</to></hours>"),
        agent("From 9 to 18."),
    )
    return tmp_path


async def test_opens_on_the_first_step_of_the_newest_dialogue(folder):
    async with explore(folder) as ui:
        assert "Where do you deliver?" in ui.cursor("list")
        assert "Where do you deliver?" in ui.cursor()
        assert ui.app.focused.id == "tree"
        assert "list_cities(region=north)" in ui.pane("tree")


@pytest.mark.parametrize("keys", ["jkGgnN", "олПптТ"])
async def test_moves_on_a_latin_and_a_russian_layout(folder, keys):
    expected = ["list_cities", "Where do you", "From 9 to 18", "Where do you", "list_cities", "list_cities"]
    async with explore(folder) as ui:
        for key, text in zip(keys, expected, strict=True):
            await ui.press(key)
            assert text in ui.cursor()


async def test_russian_punctuation_keys_open_help_and_search(folder):
    async with explore(folder) as ui:
        await ui.press(",")
        assert "Next finding" in ui.text
        await ui.press("escape", ".", *"hours")
        await ui.until("found in 1 dialogue")


async def test_detail_shows_rows_as_a_table_and_xml_indented(folder):
    async with explore(folder) as ui:
        await ui.press("n")
        assert "city days ──── ──── Riga 2 Oslo 10" in ui.pane("detail")
        await ui.press("n")
        assert any(row.startswith("     <from>9</from>") for row in ui.rows("detail"))


async def test_folds_turns_and_hides_calls(folder):
    async with explore(folder) as ui:
        await ui.press("h")
        assert "Riga and Oslo" not in ui.pane("tree")
        await ui.press("l", "a")
        assert "Riga and Oslo" in ui.pane("tree")
        assert "list_cities" not in ui.pane("tree")
        await ui.press("n")
        assert "list_cities" in ui.cursor()


async def test_next_finding_carries_on_into_the_next_dialogue_from_any_pane(folder):
    async with explore(folder) as ui:
        await ui.press("tab", "]")
        assert "Cancel it" in ui.cursor("list")
        assert "✖ call-failed" in ui.cursor()
        detail = ui.pane("detail")
        assert detail.index("call-failed") < detail.index("Arguments") < detail.index("Result")


async def test_each_dialogue_remembers_its_cursor(folder):
    async with explore(folder) as ui:
        await ui.press("G", "escape", "j")
        assert "Cancel it" in ui.cursor()
        await ui.press("k")
        assert "From 9 to 18" in ui.cursor()


async def test_on_a_small_terminal_the_list_folds_away_and_stays_reachable(folder):
    async with explore(folder, size=(80, 24)) as ui:
        assert "Cancel it" not in ui.text
        await ui.press("tab", "tab")
        assert "Cancel it" in ui.text
        await ui.press("j", "enter")
        assert "Where do you deliver?" not in ui.text
        assert "cancel(all=true)" in ui.text
        assert ui.text.rstrip().endswith("? help")


async def test_zoom_shows_one_pane(folder):
    async with explore(folder) as ui:
        await ui.press("n", "enter", "z")
        assert "Arguments" in ui.text
        assert "When are you open?" not in ui.text
        await ui.press("escape")
        assert "When are you open?" in ui.text


async def test_the_mouse_selects_and_folds(folder):
    async with explore(folder) as ui:
        await ui.pilot.click("#tree", offset=(20, 9))
        assert "get_hours" in ui.cursor()
        await ui.pilot.click("#tree", offset=(6, 1))
        assert "list_cities" not in ui.pane("tree")
        await ui.pilot.click("#list", offset=(5, 3))
        await ui.until("cancel(all=true)")


async def test_drills_into_sub_agents_to_any_depth_and_back(tmp_path):
    nested_export(tmp_path / "dialog.html")
    async with explore(tmp_path) as ui:
        await ui.press("n")
        assert "→ Parts" in ui.cursor()
        assert "✖ 1" in ui.cursor()
        await ui.press("enter", "n")
        assert "✖ 1" in ui.cursor()
        await ui.press("enter", "]")
        assert "Have you got pads BR-2095? › Parts › Stock" in ui.text
        assert "the warehouse is offline" in ui.pane("detail")
        await ui.press("escape")
        assert "check_stock" in ui.cursor()
        await ui.press("escape")
        assert "find_parts" in ui.cursor()


async def test_an_empty_folder_says_what_to_put_in_it(tmp_path):
    async with explore(tmp_path) as ui:
        assert "No dialogues yet" in ui.text
        assert "Suvvy HTML exports" in ui.text
        await ui.press(*"jknN][amirpvxyYtcdzz", "enter", "o", "enter", "escape")
        assert ui.app.is_running


@pytest.mark.parametrize("size", [(1, 1), (12, 4), (30, 8)])
async def test_survives_a_tiny_terminal(tmp_path, size):
    nested_export(tmp_path / "dialog.html")
    async with explore(tmp_path, size=size) as ui:
        await ui.press("n", "enter", "?", "escape", "escape", "o", "escape", "i", "tab", "G")
        await ui.pilot.resize_terminal(100, 30)
        await ui.until("find_parts")


async def test_the_command_palette_runs_the_screens_actions_in_the_order_typed(folder):
    async with explore(folder) as ui:
        await ui.burst("ctrl+p", *"raw source", "enter")
        assert '"role": "user"' in ui.text
        await ui.burst("r", "ctrl+p", *"next call", "down", "up", "enter", "enter")
        assert "list_cities" in ui.cursor()
        assert ui.app.focused.id == "detail"


@pytest.mark.parametrize("size", [(20, 3), (1, 1), (80, 24)])
async def test_no_burst_of_keys_crashes_the_command_palette(folder, size):
    async with explore(folder, size=size) as ui:
        for keys in ("down enter enter", "pagedown pageup escape escape", "z z z pagedown enter escape", "f1 escape"):
            await ui.burst("ctrl+p", *keys.split())
            assert ui.app.is_running


async def test_switches_to_any_of_textuals_themes(folder):
    async with explore(folder) as ui:
        await ui.press("T")
        assert not ui.app.current_theme.dark
        for name in ("ansi-dark", "gruvbox"):
            await ui.burst("ctrl+p", *f"theme {name}", "enter")
            assert ui.app.theme == name
        await ui.burst("ctrl+p", *"nord", "enter")
        assert ui.app.explorer.steps._drawn[20]._segments[0].style.bgcolor.name == "#2e3440"


async def test_no_color_leaves_only_greys_and_still_marks_the_cursor(folder, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with explore(folder) as ui:
        await ui.press("]")
        styles = {segment.style for strip in ui.app.screen._compositor.render_strips() for segment in strip}
        colours = [
            colour.get_truecolor() for style in styles if style for colour in (style.color, style.bgcolor) if colour
        ]
        assert all(red == green == blue for red, green, blue in colours)
        assert "✖ call-failed" in ui.cursor()


async def test_runs_that_share_a_first_message_are_told_apart_by_their_files(tmp_path):
    for name in ("golden", "broken"):
        chat(tmp_path / f"{name}.json", user("Refund it"), customer="Ann")
    async with explore(tmp_path) as ui:
        assert all(text in ui.pane("list") for text in ("Refund it golden", "Refund it broken"))


async def test_a_pane_that_changed_while_hidden_comes_back_whole(folder):
    async with explore(folder) as ui:
        dialogues = ui.app.explorer.browser.dialogues
        await ui.press("C")
        await ui.pilot.resize_terminal(80, 24)
        await ui.until(lambda: not dialogues.display)
        await ui.press("escape")
        chat(folder / "third.json", user("Is there a discount?"), agent("No."))
        await ui.until(lambda: len(dialogues.items) == 3)
        await ui.pilot.resize_terminal(180, 45)
        await ui.until(lambda: dialogues.display)
        assert {len(row) for row in ui.rows("list")} == {dialogues.size.width - 1}
