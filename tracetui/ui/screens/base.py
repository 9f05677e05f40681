"""The base of every screen, and of the windows that open over one."""

from collections.abc import Awaitable, Callable, Coroutine
from dataclasses import replace
from typing import Any, ClassVar

from textual.app import ComposeResult
from textual.binding import ActiveBinding
from textual.containers import Container
from textual.screen import Screen
from textual.widget import Widget
from textual.widgets import Footer

from tracetui.locale import worded
from tracetui.model.files import InputError
from tracetui.ui.drawing.lines import capitalised
from tracetui.ui.keys import bindings
from tracetui.ui.panes.caption import Caption
from tracetui.ui.state.session import Session

_WIDE_FROM = 110


class _Footer(Footer):
    """Textual builds its keys anew at each change of focus, which is slow, even if they are the same."""

    _shown: object = None

    async def recompose(self) -> None:
        if self.is_attached:
            keys = [(each.binding, each.enabled) for each in self.screen.active_bindings.values() if each.binding.show]
            if keys != self._shown:
                self._shown = keys
                await super().recompose()


class BaseScreen(Screen[None], inherit_bindings=False):
    KEY_GROUPS: ClassVar[tuple[str, ...]] = ()
    AUTO_FOCUS = ""
    ALLOW_SELECT = False

    def __init_subclass__(cls) -> None:
        cls.BINDINGS = bindings(*cls.KEY_GROUPS)
        super().__init_subclass__(inherit_bindings=False)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self._status = Caption()
        self._is_due: dict[object, bool] = {}
        self.panes: list[Widget] = []
        """In the order in which Tab visits them."""
        self.body: list[Widget] = []
        """What is laid out, if that is more than the panes."""

    @property
    def is_narrow(self) -> bool:
        return self.app.size.width < _WIDE_FROM

    @property
    def active_bindings(self) -> dict[str, ActiveBinding]:
        """In the user's language. The footer would cut a key in half, so those that do not fit are not shown."""
        found = super().active_bindings
        hints: dict[str, str] = {}
        for key, active in found.items():
            if (binding := active.binding).description.startswith("ui.hint."):
                words = worded(binding.description)
                if binding.show:
                    hints.setdefault(binding.action, f" {binding.key_display} {words} ")
                fits = len("".join(hints.values()) + f"▏? {worded('ui.hint.help')}") <= self.app.size.width
                found[key] = active._replace(binding=replace(binding, description=words, show=binding.show and fits))
        return found

    def compose(self) -> ComposeResult:
        self.set_class(self.is_narrow, "narrow", update=False)
        yield Container(*(self.body or self.panes), id="body")
        yield self._status
        yield _Footer()

    def on_mount(self) -> None:
        self.focus_on(self.panes[0])

    def on_resize(self) -> None:
        self.set_class(self.is_narrow, "narrow")
        self.refresh_bindings()
        self.show_status()

    def on_screen_resume(self) -> None:
        self.show_status()

    def show_status(self) -> None:
        self._status.show(self.session.status(), wraps=True)

    def focus_on(self, pane: Widget) -> None:
        self.set_focus(pane, scroll_visible=False)

    def action_next_pane(self, direction: int) -> None:
        panes = self.panes
        here = panes.index(self.focused) if self.focused in panes else 0
        self.focus_on(panes[(here + direction) % len(panes)])

    def open_window(self, making: Coroutine[Any, Any, "BaseScreen"]) -> None:
        """Open a window that may take a while to prepare. Keys keep working meanwhile."""
        asked_on = self.app.screen

        async def open_when_ready() -> None:
            try:
                window = await making
            except InputError as error:
                self.session.say(f"{capitalised(error)}.", "warning")
            else:
                self.session.hush()
                if self.app.screen is asked_on:
                    await self.app.push_screen(window)

        self.session.say(worded("ui.opening"), "muted")
        self.session.opening = self.run_worker(open_when_ready(), group="window", exclusive=True)
        self.session.hold_keys(lambda: not self.session.is_opening)

    def keep_up(self, work: Callable[[], Awaitable[None]]) -> None:
        """Do the work, or once more if it is under way: it runs one at a time, and last on the latest input."""

        async def run() -> None:
            while self._is_due[work]:
                self._is_due[work] = False
                await work()
            del self._is_due[work]

        if work not in self._is_due:
            self.run_worker(run())
        self._is_due[work] = True

    def follow_changes(self) -> None:
        """The folder or the open dialogue has changed."""


class Window(BaseScreen):
    KEY_GROUPS: ClassVar[tuple[str, ...]] = ("Window",)

    def action_close(self) -> None:
        if self.is_active:
            self.app.pop_screen()
