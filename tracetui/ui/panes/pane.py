"""The base of every pane: a title, and lines of which only the visible ones are ever made."""

import re
from collections.abc import Iterable
from typing import ClassVar

from textual import events
from textual.binding import BindingType
from textual.geometry import Region, Size
from textual.strip import Strip
from textual.widget import Widget

from tracetui.ui.drawing.inks import Inks, inks_of
from tracetui.ui.drawing.lines import BLANK, Line, Part
from tracetui.ui.keys import bindings

_WHEEL_LINES = 3
_REMEMBERED_ROWS = 500


class Pane(Widget, can_focus=True, inherit_bindings=False):
    """It scrolls by itself: Textual's scrolling lays the screen out again whenever the content's height changes."""

    BINDINGS: ClassVar[list[BindingType]] = bindings("Move")
    ALLOW_SELECT = False

    def __init__(self, *, id: str | None = None) -> None:
        super().__init__(id=id)
        self.heading = BLANK
        self.top = self.left = 0
        self.hits: re.Pattern[str] | None = None
        self._drawn: list[Strip] = []
        self._painted: dict[tuple[object, ...], Strip] = {}
        self._conditions: tuple[Size, Inks, bool] | None = None

    @property
    def length(self) -> int:
        raise NotImplementedError

    def line_at(self, index: int) -> Line:
        raise NotImplementedError

    def look_of(self, index: int) -> tuple[str, str]:
        """The mark in the margin, and the ink under the whole line."""
        return " ", ""

    @property
    def page(self) -> int:
        return max(1, self.outer_size.height - 1)

    @property
    def room(self) -> int:
        """The columns between the margin and the scroll bar."""
        return max(1, self.outer_size.width - 3)

    def set_heading(self, heading: Line) -> None:
        self.heading = heading
        self._redraw([0])

    def go_to(self, top: int) -> None:
        top = max(0, min(top, self.length - self.page))
        if top != self.top:
            self.top = top
            self.redraw()

    def redraw(self) -> None:
        """Call after any change. Only the rows that now look different are sent to the terminal."""
        self._redraw(range(len(self._drawn)))

    def redraw_line(self, index: int) -> None:
        if index >= self.top:
            self._redraw([index - self.top + 1])

    def render_lines(self, crop: Region) -> list[Strip]:
        # Panes have no border or padding, so Textual's own cache and filters would only cost time.
        if (conditions := (self.outer_size, inks_of(self.app), self._has_neighbour())) != self._conditions:
            self._conditions, self._painted = conditions, {}
            self._drawn = [self.render_line(y) for y in range(self.outer_size.height)]
        return [strip.crop(crop.x, crop.right) for strip in self._drawn[crop.y : crop.bottom]]

    def render_line(self, y: int) -> Strip:
        index = self.top + y - 1
        if y == 0:
            line, mark, ground = self.heading, " ", "focused-bar" if self.has_focus else "bar"
        else:
            line, (mark, ground) = (
                (self.line_at(index), self.look_of(index)) if index < self.length else (BLANK, (" ", ""))
            )
        left, hits, edge = (self.left, self.hits, self._edge(y - 1)) if y else (0, None, ("  ", ground))
        key = (*line.parts, line.indent, *line.right, mark, ground, left, hits, edge)
        if (strip := self._painted.get(key)) is None:
            if len(self._painted) > _REMEMBERED_ROWS:
                self._painted.clear()
            palette = inks_of(self.app)
            body = palette.paint(line, self.room, ground, left, hits)
            strip = self._painted[key] = palette.framed((mark, f"{ground} accent"), body, edge)
        return strip

    def watch_has_focus(self, _has_focus: bool) -> None:
        self.redraw()  # no style depends on focus, so skip Textual's restyling

    def action_move(self, lines: int) -> None:
        self.go_to(self.top + lines)

    def action_page(self, pages: int) -> None:
        self.action_move(pages * max(1, self.page - 1))

    def action_edge(self, direction: int) -> None:
        self.action_move(direction * self.length)

    def action_sideways(self, direction: int) -> None:
        """Panes that can fold or scroll sideways do so."""

    async def action_choose(self) -> None:
        """Panes with a cursor open what is under it."""

    def on_mouse_scroll_down(self) -> None:
        self.go_to(self.top + _WHEEL_LINES)

    def on_mouse_scroll_up(self) -> None:
        self.go_to(self.top - _WHEEL_LINES)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if event.x == self.outer_size.width - 1 and self.length > self.page:
            self.capture_mouse()
            self.on_mouse_move(event)

    def on_mouse_move(self, event: events.MouseEvent) -> None:
        if self.app.mouse_captured is self:
            self.go_to(round((event.y - 1) / max(1, self.page - 1) * (self.length - self.page)))

    def on_mouse_up(self) -> None:
        self.release_mouse()

    def _redraw(self, rows: Iterable[int]) -> None:
        changed = []
        for y in rows:
            if y < len(self._drawn) and (strip := self.render_line(y)) is not self._drawn[y]:
                self._drawn[y] = strip
                changed.append(y)
        if changed:
            self.refresh(Region(0, changed[0], self.outer_size.width, changed[-1] - changed[0] + 1))

    def _has_neighbour(self) -> bool:
        body = next(node for node in self.ancestors if isinstance(node, Widget) and node.id == "body")
        return self.region.right < body.content_region.right

    def _edge(self, row: int) -> Part:
        """The scroll bar, on the line that divides this pane from the next."""
        if (hidden := self.length - self.page) > 0:
            size = max(1, self.page * self.page // self.length)
            start = round(min(1, self.top / hidden) * (self.page - size))
            if start <= row < start + size:
                return " ┃", "muted"
        return " │" if self._conditions and self._conditions[-1] else "  ", "faint"
