"""The ℹ️ and 🤖 beside a call, and the elements that make them clickable."""

import re
from collections.abc import Iterator
from itertools import islice, takewhile
from typing import Literal, NamedTuple, TypeAlias, cast

from tracetui.readers.suvvy.html.calls.lines import CallLine
from tracetui.readers.suvvy.html.captions import is_small_print, party_marked
from tracetui.readers.suvvy.html.page.nodes import Element, Landmark, Node, Text, after, texts_in, walk
from tracetui.readers.suvvy.html.wording import AGENT_ICON, RESULT_ICONS, RESULT_WORD, SUB_AGENT_WORD, is_page_wording

Opens: TypeAlias = Literal["result", "sub-agent"]

_ICON = re.compile(rf"\s*+\[?(?:(?P<result>[{RESULT_ICONS}]|\(i\))|{AGENT_ICON})\ufe0f?\]?")
_CLICKABLE = frozenset({"button", "a", "summary", "label"})
_LARGEST_BUTTON = 16
_NEAR = 24
_MOST_ASIDES = 3


class Control(NamedTuple):
    opens: Opens
    icon: Node
    element: Node
    """The largest element that shows nothing but the icon and its caption."""

    @property
    def is_clickable(self) -> bool:
        return any(map(_is_clickable, self.elements()))

    def elements(self) -> list[Node]:
        """From the icon outwards, as far as an inline wrapper that also holds what the control hides."""
        wrapper = self.element.home
        top = self.element if wrapper.block is wrapper else wrapper
        return list(takewhile(lambda node: node.depth >= top.depth, self.icon.lineage()))


def control_at(node: Node) -> Control | None:
    """The control whose icon this is. A button whose icon is drawn by CSS is known by its name."""
    if isinstance(node, Element):
        return _named_control(node) if _is_clickable(node) else None
    icon = _ICON.match(node.shown)
    # A 🤖 may be followed by the sub-agent's name.
    if icon is None or not (is_page_wording(node.shown[icon.end() :]) if icon["result"] else len(node.strip()) < 80):
        return None
    element: Node = node
    while element.depth > 1 and element.name not in _CLICKABLE and _shows_only(node, element.home):
        element = element.home
    return Control("result" if icon["result"] else "sub-agent", node, element)


def controls_before(call: CallLine) -> list[Control]:
    """Those on the call's line, and the buttons that its entry begins with."""
    entry = call.block.home if call.place - call.block.home.place < _NEAR else call.block
    before = takewhile(entry.holds, islice(cast(Iterator[Node], call.previous_elements), _NEAR))
    texts = [node for node in before if node.is_text and node.concealer is call.concealer][::-1]
    is_own_entry = all(control_at(text) or is_small_print(text) for text in texts)
    return [
        control
        for control in filter(None, map(control_at, texts))
        if (control.icon.block is call.block and (control.opens == "result" or control.is_clickable))
        or (control.is_clickable and is_own_entry)
    ]


def beside(call: CallLine, names: list[str]) -> Iterator[Node]:
    """What is in view after a call, up to the next entry. `names` are those of the calls that it may be about."""
    asides = 0
    for node in after(call, call.concealer):
        if node.concealer is not call.concealer:
            continue
        if node.is_text and not (isinstance(node, Landmark) or control_at(node) or is_small_print(node)):
            asides += 0 if node.shown.strip() in names else 1 if _is_aside(node, call) else _MOST_ASIDES
        if isinstance(node, CallLine) or asides >= _MOST_ASIDES:
            return
        yield node


def _is_aside(text: Node, call: Node) -> bool:
    """A remark such as `0.4 s`, in the call's own entry."""
    top = text.outermost_without(call)
    is_near = text.block is call.block or top.home.stop - top.home.place < 50
    return is_near and not any(party_marked(node) for node in text.lineage() if node.depth >= top.depth)


def _named_control(button: Element) -> Control | None:
    shown = " ".join(islice(texts_in(button), 4))
    if not is_page_wording(shown) or _ICON.search(shown):
        return None
    name = " ".join([shown, *(value[:80] for value in button.attrs.values())])
    if SUB_AGENT_WORD.search(name) or AGENT_ICON in name:
        return Control("sub-agent", button, button)
    return Control("result", button, button) if RESULT_WORD.search(name) or "ℹ" in name or "info" in name else None


def _is_clickable(node: Node) -> bool:
    return node.name in _CLICKABLE or "onclick" in node.attrs or node.attrs.get("role") == "button"


def _shows_only(icon: Text, element: Element) -> bool:
    """A button may have any caption; other elements only the usual ones."""
    is_button = _is_clickable(element) and element.stop - element.place < _LARGEST_BUTTON
    for node in walk(element):
        if node.concealer is not icon.concealer or isinstance(node, Landmark) or node.name == "details":
            return False
        is_other = node.is_text and node is not icon
        if is_other and (
            _ICON.match(node.shown) or not (is_page_wording(node.shown) or (is_button and not node.verbatim))
        ):
            return False
    return True
