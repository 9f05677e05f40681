import base64
import json

import pytest

from tests.support import agent, call, chat, system, user
from tests.ui.driver import explore

MARKUP = "[/bold] [name] :robot:"
ESCAPES = "\x1b[2J\x1b]52;c;aGk=\x07\x9b31m\u202e\x00"
HOSTILE = MARKUP + ESCAPES


async def test_markup_and_escape_bytes_stay_text_in_every_field_and_window(tmp_path):
    for name in ("[bold]a.json", "[red]b.json"):
        chat(
            tmp_path / name,
            system(HOSTILE),
            user(HOSTILE + name),
            call("find_table", {"sql_query": "SELECT [name] FROM [data]", HOSTILE: HOSTILE}, [{HOSTILE: HOSTILE}]),
            call(HOSTILE, {"a": HOSTILE, "b": 7}, "Error: " + HOSTILE),
            agent(HOSTILE),
            model=HOSTILE,
        )
    async with explore(tmp_path) as ui:
        assert MARKUP + "␛[2J" in ui.cursor("list")
        await ui.press("n")
        assert "SELECT [name] FROM [data]" in ui.pane("detail")
        tour = "r r i i p p t escape n v enter G y Y o enter escape escape c escape d escape j d escape / [ / b enter n"
        for key in (*"OOJK", *tour.split()):
            await ui.press(key)
            assert not set(ui.text) & set("\x1b\x07\x9b\u202e\x00"), key
        assert ui.app.is_running
        assert "\x1b" not in ui.app.clipboard


async def test_base64_is_folded(tmp_path):
    chat(
        tmp_path / "a.json", user("Photo"), call("snap", {}, {"png": base64.b64encode(bytes(range(256)) * 40).decode()})
    )
    async with explore(tmp_path) as ui:
        await ui.press("n")
        assert '"png": "‹base64, 10.2 kB›"' in ui.pane("detail")


@pytest.mark.parametrize(
    "result",
    [
        "word " * 20_000 + "THE-END",
        "漢字" * 10_000 + " THE-END",
        json.dumps([{"n": n, "tag": "x"} for n in range(3000)] + [{"n": 0, "other": "THE-END"}]),
        "<a>" + "<b>1</b>" * 3000 + "<b>THE-END</b></a>",
    ],
    ids=["line", "wide", "rows", "xml"],
)
async def test_the_end_of_a_long_result_can_be_reached(tmp_path, result):
    chat(tmp_path / "a.json", user("All"), call("dump", {"all": True}, result))
    async with explore(tmp_path) as ui:
        await ui.press("n", "tab")
        assert "THE-END" not in ui.pane("detail")
        await ui.press("G")
        await ui.until(lambda: "THE-END" in ui.pane("detail"))
