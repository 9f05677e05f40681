import base64
import io
import pickle
import random
import shutil
import subprocess
import sys

import pytest
from PIL import Image
from textual import events

from tests.support import agent, call, chat, system, user
from tests.ui.driver import SAMPLES, aged, explore, nested_export
from tracetui.workspace.first_look import first_look

SMALL = (80, 24)


def sentence(name, words=30):
    return " ".join(f"{name}{number}" for number in range(words))


def numbered(count):
    return "\n".join(f"line-{number}." for number in range(count))


async def test_a_four_message_chat_is_read_whole_on_a_small_screen(tmp_path):
    texts = [sentence(name, 40) for name in ("ask", "say", "more", "end")]
    speakers = (user, agent, user, agent)
    chat(tmp_path / "a.json", *(speak(text) for speak, text in zip(speakers, texts, strict=True)))
    async with explore(tmp_path, size=SMALL) as ui:
        assert all(text in ui.pane("tree") for text in texts)
        assert len(ui.rows("tree")) == 22


async def test_the_detail_comes_when_asked_for_on_a_small_screen_and_esc_sends_it_away(tmp_path):
    chat(tmp_path / "a.json", user("Hi"), call("get", {"key": "k"}, "the value"))
    async with explore(tmp_path, size=SMALL) as ui:
        for keys in (["n"], ["enter"], ["tab"]):
            assert "Arguments" not in ui.text
            await ui.press(*keys)
            assert "Arguments" in ui.text
            await ui.press("escape")


async def test_markdown_is_rendered_and_nothing_in_it_acts(tmp_path):
    text = (
        "## Your **flights**\n\n3. *HAT1*\n   - `a_b_c`\n\n| From | To |\n|--|--|\n| JFK | Seattle |\n\n> quoted\n\n"
        "[Pay](https://pay.example/x) <b>now</b> [/bold] &#27; \x1b[2J ![logo](https://a.example/l.png)\n\n[1]: kept"
    )
    chat(tmp_path / "a.json", user("Hi"), agent(text))
    async with explore(tmp_path) as ui:
        assert ui.pane("tree").endswith(
            "Your flights 3. HAT1 • a_b_c From To ──── ─────── JFK Seattle │ quoted Pay (https://pay.example/x) "
            "<b>now</b> [/bold] &#27; ␛[2J [image: logo] (https://a.example/l.png) [1]: kept"
        )
        tree = ui.app.explorer.steps
        styles = {segment.text: segment.style for strip in tree.render_lines(tree.size.region) for segment in strip}
        assert styles["HAT1"].italic
        assert not any(style.link or style.meta for style in styles.values())
        await ui.press("j")
        assert "## Your **flights**" in ui.pane("detail")


async def test_a_long_message_folds_after_a_screenful_and_every_line_can_be_reached(tmp_path):
    chat(tmp_path / "a.json", system("Be brief.\n\nBe kind."), user("Go"), agent(numbered(100)), user("Thanks"))
    async with explore(tmp_path, size=SMALL) as ui:
        await ui.press("l")
        assert "Be kind." in [row.strip("▌ ") for row in ui.rows("tree")]
        await ui.press("j", "j")
        assert ui.cursor().endswith("line-17. … l shows the rest")
        await ui.press("l")
        seen = set()
        while "Thanks" not in ui.cursor():
            seen |= set(ui.pane("tree").split())
            await ui.press("j")
        assert seen >= set(numbered(100).split())
        await ui.press("k", "h")
        assert "l shows the rest" in ui.cursor()


async def test_paging_skips_no_line_and_keeps_the_cursor_in_sight(tmp_path):
    texts = [sentence(f"m{number}w", 5 + number * 7 % 60) for number in range(16)]
    chat(tmp_path / "a.json", *((agent if number % 2 else user)(text) for number, text in enumerate(texts)))
    async with explore(tmp_path, size=SMALL) as ui:
        for key, last in (("pagedown", "m15w0"), ("pageup", "m0w0")):
            seen = set()
            while last not in ui.cursor():
                seen |= set(ui.pane("tree").split())
                await ui.press(key)
                assert ui.cursor()
            assert seen | set(ui.pane("tree").split()) >= set(" ".join(texts).split())


