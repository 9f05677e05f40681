"""The ℹ️ and 🤖 beside a call, and the elements that make them clickable."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Literal, TypeAlias

from tracetui.readers.suvvy.html.tree import TEXT, Node, texts_in, walk
from tracetui.readers.suvvy.html.wording import AGENT_ICON, RESULT_ICONS, RESULT_WORD, SUB_AGENT_WORD, is_page_wording

Opens: TypeAlias = Literal["result", "sub-agent"]

_ICON = re.compile(rf"\s*+\[?(?:(?P<result>[{RESULT_ICONS}]|\(i\))|{AGENT_ICON})\ufe0f?\]?")
_CLICKABLE = frozenset({"button", "a", "summary", "label"})
_LARGEST_BUTTON = 12


@dataclass(frozen=True, slots=True)
class Control:
    opens: Opens
    icon: Node
    element: Node
    """The largest element that shows nothing but the icon and its caption."""

    @property
    def is_clickable(self) -> bool:
        return any(map(_is_clickable, self.elements()))

    def elements(self) -> Iterator[Node]:
        """From the icon outwards, as far as an inline wrapper that also holds what the control hides."""
        for node in self.icon.lineage():
            if node.depth < self.element.depth and (node.block is node or node.depth < self.element.depth - 1):
                return
            yield node


def control_at(node: Node) -> Control | None:
    """The control whose icon this is. A button whose icon is drawn by CSS is known by its name."""
    if node.tag != TEXT:
        return _named_control(node) if _is_clickable(node) else None
    icon = _ICON.match(node.text)
    if icon is None:
        return None
    if icon["result"]:
        return Control("result", node, _element_around(node)) if is_page_wording(node.text[icon.end() :]) else None
    # A 🤖 may be followed by the sub-agent's name.
    return Control("sub-agent", node, _element_around(node)) if len(node.text.strip()) < 80 else None


def _named_control(button: Node) -> Control | None:
    shown = " ".join(text.text for text in islice(texts_in(button), 4))
    if not is_page_wording(shown) or _ICON.search(shown):
        return None
    name = " ".join([shown, *(value[:80] for value in button.attributes.values())])
    if SUB_AGENT_WORD.search(name) or AGENT_ICON in name:
        return Control("sub-agent", button, button)
    return Control("result", button, button) if RESULT_WORD.search(name) or "ℹ" in name or "info" in name else None


def _is_clickable(node: Node) -> bool:
    return node.tag in _CLICKABLE or "onclick" in node.attributes or node.attributes.get("role") == "button"


def _element_around(icon: Node) -> Node:
    element = icon
    while element.depth > 1 and element.tag not in _CLICKABLE and _shows_only(icon, element.parent):
        element = element.parent
    return element


def _shows_only(icon: Node, element: Node) -> bool:
    """A button may have any caption; other elements only the usual ones."""
    is_button = _is_clickable(element) and element.stop - element.index < _LARGEST_BUTTON
    for node in walk([element]):
        if node.concealer is not icon.concealer or node.landmark or node.tag == "details":
            return False
        if node.is_text and node is not icon:
            is_caption = is_page_wording(node.text) or (is_button and not node.verbatim)
            if _ICON.match(node.text) or not is_caption:
                return False
    return True
