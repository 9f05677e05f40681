"""Cutting out what each call's ℹ️ and 🤖 open, by each of the ways in which HTML ties a control to its content."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice, takewhile

from tracetui.model import Value
from tracetui.readers.suvvy.html.calls import neighbours
from tracetui.readers.suvvy.html.calls.controls import Control, Opens, beside, control_at, controls_before
from tracetui.readers.suvvy.html.calls.lines import CallLine
from tracetui.readers.suvvy.html.calls.neighbours import has_content, holds_export, suits
from tracetui.readers.suvvy.html.calls.payloads import inline_payloads, is_export, keys_in, part_of, unpacked
from tracetui.readers.suvvy.html.captions import is_figure, party_marked
from tracetui.readers.suvvy.html.page.document import Page
from tracetui.readers.suvvy.html.page.nodes import Element, Landmark, Node, children_of, cut, walk
from tracetui.readers.suvvy.html.wording import RESULT_WORD, is_page_wording

_MOST_CONTROLS = 40
_MOST_NAMESAKES = 200


@dataclass(frozen=True, slots=True)
class Panel:
    """Nodes cut out of a page, or a value that was stored in it. It has neither if a control leads nowhere."""

    page: Page
    box: Element | None = None
    value: Value = None

    @property
    def nodes(self) -> list[Node]:
        return children_of(self.box) if self.box else []

    @property
    def is_missing(self) -> bool:
        return self.box is None and self.value is None


@dataclass(frozen=True, slots=True)
class Opened:
    """What belongs to one call."""

    controls: tuple[Control, ...] = ()
    result: Panel | None = None
    sub_agent: Panel | None = None

    @property
    def panels(self) -> list[Panel]:
        return [panel for panel in (self.result, self.sub_agent) if panel]


class PanelCutter:
    """One for a file. It remembers what it has cut, so that a sub-agent opens once only and no page can loop."""

    def __init__(self) -> None:
        self._panels: dict[Node, tuple[Opens, Panel]] = {}
        self._script_entries: set[tuple[Page, str, str]] = set()

    def cut_panels(self, page: Page, calls: list[CallLine]) -> dict[CallLine, Opened]:
        """Remove the calls' controls and panels from the page. A call that a result quotes opens nothing."""
        opened: dict[CallLine, Opened] = {}
        waiting: list[CallLine] = []
        """Parallel calls may be printed first, and their results after them."""
        for call in calls:
            if next((self._panels[node][0] for node in call.lineage() if node in self._panels), None) == "result":
                continue
            waiting = [*waiting[-_MOST_CONTROLS:], call]
            controls, results, sub_agents = self._follow(page, waiting)
            opened[call] = Opened(tuple(controls), None if results else self._without_icon(page, call))
            for place, owner in enumerate(waiting[-len(results) :] if results else [call]):
                result = results[place] if results else opened[call].result
                sub_agent = opened[owner].sub_agent or sub_agents.get(place)
                opened[owner] = replace(opened[owner], result=result, sub_agent=sub_agent)
            waiting = [] if opened[call].result else waiting
        return _with_leftovers(opened, page)

    def _follow(self, page: Page, waiting: list[CallLine]) -> tuple[list[Control], list[Panel], dict[int, Panel]]:
        """The last call's controls, their results, and the sub-agent beside each result."""
        call, names = waiting[-1], [call.function for call in waiting]
        controls: list[Control] = []
        results: list[Panel] = []
        sub_agents: dict[int, Panel] = {}
        for control in islice(_controls_of(call, names), _MOST_CONTROLS):
            place = max(len(results) - 1, 0)
            if control.opens == "result" and len(results) == len(waiting):
                break
            if control.opens == "sub-agent" and place in sub_agents:
                continue
            about = [node for node in beside(call, names) if _is_about(node, call, control, names)]
            panel = self._open(page, control, call)
            if control.opens == "result":
                results.append(panel or Panel(page))
            elif panel or control.is_clickable:
                sub_agents[place] = panel or Panel(page)
            else:
                continue  # The 🤖 is the avatar of the next message.
            controls.append(control)
            for node in (*about, control.element):
                node.extract()
        return controls, results, sub_agents

    def _open(self, page: Page, control: Control, call: Node) -> Panel | None:
        """The surest ties are tried first."""
        elements, opens = control.elements(), control.opens
        keys = [key for element in elements for key in keys_in(element)]
        row = call.shared_ancestor(control.icon)
        up_to_row = list(takewhile(lambda node: node.depth >= row.depth, control.icon.lineage()))
        return (
            _stored(page, inline_payloads(elements, opens))
            or self._by_id(page, keys, control)
            or self._cut(page, neighbours.in_details(control), opens)
            or self._by_key(page, keys, control)
            or self._cut(page, neighbours.hidden_after(control), opens)
            or self._cut(page, neighbours.hidden_before(control, call), opens)
            or _stored(page, inline_payloads(up_to_row, opens, is_last_resort=True))
            or self._by_key(page, list(keys_in(row)), control)
            or self._cut(page, neighbours.shown_after(control, call), opens)
        )

    def _without_icon(self, page: Page, call: CallLine) -> Panel | None:
        hidden = neighbours.hidden_after(Control("result", call, call))
        return self._cut(page, [node for node in hidden if call.shared_ancestor(node).depth > 1], "result")

    def _by_id(self, inner: Page, keys: list[str], control: Control) -> Panel | None:
        for page, key in ((page, key) for page in inner.with_outer_pages() for key in keys):
            for target in self._nearest_first(page.by_id.get(key, []), control)[:1]:
                if target in self._panels:  # Two calls may share a result, but not a sub-agent.
                    if self._panels[target][0] == control.opens == "result":
                        return self._panels[target][1]
                elif _may_open(nodes := neighbours.named_by(target, control), control):
                    return self._cut(page, nodes, control.opens)
        return None

    def _by_key(self, inner: Page, keys: list[str], control: Control) -> Panel | None:
        """`show(3)` may mean the element `result-3`, or an entry in the page's script."""
        for page, key in ((page, key) for page in inner.with_outer_pages() for key in keys):
            for node in self._nearest_first(page.hidden_by_key.get(key, []), control):
                if node not in self._panels and not node.holds(control.icon) and suits(node, control.opens):
                    return self._cut(page, [node], control.opens)
            # `data-action="result"` says what to show, and not whose.
            entries = [] if key.isalpha() and is_page_wording(key) else page.script_data.entries(key)
            for name, entry in sorted(entries, key=lambda found: not RESULT_WORD.search(found[0])):
                value = unpacked(part_of(entry, control.opens), page)
                if value is not None and control.opens == "result" and not is_export(value):
                    return Panel(page, value=value)
                if control.opens == "sub-agent" and is_export(value) and (page, name, key) not in self._script_entries:
                    self._script_entries.add((page, name, key))
                    return Panel(page, value=value)
        return None

    def _nearest_first(self, nodes: list[Element], control: Control) -> list[Element]:
        """Those in the control's own export come first. A name that very many elements share names none."""
        icon = control.icon

        def nearness(node: Node) -> tuple[bool, int, bool]:
            return node.home.concealer is icon.concealer, icon.shared_ancestor(node).depth, node not in self._panels

        return sorted(nodes, key=nearness, reverse=True) if len(nodes) < _MOST_NAMESAKES else []

    def _cut(self, page: Page, nodes: list[Node], opens: Opens) -> Panel | None:
        panel = Panel(page, cut(nodes)) if nodes else None
        self._panels |= {node: (opens, panel) for node in nodes if panel}
        return panel


