"""Cutting a conversation into rows, each with the party that it comes from.

A cue says who speaks: an attribute, a label, an avatar or, failing those, a side of the page. A page prints its cues
alike, so they are grouped by their place in the tree. The group that explains the most cuts the rows. A cue of another
group counts only outside those rows, and so a customer who writes «Оператор» starts no new one.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import pairwise

from tracetui.readers.suvvy.html.calls.lines import CallLine
from tracetui.readers.suvvy.html.page.nodes import (
    HEADINGS,
    Element,
    Landmark,
    Node,
    Text,
    children_of,
    siblings_after,
    walk,
)
from tracetui.readers.suvvy.html.stamps import is_date
from tracetui.readers.suvvy.html.talk.small_print import Captions
from tracetui.readers.suvvy.html.wording import STOP_NOTICE, Party

Cues = dict[Node, Party]

_ALL: tuple[Party, ...] = ("user", "agent", "operator", "platform")


@dataclass(frozen=True, slots=True, eq=False)
class Speaker:
    party: Party
    cue: Node
    row: Node
    stop: int
    """Where the speaker's part ends: with the row or, if that is only a heading or a label, further on."""
    author: str = ""

    @property
    def is_enclosed(self) -> bool:
        return self.stop == self.row.stop


class _Places:
    """Counts how many of some nodes are in a part of the page."""

    def __init__(self, nodes: Iterable[Node]) -> None:
        self.places = sorted(node.place for node in nodes)

    def between(self, start: int, stop: int) -> int:
        return bisect_left(self.places, stop) - bisect_left(self.places, start)

    def inside(self, node: Node) -> int:
        return self.between(node.place, node.stop)


