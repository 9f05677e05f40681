"""A pane whose rows take several lines each."""

import itertools
from collections.abc import Sequence
from typing import ClassVar

from textual.geometry import Size

from tracetui.ui.drawing.lines import BLANK, Line
from tracetui.ui.panes.cursor_pane import CursorPane
from tracetui.ui.panes.pane import Item

_REMEMBERED_ROWS = 1000
_LIST_MARGIN = 4

_Spot = tuple[int, int]
"""A row, and a line of it."""


class TallRows(CursorPane[Item]):
    """The view is held by its first row and line, so only rows near the screen are ever laid out."""

    IS_LIST: ClassVar[bool] = False
    """Its rows are short: the cursor covers a whole one, and the view follows it row by row."""

    def __init__(self, id: str) -> None:
        super().__init__(id)
        self._skipped = 0
        self._blocks: dict[int, Sequence[Line]] = {}
        self._spots: list[_Spot] = []
        self._laid_out_for = Size()

    def lines_of(self, index: int) -> Sequence[Line]:
        """At least one. A blank first line is the gap above the row."""
        raise NotImplementedError

    def head_of(self, index: int, block: Sequence[Line]) -> int:
        """The line of a row that the cursor lights up. It does not mark those above."""
        return int(block[0] is BLANK)

    def forget_rows(self) -> None:
        """Call when rows would now look different, and then move or keep the cursor."""
        self._blocks, self._spots = {}, []

    def shown_at(self, y: int) -> tuple[Line, str, str]:
        if y >= len(spots := self._screenful()):
            return BLANK, " ", ""
        index, number = spots[y]
        block = self._block(index)
        head = self.head_of(index, block)
        mark, ground = self.look_of(index) if number >= head else (" ", "")
        return block[number], mark, ground if number == head or self.IS_LIST else ""

    def index_at(self, y: int) -> int:
        return spots[y][0] if y < len(spots := self._screenful()) else self.length

    @property
    def extent(self) -> tuple[float, float]:
        if not (spots := self._screenful()):
            return 0, 0
        (first, skipped), (last, number) = spots[0], spots[-1]
        start = first + skipped / len(self._block(first))
        return start, last + (number + 1) / len(self._block(last)) - start

    def go_to(self, top: int) -> None:
        self._show_from((max(0, top), self._skipped if top == self.top else 0))

    def roll(self, lines: int) -> None:
        if self.length:
            self._show_from(self._moved((self.top, self._skipped), lines))

    def place_cursor(self, index: int) -> None:
        self.cursor = max(0, min(index, self.length - 1))
        view = (self.top, self._skipped)
        if spots := self._screenful():
            height = len(self._block(self.cursor))
            spare = max(0, self.page - height)
            margin = min(_LIST_MARGIN, spare // 2) if self.IS_LIST else 0
            # A text jumps rather than creeps, so that it stands still while it is read.
            above = (margin, spare - margin) if self.IS_LIST else (spare * 2 // 3, spare // 4)
            if self._moved((self.cursor, 0), -margin) < spots[0]:
                view = self._moved((self.cursor, 0), -above[0])
            elif self._moved((self.cursor, height - 1), margin) > spots[-1]:
                view = self._moved((self.cursor, 0), -above[1])
        self._show_from(view)

    def action_move(self, lines: int) -> None:
        """A row that is taller than the pane is read to its end before the cursor leaves it."""
        spots = self._screenful()
        if abs(lines) == 1 and spots and len(block := self._block(self.cursor)) > self.page:
            index, number = spots[-1] if lines > 0 else spots[0]
            if index == self.cursor and (unseen := len(block) - 1 - number if lines > 0 else number):
                self.roll(lines * min(unseen, max(1, self.page // 2)))
                return
        super().action_move(lines)

    def action_page(self, pages: int) -> None:
        before, view = self.cursor, (self.top, self._skipped)
        self.roll(pages * max(1, self.page - 1))
        if view == (self.top, self._skipped):
            self.cursor = max(0, self.length - 1) if pages > 0 else 0
        else:
            self.cursor = next((index for index, number in self._screenful() if number == 0), self.top)
        self.redraw()
        if self.cursor != before:
            self.note_cursor()
            self.on_moved()

    def note_cursor(self) -> None:
        """The cursor has moved without `place_cursor`."""

    def _block(self, index: int) -> Sequence[Line]:
        if index not in self._blocks:
            if len(self._blocks) > _REMEMBERED_ROWS:
                self._blocks.clear()
            self._blocks[index] = self.lines_of(index)
        return self._blocks[index]

    def _screenful(self) -> list[_Spot]:
        if self._laid_out_for != self.outer_size and self.outer_size.area:
            self._laid_out_for = self.outer_size
            self.forget_rows()
        if not self._spots and self._laid_out_for.area and self.top < self.length:
            self._skipped = min(self._skipped, len(self._block(self.top)) - 1)
            rows = range(self.top, self.length)
            spots = ((index, number) for index in rows for number in range(len(self._block(index))))
            self._spots = list(itertools.islice(spots, self._skipped, self._skipped + self.page))
        return self._spots

    def _moved(self, spot: _Spot, lines: int) -> _Spot:
        index, number = spot[0], spot[1] + lines
        while number < 0 and index > 0:
            index -= 1
            number += len(self._block(index))
        while number >= len(self._block(index)) and index < self.length - 1:
            number -= len(self._block(index))
            index += 1
        return index, max(0, min(number, len(self._block(index)) - 1))

    def _show_from(self, spot: _Spot) -> None:
        spot = min(spot[0], max(0, self.length - 1)), spot[1]
        if spot != (self.top, self._skipped):
            (self.top, self._skipped), self._spots = spot, []
        if 0 < len(spots := self._screenful()) < self.page:
            (self.top, self._skipped), self._spots = self._moved(spots[0], len(spots) - self.page), []
        self.redraw()
