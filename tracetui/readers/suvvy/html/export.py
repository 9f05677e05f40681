"""One export as a dialogue, with the exports of its sub-agents inside their calls. The passes are run from here."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import UTC
from typing import NamedTuple

from tracetui.locale import phrase
from tracetui.model import Dialogue, Event, Message, Step, ToolCall, Value, as_text
from tracetui.model.files import InputError
from tracetui.readers.format import IncompleteError, NoTraceError
from tracetui.readers.suvvy.html.calls.arguments import has_quoted_text
from tracetui.readers.suvvy.html.calls.lines import CallLine, Rewrite, fold_landmarks
from tracetui.readers.suvvy.html.calls.neighbours import HEADER_SIGN, has_content, holds_export
from tracetui.readers.suvvy.html.calls.panels import Opened, Panel, PanelCutter
from tracetui.readers.suvvy.html.calls.payloads import is_export, stored_text, unpacked
from tracetui.readers.suvvy.html.calls.results import remove_frame
from tracetui.readers.suvvy.html.embedded import drawn, messages_in
from tracetui.readers.suvvy.html.header.details import Header, cut_header, header_in
from tracetui.readers.suvvy.html.page.document import Page
from tracetui.readers.suvvy.html.page.nodes import MEDIA, Element, cut, walk
from tracetui.readers.suvvy.html.stamps import Clock, day_created
from tracetui.readers.suvvy.html.steps import call_step, text_step, time_of, with_rewrites
from tracetui.readers.suvvy.html.talk.entries import Entry, entries_in
from tracetui.readers.suvvy.html.talk.tables import remove_count_columns
from tracetui.readers.suvvy.html.wording import OWN_NOTICE, RUNNING, Party
from tracetui.readers.values import parse_container
from tracetui.text.zones import zone_named

MAX_SUB_AGENT_DEPTH = 50

_CUT_OFF = phrase("suvvy.cut-off")
_SIGN_OF_EXPORT = re.compile(rf"экспорт диалога|llm_code|channel_name|{RUNNING}", re.IGNORECASE)


class _Export(NamedTuple):
    header: Header
    steps: tuple[Step, ...]
    unread: int = 0
    """How many of its parts were not understood."""

    @property
    def is_blank(self) -> bool:
        return all(isinstance(step, Event) for step in self.steps)


@dataclass(frozen=True, slots=True)
class _Place:
    """Where an export is: at the top, or inside a step."""

    prefix: str = ""
    depth: int = 0
    clock: Clock | None = None
    """A page prints all its times by one clock, whatever zone a sub-agent has."""
    cutter: PanelCutter = field(default_factory=PanelCutter)
    opened: Mapping[CallLine, Opened] = field(default_factory=dict)

    def inside(self, step_id: str) -> "_Place":
        if self.depth >= MAX_SUB_AGENT_DEPTH:
            raise InputError(phrase("suvvy.too-deep", limit=MAX_SUB_AGENT_DEPTH))
        return replace(self, prefix=f"{step_id}.", depth=self.depth + 1)


def read_export(markup: str) -> Dialogue:
    page = Page(markup)
    # A page that looks like an export may be one that we cannot read, and must not be passed over.
    looks_like_one = _SIGN_OF_EXPORT.search(markup)
    if page.is_cut_off:
        raise IncompleteError(_CUT_OFF)
    place = _cut_calls(page, _Place())
    header, steps, unread = export = _read_page(page, place)
    panels = (panel for opened in place.opened.values() for panel in opened.panels)
    may_go_on = export.is_blank and (looks_like_one or header or not steps)
    if not page.is_closed and (may_go_on or any(panel.is_missing for panel in panels)):
        raise IncompleteError(_CUT_OFF)
    parties = {step.role for step in steps if isinstance(step, Message)}
    if not (header or parties >= {"user", "agent"} or any(isinstance(step, ToolCall) for step in steps)):
        raise (InputError if looks_like_one else NoTraceError)(phrase("suvvy.no-export"))
    is_test = _detail(header, "dialogue", "channel_name") == "test_chat"
    return Dialogue(
        format="suvvy",
        id=_detail(header, "dialogue", "_id"),
        identity=_detail(header, "dialogue", "_id"),
        agent=_detail(header, "bot", "name"),
        model=(is_test and _detail(header, "bot", "test_llm_code")) or _detail(header, "bot", "llm_code"),
        meta=header,
        steps=steps,
        gaps=(str(phrase("suvvy.partly-read")),) if unread else (),
        unread=unread,
    )


def _cut_calls(page: Page, place: _Place) -> _Place:
    """This is done for a whole page at once, since a sub-agent's call may open something anywhere in it."""
    for element in page.elements:
        if element.name == "nav" and not holds_export(element):
            element.extract()
        elif element.name == "table":
            remove_count_columns(element)
    return replace(place, opened=place.cutter.cut_panels(page, fold_landmarks(page.root)))


def _read_page(page: Page, place: _Place) -> _Export:
    """What the markup lacks may be in the page's script."""
    export = _read_tree(page.root, page, place)
    if export.header and not export.is_blank:
        return export
    documents = [*page.script_data.variables.values(), page.script_data.variables]
    header = export.header or next(filter(None, map(header_in, documents)), {})
    if export.is_blank and (document := next(filter(messages_in, documents), None)):
        export = _read_stored(document, page, place)
    return export._replace(header=export.header or header)


