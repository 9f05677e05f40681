"""The status line, and the keys that work on this screen."""

from collections.abc import Sequence

from textual import events
from textual.strip import Strip
from textual.widget import Widget

from tracetui.ui.drawing.inks import inks_of
from tracetui.ui.drawing.lines import Line, Part, width_of, wrapped
from tracetui.ui.keys import KEYS, Shortcut, keys_in
from tracetui.ui.state.session import ExplorerSession


class Footer(Widget):
    ALLOW_SELECT = False

    def __init__(self, session: ExplorerSession, groups: Sequence[str]) -> None:
        super().__init__()
        self._session = session
        self._keys = keys_in(groups)

    def render_line(self, y: int) -> Strip:
        width = self.size.width
        # A long message takes the keys' row too.
        status = list(wrapped(self._session.status(), width))
        if y < len(status):
            return inks_of(self.app).paint(status[y], width)
        parts = [part for key, label in self._hints() for part in _hint(key, label)]
        return inks_of(self.app).paint(Line(parts), width, "bar")

    async def on_click(self, event: events.Click) -> None:
        edge = 0
        for key, label in self._hints() if event.y == 1 else ():
            edge += width_of(_hint(key, label))
            if event.x < edge:
                await self.app.run_action(key.action, self.app if key in KEYS["Everywhere"] else self.screen)
                return

    def _hints(self) -> list[tuple[Shortcut, str]]:
        """As many as fit. Help and quit always stay."""
        own, always = self._usable(self._keys), self._usable(KEYS["Everywhere"])
        while own and sum(width_of(_hint(*hint)) for hint in (*own, *always)) > self.size.width:
            own.pop()
        return [*own, *always]

    def _usable(self, keys: Sequence[Shortcut]) -> list[tuple[Shortcut, str]]:
        """Each key's first spelling that a text box in focus would not take for typing."""
        is_typing = self.screen.focused is not None and self.screen.focused.check_consume_key("a", "a")
        spellings = ((key, [each for each in key.labels if not (is_typing and _is_typed(each))]) for key in keys)
        return [(key, labels[0]) for key, labels in spellings if key.hint and labels]


def _is_typed(label: str) -> bool:
    return len(label) == 1 or label == "Space"


def _hint(key: Shortcut, label: str) -> list[Part]:
    return [(f" {label} ", "accent bold"), (f"{key.hint} ", "muted")]
