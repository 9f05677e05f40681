"""Drives the explorer by keys and reads its screen."""

import asyncio
import os
import time
from contextlib import asynccontextmanager
from pathlib import Path

from textual import events
from textual.keys import _character_to_key

from tracetui.ui.app import Explorer
from tracetui.workspace.live import LiveWorkspace

SAMPLES = Path(__file__).parents[2] / "sample_exports"
PATIENCE_SECONDS = 60


class Driver:
    def __init__(self, app, pilot):
        self.app, self.pilot = app, pilot

    @property
    def text(self):
        return "\n".join(strip.text for strip in self.app.screen._compositor.render_strips())

    def pane(self, name):
        """One pane's text, with wrapped lines joined again."""
        return " ".join(" ".join(row[1:] for row in self.rows(name)).split())

    def rows(self, name):
        widget = self.app.screen.query_one(f"#{name}")
        return [strip.text[:-1] for strip in widget.render_lines(widget.size.region)]

    def cursor(self, name="tree"):
        return " ".join(" ".join(row[1:] for row in self.rows(name) if row.startswith("▌")).split())

    async def press(self, *keys):
        for key in keys:
            await self.pilot.press(key)
            await self.until(self._is_settled)

    async def burst(self, *keys):
        """Keys that arrive together, as from a paste or a slow connection."""
        for key in keys:
            self.app.post_message(events.Key(_character_to_key(key), key) if len(key) == 1 else events.Key(key, None))
        await self.pilot.pause(0)
        await self.until(self._is_settled)

    def _is_settled(self):
        """Whatever a key started has ended, however long the machine took over it."""
        nodes = (self.app, *self.app.screen.walk_children(with_self=True))
        search = self.app.explorer.browser.search
        return (
            all(worker.is_finished for worker in self.app.workers)
            and not any(node.message_queue_size for node in nodes)
            and not (self.app.screen._layout_required or self.app.screen._callbacks)
            and (search is None or search.is_done)
        )

    async def until(self, condition):
        """Wait for a text to show, or for a function to be true, and for the work that goes with it."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not ((condition() if callable(condition) else condition in self.text) and self._is_settled()):
            assert time.monotonic() < deadline, f"waited in vain for {condition!r}:\n{self.text}"
            await asyncio.sleep(0.02)
        await self.pilot.pause(0)

    async def idle(self):
        session = self.app.session
        await self.until(lambda: session.snapshot.progress is None)


@asynccontextmanager
async def explore(*paths, size=(180, 45), **options):
    with LiveWorkspace(paths) as workspace:
        app = Explorer(workspace, **options)
        async with app.run_test(size=size) as pilot:
            driver = Driver(app, pilot)
            await driver.idle()
            yield driver


def aged(path, minutes):
    moment = time.time() - minutes * 60
    os.utime(path, (moment, moment))
    return path


def suvvy_page(*entries, identity="a" * 24, bot="Main"):
    """A page in the shape of Suvvy's export."""
    header = (
        f'{{"dialogue": {{"_id": "{identity}"}}, "user": {{"email": "pat@example.com"}}, "bot": {{"name": "{bot}"}}}}'
    )
    return f'<div class="export"><pre>{header}</pre>{"".join(entries)}</div>'


def said(role, text):
    return f'<div class="message {role}">{text}</div>'


def called(call, result, sub_agent=""):
    inner = f'<span>🤖</span><div class="modal">{sub_agent}</div>' if sub_agent else ""
    shown = f'<span>ℹ️</span><div style="display: none">{result}</div>'
    return f'<div class="message system"><div>⚙️ Выполняется функция {call}</div>{shown}{inner}</div>'


def nested_export(path, *more):
    stock = suvvy_page(
        said("customer", "part BR-2095"),
        called("count_stock(part=BR-2095)", "Error: the warehouse is offline"),
        said("ai", "I cannot tell."),
        identity="c" * 24,
        bot="Stock",
    )
    parts = suvvy_page(
        said("customer", "pads BR-2095"),
        called("check_stock(part=BR-2095)", "I cannot tell.", stock),
        said("ai", "Stock is unknown."),
        identity="b" * 24,
        bot="Parts",
    )
    page = suvvy_page(
        said("customer", "Have you got pads BR-2095?"),
        called("find_parts(part=BR-2095)", "Stock is unknown.", parts),
        said("ai", "Sorry, I do not know."),
        *more,
    )
    path.write_text(f"<!DOCTYPE html><html><body>{page}</body></html>", "utf-8")
    return path
