"""Panes with a cursor."""

from collections.abc import Callable, Iterable

from textual import events

from tracetui.ui.drawing.lines import BLANK, Line
from tracetui.ui.panes.pane import Item, Pane
from tracetui.ui.panes.text_box import act

_CONTEXT_ROWS = 2


class CursorPane(Pane[Item]):
    """It calls back rather than posting messages, so that the next key already sees the effect of this one."""

    def __init__(self, id: str | None = None, heading: Line = BLANK) -> None:
        super().__init__(id, heading)
        self.cursor = 0
        self.on_moved: Callable[[], object] = lambda: None
        self.on_chosen: Callable[[], object] = lambda: None

    @property
    def item(self) -> Item | None:
        return self.items[self.cursor] if self.items else None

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
            await act(self.on_chosen)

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


class Choices(CursorPane[tuple[Line, Item]]):
    """Lines that are all made in advance, each with what it stands for."""

    @property
    def choice(self) -> Item:
        return self.items[self.cursor][1]

    def line_at(self, index: int) -> Line:
        return self.items[index][0]

    def show(self, rows: Iterable[tuple[Line, Item]]) -> None:
        """The cursor follows its choice, except from the top: while a folder is read, the first row keeps changing."""
        before = self.choice if self.cursor else None
        self.items = list(rows)
        choices = [choice for _, choice in self.items]
        self.keep_cursor(choices.index(before) if before and before in choices else self.cursor)
