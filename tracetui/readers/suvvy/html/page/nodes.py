"""Beautiful Soup's tags and strings, with where each stood when the page was parsed."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import lru_cache
from html import escape
from operator import attrgetter
from typing import TypeAlias, cast

from bs4.element import NavigableString, Tag

HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
MEDIA = frozenset({"img", "audio", "video", "embed", "object"})
CELLS = frozenset({"td", "th"})

_WORD = re.compile(r"[A-ZА-Я]?[a-zа-яё]+|[A-ZА-Я]+(?![a-zа-я])")


class _Placed:
    """These facts are set once. They still hold after a pass has cut the node out of the tree."""

    place = 0
    """Its number in document order. Its descendants are numbered up to `stop`."""
    stop = 0
    depth = 0
    home: "Element"
    """Its parent; the root is its own."""
    block: "Element"
    """The nearest element that starts a new line."""
    line = 0
    """Which line of the block it is on."""
    concealer: "Element | None" = None
    """The nearest element that hides it until something is clicked."""
    verbatim = False
    traits: frozenset[str] = frozenset()
    shown = ""
    """The text that a browser shows for it. An element and a script's code have none."""
    is_text = False
    """Whether that is more than space."""

    # Beautiful Soup compares by content, but two equal messages are still two.
    __eq__, __ne__, __hash__ = object.__eq__, object.__ne__, object.__hash__

    @property
    def text(self) -> str:
        """All the text in it, shown or not. Beautiful Soup's own leaves out subclasses of its strings."""
        return "".join(node for node in walk(cast(Node, self)) if isinstance(node, Text))

    def holds(self, other: "Node") -> bool:
        return self.place <= other.place < self.stop

    def lineage(self) -> Iterator["Node"]:
        """Itself, then its ancestors."""
        node = cast(Node, self)
        while node.depth:
            yield node
            node = node.home
        yield node

    def outermost_without(self, other: "Node") -> "Node":
        return next(node for node in self.lineage() if not node.depth or node.home.holds(other))

    def shared_ancestor(self, other: "Node") -> "Node":
        return cast(Node, self) if self.holds(other) else self.outermost_without(other).home

    def is_on_line_of(self, other: "Node") -> bool:
        return self.block is other.block and self.line == other.line


class Element(_Placed, Tag):
    attrs: dict[str, str]  # type: ignore[assignment]

    @property
    def class_words(self) -> frozenset[str]:
        return words_in(self.attrs.get("class", ""))

    def index(self, element: object) -> int:
        """Beautiful Soup searches from the first child, which would make cutting from a long page quadratic."""
        children = children_of(self)
        return children.index(cast(Node, element), bisect_left(children, cast(Node, element).place, key=_PLACE))


class Text(_Placed, NavigableString):
    """A piece of text: usually one line."""

    attrs: dict[str, str] = {}  # noqa: RUF012
    class_words: frozenset[str] = frozenset()
    next_line = 0
    """The line that the text after it is on, if no `<br>` comes between."""


class Landmark(Text):
    """The pieces of a call's line or of a rewrite notice, joined."""


Node: TypeAlias = Element | Text
_PLACE = attrgetter("place")


@lru_cache(maxsize=4096)
def words_in(name: str) -> frozenset[str]:
    """`log__item--human` and `humanMessage` both hold the word `human`."""
    return frozenset(word.lower() for word in _WORD.findall(name))


def children_of(node: Node) -> list[Node]:
    return cast(list[Node], node.contents) if isinstance(node, Element) else []


def select(root: Element, selector: str) -> list[Element]:
    return cast(list[Element], root.select(selector))


def rows_of(table: Element) -> list[list[Node]]:
    """The cells of its own rows, and not those of a table inside it."""
    own = (row for row in select(table, "tr") if table in (row.home, row.home.home))
    return [[cell for cell in children_of(row) if cell.name] for row in own]


def walk(root: Node) -> Iterator[Node]:
    """A node and all that is still in it."""
    node: Node | None = root
    while node is not None and (node is root or root.place <= node.place < root.stop):
        yield node
        node = cast(Node | None, node.next_element)


def after(node: Node, within: Element | None = None) -> Iterator[Node]:
    """What follows the end of a node."""
    while children_of(node):
        node = children_of(node)[-1]
    for later in cast(Iterator[Node], node.next_elements):
        if within and not within.holds(later):
            return
        yield later


def siblings_after(node: Node) -> Iterator[Node]:
    return cast(Iterator[Node], node.next_siblings)


def texts_in(root: Node) -> Iterator[Text]:
    return cast(Iterator[Text], (node for node in walk(root) if node.is_text))


def is_only_text(text: Node) -> bool:
    """Whether its element has no other."""
    return all(other is text for other in texts_in(text.home))


def cut(nodes: list[Node]) -> Element:
    """Move nodes out of the tree, into an element that stands for their parent."""
    box, home = Element(name="div"), nodes[0].home
    box.place, box.stop = nodes[0].place, nodes[-1].stop
    box.depth, box.home, box.block = home.depth, home.home, box
    box.extend([node.extract() for node in nodes])
    return box


def markup_of(node: Node) -> str:
    """Every step keeps its markup, and Beautiful Soup's own `decode` would add a tenth to the time of indexing."""
    if isinstance(node, Text):
        return escape(node, quote=False)
    attributes = "".join([f' {name}="{escape(value)}"' for name, value in node.attrs.items()])
    inside = "" if node.can_be_empty_element else f"{''.join(map(markup_of, children_of(node)))}</{node.name}>"
    return f"<{node.name}{attributes}>{inside}"


def text_of(nodes: Iterable[Node], *, as_shown: bool = False, within: Node | None = None) -> str:
    """The text of these nodes, a line to a block.

    `as_shown` drops the indentation of the page's source. The list items inside `within` get their markers.
    """
    pieces: list[str] = []
    items: dict[Element, int] = {}
    previous: Text | None = None
    for node in nodes:
        if not isinstance(node, Text) or not (text := node.shown):
            continue
        if previous is None or node.block is not previous.block:
            if not (node.is_text or node.verbatim):
                continue
            if previous is not None:
                one, other = previous.block, node.block
                is_next_cell = {one.name, other.name} <= CELLS and one.home is other.home
                pieces[-1] = pieces[-1].rstrip() + (" | " if is_next_cell else "\n")
            if within is not None:
                pieces.append(_list_marker(node.block, previous, within, items))
            text = text.lstrip(" \t") if as_shown and not node.verbatim else text
        elif node.line > previous.next_line:
            pieces.append("\n" * (node.line - previous.next_line))
            text = text.lstrip() if as_shown and not node.verbatim else text
        elif as_shown and not node.verbatim and (not pieces[-1] or pieces[-1].endswith("\n")):
            # A bare line break is the writer's. One before indentation only wraps the page's source.
            if text[0] in " \t" and node.is_text and pieces[-1].strip():
                pieces[-1] = pieces[-1].rstrip() + " "
            text = text.lstrip(" \t")
        pieces.append(text)
        previous = node
    return "".join(pieces).strip()


def _list_marker(block: Element, previous: Text | None, within: Node, items: dict[Element, int]) -> str:
    """`items` counts the items of each list so far."""
    item = block if block.name == "li" else block.home
    if item.name != "li" or item.depth <= within.depth or (previous is not None and item.holds(previous)):
        return ""
    items[item.home] = number = items.get(item.home, 0) + 1
    return f"{number}. " if item.home.name == "ol" else "• "
