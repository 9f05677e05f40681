"""The text of the main screens. `UPDATE_SNAPSHOTS=1 pytest tests/ui/test_snapshots.py` writes them anew."""

import os
import shutil
import time
from datetime import datetime
from pathlib import Path

import pytest

from tests.support import agent, call, chat, system, user
from tests.ui.driver import explore, nested_export

SNAPSHOTS = Path(__file__).with_name("snapshots")
LONG_AGO = 1_592_000_000
SCREENS = {
    "chat-small": ((80, 24), ""),
    "finding-small": ((80, 24), "]"),
    "list-small": ((80, 24), "escape"),
    "voice-small": ((80, 24), "J J"),
    "help-small": ((80, 24), "?"),
    "chat-wide": ((150, 30), "n"),
    "outline-wide": ((150, 30), "O ]"),
    "sub-agent-wide": ((150, 30), "J n enter"),
    "review-wide": ((150, 30), "# t o n e enter e C u r t enter - K"),
    "note-small": ((80, 24), "] e tab L a t e"),
    "sort-small": ((80, 24), "escape s"),
    "overview-wide": ((150, 30), "o"),
}


class Later(datetime):
    @classmethod
    def now(cls):
        return cls(2026, 6, 1)


@pytest.fixture
def in_utc():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("tracetui.ui.drawing.times.datetime", Later)
        patch.setenv("TZ", "UTC")
        time.tzset()
        yield
    time.tzset()


@pytest.fixture
def folder(tmp_path):
    refund = chat(
        tmp_path / "refund.json",
        system("You handle refunds for a lamp shop."),
        user("The desk lamp from order ORD-1042 arrived broken, with a crack right across its base. Please refund it."),
        call("lookup_order", {"order_id": "ORD-1042"}, [{"item": "Desk lamp", "total": 49.9}], "c1"),
        call("issue_refund", {"order_id": "ORD-1042", "amount": 49.9}, "Error: timed out", "c2"),
        agent("Sorry, the refund **failed**. You can:\n\n1. wait while I try again\n2. ask for a new lamp"),
        user("Try again later, please."),
        agent("I will."),
    )
    voice = shutil.copy(Path(__file__).with_name("slow-call.json"), tmp_path / "dograh-call.json")
    for age, path in enumerate((refund, nested_export(tmp_path / "parts.html"), voice)):
        os.utime(path, (LONG_AGO - age, LONG_AGO - age))
    return tmp_path


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="the time zone cannot be set here")
@pytest.mark.parametrize("name", SCREENS)
async def test_the_screen_is_as_it_was(in_utc, folder, name):
    size, keys = SCREENS[name]
    path = SNAPSHOTS / f"{name}.txt"
    async with explore(folder, size=size) as ui:

        def screen():
            return "".join(f"{row.rstrip()}\n" for row in ui.text.split("\n"))

        await ui.press(*keys.split())
        ui.app.session.hush()  # a message leaves by the clock
        if os.environ.get("UPDATE_SNAPSHOTS"):
            await ui.pilot.pause(2)
            path.write_text(screen(), "utf-8")
        expected = path.read_text("utf-8")
        try:
            await ui.until(lambda: screen() == expected)
        finally:
            assert screen() == expected
