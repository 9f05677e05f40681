"""A pane of text that is laid out only as far as it is scrolled, so that a 10 MB result opens like a short one."""

import itertools
from collections.abc import Callable, Iterable, Iterator

from tracetui.locale import worded
from tracetui.ui.drawing.lines import BLANK, Line, line, paragraph, width_of, wrapped
from tracetui.ui.panes.pane import Pane

Content = Callable[[int], Iterable[Line]]
"""Gives the lines for a pane of this width."""

_UNWRAPPED_WIDTH = 2000
_LINES_PER_TURN = 400
_ANCHOR_SEARCH_LINES = 3000
_SIDEWAYS_COLUMNS = 12


class TextPane(Pane[Line]):
    def __init__(self, id: str | None = None, heading: Line = BLANK) -> None:
        super().__init__(id, heading)
        self.wraps = True
        self._content: Content = lambda _: ()
        self._rest: Iterator[Line] | None = None
        self._seeks_anchor = self._seeks_end = False

    def line_at(self, index: int) -> Line:
        return self.items[index]

    def show(self, content: Content, *, keep_place: bool = False, to_anchor: bool = False) -> None:
        """`to_anchor` scrolls to the first anchor or search hit."""
        self._content = content
        self._seeks_anchor, self._seeks_end = to_anchor and not keep_place, False
        if not keep_place:
            self.top = self.left = 0
        self.lay_out()

    def show_text(self, text: str, ink: str) -> None:
        self.show(lambda _: paragraph(text, ink))

    def lay_out(self) -> None:
        self.items, self._rest = [], None
        if self.outer_size.width:
            self._rest = self._wrapped_lines()
            top = self._anchor() if self._seeks_anchor else self.top
            self._seeks_anchor = False
            self.go_to(top)
        self.redraw()

    def go_to(self, top: int) -> None:
        self._seeks_end = False
        self._make(top + self.page + 1)
        super().go_to(top)

    def on_resize(self) -> None:
        self.lay_out()

    def action_edge(self, direction: int) -> None:
        self.go_to(0 if direction < 0 else self.top)
        self._seeks_end = direction > 0
        self._run_to_end()

    def action_sideways(self, direction: int) -> None:
        visible = self.items[self.top : self.top + self.page]
        widest = max((each.indent + width_of(each.parts) for each in visible), default=0)
        self.left = max(0, min(self.left + direction * _SIDEWAYS_COLUMNS, widest - self.room))
        self.redraw()

    def _run_to_end(self) -> None:
        """A little at a time, so that any key can interrupt."""
        if self._seeks_end:
            self._make(self.length + _LINES_PER_TURN)
            super().go_to(self.length)
            if self._rest:
                self.set_timer(0.001, self._run_to_end)

    def _make(self, count: int) -> None:
        if self._rest and count > self.length:
            self.items += itertools.islice(self._rest, count - self.length)
            if self.length < count:
                self._rest = None

    def _anchor(self) -> int:
        for index in range(_ANCHOR_SEARCH_LINES):
            self._make(index + 1)
            if index == self.length:
                break
            each = self.items[index]
            if each.anchor or (self.hits and self.hits.search("".join(text for text, _ in each.parts))):
                return 0 if index < self.page - 2 else index - min(3, self.page // 3)
        return 0

    def _wrapped_lines(self) -> Iterator[Line]:
        try:
            for each in self._content(self.room):
                yield from wrapped(each, self.room if self.wraps and not each.rigid else _UNWRAPPED_WIDTH)
        except RecursionError:
            yield line((worded("ui.too-deep"), "warning"))
