"""Panes with a cursor."""

from collections.abc import Awaitable, Callable, Sequence

from textual import events

from tracetui.ui.drawing.lines import BLANK, Line
from tracetui.ui.panes.pane import Pane

_CONTEXT_ROWS = 2


async def _nothing() -> None:
    pass


class CursorPane(Pane):
    """It calls back rather than posting messages, so that the next key already sees the effect of this one."""

    def __init__(self, id: str | None = None, heading: Line = BLANK) -> None:
        super().__init__(id, heading)
        self.cursor = 0
        self.on_moved: Callable[[], object] = lambda: None
        self.on_chosen: Callable[[], Awaitable[object]] = _nothing

    def look_of(self, index: int) -> tuple[str, str]:
        if index != self.cursor:
            return " ", ""
        return "▌", "cursor" if self.has_focus else "idle-cursor"

    def place_cursor(self, index: int) -> None:
        """Move the cursor and scroll to it, without calling back."""
        before, self.cursor = self.cursor, max(0, min(index, self.length - 1))
        self.redraw_line(before)
        self.redraw_line(self.cursor)
        if self.outer_size.height:
            context = min(_CONTEXT_ROWS, (self.page - 1) // 2)
            self.go_to(min(max(self.top, self.cursor + context + 1 - self.page), self.cursor - context))

    def keep_cursor(self, index: int) -> None:
        """The rows have changed and the cursor's is now at `index`: keep it still, unless the top was in view."""
        index = max(0, min(index, self.length - 1))
        top = self.top and self.top + index - self.cursor
        self.cursor = index
        self.go_to(top)
        self.redraw()

    def action_move(self, lines: int) -> None:
        before = self.cursor
        self.place_cursor(before + lines)
        if self.cursor != before:
            self.on_moved()

    async def action_choose(self) -> None:
        if self.length:
            await self.on_chosen()

    def on_resize(self) -> None:
        self.place_cursor(self.cursor)

    async def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if not offset or offset.y < 1 or offset.x > self.room or self.selected_text:
            return
        if (index := self.index_at(offset.y - 1)) < self.length:
            was_under_cursor, line = index == self.cursor, self.shown_at(offset.y - 1)[0]
            if not was_under_cursor:
                self.place_cursor(index)
                self.on_moved()
            if event.chain == 2 and was_under_cursor:
                await self.run_action("choose")
            else:
                self.clicked(line, offset.x - 1)

    def index_at(self, y: int) -> int:
        return self.top + y

    def clicked(self, line: Line, column: int) -> None:
        """A single click has moved the cursor."""


class Choices(CursorPane):
    """A cursor over lines that are all made in advance."""

    def __init__(self, id: str | None = None, heading: Line = BLANK) -> None:
        super().__init__(id, heading)
        self._lines: Sequence[Line] = ()

    @property
    def length(self) -> int:
        return len(self._lines)

    def line_at(self, index: int) -> Line:
        return self._lines[index]

    def show(self, lines: Sequence[Line]) -> None:
        self._lines = lines
        self.keep_cursor(self.cursor)
