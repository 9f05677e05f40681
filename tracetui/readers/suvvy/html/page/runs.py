"""A page as a sequence of text runs, each of which knows the elements around it. No pass changes either."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from html import escape
from operator import attrgetter
from typing import TypeVar

from bs4.element import NavigableString, Tag

from tracetui.readers.suvvy.html.wording import Party

BREAK = "\v"
"""A `<br>`, in the space before a run."""


class Node:
    place: int
    """Its number in page order. What is inside it is numbered up to `stop`."""
    stop: int
    home: "Element"
    """Its parent; the root is its own."""

    @property
    def size(self) -> int:
        return self.stop - self.place

    def holds(self, other: "Node") -> bool:
        return self.place <= other.place < self.stop

    def outermost_without(self, other: "Node") -> "Node":
        node = self
        while not node.home.holds(other):
            node = node.home
        return node

    def shared_ancestor(self, other: "Node") -> "Element":
        return self.outermost_without(other).home


class Element(Node, Tag):
    attrs: dict[str, str]  # type: ignore[assignment]
    depth = 0
    block: "Element"
    """The nearest element that starts a new line."""
    hider: "Element | None" = None
    """The nearest element that hides it until something is clicked."""
    traits: frozenset[str] = frozenset()
    all_traits: frozenset[str] = frozenset()
    """Its own and its ancestors'."""
    party: Party | None = None
    """Whose its markup says it is."""

    # Beautiful Soup compares by content, but two equal messages are still two.
    __eq__, __ne__, __hash__ = object.__eq__, object.__ne__, object.__hash__

    @property
    def style(self) -> tuple[int, str, str]:
        """What the same part of two entries has in common."""
        return self.depth, self.name, self.attrs.get("class", "")

    def lineage(self, below: "Element | None" = None) -> Iterator["Element"]:
        """Itself, then its ancestors: all but the root, or those deeper than `below`."""
        element = self
        while element.depth > (below.depth if below else 0):
            yield element
            element = element.home

    def nearest(self, trait: str) -> "Element | None":
        around = self.lineage() if trait in self.all_traits else ()
        return next((element for element in around if trait in element.traits), None)


@dataclass(frozen=True, eq=False)
class Run(Node):
    """A line of text in one element, or a piece of it. An element with no text, such as an image, has an empty run."""

    place: int
    stop: int
    home: Element
    text: str
    space: str = ""
    """The white space before it."""
    line: int = 0
    """Equal for the runs of one line."""

    def has(self, trait: str) -> bool:
        return trait in self.home.all_traits


Placed = TypeVar("Placed", bound=Node)
PLACE = attrgetter("place")


def position(nodes: Sequence[Node], place: int) -> int:
    return bisect_left(nodes, place, key=PLACE)


def within(nodes: list[Placed], box: Node) -> list[Placed]:
    return nodes[position(nodes, box.place) : position(nodes, box.stop)]


def count_within(nodes: Sequence[Node], box: Node) -> int:
    return position(nodes, box.stop) - position(nodes, box.place)


def elements_around(runs: Iterable[Run], root: Element) -> list[Element]:
    """The elements below the root that hold these runs, in page order."""
    return sorted({element for home in {run.home for run in runs} for element in home.lineage(root)}, key=PLACE)


def headed_rows(table: Element) -> tuple[list[Element], list[list[Element]]]:
    """The first row's cells and those of the others; no others if the first row is not all headings."""
    own = (row for row in table.select("tr") if isinstance(row, Element) and table in (row.home, row.home.home))
    top, *rows = [[cell for cell in row.contents if isinstance(cell, Element)] for row in own] or [[]]
    return top, [row for row in rows if row] if all(cell.name == "th" for cell in top) else []


def records_of(table: Element) -> list[dict[Element, Element]]:
    """Each full row's cells under their headings."""
    top, rows = headed_rows(table)
    return [dict(zip(top, row, strict=True)) for row in rows if len(row) == len(top)]


def text_of(runs: Iterable[Run], *, as_shown: bool = True) -> str:
    """The text of these runs, a line to a block. `as_shown` drops the indentation of the page's source."""
    texts = [run for run in runs if run.text or run.has("verbatim")]
    gaps = (_gap(before, run, as_shown) for before, run in zip(texts[:1] + texts, texts, strict=False))
    return "".join(gap + run.text for gap, run in zip(gaps, texts, strict=True)).strip()


def _gap(before: Run, run: Run, as_shown: bool) -> str:
    space, one, other = run.space, before.home.block, run.home.block
    if run.line == before.line:
        return space
    if one is not other:
        is_next_cell = one.home is other.home and one.home.name == "tr"
        return " | " if is_next_cell else "\n" + space * run.has("verbatim")
    if run.has("verbatim") or not (as_shown or BREAK in space):
        return space.replace(BREAK, "\n") or "\n"
    if BREAK in space:
        indent = space.rpartition(BREAK)[2]
        return "\n" * space.count(BREAK) + ("" if as_shown or "\n" in indent else indent)
    # A bare line break is the writer's. One before indentation only wraps the page's source.
    return " " if space.count("\n") == 1 and space[-1] in " \t" else "\n" * max(1, space.count("\n"))


def markup_of(element: Tag) -> str:
    """Every step keeps its markup, and Beautiful Soup's own `decode` would add a tenth to the time of indexing."""
    attributes = "".join([f' {name}="{escape(str(value))}"' for name, value in element.attrs.items()])
    inside = [
        markup_of(child) if isinstance(child, Tag) else escape(child, quote=False)
        for child in element.contents
        if isinstance(child, Tag) or type(child) is NavigableString
    ]
    return f"<{element.name}{attributes}>" + "".join([*inside, f"</{element.name}>"]) * (not element.is_empty_element)
