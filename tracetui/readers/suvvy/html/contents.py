"""Telling what an element holds: nothing, a result, or another export."""

import re

from tracetui.readers.suvvy.html.captions import caption_in, party_marked
from tracetui.readers.suvvy.html.controls import Opens
from tracetui.readers.suvvy.html.payloads import is_export, text_in_address
from tracetui.readers.suvvy.html.script_data import script_text
from tracetui.readers.suvvy.html.tree import MEDIA, Node, text_of, texts_in, walk
from tracetui.readers.suvvy.html.wording import GEAR, is_page_wording

_STORES = frozenset({"iframe", "object", "embed", "script", "input", "textarea"})
_HEADER_SIGN = re.compile(r"\s*+(?:\W?(?:\w+\.)?|\{.{0,2000}?)(?:llm_code|[cс]hannel_name)\b", re.DOTALL)
_EXPORT_SIGN = re.compile(rf"\s*+{GEAR}|{_HEADER_SIGN.pattern}", re.DOTALL)


def stored_text(node: Node) -> str:
    """What an element carries without showing it."""
    attributes = node.attributes
    match node.tag:
        case "textarea":
            return text_of(walk([node]))
        case "script":
            return "" if attributes.get("type", "module").endswith(("module", "javascript")) else script_text(node)
        case "input":
            return attributes.get("value", "") if attributes.get("type") == "hidden" else ""
        case "iframe" | "object" | "embed":
            sources = (attributes.get(name, "") for name in ("src", "data-src", "data"))
            address = next((source for source in sources if source.startswith("data:text/")), "")
            return attributes.get("srcdoc") or attributes.get("data-srcdoc") or (address and text_in_address(address))
    return ""


def has_content(node: Node) -> bool:
    """Not an empty window that the page fills when something is clicked."""
    for inner in walk([node]):
        if inner.landmark or (inner.tag in _STORES and stored_text(inner)):
            return True
        if inner.is_text and (inner.verbatim or not (is_page_wording(inner.text) or inner.text.strip() in "×✕✖🤖")):
            return True
    return False


def suits(node: Node, opens: Opens) -> bool:
    if opens == "result":
        return not is_surely_export(node)
    inside = (inner for inner in walk([node]) if inner is not node)
    return is_surely_export(node) or any(is_spoken(inner) or inner.tag == "iframe" for inner in inside)


def is_surely_export(node: Node) -> bool:
    """Whether it holds a header or a call."""
    return _holds(node, _EXPORT_SIGN)


def is_spoken(node: Node) -> bool:
    """Whether it is the label or the marked element of a message."""
    caption = caption_in(node.text) if node.is_text else None
    return (caption.party if caption else party_marked(node)) in ("user", "agent", "operator")


def take_unopened(roots: list[Node]) -> list[Node]:
    """Take what is hidden and opened by nothing, so that it is not read as part of the conversation around it.

    An empty window is dropped. A template or another export is returned.
    """
    hidden = [node for node in walk(roots) if node.concealer is node and node not in roots and node.tag != "script"]
    found: list[Node] = []
    for node in hidden:
        if found and found[-1].holds(node):
            continue
        if node.tag == "template" or _holds(node, _HEADER_SIGN):
            found.append(node)
            node.taken = True
        elif not has_content(node) and not any(inner.tag in MEDIA for inner in walk([node])):
            node.taken = True
    return found


def _holds(node: Node, sign: re.Pattern[str]) -> bool:
    if any(sign.match(text.text) for text in texts_in(node) if text.parent.tag != "textarea"):
        return True
    return any(is_export(stored_text(inner)) for inner in walk([node]) if inner.tag in _STORES)
