"""The list of dialogues, with the files that could not be read among them."""

import bisect
from collections.abc import Sequence

from tracetui.locale import worded
from tracetui.ui.drawing.lines import Line
from tracetui.ui.panes.dialogue_row import dialogue_row, file_name_of, name_of, problem_row
from tracetui.ui.panes.tall_rows import TallRows
from tracetui.workspace.index.dialogue_summary import DialogueSummary
from tracetui.workspace.index.order.sorting import Order
from tracetui.workspace.index.order.versions import kinship
from tracetui.workspace.index.snapshot import Listed, Snapshot
from tracetui.workspace.problem import Problem

Item = Listed | Problem

_NEARBY_ROWS = 20


class DialogueList(TallRows[Item]):
    IS_LIST = True

    def __init__(self) -> None:
        super().__init__("list")
        self.order = Order()
        self._marked: DialogueSummary | None = None

    def show(self, items: list[Item], count: str, current: Item | None) -> bool:
        """False if the current item is not among them."""
        self.items = items
        order = f" {'↑' if self.order.is_reversed else '↓'} " + worded(f"ui.sort.{self.order.by}")
        title = worded("ui.list.title")
        self.heading = Line([(title, "bold"), (f" {count}", "")], right=[(" s", "accent bold"), (order, "muted")])
        index = self.index_of(current)
        self.forget_rows()
        self.keep_cursor(self.cursor if index is None else index)
        return index is not None

    def index_of(self, wanted: Item | None) -> int | None:
        return next((index for index, item in enumerate(self.items) if item is wanted), None)

    def mark(self, summary: DialogueSummary | None) -> None:
        """The dialogue that waits to be compared."""
        self._marked = summary
        self.forget_rows()
        self.redraw()

    def lines_of(self, index: int) -> list[Line]:
        item = self.items[index]
        if isinstance(item, Problem):
            return problem_row(item)
        is_marked = self._marked is not None and self._marked.position == item.summary.position
        return dialogue_row(item, self._distinct_name(index, item), self.order.by, self.room, is_marked=is_marked)

    def _distinct_name(self, index: int, listed: Listed) -> str:
        """Test runs often share their first message and their customer, and then only the file tells them apart."""
        nearby = self.items[max(0, index - _NEARBY_ROWS) : index + _NEARBY_ROWS]
        others = (each for each in nearby if isinstance(each, Listed) and each is not listed and not each.replaced_by)
        name, title = name_of(listed), listed.summary.title
        is_alike = any(each.summary.title == title and name_of(each) == name for each in others)
        return file_name_of(listed) if is_alike else name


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


def with_problems(snapshot: Snapshot, order: Order) -> list[Item]:
    """By arrival, a problem stands where its file's time puts it. Otherwise it comes first, or last if skipped."""
    by_arrival = order == Order()
    items: list[Item] = list(snapshot.dialogues if by_arrival else order.sorted(snapshot.dialogues))
    unread = [problem for problem in snapshot.problems if problem.state != "skipped"]
    for problem in sorted(unread, key=lambda each: snapshot.file_times.get(each.path, 2**63)):
        time = snapshot.file_times.get(problem.path, 2**63) if by_arrival else 2**63
        items.insert(bisect.bisect_left(snapshot.dialogues, -time, key=lambda each: -each.modified_ns), problem)
    return items + [problem for problem in snapshot.problems if problem.state == "skipped"]
