"""The application: it starts the workspace and hands its snapshots to the screens."""

import asyncio
import contextvars
import gc
import os
import time
from functools import partial
from pathlib import Path
from typing import Any, ClassVar

from textual import events
from textual.app import App
from textual.binding import BindingType
from textual.screen import Screen

from tracetui.locale import language, languages, phrase, set_language, worded
from tracetui.model.files import InputError
from tracetui.ui.drawing.lines import Line
from tracetui.ui.keys import bindings, keys_in
from tracetui.ui.panes.pane import Pane
from tracetui.ui.screens.base import BaseScreen
from tracetui.ui.screens.explorer.main import ExplorerScreen
from tracetui.ui.screens.help import HelpScreen
from tracetui.ui.screens.picker import PaletteScreen
from tracetui.ui.state import clipboard
from tracetui.ui.state.session import Session
from tracetui.workspace.index.snapshot import Snapshot
from tracetui.workspace.live import LiveWorkspace

_FIRST_FRAME_SECONDS = 0.3
_COPY_KEYS = ("ctrl+c", "ctrl+с")  # the second is on a Russian layout
_USUAL_THEMES = {"dark": "textual-dark", "light": "textual-light"}


class Explorer(App[None], inherit_bindings=False):
    CSS_PATH = "app.tcss"
    TITLE = "tracetui"
    # The footer keeps this key in sight at any width, and help is the one to keep.
    COMMAND_PALETTE_BINDING = "question_mark"
    BINDINGS: ClassVar[list[BindingType]] = bindings("Everywhere")

    def __init__(self, workspace: LiveWorkspace, *, theme: str = "dark", table: Path | None = None) -> None:
        super().__init__(ansi_color="NO_COLOR" in os.environ)
        theme = _USUAL_THEMES.get(theme, theme)
        if theme not in self.available_themes:
            known = ", ".join([*_USUAL_THEMES, *self.available_themes])
            raise InputError(phrase("ui.no-theme", theme=theme, themes=known))
        self.theme = theme
        self.session = Session(workspace, on_status=self._refresh_status)
        self.explorer = ExplorerScreen(self.session)
        self._has_snapshot = False
        self._table = table

    def get_default_screen(self) -> Screen[Any]:
        return self.explorer

    async def on_mount(self) -> None:
        call_here = partial(asyncio.get_running_loop().call_soon_threadsafe, context=contextvars.copy_context())
        self.session.workspace.start(partial(call_here, self._take_snapshot), partial(self.call_later, _raise))
        # One frame with content comes sooner than an empty frame and then that one.
        deadline = time.monotonic() + _FIRST_FRAME_SECONDS
        while (not self._has_snapshot or self.session.is_opening) and time.monotonic() < deadline:
            await asyncio.sleep(0.002)
        if self._table:
            await self.explorer.open_table(self._table)
        self.call_after_refresh(self._after_first_frame)

    def warn(self, message: str) -> None:
        """May be called from any thread."""
        self.call_later(self.session.say, message, "warning")

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key | events.MouseDown) and not event.is_forwarded:
            self.explorer.browser.keeps_newest = False
            self.session.hush()
            if isinstance(event, events.MouseDown) or event.key not in _COPY_KEYS:
                self._unselect()
            await self.session.take_turn()
            # A text box takes its characters from a queue, and a binding such as Enter would overtake them.
            while (box := self.focused) and box.check_consume_key("a", "a") and box.message_queue_size:
                await asyncio.sleep(0)
        await super().on_event(event)

    async def run_action(self, *action: Any, **namespaces: Any) -> bool:
        """An action that cannot be done raises `InputError`, and the status line gives the cause."""
        try:
            return await super().run_action(*action, **namespaces)
        except (InputError, OSError) as error:
            self.session.say(str(error), "error")
            return True

    def _after_first_frame(self) -> None:
        # Collecting was off for the start, whose objects all live on and need never be looked through.
        gc.freeze()
        gc.enable()
        self.session.workspace.go_on()

    def _take_snapshot(self, snapshot: Snapshot) -> None:
        if not self.screen_stack:  # the app has closed
            return
        self._has_snapshot = True
        self.session.take_snapshot(snapshot)
        self.explorer.browser.take_snapshot()
        self.explorer.announce_changes()

    async def action_command_palette(self) -> None:  # type: ignore[override]
        if isinstance(self.screen, PaletteScreen) or not isinstance(self.screen, BaseScreen):
            return
        commands = [
            (str(key.description), " ".join(key.labels), scope + key.action)
            for scope, groups in (("screen.", self.screen.KEY_GROUPS), ("app.", ["Everywhere"]))
            for key in keys_in(groups)
        ]
        commands += [
            (worded("ui.palette.theme", name=name), "", f"set_theme({name!r})") for name in self.available_themes
        ]
        others = (code for code in languages() if code != language())
        commands += [(worded("ui.palette.language", code=code), "", f"set_language({code!r})") for code in others]
        options = [
            (Line([(name, "")], right=[(keys, "accent")]), partial(self.run_action, action))
            for name, keys, action in commands
        ]
        await self.push_screen(PaletteScreen(self.session, options))

    async def action_help(self) -> None:
        if isinstance(self.screen, HelpScreen):
            self.pop_screen()
        elif isinstance(self.screen, BaseScreen):
            await self.push_screen(HelpScreen(self.session, (*self.screen.KEY_GROUPS, "Move", "Everywhere")))

    def action_copy_or_quit(self) -> None:
        box = self.focused
        if text := "".join(pane.selected_text for pane in self._panes()):
            self._unselect()
        elif box and (text := getattr(box, "selected_text", "")):
            box.selection = type(box.selection).cursor(box.selection.end)  # type: ignore[attr-defined]
        else:
            self.exit()
            return
        clipboard.copy(self, self.session, text, phrase("ui.copy.selection"))

    def _panes(self) -> list[Pane[Any]]:
        return [pane for pane in getattr(self.screen, "panes", ()) if isinstance(pane, Pane)]

    def _unselect(self) -> None:
        for pane in self._panes():
            pane.unselect()

    def action_toggle_theme(self) -> None:
        self.theme = _USUAL_THEMES["light" if self.current_theme.dark else "dark"]

    def action_set_theme(self, name: str) -> None:
        self.theme = name

    def action_set_language(self, code: str) -> None:
        set_language(code)
        self.explorer.reword()

    def _refresh_status(self) -> None:
        if self.screen_stack and isinstance(self.screen, BaseScreen):
            self.screen.show_status()


def _raise(error: Exception) -> None:
    raise error