async def test_a_call_is_one_line_with_its_outcome(tmp_path):
    long = {"note": sentence("word", 60)}
    calls = {
        "→ 3 rows": call("a", long, [{"n": n} for n in range(3)], "1"),
        "✖ timed out": call("b", long, "Error: timed out", "2"),
        "→ total: 49.9": call("c", {"order": "A-1"}, {"order": "A-1", "total": 49.9}, "3"),
        "→ no rows": call("d", {}, [], "4"),
        "→ 9, 18": call("e", {}, [9, 18], "5"),
        "→ no result": call("f", {}, call_id="6"),
    }
    chat(tmp_path / "a.json", user("Go"), *calls.values(), agent("Done"))
    async with explore(tmp_path, size=SMALL) as ui:
        assert all(outcome in row for outcome, row in zip(calls, ui.rows("tree")[3:9], strict=True))


async def test_the_outline_is_one_key_away_and_keeps_the_cursor(tmp_path):
    chat(tmp_path / "a.json", user(sentence("ask")), agent(sentence("say")))
    async with explore(tmp_path) as ui:
        await ui.press("j", "O")
        assert [row.split()[-1][-1] for row in ui.rows("tree")[1:] if row.strip()] == ["…", "…"]
        assert ui.cursor().startswith("agent say0")
        await ui.press("O")
        assert ui.cursor().endswith("say29")


async def test_one_key_goes_to_the_next_dialogue_past_files_that_are_none(tmp_path):
    chat(tmp_path / "a.json", user("Newer"))
    (tmp_path / "bad.json").write_text('{"messages": [} ]}')
    aged(tmp_path / "bad.json", 2)
    aged(chat(tmp_path / "b.json", user("Older")), 5)
    async with explore(tmp_path, size=SMALL) as ui:
        await ui.press("J")
        assert "Older" in ui.cursor()
        assert "Dialogue 2 of 2." in ui.text
        await ui.press("J")
        assert "This is the last dialogue." in ui.text
        await ui.press("K")
        assert "Newer" in ui.cursor()


def picture(url):
    return user([{"type": "text", "text": "Look"}, {"type": "image_url", "image_url": {"url": url}}])


def png(size, mode="RGB"):
    Image.new(mode, size, "red").save(data := io.BytesIO(), "PNG")
    return data.getvalue()


def embedded(data):
    return f"data:image/png;base64,{base64.b64encode(data).decode()}"


@pytest.mark.parametrize("is_embedded", [True, False])
async def test_a_picture_is_drawn_in_place_within_bounds(tmp_path, is_embedded):
    (tmp_path / "photo.png").write_bytes(data := png((900, 3000)))
    chat(tmp_path / "a.json", picture(embedded(data) if is_embedded else "photo.png"), agent("Seen"))
    async with explore(tmp_path / "a.json", size=SMALL) as ui:
        await ui.until("▀")
        assert sum("▀" in row for row in ui.rows("tree")) == 10
        cells = [cell for cell in ui.app.explorer.steps._drawn[5] if "▀" in cell.text]
        assert {(cell.style.color.name, cell.style.bgcolor.name) for cell in cells} == {("#ff0000", "#ff0000")}
        assert "Seen" in ui.text


async def test_a_picture_that_is_remote_outside_damaged_or_huge_is_not_drawn(tmp_path):
    (tmp_path / "secret.png").write_bytes(png((9, 9)))
    urls = ("https://pictures.invalid/a.png", "../secret.png", embedded(b"junk"), embedded(png((8000, 8000), "1")))
    chat(tmp_path / "exports" / "a.json", *map(picture, urls))
    async with explore(tmp_path / "exports") as ui:
        await ui.until(lambda: ui.pane("tree").count("Not drawn") == 3)
        assert all(reason in ui.pane("tree") for reason in ("outside", "cannot be read", "50 megapixels"))
        assert "▀" not in ui.text


