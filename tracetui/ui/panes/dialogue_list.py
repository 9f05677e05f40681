"""The list of dialogues, newest first, with the files that could not be read among them."""

import bisect
from collections.abc import Sequence
from pathlib import PurePath

from tracetui.locale import phrase
from tracetui.model import one_line
from tracetui.ui.drawing.lines import Line, Part
from tracetui.ui.drawing.times import age_label
from tracetui.ui.panes.cursor_pane import CursorPane
from tracetui.workspace.entry import Entry
from tracetui.workspace.problem import Problem
from tracetui.workspace.snapshot import Listed, Snapshot
from tracetui.workspace.versions import kinship

Item = Listed | Problem

_NEARBY_ROWS = 20
_DOUBTS = {"unread": phrase("unread.mark.most"), "empty": phrase("unread.mark.empty")}
_PROBLEM_MARKS = {"broken": ("✖ ", "error"), "incomplete": ("… ", "warning"), "skipped": ("– ", "muted")}


class DialogueList(CursorPane):
    def __init__(self) -> None:
        super().__init__(id="list")
        self.items: list[Item] = []
        self.marked: Entry | None = None

    @property
    def length(self) -> int:
        return len(self.items)

    @property
    def item(self) -> Item | None:
        return self.items[self.cursor] if self.items else None

    def show(self, items: list[Item], count: str, current: Item | None) -> bool:
        """False if the current item is not among them."""
        self.items = items
        self.heading = Line([("Dialogues", "bold")], right=[(count, "")])
        index = next((index for index, item in enumerate(items) if item is current), None)
        self.keep_cursor(self.cursor if index is None else index)
        return index is not None

    def newest(self) -> int:
        return next(
            (index for index, item in enumerate(self.items) if isinstance(item, Listed) and not item.replaced_by), 0
        )

    def line_at(self, index: int) -> Line:
        item = self.items[index]
        if isinstance(item, Problem):
            mark, ink = _PROBLEM_MARKS[item.state]
            return Line([(mark, ink), (PurePath(item.path).name, "muted italic")], right=[(f" {item.state}", ink)])
        entry = item.entry
        if item.replaced_by:
            return Line([("  ", ""), (entry.title, "muted")], right=[(" earlier", "muted")])
        symbol = (
            (f"{entry.severity.symbol} ", entry.severity)
            if entry.severity
            else ("? " if entry.doubt else "  ", "warning")
        )
        return Line(
            [symbol, (self._distinction(index, item), "accent"), (entry.title, "")],
            right=[*self._tags(item), (f" {age_label(item.modified_ns / 1e9)}", "muted")],
        )

    def _tags(self, listed: Listed) -> list[Part]:
        tags = [(" ◆", "accent")] if self.marked and self.marked.position == listed.entry.position else []
        if listed.entry.doubt:
            tags.append((f" {_DOUBTS[listed.entry.doubt]}", "warning"))
        elif verdict := listed.entry.verdict:
            tags.append((" pass", "good") if verdict.passed else (" FAIL", "error bold"))
        return [*tags, (" stale" * listed.is_stale, "warning")]

    def _distinction(self, index: int, listed: Listed) -> str:
        """Test runs often share their first message, and then only the file tells them apart."""
        nearby = self.items[max(0, index - _NEARBY_ROWS) : index + _NEARBY_ROWS]
        entry = listed.entry
        paths = [each.entry.path for each in nearby if isinstance(each, Listed) and each.entry.title == entry.title]
        if len(paths) < 2:
            return ""
        name = one_line(PurePath(entry.path).name.partition(".")[0], self.room // 2) if len(set(paths)) > 1 else ""
        return name + (f"#{listed.number} " if listed.number else " ")


def successor(current: Item | None, items: Sequence[Item]) -> Item | None:
    """What has become of an item in a newer list."""
    if isinstance(current, Problem):
        # Once mended, the file's place is taken by its dialogue.
        namesakes = [item for item in items if (item if isinstance(item, Problem) else item.entry).path == current.path]
        return min(namesakes, key=lambda item: isinstance(item, Listed), default=None)
    if current is None:
        return None
    listed = [item for item in items if isinstance(item, Listed)]
    if unchanged := next((item for item in listed if item.entry is current.entry), None):
        return unchanged
    closest = max(listed, key=lambda item: kinship(current.entry, item.entry), default=None)
    return closest if closest and kinship(current.entry, closest.entry) else None


def with_problems(snapshot: Snapshot) -> list[Item]:
    """A problem stands where its file's time puts it. Those of no one file come first, and skipped files last."""
    items: list[Item] = list(snapshot.dialogues)
    unread = [problem for problem in snapshot.problems if problem.state != "skipped"]
    for problem in sorted(unread, key=lambda each: snapshot.file_times.get(each.path, 2**63)):
        time = snapshot.file_times.get(problem.path, 2**63)
        items.insert(bisect.bisect_left(snapshot.dialogues, -time, key=lambda each: -each.modified_ns), problem)
    return items + [problem for problem in snapshot.problems if problem.state == "skipped"]
