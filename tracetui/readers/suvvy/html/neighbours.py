"""The content that a control opens by standing next to it."""

from collections.abc import Iterator
from itertools import islice, takewhile

from tracetui.readers.suvvy.html.captions import caption_in
from tracetui.readers.suvvy.html.contents import has_content, is_spoken, is_surely_export, suits
from tracetui.readers.suvvy.html.controls import Control, control_at
from tracetui.readers.suvvy.html.remarks import is_small_figure
from tracetui.readers.suvvy.html.tree import HEADINGS, TEXT, Node, is_same_line, texts_in, walk
from tracetui.readers.suvvy.html.wording import GEAR, RESULT_WORD, REWRITE_NOTICE, STOP_NOTICE, is_page_wording

_FURTHEST = 50_000


def in_details(control: Control) -> list[Node]:
    """What a `<summary>` unfolds. It may hold both the result and the sub-agent."""
    summary = next((node for node in islice(control.icon.lineage(), 4) if node.tag == "summary"), None)
    if summary is None or summary.parent.tag != "details":
        return []
    if control.opens == "sub-agent" and control.element is summary:
        return [summary.parent]
    parts = [node for node in summary.parent.children() if node is not summary and not node.taken]
    return [node for node in parts if control.opens == "sub-agent" or not _is_for_sub_agent(node)]


def hidden_neighbour(control: Control) -> list[Node]:
    """The first hidden element after the control, with nothing but small print between them."""
    passed = 0
    for node in _after(control):
        if node.index < passed:
            continue
        if node.concealer is node or (node.tag == "details" and is_surely_export(node)):
            if node.concealer is node and has_content(node) and suits(node, control.opens):
                return [node]
            passed = node.stop
        elif node.landmark and is_same_line(control.icon, node):
            continue  # The icon stands before its call.
        elif node.is_text and (node.landmark or not _is_passable(node)):
            break
    return []


def hidden_before(control: Control, call: Node) -> list[Node]:
    """A hidden element between a call and its control, where a tooltip's body comes before its trigger."""
    between = call.following(control.icon.index)
    hidden = (node for node in between if node.concealer is node and not node.holds(control.icon))
    return list(islice((node for node in hidden if has_content(node) and suits(node, control.opens)), 1))


def shown_neighbours(control: Control, call: Node) -> list[Node]:
    """Content in plain view after the control, if it is set apart or is in one entry with the control."""
    first = next((node for node in _after(control) if node.is_text and not _is_passable(node)), None)
    if first is None or first.text.lstrip().startswith(GEAR) or STOP_NOTICE.match(first.text):
        return []
    top = first.outermost_without(control.icon)
    is_in_entry = top.parent.depth > 1
    if control.opens == "sub-agent":
        return [top] if is_in_entry and top.parent.holds(call) and is_surely_export(top) else []
    if first.block is control.icon.block:
        return _rest_of_line(top)
    for node in islice(first.lineage(), first.depth - top.depth + 1):
        if node.tag in ("pre", "code") or RESULT_WORD.search(node.attributes.get("class", "")):
            return [node.parent if node.parent.tag == "pre" else node]
    is_message = top.parent.holds(call) and any(
        is_spoken(node) or (node.traits & {"left", "right"} and control.is_clickable) for node in walk([top])
    )
    return [top] if is_in_entry and not is_message and not is_surely_export(top) else []


def under_heading(heading: Node) -> list[Node]:
    """What a link to a heading leads to, as far as the next heading and without the link back."""
    section = takewhile(lambda node: node.tag not in HEADINGS and node.tag != heading.tag, _siblings_after(heading))
    return [node for node in section if not node.attributes.get("href", "").startswith("#")]


def _siblings_after(start: Node) -> Iterator[Node]:
    return (node for node in start.following(start.parent.stop) if node.parent is start.parent)


def after_checkbox(box: Node, control: Control) -> list[Node]:
    """What CSS shows when the control, a label, ticks this box."""
    is_label_next = control.element.parent is box.parent and control.element.index > box.index
    start = control.element if is_label_next else box
    siblings = _siblings_after(start)
    shown = (node for node in siblings if node.tag not in ("label", TEXT) and (node.concealer or has_content(node)))
    return hidden_neighbour(Control(control.opens, start, start)) or list(islice(shown, 1))


def _after(control: Control) -> Iterator[Node]:
    concealer = control.icon.concealer
    return islice(control.element.following(concealer.stop if concealer else None), _FURTHEST)


def _is_passable(text: Node) -> bool:
    """Another control, a caption or a stamp."""
    if (
        control_at(text)
        or is_small_figure(text)
        or is_page_wording(text.text)
        or REWRITE_NOTICE.match(text.text.lstrip())
    ):
        return True
    caption = caption_in(text.text)
    return caption is not None and caption.party is None and not text.verbatim


def _is_for_sub_agent(node: Node) -> bool:
    first = next(texts_in(node), None)
    control = control_at(first) if first else None
    return (control is not None and control.opens == "sub-agent") or is_surely_export(node)


def _rest_of_line(first: Node) -> list[Node]:
    """The inline content from here to the end of its element, or to the next entry in that element."""
    found = [first]
    for node in _siblings_after(first):
        text = next(texts_in(node), None)
        if node.block is node or (text and (control_at(text) or caption_in(text.text) or GEAR in text.text[:40])):
            break
        found.append(node)
    return found
