"""Two dialogues side by side."""

import asyncio
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import PurePath

from textual.containers import Container

from tracetui.locale import Phrase, worded
from tracetui.model import Dialogue, Step, ToolCall
from tracetui.regression.compare.align import Row, align, first_divergence
from tracetui.ui.detail.steps import call_lines, step_lines
from tracetui.ui.drawing.lines import Line, Part, line, padded, titled
from tracetui.ui.panes.cursor_pane import CursorPane
from tracetui.ui.panes.step_row import step_parts
from tracetui.ui.panes.text_pane import TextPane
from tracetui.ui.screens.base import Window
from tracetui.ui.state.session import Session

_MARKS = {"same": ("│", "faint"), "changed": ("≠", "warning"), "left": ("<", "error"), "right": (">", "good")}


class _AlignedRows(CursorPane[Row]):
    def line_at(self, index: int) -> Line:
        row, half = self.items[index], max(1, (self.room - 3) // 2)
        mark, ink = _MARKS[row.state]
        left, right = (
            _cell(step, row.depth, half, "muted" if row.state == "same" else ink) for step in (row.left, row.right)
        )
        return Line([left, (f" {mark} ", f"{ink} bold"), right])


class ComparisonScreen(Window):
    KEY_GROUPS = ("Comparison", "Window")

    def __init__(self, session: Session, left: Dialogue, right: Dialogue, rows: Sequence[Row]) -> None:
        super().__init__(session)
        differing = sum(row.state != "same" for row in rows)
        key = "ui.comparison.differ" if differing else "ui.comparison.same"
        count = worded(key, differing=differing, count=len(rows))
        self._aligned = _AlignedRows("aligned", titled(worded("ui.comparison.title"), (count, "")))
        self._aligned.items, self._aligned.cursor = list(rows), first_divergence(rows) or 0
        self._aligned.on_moved = self._show_row
        self._left, self._right = TextPane("left", _heading(left)), TextPane("right", _heading(right))
        self.panes = [self._aligned, self._left, self._right]
        self.body = [self._aligned, Container(self._left, self._right, id="sides")]
        self._show_row()

    def action_next_difference(self, direction: int) -> None:
        rows, here = self._aligned.items, self._aligned.cursor
        for index in range(here + direction, len(rows) if direction > 0 else -1, direction):
            if rows[index].state != "same":
                self._aligned.action_move(index - here)
                return
        self.session.say(worded("ui.comparison.no-more"))

    def _show_row(self) -> None:
        if row := self._aligned.item:
            self._left.show(partial(_side_lines, row.left, row.differences))
            self._right.show(partial(_side_lines, row.right, row.differences))


async def comparison_of(session: Session, left: Dialogue, right: Dialogue) -> ComparisonScreen:
    return ComparisonScreen(session, left, right, await asyncio.to_thread(align, left, right))


def _heading(dialogue: Dialogue) -> Line:
    return line((PurePath(dialogue.source).name, "bold"), (f"  {dialogue.title}", "muted"))


def _cell(step: Step | None, depth: int, width: int, ink: str) -> Part:
    text = "".join(text for text, _ in step_parts(step, width * 2)) if step else ""
    return padded("  " * min(depth, 8) + text, width), ink


def _side_lines(step: Step | None, differences: Sequence[Phrase], width: int) -> Iterator[Line]:
    if step is None:
        yield line((worded("ui.comparison.no-step"), "muted"))
        return
    yield from (line((f"≠ {difference}", "warning")) for difference in differences)
    yield from call_lines(step, width) if isinstance(step, ToolCall) else step_lines(step, width)