def _controls_of(call: CallLine, names: list[str]) -> Iterator[Control]:
    """Each is looked for afresh, as the one before has been cut out with its panel."""
    leading = controls_before(call)
    yield from leading
    # Where icons stand before their calls, those on a later line are the next call's.
    has_icons_first = any(control.opens == "result" for control in leading)
    blocks = {call.block, *(control.icon.block for control in leading)}
    passed = call.place
    while control := next(
        filter(None, (control_at(node) for node in beside(call, names) if node.place > passed)), None
    ):
        if has_icons_first and control.icon.block not in blocks:
            return
        passed = control.element.stop - 1
        yield control


def _is_about(text: Node, call: CallLine, control: Control, names: list[str]) -> bool:
    """Whether a text before a control is the call's name or duration, or says no more than «Результат»."""
    if not text.is_text or text.place >= control.element.place or isinstance(text, Landmark) or control_at(text):
        return False
    is_title = text.is_on_line_of(control.icon) and control.opens == "result" and is_page_wording(text.shown)
    return is_title or text.shown.strip() in names or (is_figure(text.shown) and call.source.block is text.block)


def _may_open(nodes: list[Node], control: Control) -> bool:
    if not nodes or any(node.holds(control.icon) for node in nodes):
        return False
    if control.opens == "sub-agent":
        return suits(nodes[0], "sub-agent")
    is_message = nodes[0].concealer is None and party_marked(nodes[0]) in ("user", "agent")
    return not is_message and any(map(has_content, nodes))


def _stored(page: Page, values: Iterator[str]) -> Panel | None:
    return next((Panel(page, value=unpacked(value, page)) for value in values), None)


def _with_leftovers(opened: dict[CallLine, Opened], page: Page) -> dict[CallLine, Opened]:
    """Controls that name nothing go with the hidden elements that nothing names, in order, if they are as many."""
    for part in ("sub_agent", "result"):
        calls = [call for call, found in opened.items() if (panel := getattr(found, part)) and panel.is_missing]
        hidden = (
            [node for node in walk(page.root) if node.concealer is node and not node.home.concealer] if calls else []
        )
        spare = [entry for node in hidden if has_content(node) for entry in _entries_of_store(node)]
        spare = [node for node in spare if holds_export(node) == (part == "sub_agent")]
        for call, node in zip(calls, spare, strict=True) if len(calls) == len(spare) else ():
            opened[call] = replace(opened[call], **{part: Panel(page, cut([node]))})  # type: ignore[arg-type]
    return opened


def _entries_of_store(node: Node) -> list[Node]:
    children: list[Node] = [child for child in children_of(node) if child.name]
    is_store = len(children) > 1 and len({(child.name, child.class_words) for child in children}) == 1
    return children if is_store else [node]
