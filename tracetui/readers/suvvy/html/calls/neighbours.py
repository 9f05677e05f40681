"""What an element holds, and the content that a control opens by standing next to it."""

import re
from collections.abc import Iterator
from itertools import islice, takewhile

from tracetui.readers.suvvy.html.calls.controls import Control, Opens, control_at
from tracetui.readers.suvvy.html.calls.lines import CallLine, Rewrite
from tracetui.readers.suvvy.html.calls.payloads import is_export, stored_text
from tracetui.readers.suvvy.html.captions import caption_in, is_figure, is_set_small, party_marked
from tracetui.readers.suvvy.html.page.nodes import HEADINGS, Landmark, Node, after, siblings_after, texts_in, walk
from tracetui.readers.suvvy.html.wording import GEAR, RESULT_WORD, STOP_NOTICE, is_page_wording

HEADER_SIGN = re.compile(r"\s*+(?:\W?(?:\w+\.)?|\{.{0,2000}?)(?:llm_code|[cс]hannel_name)\b", re.DOTALL)
_EXPORT_SIGN = re.compile(rf"\s*+{GEAR}|{HEADER_SIGN.pattern}", re.DOTALL)


def has_content(node: Node) -> bool:
    """Not an empty window that the page fills when something is clicked."""
    return any(
        inner.verbatim or not (is_page_wording(inner.shown) or inner.shown.strip() in "×✕✖🤖")
        if inner.is_text
        else stored_text(inner)
        for inner in walk(node)
    )


def holds_export(node: Node, sign: re.Pattern[str] = _EXPORT_SIGN) -> bool:
    """Whether it holds a header or a call."""
    return any(
        sign.match(inner.shown) and inner.home.name != "textarea" if inner.is_text else is_export(stored_text(inner))
        for inner in walk(node)
    )


def suits(node: Node, opens: Opens) -> bool:
    if not has_content(node) or holds_export(node):
        return opens == "sub-agent" and has_content(node)
    return opens == "result" or any(
        _is_spoken(inner) or inner.name == "iframe" for inner in islice(walk(node), 1, None)
    )


def in_details(control: Control) -> list[Node]:
    """What a `<summary>` unfolds. It may hold both the result and the sub-agent."""
    summary = next((node for node in islice(control.icon.lineage(), 4) if node.name == "summary"), None)
    if summary is None or summary.home.name != "details":
        return []
    if control.opens == "sub-agent":
        return [summary.home] if control.element is summary else list(siblings_after(summary))
    return [node for node in siblings_after(summary) if not (_opens(node) == "sub-agent" or holds_export(node))]


def hidden_after(control: Control) -> list[Node]:
    """The first hidden element after the control, with nothing but small print between them."""
    passed = 0
    for node in (node for node in _after(control) if node.place >= passed):
        if node.concealer is node and suits(node, control.opens):
            return [node]
        if node.concealer is node or (node.name == "details" and holds_export(node)):
            passed = node.stop
        elif (
            not node.is_on_line_of(control.icon)
            if isinstance(node, Landmark)
            else node.is_text and not _is_passable(node)
        ):
            break  # An icon may stand before its call, but not before another entry.
    return []


def hidden_before(control: Control, call: Node) -> list[Node]:
    """A hidden element between a call and its control, where a tooltip's body comes before its trigger."""
    between = takewhile(lambda node: node.place < control.icon.place, after(call))
    hidden = (node for node in between if node.concealer is node and not node.holds(control.icon))
    return list(islice((node for node in hidden if suits(node, control.opens)), 1))


def shown_after(control: Control, call: Node) -> list[Node]:
    """Content in plain view after the control, if it is set apart or is in one entry with the control."""
    first = next((node for node in _after(control) if node.is_text and not _is_passable(node)), None)
    if (
        first is None
        or isinstance(first, CallLine)
        or first.shown.lstrip()[0] == GEAR
        or STOP_NOTICE.match(first.shown)
    ):
        return []
    top = first.outermost_without(control.icon)
    is_in_entry = top.home.depth > 1
    if control.opens == "sub-agent":
        return [top] if is_in_entry and top.home.holds(call) and holds_export(top) else []
    if first.block is control.icon.block:
        return [top, *takewhile(_goes_on_line, siblings_after(top))]
    for node in islice(first.lineage(), first.depth - top.depth + 1):
        if node.name in ("pre", "code") or RESULT_WORD.search(node.attrs.get("class", "")):
            return [node.home if node.home.name == "pre" else node]
    is_message = top.home.holds(call) and any(
        _is_spoken(node) or (node.traits & {"left", "right"} and control.is_clickable) for node in walk(top)
    )
    return [top] if is_in_entry and not is_message and not holds_export(top) else []


def named_by(target: Node, control: Control) -> list[Node]:
    """What a control opens by naming this element: what a checkbox shows, a heading's section, or the element."""
    if target.attrs.get("type") in ("checkbox", "radio"):
        is_label_next = control.element.home is target.home and control.element.place > target.place
        start = control.element if is_label_next else target
        others = (node for node in siblings_after(start) if node.name not in ("label", None))
        shown = (node for node in others if node.concealer or has_content(node))
        return hidden_after(Control(control.opens, start, start)) or list(islice(shown, 1))
    if control.opens == "result" and target.name in (*HEADINGS, "dt"):
        section = takewhile(lambda node: node.name not in (*HEADINGS, target.name), siblings_after(target))
        return [target, *(node for node in section if not node.attrs.get("href", "").startswith("#"))]
    return [target]


def _after(control: Control) -> Iterator[Node]:
    return islice(after(control.element, control.icon.concealer), 50_000)


def _opens(node: Node) -> Opens | None:
    control = next(map(control_at, texts_in(node)), None)
    return control.opens if control else None


def _goes_on_line(node: Node) -> bool:
    """Whether it is inline content, and begins no other entry."""
    text = next(texts_in(node), "")
    return node.block is not node and not (_opens(node) or caption_in(text[:200]) or GEAR in text[:40])


def _is_spoken(node: Node) -> bool:
    """Whether it is the label or the marked element of a message."""
    caption = caption_in(node.shown) if node.is_text else None
    return (caption.party if caption else party_marked(node)) in ("user", "agent", "operator")


def _is_passable(text: Node) -> bool:
    """Another control, a caption or a stamp."""
    if control_at(text) or isinstance(text, Rewrite) or is_page_wording(text.shown):
        return True
    caption = caption_in(text.shown)
    return caption.party is None and not text.verbatim if caption else is_figure(text.shown) and is_set_small(text)