async def test_notes_and_long_arguments_do_not_push_a_healthy_result_away(tmp_path):
    (tmp_path / "tracetui.toml").write_text('[rules]\nargument-ungrounded = "note"\n')
    arguments = {f"{name}_id": f"ZZ-9021{number}" for number, name in enumerate("abcdefghijkl")}
    chat(tmp_path / "a.json", user("Go"), call("get_order", arguments, "first\nTHE-RESULT"))
    async with explore(tmp_path, size=SMALL) as ui:
        await ui.press("n")
        assert ui.app.explorer.steps.node.findings
        assert "see below Result first THE-RESULT" in ui.pane("detail")


@pytest.mark.parametrize(
    ("sample", "split"),
    [
        ("../tests/ui/slow-call.json", "tool 7.4 s · synthesis 420 ms · other 1.6 s · speech, model not timed"),
        ("agents/table-booking-call.otlp.jsonl", "speech 336 ms · model "),
    ],
)
async def test_each_voice_turn_shows_what_the_caller_waited_for(sample, split):
    async with explore(SAMPLES / sample, size=SMALL) as ui:
        assert split in ui.pane("tree")
        assert ui.pane("tree").count("waited") == 2


async def test_the_folder_keys_work_in_a_sub_agents_window(tmp_path):
    nested_export(tmp_path / "dialog.html")
    aged(chat(tmp_path / "other.json", user("Another dialogue")), 5)
    async with explore(tmp_path) as ui:
        await ui.press("n", "enter", "n", "enter")
        for keys, text in (("o", "Top problems"), ("c down enter", "A run passes if")):
            await ui.press(*keys.split())
            await ui.until(text)
            await ui.press("escape")
            assert "› Parts › Stock" in ui.text
        await ui.press("d", "J")
        assert "Another dialogue" in ui.cursor()
        await ui.press("K", "enter", "f")
        assert "Following" in ui.text
        await ui.press("g", "n", "enter")
        await ui.burst("/", *"another", "enter")
        await ui.until(lambda: "Another dialogue" in ui.cursor())


async def test_ctrl_c_copies_selected_text_and_otherwise_quits(tmp_path):
    chat(tmp_path / "a.json", user("Order AB-1234 please\nand soon"), agent("Yes"))
    async with explore(tmp_path, size=SMALL) as ui:
        await ui.pilot.mouse_down("#tree", (9, 2))
        ui.app.post_message(events.MouseMove(None, 15, 2, 6, 0, 1, False, False, False))
        await ui.pilot.mouse_up("#tree", (15, 2))
        await ui.press("ctrl+c")
        assert ui.app.clipboard == "AB-1234"
        await ui.press("/", *"soon", "shift+left", "shift+left", "ctrl+c")
        assert (ui.app.clipboard, ui.app.return_code) == ("on", None)
        await ui.pilot.press("ctrl+c")
        assert ui.app.return_code == 0


@pytest.mark.parametrize("size", [SMALL, (20, 3), (130, 12)])
async def test_no_run_of_reading_keys_breaks_the_screen(size, tmp_path):
    dice = random.Random(size[0])
    keys = [*"jjjkkhllgGnN][JJKOamzi+-uUXse#", "pagedown", "pageup", "enter", "escape", "tab"]
    async with explore(shutil.copytree(SAMPLES, tmp_path / "tour"), size=size) as ui:
        for _ in range(8):
            await ui.burst(*dice.choices(keys, k=15))
            assert ui.app.focused.display


def test_the_first_frame_needs_no_reader_in_the_screen_s_process():
    script = (
        "import pickle, sys, tracetui.ui.app; from tracetui.workspace.index.loading import Loader;"
        "look = pickle.load(sys.stdin.buffer); Loader(look.newest).load(look.snapshot.current[0].summary);"
        "print([name for name in ('bs4', 'tracetui.readers.formats', 'tracetui.rules') if name in sys.modules])"
    )
    look = pickle.dumps(first_look([SAMPLES / "suvvy"], None))
    assert subprocess.check_output([sys.executable, "-c", script], input=look).strip() == b"[]"