class Rows:
    """`leaves` are the texts and attachments under `root`, `captions` those that may be small print."""

    def __init__(self, root: Element, leaves: list[Node], captions: Captions, marks: Cues) -> None:
        self._floor = max(2, root.depth + 1)
        self._captions, self._leaves = captions, _Places(leaves)
        self._content = _Places(leaf for leaf in leaves if leaf not in captions or not captions[leaf].is_all_of(leaf))
        self._notices = _Places(filter(_is_notice, leaves))
        labels: Cues = {leaf: caption.party for leaf, caption in captions.items() if caption.party}
        self._by_party = {
            party: _Places(cue for cue, its in (marks | labels).items() if its == party) for party in _ALL
        }
        groups = sorted(map(self._without_answers, [*_alike(marks), *_alike(labels)]), key=self._strength, reverse=True)
        self.labels = {cue for group in groups if _has_both(group) for cue in group if cue in labels}
        """The texts that are sure to be labels."""
        found: list[Speaker] = []
        cues = [party for party in (marks | labels).values() if party in ("user", "agent")]
        if len(cues) < 2 and {"user", "agent"}.isdisjoint(marks.values()):  # One label may be a customer's word.
            groups = [*_alike(marks), self._sides(root, leaves), *_alike(labels)]
        for group in groups:
            found = sorted([*found, *self._rows(group, found)], key=lambda speaker: speaker.row.place)
        self.labels |= {speaker.cue for speaker in found if speaker.cue in labels}
        self.speakers = sorted([*found, *self._unmarked(found)], key=lambda speaker: speaker.row.place)

    def _strength(self, group: Cues) -> tuple[bool, bool, bool, int, bool, int]:
        first = next(iter(group))
        is_marked = isinstance(first, Element)
        are_entries = is_marked and _has_both(group) and any(map(self._content.inside, group))
        people = sum(party != "platform" for party in group.values())
        return are_entries, _has_both(group), "user" in group.values(), people, is_marked, -first.depth

    def _without_answers(self, group: Cues) -> Cues:
        """A text that reads like a second label may be the message under the first."""
        cues, answers = _Places(group), set()
        for first, second in pairwise(group):
            if isinstance(second, Text) and not self._content.between(first.place, second.place):
                is_bot = group[second] == "agent" != group[first] and not self._captions[second].is_avatar
                may_be_label = len(group) == 2 or self._leaves.between(first.stop, second.place)
                if not (is_bot and may_be_label) and cues.inside(first.shared_ancestor(second)) == 2:
                    answers.add(second)
        return {cue: party for cue, party in group.items() if cue not in answers}

    def _rows(self, group: Cues, known: list[Speaker]) -> list[Speaker]:
        """The rows of the cues that are neither in a known row nor around one."""
        starts = [speaker.row.place for speaker in known]
        free = {cue: party for cue, party in group.items() if not _overlaps(cue, known, starts)}
        taken = _Places([*free, *(speaker.cue for speaker in known)])
        rows = {cue: self._row(cue, party, taken, is_one_of_many=len(taken.places) > 1) for cue, party in free.items()}
        empty = [cue for cue, row in rows.items() if not self._content.inside(row)]
        # Among entries with elements of their own, a label without one is a title or a legend.
        may_run_on = _has_both(group) or 2 * sum(speaker.is_enclosed for speaker in known) <= len(known)
        # A customer's name that stands once is more likely an answer than a heading.
        is_name_said = len(group) == 1 and any(self._captions[cue].author for cue in group if cue in self._captions)
        are_headings = 2 * len(empty) > len(rows) and not is_name_said
        found = []
        for cue, row in rows.items():
            runs_on = isinstance(row, Text) or (are_headings and not self._content.inside(row))
            stop = self._end_of_run(row, taken) if runs_on and may_run_on else row.stop
            if may_run_on or not runs_on or self._content.inside(row):
                found.append(Speaker(free[cue], cue, row, stop))
        return found

    def _row(self, cue: Node, party: Party, taken: _Places, *, is_one_of_many: bool) -> Node:
        """The largest element around a cue that adds no other entry to it."""
        row = cue
        # What stands beside a label may be more small print, with the message further out.
        may_grow = is_one_of_many and (isinstance(cue, Text) or not self._content.inside(cue))
        while row.depth > self._floor and taken.inside(outer := row.home) == 1:
            if 0 < self._content.inside(row) < self._content.inside(outer) and row.block is row:
                others = [self._notices, *(places for other, places in self._by_party.items() if other != party)]
                if not may_grow or any(places.inside(outer) > places.inside(row) for places in others):
                    break
            row = outer
        return row

    def _end_of_run(self, row: Node, taken: _Places) -> int:
        """A heading or a bare label has what follows it, up to the next entry."""
        stop = row.stop
        for node in siblings_after(row):
            is_break = node.name in ("footer", "hr", "dt", *HEADINGS) or is_date(node.text[:60].strip())
            has_begun = self._content.between(row.place, node.place)
            if taken.inside(node) or (has_begun and (is_break or self._notices.inside(node))):
                break
            stop = node.stop
        return stop

    def _sides(self, root: Element, leaves: list[Node]) -> Cues:
        """The agent's side is the one that answers after a call; without calls, the customer writes first."""
        call = next((leaf for leaf in leaves if isinstance(leaf, CallLine)), None)
        sides: dict[Node, bool] = {}
        aligned = [node for node in walk(root) if node.traits & {"left", "right"} and node.depth >= self._floor]
        shapes = {_shape(node) for node in aligned if self._content.inside(node)}
        for node in aligned:
            outer, is_right = next(reversed(sides), None), "right" in node.traits
            if _shape(node) not in shapes or (call and node.holds(call)):
                continue
            if outer and outer.holds(node):  # A wrapper holds both sides.
                if sides[outer] == is_right or self._content.inside(outer) == self._content.inside(node):
                    continue
                del sides[outer]
            sides[node] = is_right
        if not sides:
            return {}
        first = next(iter(sides))
        if len(set(sides.values())) == 1:
            is_user_first = not self._content.between(first.home.place, first.place)
        else:
            later = (side for node, side in sides.items() if call and node.place > call.place)
            is_user_first = next(later, None) != sides[first]
        # Employees share the agent's side, in a style of their own.
        answered = (node for node, side in sides.items() if (side == sides[first]) != is_user_first)
        looks = {node: frozenset(node.attrs.get("class", "").split()) for node in answered}
        usual = next((look for look, _ in Counter(looks.values()).most_common(1)), frozenset())
        answers: Cues = {node: "operator" if look - usual and usual - look else "agent" for node, look in looks.items()}
        return {node: answers.get(node, "user") for node in sides}

    def _unmarked(self, known: list[Speaker]) -> list[Speaker]:
        """Rows built like the others but with no cue. They are the missing party's, or go on from the row above."""
        people = [speaker for speaker in known if speaker.party != "platform" and speaker.is_enclosed]
        parties = {speaker.party for speaker in people}
        missing = next((party for party in _ALL[:3] if party not in parties), None)
        tags = {speaker.row.name for speaker in people}
        shared = frozenset.intersection(*(speaker.row.class_words for speaker in people)) if people else frozenset()
        by_row, starts = {speaker.row: speaker for speaker in known}, [speaker.row.place for speaker in known]
        found = []
        for home in {speaker.row.home: None for speaker in people}:
            above: Speaker | None = None
            for row in (node for node in children_of(home) if node.name):
                if row in by_row or _overlaps(row, known, starts):
                    above = by_row.get(row)
                    continue
                is_sequel = above and above.party != "platform" and row.class_words >= above.row.class_words > set()
                above = above if is_sequel else None
                authors = (self._captions[node].author for node in walk(row) if node in self._captions)
                author = next(filter(None, authors), "")
                has_words = author or self._content.inside(row) or shared & row.class_words
                if row.name not in tags or not has_words or self._notices.inside(row):
                    continue
                is_alike = bool(row.class_words & shared) if shared else bool(author) or not row.class_words
                if missing and is_alike and (author or missing != "operator"):
                    found.append(Speaker(missing, row, row, row.stop, author))
                elif above:
                    found.append(replace(above, cue=row, row=row, stop=row.stop))
        return found


def _shape(node: Node) -> tuple[int, str | None]:
    """What the same part of two entries has in common."""
    return node.depth, node.name or node.home.name


def _alike(cues: Cues) -> list[Cues]:
    groups: dict[tuple[int, str | None], Cues] = {}
    for cue, party in cues.items():
        groups.setdefault(_shape(cue), {})[cue] = party
    return list(groups.values())


def _has_both(group: Cues) -> bool:
    return {"user", "agent"} <= set(group.values())


def _overlaps(node: Node, known: list[Speaker], starts: list[int]) -> bool:
    last = bisect_left(starts, node.stop) - 1
    return last >= 0 and known[last].stop > node.place


def _is_notice(leaf: Node) -> bool:
    """A call line that runs on into other words may be a customer's quotation."""
    if isinstance(leaf, CallLine):
        return leaf.arguments is not None
    return isinstance(leaf, Landmark) or STOP_NOTICE.match(leaf.shown) is not None
