"""The base of every pane: a title, and lines of which only the visible ones are ever made."""

import re
from collections.abc import Iterable, Iterator, Sequence
from textwrap import dedent
from typing import ClassVar, Generic, TypeVar

from rich.style import Style
from textual import events
from textual.binding import BindingType
from textual.geometry import Offset, Region, Size
from textual.strip import Strip
from textual.widget import Widget

from tracetui.ui.drawing.inks import Inks, inks_of
from tracetui.ui.drawing.lines import BLANK, Line, Part
from tracetui.ui.keys import bindings

Item = TypeVar("Item")

_WHEEL_LINES = 3
_REMEMBERED_ROWS = 500


class Pane(Widget, Generic[Item], can_focus=True, inherit_bindings=False):
    """It scrolls by itself: Textual's scrolling lays the screen out again whenever the content's height changes."""

    BINDINGS: ClassVar[list[BindingType]] = bindings("Move")
    ALLOW_SELECT = False

    def __init__(self, id: str | None = None, heading: Line = BLANK) -> None:
        super().__init__(id=id)
        self.heading = heading
        self.items: list[Item] = []
        self.top = self.left = 0
        self.hits: re.Pattern[str] | None = None
        self._drawn: list[Strip] = []
        self._painted: dict[tuple[object, ...], Strip] = {}
        self._conditions: tuple[Size, Inks, bool] | None = None
        self._pressed_at: Offset | None = None
        self._selection: dict[int, tuple[int, int]] = {}
        """The selected columns of each row of the screen."""

    @property
    def length(self) -> int:
        return len(self.items)

    def line_at(self, index: int) -> Line:
        raise NotImplementedError

    def look_of(self, index: int) -> tuple[str, str]:
        """The mark in the margin, and the ink under the whole line."""
        return " ", ""

    def shown_at(self, y: int) -> tuple[Line, str, str]:
        """The line so far below the heading, and its look."""
        index = self.top + y
        return (self.line_at(index), *self.look_of(index)) if index < self.length else (BLANK, " ", "")

    @property
    def extent(self) -> tuple[float, float]:
        """Where the view starts and how much it holds, out of `length`."""
        return self.top, self.page

    @property
    def selected_text(self) -> str:
        return dedent("\n".join(self._drawn[y].crop(*span).text.rstrip() for y, span in self._selection.items()))

    def unselect(self) -> None:
        if self._selection:
            self._selection = {}
            self.refresh()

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

    def roll(self, lines: int) -> None:
        self.go_to(self.top + lines)

    def redraw(self) -> None:
        """Call after any change. Only the rows that now look different are sent to the terminal."""
        self._redraw(range(len(self._drawn)))

    def redraw_line(self, index: int) -> None:
        if index >= self.top:
            self._redraw([index - self.top + 1])

    def render_lines(self, crop: Region) -> list[Strip]:
        # Panes have no border or padding, so Textual's own cache and filters would only cost time.
        if (conditions := (self.outer_size, inks_of(self.app), self._has_neighbour())) != self._conditions:
            self._conditions, self._painted, self._selection = conditions, {}, {}
            self._drawn = [strip for _, strip in self._strips(range(self.outer_size.height))]
        rows = self._drawn.copy()
        for y, span in self._selection.items():
            before, selected, after = rows[y].divide([*span, rows[y].cell_length])
            rows[y] = Strip.join([before, selected.apply_style(Style(reverse=True)), after])
        return [strip.crop(crop.x, crop.right) for strip in rows[crop.y : crop.bottom]]

    def _strips(self, rows: Sequence[int]) -> Iterator[tuple[int, Strip]]:
        bar = self._scroll_bar() if any(rows) else ()
        divider = " │" if self._conditions and self._conditions[-1] else "  ", "faint"
        return ((y, self._strip(y, (" ┃", "muted") if y - 1 in bar else divider)) for y in rows)

    def _strip(self, y: int, edge: Part) -> Strip:
        line, mark, ground = (
            self.shown_at(y - 1) if y else (self.heading, " ", "focused-bar" if self.has_focus else "bar")
        )
        left, hits, edge = (self.left, self.hits, edge) if y else (0, None, ("  ", ground))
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

    def on_hide(self, event: events.Hide) -> None:
        if self.display:  # a later key has brought it back, and Textual would take its focus away
            event.prevent_default()

    def action_move(self, lines: int) -> None:
        self.roll(lines)

    def action_page(self, pages: int) -> None:
        self.action_move(pages * max(1, self.page - 1))

    def action_edge(self, direction: int) -> None:
        self.action_move(direction * self.length)

    def on_mouse_scroll_down(self) -> None:
        self.roll(_WHEEL_LINES)

    def on_mouse_scroll_up(self) -> None:
        self.roll(-_WHEEL_LINES)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if event.button == 1:
            self._pressed_at = event.offset
            self.capture_mouse()
            self.on_mouse_move(event)

    def on_mouse_move(self, event: events.MouseEvent) -> None:
        """A drag moves the scroll bar, or selects text."""
        if (start := self._pressed_at) is None:
            return
        if start.x == self.outer_size.width - 1:
            self.go_to(round((event.y - 1) / max(1, self.page - 1) * (self.length - self.extent[1] + 1)))
        elif event.offset != start or self._selection:
            (top, left), (bottom, right) = sorted(((start.y, start.x), (event.y, event.x)))
            spans = {
                y: (max(1, left if y == top else 1), min(self.room, right if y == bottom else self.room) + 1)
                for y in range(max(0, top), min(bottom + 1, len(self._drawn)))
            }
            self._selection = {y: span for y, span in spans.items() if span[0] < span[1] < self.outer_size.width}
            self.refresh()

    def on_mouse_up(self) -> None:
        self._pressed_at = None
        self.release_mouse()

    def _redraw(self, rows: Iterable[int]) -> None:
        if self._conditions and self._conditions[0] != self.outer_size:
            # It is hidden or being resized, and may get its old size back: rows painted now would not fit that.
            self._conditions, self._drawn = None, []
            self.refresh()
            return
        changed = []
        for y, strip in self._strips([y for y in rows if y < len(self._drawn)]):
            if strip is not self._drawn[y]:
                if y in self._selection and strip.text[1:-1] != self._drawn[y].text[1:-1]:
                    self.unselect()
                self._drawn[y] = strip
                changed.append(y)
        if changed:
            self.refresh(Region(0, changed[0], self.outer_size.width, changed[-1] - changed[0] + 1))

    def _has_neighbour(self) -> bool:
        body = next(node for node in self.ancestors if isinstance(node, Widget) and node.id == "body")
        return self.region.right < body.content_region.right

    def _scroll_bar(self) -> range:
        """Its rows, on the line that divides this pane from the next."""
        top, shown = self.extent
        if (hidden := self.length - shown) > 1e-9:
            size = max(1, int(self.page * shown / self.length))
            start = round(min(1, top / hidden) * (self.page - size))
            return range(start, start + size)
        return range(0)
