"""The three settings of each column, as switches."""

from collections.abc import Callable

from tracetui.locale import worded
from tracetui.model import TableSettings
from tracetui.tables.suvvy_settings import LABELS, Switches, flag_name, is_switched_on, switched
from tracetui.ui.drawing.lines import Line, Part, padded
from tracetui.ui.panes.cursor_pane import CursorPane

_FLAGS = list(LABELS)
_NAME_ROOM = 16


class ColumnSwitches(CursorPane[str]):
    def __init__(self, settings: TableSettings, on_change: Callable[[], object]) -> None:
        super().__init__("switches")
        self.settings = self._initial = settings
        self.items = list(settings.columns)
        self._flag = 0
        self._on_change, self.on_chosen = on_change, self.flip
        self._titles = [f" {str(flag_name(flag)).strip('«»')} " for flag in LABELS]
        self._widths = list(map(len, self._titles))
        self.wanted_width = sum(self._widths) + _NAME_ROOM

    def on_resize(self) -> None:
        name = padded(worded("ui.workbench.column"), max(1, self.room - sum(self._widths)))
        self.set_heading(Line([(name, "bold"), *((title, "") for title in self._titles)]))

    @property
    def changes(self) -> Switches:
        return {
            (name, flag): is_on
            for name in self.items
            for flag in _FLAGS
            if (is_on := is_switched_on(self.settings, name, flag)) != is_switched_on(self._initial, name, flag)
        }

    def line_at(self, index: int) -> Line:
        name = self.items[index]
        ink = "muted strike" if self.settings.columns[name].hidden else ""
        label = (padded(name, max(1, self.room - sum(self._widths))), ink)
        return Line([label, *(part for number in range(len(_FLAGS)) for part in self._switch(index, number))])

    def rebase(self, settings: TableSettings) -> None:
        """The config or the table has changed. The switches that the user has flipped stay flipped."""
        kept = {key: is_on for key, is_on in self.changes.items() if key[0] in settings.columns}
        self._initial, self.settings, self.items = settings, switched(settings, kept), list(settings.columns)
        self.keep_cursor(self.cursor)

    def set_to(self, settings: TableSettings) -> None:
        self.settings = settings
        self.redraw()
        self._on_change()

    def point_at(self, column: str | None) -> None:
        if column in self.items:
            self.place_cursor(self.items.index(column))

    def action_sideways(self, direction: int) -> None:
        self._flag = (self._flag + direction) % len(_FLAGS)
        self.redraw_line(self.cursor)

    def flip(self) -> None:
        if (name := self.item) is not None:  # else the table is still being read, or cannot be
            flag = _FLAGS[self._flag]
            self.set_to(switched(self.settings, {(name, flag): not is_switched_on(self.settings, name, flag)}))

    def clicked(self, line: Line, column: int) -> None:
        edges = [self.room - sum(self._widths[number:]) for number in range(len(_FLAGS))]
        if column >= edges[0]:
            self._flag = sum(column >= edge for edge in edges) - 1
            self.flip()

    def _switch(self, index: int, number: int) -> list[Part]:
        is_on = is_switched_on(self.settings, self.items[index], _FLAGS[number])
        is_current = self.has_focus and (index, number) == (self.cursor, self._flag)
        box = f"{'›' if is_current else ' '}[{'x' if is_on else ' '}]{'‹' if is_current else ' '}"
        return [(box.center(self._widths[number]), "accent bold" if is_current else "good" if is_on else "muted")]
