"""The list of dialogues, newest first, with the files that could not be read among them."""

import bisect
from collections.abc import Sequence
from pathlib import PurePath

from tracetui.locale import phrase
from tracetui.model import one_line
from tracetui.ui.drawing.lines import Line, Part
from tracetui.ui.drawing.times import age_label
from tracetui.ui.panes.cursor_pane import CursorPane
from tracetui.workspace.index.dialogue_summary import DialogueSummary
from tracetui.workspace.index.snapshot import Listed, Snapshot
from tracetui.workspace.index.versions import kinship
from tracetui.workspace.problem import Problem

Item = Listed | Problem

_NEARBY_ROWS = 20
_OUTCOMES = {"pass": (" pass", "good"), "fail": (" FAIL", "error bold"), "unchecked": (" unsure", "warning")}
_DOUBTS = {"unread": phrase("unread.mark.most"), "empty": phrase("unread.mark.empty")}
_PROBLEM_MARKS = {"broken": ("✖ ", "error"), "incomplete": ("… ", "warning"), "skipped": ("– ", "muted")}


class DialogueList(CursorPane):
    def __init__(self) -> None:
        super().__init__(id="list")
        self.items: list[Item] = []
        self.marked: DialogueSummary | None = None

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
        summary = item.summary
        if item.replaced_by:
            return Line([("  ", ""), (summary.title, "muted")], right=[(" earlier", "muted")])
        symbol = (
            (f"{summary.severity.symbol} ", summary.severity)
            if summary.severity
            else ("? " if summary.doubt else "  ", "warning")
        )
        return Line(
            [symbol, (self._distinction(index, item), "accent"), (summary.title, "")],
            right=[*self._tags(item), (f" {age_label(item.modified_ns / 1e9)}", "muted")],
        )

    def _tags(self, listed: Listed) -> list[Part]:
        tags = [(" ◆", "accent")] if self.marked and self.marked.position == listed.summary.position else []
        if listed.summary.doubt:
            tags.append((f" {_DOUBTS[listed.summary.doubt]}", "warning"))
        elif verdict := listed.summary.verdict:
            tags.append(_OUTCOMES[verdict.outcome])
        return [*tags, (" stale" * listed.is_stale, "warning")]

    def _distinction(self, index: int, listed: Listed) -> str:
        """Test runs often share their first message, and then only the file tells them apart."""
        nearby = self.items[max(0, index - _NEARBY_ROWS) : index + _NEARBY_ROWS]
        summary = listed.summary
        paths = [
            each.summary.path for each in nearby if isinstance(each, Listed) and each.summary.title == summary.title
        ]
        if len(paths) < 2:
            return ""
        name = one_line(PurePath(summary.path).name.partition(".")[0], self.room // 2) if len(set(paths)) > 1 else ""
        return name + (f"#{listed.number} " if listed.number else " ")


def successor(current: Item | None, items: Sequence[Item]) -> Item | None:
    """What has become of an item in a newer list."""
    if isinstance(current, Problem):
        # Once mended, the file's place is taken by its dialogue.
        namesakes = [
            item for item in items if (item if isinstance(item, Problem) else item.summary).path == current.path
        ]
        return min(namesakes, key=lambda item: isinstance(item, Listed), default=None)
    if current is None:
        return None
    listed = [item for item in items if isinstance(item, Listed)]
    if unchanged := next((item for item in listed if item.summary is current.summary), None):
        return unchanged
    closest = max(listed, key=lambda item: kinship(current.summary, item.summary), default=None)
    return closest if closest and kinship(current.summary, closest.summary) else None


def with_problems(snapshot: Snapshot) -> list[Item]:
    """A problem stands where its file's time puts it. Those of no one file come first, and skipped files last."""
    items: list[Item] = list(snapshot.dialogues)
    unread = [problem for problem in snapshot.problems if problem.state != "skipped"]
    for problem in sorted(unread, key=lambda each: snapshot.file_times.get(each.path, 2**63)):
        time = snapshot.file_times.get(problem.path, 2**63)
        items.insert(bisect.bisect_left(snapshot.dialogues, -time, key=lambda each: -each.modified_ns), problem)
    return items + [problem for problem in snapshot.problems if problem.state == "skipped"]
