"""Cutting a conversation into rows, each with the party that it comes from.

A clue says who speaks: a mark on an element, a label, an avatar or, failing those, a side of the page. A page prints
its clues alike, so they are grouped by their place in the tree, and the group that explains the most cuts the rows. A
clue of another group counts only outside those rows, and so a customer who writes «Оператор» starts no new one.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import TypeVar

from tracetui.readers.suvvy.html.calls.lines import CallLine, Landmark
from tracetui.readers.suvvy.html.captions import Caption
from tracetui.readers.suvvy.html.page.runs import PLACE, Element, Node, Run, count_within, position, within
from tracetui.readers.suvvy.html.page.styles import class_words
from tracetui.readers.suvvy.html.stamps import is_date
from tracetui.readers.suvvy.html.wording import PEOPLE, STOP_NOTICE, Party

Clues = dict[Node, Party]
Said = TypeVar("Said")


@dataclass(frozen=True, eq=False)
class Row(Node):
    """One party's part of the page: the element `box` or, if that is only a heading or a label, more after it."""

    place: int
    stop: int
    party: Party
    clue: Node
    box: Node

    @property
    def is_enclosed(self) -> bool:
        return self.stop == self.box.stop


class Speakers:
    """`captions` are the runs that may be small print, and `marks` the elements that are a party's by their markup."""

    def __init__(self, runs: list[Run], root: Element, captions: dict[Run, Caption], marks: Clues) -> None:
        self._runs, self._root, self._captions = runs, root, captions
        self._content = [run for run in runs if run not in captions]
        self._notices = list(filter(_is_notice, self._content))
        labels: Clues = {run: caption.party for run, caption in captions.items() if caption.party}
        marked, labelled = _alike(marks), [self._without_answers(group) for group in _alike(labels)]
        # A name that stands once is a title or an answer.
        labelled = [group for group in labelled if len(group) > 1 or not self._is_name(next(iter(group)))]
        groups = sorted([*marked, *labelled], key=self._strength, reverse=True)
        if not any(map(_has_both, groups)):
            groups = [*marked, self._sides(), *labelled]
        self.rows: list[Row] = []
        for group in groups:
            self.rows = sorted([*self.rows, *self._rows_of(group)], key=PLACE)
        self.labels = {row.clue for row in self.rows}.union(*filter(_has_both, labelled))
        """The clues that are surely no message."""
        self.rows = sorted([*self.rows, *self._unmarked()], key=PLACE)

    def row_at(self, node: Node) -> Row | None:
        """The row that it is in or, for an element, that is in it."""
        index = position(self.rows, node.stop) - 1
        return self.rows[index] if index >= 0 and self.rows[index].stop > node.place else None

    def _is_name(self, clue: Node) -> bool:
        return isinstance(clue, Run) and clue in self._captions and clue.text == self._captions[clue].author

    def _strength(self, group: Clues) -> tuple[bool, bool, bool, int, bool, int]:
        first = next(iter(group))
        is_marked = isinstance(first, Element)
        are_entries = is_marked and _has_both(group) and any(count_within(self._content, clue) for clue in group)
        people = sum(party in PEOPLE for party in group.values())
        return are_entries, _has_both(group), "user" in group.values(), people, is_marked, -first.home.depth

    def _without_answers(self, group: Clues) -> Clues:
        """What reads like a second label, with nothing said since the first, is the message under it."""
        labels = [clue for clue in group if isinstance(clue, Run)]
        homes, kept = sorted({label.home for label in labels}, key=PLACE), dict(group)
        for first, second in pairwise(labels):
            between = self._runs[position(self._runs, first.stop) : position(self._runs, second.place)]
            is_next_line = first.home is second.home and not second.text.endswith(":")
            is_pair = first in kept and count_within(homes, first.shared_ancestor(second)) == 2
            is_next = first in kept and not between and first.home.home is second.home.home and group[first] in PEOPLE
            has_message = len(group) == 2 or not all(map(self._is_name, between))
            # The bot's label under a customer's is no answer: that message only reads like small print.
            is_reply = group[second] == "agent" != group[first] and has_message
            if (is_pair or is_next or is_next_line) and not is_reply and all(run in self._captions for run in between):
                del kept[second]
        return kept

    def _rows_of(self, group: Clues) -> Iterator[Row]:
        """The rows of the clues that are neither in a known row nor around one."""
        free = {clue: party for clue, party in group.items() if not self.row_at(clue)}
        taken = sorted([*free, *(row.clue for row in self.rows)], key=PLACE) if free else []
        boxes = {clue: self._box(clue, taken) for clue in free}
        are_bare = not any(count_within(self._content, box) for box in boxes.values())
        # Among entries with elements of their own, a label without one is a title or a legend.
        may_run_on = _has_both(group) or 2 * sum(row.is_enclosed for row in self.rows) <= len(self.rows)
        for clue, box in boxes.items():
            is_line = not isinstance(box, Element) or box.name == "dt" or box.traits & {"inline", "heading"}
            is_heading = is_line or (are_bare and (isinstance(clue, Run) or _has_both(group)))
            if not is_heading or (isinstance(box, Element) and count_within(self._content, box)):
                yield Row(box.place, box.stop, free[clue], clue, box)
            elif may_run_on:
                yield Row(self._line_start(box), self._end_of_run(box, taken), free[clue], clue, box)

    def _box(self, clue: Node, taken: list[Node]) -> Node:
        """The largest element around a clue that adds no other entry to it."""
        box = clue
        # What stands beside a label may be more small print, with the message further out.
        may_grow = len(taken) > 1 and not count_within(self._content, clue)
        # A customer's own element is whole once it would take in a call, even if its words read like small print.
        is_customers = isinstance(clue, Element) and clue.party == "user" and count_within(self._runs, clue)
        for outer in clue.home.lineage(self._root):
            is_whole = isinstance(box, Element) and box.block is box and count_within(self._content, box)
            others = self._notices if may_grow or not is_whole else self._content
            if outer.name == "body" or count_within(taken, outer) > 1:
                break
            if (is_whole or is_customers) and count_within(others, outer) > count_within(others, box):
                break
            box = outer
        return box

    def _end_of_run(self, box: Node, taken: list[Node]) -> int:
        """A heading or a bare label has what follows it, up to the line of the next entry."""
        index = position(taken, box.stop)
        end = min(box.home.stop, taken[index].outermost_without(box).place if index < len(taken) else box.home.stop)
        runs = self._runs[position(self._runs, box.stop) : position(self._runs, end) + 1]
        first = next((run for run in runs if run not in self._captions), None)
        for run in runs:
            is_break = run.has("heading") or run.home.block.name in ("footer", "dt") or is_date(run.text[:60])
            if run.place >= end or (first and run.place > first.place and (is_break or _is_notice(run))):
                return max(box.stop, min(end, self._line_start(run)))
        return end

    def _line_start(self, node: Node) -> int:
        """Where it begins, with the small print before it on its line."""
        index = position(self._runs, node.place)
        own = [run.line for run in self._runs[index : index + 1]]
        line = (run for run in self._runs[max(index - 5, 0) : index] if run.line in own)
        return next((run.place for run in line if run in self._captions and not self._captions[run].party), node.place)

    def _sides(self) -> Clues:
        """The agent's side is the one that answers after a call; without calls, the customer writes first."""
        call = next((run for run in self._notices if isinstance(run, CallLine)), None)
        aligned = {
            element: "right" in element.traits
            for run in self._runs
            for element in run.home.lineage(self._root)
            if element.traits & {"left", "right"} and not (call and element.holds(call))
        }
        groups = [group for group in _alike(aligned) if any(count_within(self._content, box) for box in group)]
        sides = max(groups, key=lambda group: (len(set(group.values())), len(group)), default={})
        if not sides:
            return {}
        first = next(iter(sides))
        if len(set(sides.values())) == 1:
            is_user_first = position(self._content, first.home.place) == position(self._content, first.place)
        else:
            is_user_first = next((sides[box] for box in sides if call and box.place > call.place), None) != sides[first]
        # Employees share the agent's side, in a style of their own.
        answers = (box for box in sides if (sides[box] == sides[first]) != is_user_first and isinstance(box, Element))
        looks: dict[Node, frozenset[str]] = {box: frozenset(box.attrs.get("class", "").split()) for box in answers}
        usual = next((look for look, _ in Counter(looks.values()).most_common(1)), frozenset())
        parties: Clues = {box: "operator" if look - usual and usual - look else "agent" for box, look in looks.items()}
        return {box: parties.get(box, "user") for box in sides}

    def _unmarked(self) -> Iterator[Row]:
        """Rows built like the others but with no clue. They are the missing party's, or go on from the row above."""
        boxes = {
            row.box: row.party
            for row in self.rows
            if row.party in PEOPLE and row.is_enclosed and isinstance(row.box, Element)
        }
        missing = next((party for party in PEOPLE if party not in boxes.values()), None)
        tags = {box.name for box in boxes}
        shared = frozenset.intersection(*map(class_words, boxes)) if boxes else frozenset()
        for home in {box.home for box in boxes}:
            above: Element | None = None
            for box in (child for child in home.contents if isinstance(child, Element)):
                if self.row_at(box):
                    above = box if box in boxes else None
                    continue
                words, runs = class_words(box), within(self._runs, box)
                above = above if above and words >= class_words(above) > set() else None
                is_signed = any(self._captions[run].author for run in runs if run in self._captions)
                has_words = is_signed or count_within(self._content, box) or shared & words
                if box.name not in tags or not has_words or count_within(self._notices, box):
                    continue
                is_alike = bool(words & shared) if shared else is_signed or not words
                is_missing = is_alike and (is_signed or missing != "operator")
                if party := (is_missing and missing) or (above and boxes[above]):
                    yield Row(box.place, box.stop, party, box, box)


def _alike(clues: Mapping[Node, Said] | Mapping[Element, Said]) -> list[dict[Node, Said]]:
    groups: dict[tuple[int, str], dict[Node, Said]] = {}
    for clue, said in clues.items():
        groups.setdefault((clue.home.depth, (clue if isinstance(clue, Element) else clue.home).name), {})[clue] = said
    return list(groups.values())


def _has_both(group: Clues) -> bool:
    return {"user", "agent"} <= set(group.values())


def _is_notice(run: Run) -> bool:
    """A call line that runs on into other words may be a customer's quotation."""
    if isinstance(run, CallLine):
        return run.arguments is not None
    return isinstance(run, Landmark) or STOP_NOTICE.match(run.text) is not None
