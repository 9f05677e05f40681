"""The tree of a dialogue's steps."""

import bisect
import re
from collections.abc import Callable

from tracetui.model import Message, ToolCall
from tracetui.ui.drawing.lines import Line
from tracetui.ui.panes.cursor_pane import CursorPane
from tracetui.ui.panes.step_row import margin_of, step_row
from tracetui.ui.state.step_nodes import StepNode, StepNodes, TreeFilter, TreePlace


class StepTree(CursorPane):
    def __init__(self, shows: TreeFilter) -> None:
        super().__init__(id="tree")
        self.shows = shows
        self.nodes = StepNodes()
        self.place = TreePlace()
        self.hit_steps: frozenset[str] = frozenset()
        self._rows: list[int] = []

    @property
    def length(self) -> int:
        return len(self._rows)

    @property
    def node(self) -> StepNode | None:
        return self.nodes.all[self._rows[self.cursor]] if self._rows else None

    def line_at(self, index: int) -> Line:
        node = self.nodes.all[self._rows[index]]
        shows_children = index + 1 < len(self._rows) and self._rows[index + 1] < node.end
        arrow = "▾" if shows_children else "▸" if self._is_folded(node) and self._can_fold(node) else " "
        is_covered = not node.is_turn or arrow == "▸" or not self.shows.calls
        return step_row(node, arrow, self.room, with_inner=is_covered)

    def look_of(self, index: int) -> tuple[str, str]:
        mark, ground = super().look_of(index)
        is_hit = self.nodes.all[self._rows[index]].step.id in self.hit_steps
        return "›" if is_hit and index != self.cursor else mark, ground

    def show(self, nodes: StepNodes, place: TreePlace) -> None:
        is_reload = place is self.place
        near = self._rows[self.cursor] if is_reload and self._rows else 0
        self.nodes, self.place = nodes, place
        known = nodes.by_id.get(place.step)
        self._list_rows(known.index if known else near)
        if not is_reload:
            self.go_to(0)
            self.place_cursor(self.cursor)

    def mark_hits(self, steps: frozenset[str], words: re.Pattern[str] | None) -> None:
        if (steps, words) != (self.hit_steps, self.hits):
            self.hit_steps, self.hits = steps, words
            self.redraw()

    def refilter(self) -> None:
        self._list_rows(self._rows[self.cursor] if self._rows else 0)
        self.place_cursor(self.cursor)

    def place_cursor(self, index: int) -> None:
        super().place_cursor(index)
        self.place.step = self.node.step.id if self.node else self.place.step

    def reveal(self, node: StepNode) -> None:
        """Put the cursor on a step, unfolding and unhiding whatever it takes."""
        if self._row_of(node.index) is None:
            self.shows.machinery |= node.is_machinery
            self.shows.calls |= any(not isinstance(each.step, Message) for each in (node, *node.ancestors))
            self.place.flipped ^= {each.step.id for each in node.ancestors if self._is_folded(each)}
            self._list_rows(node.index)
        self.place_cursor(self._row_of(node.index) or 0)

    def find(self, direction: int, wanted: Callable[[StepNode], object]) -> StepNode | None:
        """The nearest wanted step after or before the cursor."""
        nodes, here = self.nodes.all, self.node.index if self.node else 0
        ahead = range(here + 1, len(nodes)) if direction > 0 else range(here - 1, -1, -1)
        return next((nodes[index] for index in ahead if wanted(nodes[index])), None)

    def is_listed_call(self, node: StepNode) -> bool:
        """A call that is not tucked away in a folded sub-agent."""
        callers = (each for each in node.ancestors if isinstance(each.step, ToolCall))
        return isinstance(node.step, ToolCall) and not any(map(self._is_folded, callers))

    def action_sideways(self, direction: int) -> None:
        if not (node := self.node):
            return
        if self._can_fold(node) and self._is_folded(node) == (direction > 0):
            self.toggle_fold()
        elif direction > 0:
            self.action_move(int(self._can_fold(node)))
        elif listed := [row for each in node.ancestors if (row := self._row_of(each.index)) is not None]:
            self.action_move(listed[0] - self.cursor)

    def toggle_fold(self) -> None:
        if self.node:
            self.place.flipped ^= {self.node.step.id}
            self.refilter()

    def clicked(self, column: int) -> None:
        if self.node and self._can_fold(self.node) and 0 <= column - margin_of(self.node) <= 1:
            self.toggle_fold()

    def _can_fold(self, node: StepNode) -> bool:
        inside = (self.nodes.all[index] for index in range(node.index + 1, node.end))
        return any(self.shows.machinery or not each.is_machinery for each in inside)

    def _is_folded(self, node: StepNode) -> bool:
        return isinstance(node.step, ToolCall) != (node.step.id in self.place.flipped)

    def _row_of(self, index: int) -> int | None:
        row = bisect.bisect_left(self._rows, index)
        return row if self._rows[row : row + 1] == [index] else None

    def _list_rows(self, near: int) -> None:
        """Work out the visible rows, with the cursor on the node at `near` or the last visible one before it."""
        nodes, rows, index = self.nodes.all, [], 0
        shows_calls, shows_machinery = self.shows.calls, self.shows.machinery
        while index < len(nodes):
            node = nodes[index]
            is_hidden = node.is_machinery and not shows_machinery
            if not shows_calls and not node.is_machinery and node.step.kind in ("tool", "handoff", "guardrail"):
                index = node.end
                continue
            if not is_hidden:
                rows.append(index)
            index = node.end if node.end > index + 1 and not is_hidden and self._is_folded(node) else index + 1
        self._rows = rows
        self.keep_cursor(bisect.bisect_right(rows, near) - 1)
        self.place.step = self.node.step.id if self.node else self.place.step
