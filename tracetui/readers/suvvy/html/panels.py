"""What a ℹ️ or a 🤖 opens, by each of the ways in which HTML ties a control to its content."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import takewhile

from tracetui.model import Value
from tracetui.readers.suvvy.html import neighbours
from tracetui.readers.suvvy.html.captions import party_marked
from tracetui.readers.suvvy.html.contents import has_content, is_surely_export, suits
from tracetui.readers.suvvy.html.controls import Control, Opens
from tracetui.readers.suvvy.html.page import Page
from tracetui.readers.suvvy.html.payloads import inline_payloads, is_export, keys_in, part_of, unpacked
from tracetui.readers.suvvy.html.tree import HEADINGS, TEXT, Node, walk
from tracetui.readers.suvvy.html.wording import RESULT_WORD, is_page_wording

_MOST_NAMESAKES = 200


@dataclass(slots=True)
class Panel:
    """Part of a page, or a value that was stored in it. It has neither if a control leads nowhere."""

    page: Page
    nodes: list[Node] = field(default_factory=list)
    value: Value = None

    @property
    def is_missing(self) -> bool:
        return not self.nodes and self.value is None


class Panels:
    """Finds and takes the panels of one page. A sub-agent's panel opens once only, so no page can loop."""

    def __init__(self, page: Page) -> None:
        self._page = page
        self._kinds: dict[Node, Opens] = {}
        self.unresolved: list[tuple[Opens, Panel]] = []

    def is_in_result(self, node: Node) -> bool:
        return next((self._kinds[outer] for outer in node.lineage() if outer in self._kinds), None) == "result"

    def result(self, control: Control, call: Node) -> Panel:
        return self._open(control, call) or self._missing("result")

    def sub_agent(self, control: Control, call: Node) -> Panel | None:
        """None if the 🤖 is no control, but the avatar of the next message."""
        return self._open(control, call) or (self._missing("sub-agent") if control.is_clickable else None)

    def result_without_icon(self, call: Node, last: Node) -> Panel | None:
        hidden = neighbours.hidden_neighbour(Control("result", last, last))
        return self._take([node for node in hidden if call.shared_ancestor(node).depth > 1], "result")

    def pair_leftovers(self) -> None:
        """Controls that name nothing go with the hidden elements that nothing names, in order, if they are as many."""
        if not self.unresolved:
            return
        hidden = [node for node in walk([self._page.root]) if node.concealer is node and not node.parent.concealer]
        spare = [part for node in hidden if has_content(node) for part in _alike_children(node) or [node]]
        for opens in ("sub-agent", "result"):
            panels = [panel for kind, panel in self.unresolved if kind == opens]
            nodes = [node for node in spare if is_surely_export(node) == (opens == "sub-agent")]
            if len(panels) == len(nodes):
                for panel, node in zip(panels, nodes, strict=True):
                    panel.nodes, node.taken = [node], True

    def _open(self, control: Control, call: Node) -> Panel | None:
        """The surest ties are tried first."""
        elements, opens = list(control.elements()), control.opens
        keys = [key for element in elements for key in keys_in(element)]
        row = call.shared_ancestor(control.icon)
        up_to_row = list(takewhile(lambda node: node.depth >= row.depth, control.icon.lineage()))
        return (
            self._stored(inline_payloads(elements, opens))
            or self._by_id(keys, control)
            or self._take(neighbours.in_details(control), opens)
            or self._by_key(keys, control)
            or self._take(neighbours.hidden_neighbour(control), opens)
            or self._take(neighbours.hidden_before(control, call), opens)
            or self._stored(inline_payloads(up_to_row, opens, is_last_resort=True))
            or self._by_key(list(keys_in(row)), control)
            or self._take(neighbours.shown_neighbours(control, call), opens)
        )

    def _by_id(self, keys: list[str], control: Control) -> Panel | None:
        for page in self._page.with_outer_pages():
            for key in keys:
                targets = _nearest_first(page.ids.get(key, []), control)[:1]
                if targets and targets[0].attributes.get("type") in ("checkbox", "radio"):
                    targets = neighbours.after_checkbox(targets[0], control)
                elif targets and targets[0].tag in (*HEADINGS, "dt") and control.opens == "result":
                    section = neighbours.under_heading(targets[0])
                    if section and not any(node.holds(control.icon) for node in section):
                        targets[0].taken = True
                        return self._take(section, "result", page)
                for target in targets:
                    if self._is_free(target, control) and (control.opens == "result" or suits(target, "sub-agent")):
                        return self._take([target], control.opens, page)
        return None

    def _by_key(self, keys: list[str], control: Control) -> Panel | None:
        """`show(3)` may mean the element `result-3`, or an entry in the page's script."""
        for page in self._page.with_outer_pages():
            for key in keys:
                for node in _nearest_first(page.concealed_by_key.get(key, []), control):
                    if not node.taken and self._is_free(node, control) and suits(node, control.opens):
                        return self._take([node], control.opens, page)
                # `data-action="result"` says what to show, and not whose.
                if not (key.isalpha() and is_page_wording(key)) and (panel := _in_script(page, key, control.opens)):
                    return panel
        return None

    def _is_free(self, node: Node, control: Control) -> bool:
        """Two calls may share a result, but not a sub-agent."""
        if control.opens == "result" and node.concealer is None and party_marked(node) in ("user", "agent"):
            return False
        is_open = node.taken and (control.opens == "sub-agent" or self._kinds.get(node) != "result")
        return not is_open and not node.holds(control.icon) and has_content(node)

    def _stored(self, values: Iterator[str]) -> Panel | None:
        return next((Panel(self._page, value=unpacked(value, self._page)) for value in values), None)

    def _take(self, nodes: list[Node], opens: Opens, page: Page | None = None) -> Panel | None:
        for node in nodes:
            node.taken = True
            self._kinds[node] = opens
        return Panel(page or self._page, nodes) if nodes else None

    def _missing(self, opens: Opens) -> Panel:
        self.unresolved.append((opens, panel := Panel(self._page)))
        return panel


def _in_script(page: Page, key: str, opens: Opens) -> Panel | None:
    data = page.script_data
    for name, entry in sorted(data.entries(key), key=lambda found: not RESULT_WORD.search(found[0])):
        value = unpacked(part_of(entry, opens), page)
        if value is None or is_export(value) != (opens == "sub-agent"):
            continue
        if opens == "result" or data.open_once(name, key):
            return Panel(page, value=value)
    return None


def _nearest_first(nodes: list[Node], control: Control) -> list[Node]:
    """Those in the control's own export come first. A name that very many elements share names none."""
    icon = control.icon

    def nearness(node: Node) -> tuple[bool, int, bool]:
        depth = icon.shared_ancestor(node).depth if node.nodes is icon.nodes else 0
        return node.parent.concealer is icon.concealer, depth, not node.taken

    return sorted(nodes, key=nearness, reverse=True) if len(nodes) < _MOST_NAMESAKES else []


def _alike_children(node: Node) -> list[Node]:
    """The entries of a hidden store."""
    children = [child for child in node.children() if child.tag != TEXT]
    is_store = len(children) > 1 and len({(child.tag, child.class_words) for child in children}) == 1
    return children if is_store else []