def _read_stored(value: Value, outer: Page, place: _Place) -> _Export:
    value = parse_container(value)
    messages = messages_in(value)
    if any("message_data" in message for message in messages):
        from tracetui.readers.suvvy import api

        return _Export(header_in(value), api.steps_of(messages, place.prefix))
    page = Page(value if isinstance(value, str) else drawn(value), outer)
    return _read_page(page, _cut_calls(page, place))


def _read_panel(panel: Panel, place: _Place) -> _Export:
    if panel.box is None:
        return _Export({}, (), 1) if panel.is_missing else _read_stored(panel.value, panel.page, place)
    remove_frame(panel.box)
    for node in walk(panel.box):
        # Escaped markup is one piece of text, and as good as a stored document.
        stored = node.shown or unpacked(stored_text(node), panel.page)
        if stored and (node.name == "iframe" or is_export(stored)):
            return _read_stored(stored, panel.page, place)
    return _read_tree(panel.box, panel.page, place)


def _read_tree(root: Element, page: Page, place: _Place) -> _Export:
    header = cut_header(root)
    unopened = _cut_unopened(root)
    zone, began = zone_named(_detail(header, "bot", "timezone")), day_created(_detail(header, "dialogue", "_id"))
    clock = place.clock or Clock(zone or UTC, began)
    entries = entries_in(root, page, _names(header), place.opened)
    calls = {
        entry.landmark: place.opened.get(entry.landmark, Opened())
        for entry in entries
        if isinstance(entry.landmark, CallLine)
    }
    prints_results = any(opened.result for opened in calls.values())
    is_json = any(has_quoted_text(line.arguments or "") for line in calls)
    found: list[Step | Rewrite] = []
    unplaced: list[Entry] = []
    unread = 0
    for entry in entries:
        step_id = f"{place.prefix}{len(found) + 1}"
        if isinstance(line := entry.landmark, CallLine):
            start = time_of(entry, clock)
            call = call_step(line, calls[line], step_id, start, expects_result=prints_results, is_json=is_json)
            unread += (not call.arguments_recorded) + bool(calls[line].result and not call.result_recorded)
            if panel := calls[line].sub_agent:
                inner = _read_panel(panel, replace(place, clock=clock).inside(step_id))
                name = _detail(inner.header, "bot", "name") or (call.name if inner.steps else "")
                call = replace(call, agent=name, agent_meta=inner.header, steps=call.steps + inner.steps)
                unread += inner.unread
            found.append(call)
        elif isinstance(line, Rewrite):
            found.append(line)
        elif step := text_step(entry, step_id, clock):
            found.append(step)
            if (
                isinstance(step, Event)
                and step.topic == "notice"
                and not (entry.speaker or OWN_NOTICE.match(step.text))
            ):
                unplaced.append(entry)
    export = _Export(header, with_rewrites(found, place.prefix), unread + _lost(unplaced, entries))
    return _with_unopened(export, [Panel(page, box) for box in unopened], place)


def _lost(unplaced: list[Entry], entries: list[Entry]) -> int:
    """How many texts of no known party may be messages. A title above or a footer below the conversation is none."""
    known = [entry.first for entry in entries if entry.speaker or entry.landmark]
    if not {"user", "agent"} <= {entry.speaker.party for entry in entries if entry.speaker}:
        return len(unplaced)
    conversation = known[0].shared_ancestor(known[-1])
    return sum(conversation.holds(entry.first) and entry.first.place > known[0].place for entry in unplaced)


def _cut_unopened(root: Element) -> list[Element]:
    """Cut out what is hidden and opened by nothing. An empty window is dropped; a template or export is returned."""
    found: list[Element] = []
    for node in [node for node in walk(root) if node.concealer is node and node.name != "script"]:
        if (root.depth and node.parent is root) or (found and found[-1].holds(node)):
            continue
        if node.name == "template" or holds_export(node, HEADER_SIGN):
            found.append(cut([node]))
        elif not has_content(node) and not any(inner.name in MEDIA for inner in walk(node)):
            node.extract()
    return found


def _with_unopened(export: _Export, panels: list[Panel], place: _Place) -> _Export:
    """Hidden exports are shown apart, unless the page is only a frame around one."""
    events = []
    for number, panel in enumerate(panels, 1):
        step_id = f"{place.prefix}hidden{number}"
        header, steps, _ = hidden = _read_panel(panel, place.inside(step_id))
        if export.is_blank and len(panels) == 1 and not hidden.is_blank:
            return hidden._replace(header=header or export.header)
        if steps:
            events.append(
                Event(
                    id=step_id,
                    text=str(phrase("suvvy.unopened")),
                    topic="notice" if header else "plumbing",
                    details=header,
                    steps=steps,
                )
            )
    return _Export(
        export.header, (*export.steps, *events), export.unread + sum(bool(event.details) for event in events)
    )


def _detail(header: Header, group: str, name: str) -> str:
    value = header.get(group, {}).get(name)
    value = value.get("$oid", value) if isinstance(value, dict) else value
    return "" if value is None else as_text(value)


def _names(header: Header) -> dict[str, Party]:
    variables = header.get("dialogue", {}).get("channel_variables")
    customer = [variables.get("name"), variables.get("username")] if isinstance(variables, dict) else []
    names: dict[str, Party] = {
        as_text(name): "user" for name in [*customer, _detail(header, "dialogue", "source")] if name
    }
    return names | ({bot: "agent"} if (bot := _detail(header, "bot", "name")) else {})
