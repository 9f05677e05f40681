"""A page as a list of nodes in document order. A stage that has explained a node takes it, and later ones skip it."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import TYPE_CHECKING

from lxml import etree

from tracetui.readers.suvvy.html.styles import Traits

if TYPE_CHECKING:
    from tracetui.readers.suvvy.html.calls import Call, Rewrite

TEXT = "#text"
INERT = frozenset({"script", "style", "title", "noscript", "svg"})
"""Their text is not shown. A script's is kept on its own node."""
MEDIA = frozenset({"img", "audio", "video", "embed", "object"})
HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
CELLS = frozenset({"td", "th"})

_LONGEST_LINE = 100
"""In nodes."""
_WORD = re.compile(r"[A-ZА-Я]?[a-zа-яё]+|[A-ZА-Я]+(?![a-zа-я])")


class Node:
    """An element, or a piece of its text: usually one line."""

    __slots__ = (
        "attributes", "block", "concealer", "depth", "element", "index", "landmark", "nodes",
        "parent", "stop", "tag", "taken", "text", "traits", "verbatim",
    )  # fmt: skip

    def __init__(self, nodes: list["Node"], parent: "Node | None", tag: str, element: etree._Element, text: str = ""):
        self.nodes = nodes
        self.index = len(nodes)
        self.stop = self.index + 1
        """The index just past its last descendant."""
        self.parent: Node = parent or self
        self.depth: int = parent.depth + 1 if parent else 0
        self.block: Node = parent.block if parent else self
        """The nearest element that starts a new line."""
        self.concealer: Node | None = parent.concealer if parent else None
        """The nearest element that hides it until something is clicked."""
        self.verbatim: bool = parent.verbatim if parent else False
        self.tag = tag
        self.element = element
        self.text = text
        self.attributes: dict[str, str] = {}
        self.traits: Traits = _NO_TRAITS
        self.taken = False
        self.landmark: Call | Rewrite | None = None
        nodes.append(self)

    def holds(self, other: "Node") -> bool:
        return self.index <= other.index < self.stop and self.nodes is other.nodes

    def lineage(self) -> Iterator["Node"]:
        """Itself, then its ancestors."""
        node = self
        while node.depth:
            yield node
            node = node.parent
        yield node

    def outermost_without(self, other: "Node") -> "Node":
        node = self
        while node.depth and not node.parent.holds(other):
            node = node.parent
        return node

    def shared_ancestor(self, other: "Node") -> "Node":
        return self if self.holds(other) else self.outermost_without(other).parent

    def children(self) -> list["Node"]:
        found, index = [], self.index + 1
        while index < self.stop:
            found.append(self.nodes[index])
            index = found[-1].stop
        return found

    def following(self, stop: int | None = None) -> Iterator["Node"]:
        """The nodes after its end that are not taken."""
        return _untaken(self.nodes, self.stop, len(self.nodes) if stop is None else stop)

    @property
    def is_text(self) -> bool:
        return self.tag == TEXT and not self.text.isspace() and self.text != ""

    @property
    def class_words(self) -> frozenset[str]:
        return words_in(self.attributes.get("class", ""))

    @property
    def shape(self) -> tuple[int, str]:
        """What the same part of two entries has in common."""
        return self.depth, self.parent.tag

    @property
    def markup(self) -> str:
        if self.tag == TEXT:
            return self.text
        return etree.tostring(self.element, encoding="unicode", method="html", with_tail=False)


_NO_TRAITS: Traits = frozenset()


@lru_cache(maxsize=4096)
def words_in(name: str) -> frozenset[str]:
    """`log__item--human` and `humanMessage` both hold the word `human`."""
    return frozenset(word.lower() for word in _WORD.findall(name))


def walk(roots: Iterable[Node]) -> Iterator[Node]:
    """The roots, taken or not, and whatever in them is not taken."""
    for root in roots:
        yield root
        yield from _untaken(root.nodes, root.index + 1, root.stop)


def texts_in(root: Node) -> Iterator[Node]:
    return (node for node in walk([root]) if node.is_text)


def is_only_text(leaf: Node, element: Node) -> bool:
    return element.stop - element.index == 2 or all(other is leaf for other in texts_in(element))


def is_same_line(first: Node, second: Node) -> bool:
    start, stop = sorted((first.index, second.index))
    is_near = first.block is second.block and stop - start < _LONGEST_LINE
    return is_near and not any(node.text.endswith("\n") for node in first.nodes[start:stop])


def text_of(nodes: Iterable[Node], *, as_shown: bool = False, within: Node | None = None) -> str:
    """The text of these nodes, a line to a block.

    `as_shown` drops the indentation of the page's source. The list items inside `within` get their markers.
    """
    pieces: list[str] = []
    items: dict[Node, int] = {}
    previous: Node | None = None
    for node in nodes:
        if node.tag != TEXT:
            continue
        text = node.text
        if previous is None or node.block is not previous.block:
            if not text.strip() and not node.verbatim:
                continue
            if previous is not None:
                pieces[-1] = pieces[-1].rstrip()
                pieces.append(_block_break(previous.block, node.block))
            if within is not None:
                pieces.append(_list_marker(node.block, previous, within, items))
        if as_shown and not node.verbatim:
            text = _without_indentation(text, node, pieces)
        pieces.append(text)
        previous = node
    return "".join(pieces).strip()


def _without_indentation(text: str, node: Node, pieces: list[str]) -> str:
    """A bare line break is the writer's. One before indentation only wraps the page's source."""
    before = next((piece for piece in reversed(pieces) if piece), "\n")
    if not before.endswith("\n"):
        return text
    if node.nodes[node.index - 1].parent.tag == "br":
        return text.lstrip()
    if text[:1] in (" ", "\t") and text.strip() and len(pieces) > 1 and pieces[-1].strip():
        pieces[-1] = pieces[-1].rstrip() + " "
    return text.lstrip(" \t")


def _block_break(before: Node, after: Node) -> str:
    return " | " if before.tag in CELLS and after.tag in CELLS and before.parent is after.parent else "\n"


def _list_marker(block: Node, previous: Node | None, within: Node, items: dict[Node, int]) -> str:
    """`items` counts the items of each list so far."""
    item = block if block.tag == "li" else block.parent
    if item.tag != "li" or item.depth <= within.depth or (previous is not None and item.holds(previous)):
        return ""
    items[item.parent] = number = items.get(item.parent, 0) + 1
    return f"{number}. " if item.parent.tag == "ol" else "• "


def _untaken(nodes: list[Node], index: int, stop: int) -> Iterator[Node]:
    while index < stop:
        node = nodes[index]
        if not node.taken:
            yield node
        index = node.stop if node.taken else index + 1
