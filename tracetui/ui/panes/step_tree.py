"""The conversation: a tree of steps that reads as a chat, or as an outline."""

import bisect
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path

from textual.widget import Widget

from tracetui.locale import worded
from tracetui.model import Attachment, Message, ToolCall
from tracetui.model.files import InputError
from tracetui.model.outline import is_prompt
from tracetui.model.review import Mark, Review
from tracetui.ui.detail.review import mark_lines, tag_parts
from tracetui.ui.detail.wait import wait_lines
from tracetui.ui.drawing.lines import BLANK, Line, line, width_of, wrapped
from tracetui.ui.drawing.pictures import picture_lines
from tracetui.ui.panes.chat_message import Room, is_fold, message_body, message_header
from tracetui.ui.panes.step_row import badge, step_row
from tracetui.ui.panes.tall_rows import TallRows
from tracetui.ui.state.deferred import Deferred
from tracetui.ui.state.session import Session
from tracetui.ui.state.step_nodes import StepNode, StepNodes, TreePlace

_DEEPEST_LEVEL = 4
_LARGEST_PICTURE = Room(64, 16)


class StepTree(TallRows[StepNode]):
    def __init__(self, session: Session) -> None:
        super().__init__("tree")
        self.shows = session.shows
        self._session = session
        self._pictures = Deferred(self, session, self._lay_out_again, remembered=100)
        self._marks: Mapping[str, list[Mark]] = {}
        self.nodes = StepNodes()
        self.place = TreePlace()
        self.hit_steps: frozenset[str] = frozenset()

    @property
    def node(self) -> StepNode | None:
        return self.item

    def lines_of(self, index: int) -> list[Line]:
        node = self.items[index]
        lines = self._step_lines(index, node)
        if not self._marks or self.shows.outline:
            return lines
        indent = next(each.indent for each in lines if each is not BLANK) + 2
        return [*self._preface(index), *lines, *self._mark_lines(node.step.id, indent)]

    def head_of(self, index: int, block: Sequence[Line]) -> int:
        return len(self._preface(index)) or super().head_of(index, block)

    def _preface(self, index: int) -> list[Line]:
        """The dialogue's own tags and notes stand above its first step."""
        is_shown = index == 0 and "" in self._marks and not self.shows.outline
        return [*self._mark_lines("", 0), BLANK] if is_shown else []

    def _mark_lines(self, step: str, indent: int) -> Iterator[Line]:
        return (row for each in mark_lines(self._marks.get(step, ()), indent) for row in wrapped(each, self.room))

    def _step_lines(self, index: int, node: StepNode) -> list[Line]:
        step = node.step
        following = self.items[index + 1] if index + 1 < self.length else None
        shows_children = following is not None and following.index < node.end
        arrow = "▾" if shows_children else "▸" if self._is_folded(node) and self._can_fold(node) else ""
        is_covered = not node.is_turn or arrow == "▸" or not self.shows.calls
        right = badge(node, node.inner_findings if is_covered else (), self.room)
        if self.shows.outline:
            marks = Review(tuple(self._marks.get(step.id, ())))
            right[:0] = tag_parts(marks.tags, bool(marks.notes), self.room // 4)
            return [step_row(node, f"{arrow:<2}", node.depth * 2, self.room, right, with_waterfall=True)]
        level = sum(not each.is_turn and not each.is_machinery for each in node.ancestors)
        margin = 4 * min(_DEEPEST_LEVEL, level)
        if is_prompt(step) and step.id not in self.place.unfolded:
            return [step_row(node, "▸ ", margin, self.room, right, with_waterfall=False)]
        if isinstance(step, Message):
            header = message_header(step, "▾" if is_prompt(step) else arrow, right)._replace(indent=margin)
            body = (each._replace(indent=each.indent + margin + 2) for each in self._body(node, step, margin))
            return [*[BLANK] * (node.is_turn and index > 0 and not level), header, *body]
        goes_on = following and following.parent is node.parent and not isinstance(following.step, Message)
        lead = ("├ " if goes_on else "└ ") + (arrow and f"{arrow} ")
        return [step_row(node, lead, margin + 2, self.room, right, with_waterfall=False)]

    def _body(self, node: StepNode, message: Message, margin: int) -> Iterator[Line]:
        # The parent's height, so that folds stay as they are when the detail opens underneath.
        height = self.parent.size.height - 1 if isinstance(self.parent, Widget) else self.page
        room = Room(max(8, self.room - margin - 2), height)
        yield from message_body(message, room, self._picture, is_unfolded=message.id in self.place.unfolded)
        yield from wait_lines(self.nodes, node, room.width)

    def _picture(self, attachment: Attachment, room: Room) -> list[Line]:
        """Nothing ever for a web address."""
        opened, location = self._session.opened, attachment.location
        is_picture = location and attachment.type.startswith("image") and "://" not in location[:10]
        if self.app.no_color or not (opened and is_picture):
            return []
        columns, rows = min(room.width, _LARGEST_PICTURE.width), min(max(2, room.height // 2), _LARGEST_PICTURE.height)
        wanted = (attachment, Path(opened.dialogue.source), columns, rows)
        if isinstance(drawn := self._pictures.get(wanted, lambda: partial(picture_lines, *wanted)), InputError):
            return [line((worded("ui.picture.not-drawn", cause=str(drawn)), "muted"))]
        return drawn or []

    def look_of(self, index: int) -> tuple[str, str]:
        mark, ground = super().look_of(index)
        is_hit = self.items[index].step.id in self.hit_steps
        return "›" if is_hit and index != self.cursor else mark, ground

    def show(self, nodes: StepNodes, place: TreePlace) -> None:
        is_reload = place is self.place
        near = self.node.index if is_reload and self.node else 0
        self.nodes, self.place = nodes, place
        known = nodes.by_id.get(place.step)
        self._list_rows(known.index if known else near)
        if not is_reload:
            self.top = self._skipped = 0
            self.forget_rows()
            self.place_cursor(self.cursor)

    def show_marks(self, marks: Mapping[str, list[Mark]]) -> None:
        if marks != self._marks:
            self._marks = dict(marks)
            self._lay_out_again()

    def mark_hits(self, steps: frozenset[str], words: re.Pattern[str] | None) -> None:
        if (steps, words) != (self.hit_steps, self.hits):
            self.hit_steps, self.hits = steps, words
            self.redraw()

    def refilter(self) -> None:
        self._list_rows(self.node.index if self.node else 0)
        self.place_cursor(self.cursor)

    def place_cursor(self, index: int) -> None:
        super().place_cursor(index)
        self.note_cursor()

    def note_cursor(self) -> None:
        self.place.step = self.node.step.id if self.node else self.place.step

    def reveal(self, node: StepNode) -> None:
        """Put the cursor on a step, unfolding and unhiding whatever it takes."""
        if self._row_of(node) is None:
            self.shows.machinery |= node.is_machinery
            self.shows.calls |= any(not isinstance(each.step, Message) for each in (node, *node.ancestors))
            self.place.flipped ^= {each.step.id for each in node.ancestors if self._is_folded(each)}
            self._list_rows(node.index)
        self.place_cursor(self._row_of(node) or 0)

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
        if self._text_folds(node, direction):
            self.place.unfolded ^= {node.step.id}
            self.refilter()
        elif self._can_fold(node) and self._is_folded(node) == (direction > 0):
            self.toggle_fold()
        elif direction > 0:
            self.action_move(int(self._can_fold(node)))
        elif listed := [row for each in node.ancestors if (row := self._row_of(each)) is not None]:
            self.action_move(listed[0] - self.cursor)

    def toggle_fold(self) -> None:
        if self.node:
            self.place.flipped ^= {self.node.step.id}
            self.refilter()

    def clicked(self, line: Line, column: int) -> None:
        """On an arrow or on the fold's line."""
        text = "".join(text for text, _ in line.parts[:2])
        arrow = re.search("[▸▾]", text)
        if is_fold(line):
            self.action_sideways(1)
        elif arrow and 0 <= column - line.indent - width_of([(text[: arrow.start()], "")]) <= 1:
            if self.node and self._can_fold(self.node):
                self.toggle_fold()
            elif self.node and is_prompt(self.node.step):
                self.action_sideways(1 if arrow[0] == "▸" else -1)

    def _lay_out_again(self) -> None:
        self.forget_rows()
        self.keep_cursor(self.cursor)

    def _text_folds(self, node: StepNode, direction: int) -> bool:
        """Whether it is the message's own text that `h` or `l` should fold or unfold."""
        if self.shows.outline:
            return False
        if node.step.id in self.place.unfolded:
            return direction < 0
        return direction > 0 and (is_prompt(node.step) or any(map(is_fold, self._block(self.cursor))))

    def _can_fold(self, node: StepNode) -> bool:
        inside = (self.nodes.all[index] for index in range(node.index + 1, node.end))
        return any(self.shows.machinery or not each.is_machinery for each in inside)

    def _is_folded(self, node: StepNode) -> bool:
        return isinstance(node.step, ToolCall) != (node.step.id in self.place.flipped)

    def _row_of(self, node: StepNode) -> int | None:
        row = bisect.bisect_left(self.items, node.index, key=lambda each: each.index)
        return row if self.items[row : row + 1] == [node] else None

    def _list_rows(self, near: int) -> None:
        """Work out the visible rows, with the cursor on the node at `near` or the last visible one before it."""
        nodes, rows, index = self.nodes.all, list[StepNode](), 0
        shows_calls, shows_machinery = self.shows.calls, self.shows.machinery
        while index < len(nodes):
            node = nodes[index]
            is_hidden = node.is_machinery and not shows_machinery
            if not shows_calls and not node.is_machinery and node.step.kind in ("tool", "handoff", "guardrail"):
                index = node.end
                continue
            if not is_hidden:
                rows.append(node)
            index = node.end if node.end > index + 1 and not is_hidden and self._is_folded(node) else index + 1
        self.items = rows
        self.forget_rows()
        self.keep_cursor(bisect.bisect_right(rows, near, key=lambda each: each.index) - 1)
        self.note_cursor()
