"""One export as a dialogue, with the exports of its sub-agents inside their calls."""

from dataclasses import dataclass, replace
from datetime import UTC
from typing import NamedTuple

from tracetui.model import Dialogue, Event, Message, Step, ToolCall, Value, as_text
from tracetui.model.files import InputError
from tracetui.readers.format import IncompleteError
from tracetui.readers.suvvy import api as suvvy_api
from tracetui.readers.suvvy.html.calls import Call, Rewrite, mark_calls
from tracetui.readers.suvvy.html.columns import take_count_columns
from tracetui.readers.suvvy.html.contents import is_surely_export, stored_text, take_unopened
from tracetui.readers.suvvy.html.conversation import Conversation
from tracetui.readers.suvvy.html.embedded import markup_of, messages_in
from tracetui.readers.suvvy.html.entries import entries_of
from tracetui.readers.suvvy.html.header import Header, header_in, take_header
from tracetui.readers.suvvy.html.page import Page
from tracetui.readers.suvvy.html.panels import Panel, Panels
from tracetui.readers.suvvy.html.payloads import is_export, unpacked
from tracetui.readers.suvvy.html.results import take_frame
from tracetui.readers.suvvy.html.stamps import Clock, zone_named
from tracetui.readers.suvvy.html.steps import call_step, text_step, time_of, with_rewrites
from tracetui.readers.suvvy.html.tree import TEXT, walk
from tracetui.readers.suvvy.html.wording import Party
from tracetui.readers.values import parse_container

MAX_SUB_AGENT_DEPTH = 50

_CUT_OFF = "the page stops before its end"
_NOT_AN_EXPORT = "it is a web page, but not a Suvvy export: it has no dialogue details, calls or messages"
_UNOPENED = "A hidden part of the page that no control opens"


class _Export(NamedTuple):
    header: Header
    steps: tuple[Step, ...]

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

    def inside(self, step_id: str) -> "_Place":
        if self.depth >= MAX_SUB_AGENT_DEPTH:
            raise InputError(f"its sub-agents are nested more than {MAX_SUB_AGENT_DEPTH} deep")
        return _Place(f"{step_id}.", self.depth + 1, self.clock)


def read_export(markup: str) -> Dialogue:
    page = Page(markup)
    if page.is_cut_off:
        raise IncompleteError(_CUT_OFF)
    panels = Panels(page)
    header, steps = export = _read_page(page, panels, _Place())
    if not page.is_closed and (export.is_blank or any(panel.is_missing for _, panel in panels.unresolved)):
        raise IncompleteError(_CUT_OFF)
    parties = {step.role for step in steps if isinstance(step, Message)}
    if not (header or parties >= {"user", "agent"} or any(isinstance(step, ToolCall) for step in steps)):
        raise InputError(_NOT_AN_EXPORT)
    is_test = _detail(header, "dialogue", "channel_name") == "test_chat"
    return Dialogue(
        format="suvvy",
        id=_detail(header, "dialogue", "_id"),
        identity=_detail(header, "dialogue", "_id"),
        agent=_detail(header, "bot", "name"),
        model=(is_test and _detail(header, "bot", "test_llm_code")) or _detail(header, "bot", "llm_code"),
        meta=header,
        steps=steps,
    )


def _read_page(page: Page, panels: Panels, place: _Place) -> _Export:
    """What the markup lacks may be in the page's script."""
    for node in page.nodes:
        if node.tag == "nav":
            node.taken = not is_surely_export(node)
        elif node.tag == "table":
            take_count_columns(node)
        elif node.tag == "img" and node.attributes.get("class") in page.avatar_classes:
            node.attributes["class"] += " avatar"
    mark_calls(page, panels)
    export = _read_nodes(Panel(page, [page.root]), place)
    if export.header and not export.is_blank:
        return export
    documents = [*page.script_data.variables.values(), page.script_data.variables]
    header = export.header or next(filter(None, map(header_in, documents)), {})
    if export.is_blank and (document := next(filter(messages_in, documents), None)):
        export = _read_stored(document, page, place)
    return _Export(export.header or header, export.steps)


def _read_stored(value: Value, outer: Page, place: _Place) -> _Export:
    value = parse_container(value)
    messages = messages_in(value)
    if any("message_data" in message for message in messages):
        return _Export(header_in(value), suvvy_api.steps_of(messages, place.prefix))
    page = Page(value if isinstance(value, str) else markup_of(value), outer)
    return _read_page(page, Panels(page), place)


def _read_panel(panel: Panel, place: _Place) -> _Export:
    if panel.value is not None:
        return _read_stored(panel.value, panel.page, place)
    take_frame(panel.nodes)
    for node in walk(panel.nodes):
        # Escaped markup is one piece of text, and as good as a stored document.
        stored = node.text if node.tag == TEXT else unpacked(stored_text(node), panel.page)
        if stored and (node.tag == "iframe" or is_export(stored)):
            return _read_stored(stored, panel.page, place)
    return _read_nodes(panel, place)


def _read_nodes(panel: Panel, place: _Place) -> _Export:
    header = take_header(panel.nodes)
    unopened = take_unopened(panel.nodes)
    clock = place.clock or Clock(zone_named(_detail(header, "bot", "timezone")) or UTC)
    entries = entries_of(Conversation(panel.nodes, _names(header)))
    prints_results = any(isinstance(entry.landmark, Call) and entry.landmark.result for entry in entries)
    found: list[Step | Rewrite] = []
    for entry in entries:
        step_id = f"{place.prefix}{len(found) + 1}"
        if isinstance(entry.landmark, Call):
            call = call_step(entry.landmark, step_id, time_of(entry, clock), expects_result=prints_results)
            found.append(_with_sub_agent(call, entry.landmark.sub_agent, replace(place, clock=clock)))
        elif step := entry.landmark or text_step(entry, step_id, clock):
            found.append(step)
    export = _Export(header, with_rewrites(found, place.prefix))
    return _with_unopened(export, [Panel(panel.page, [node]) for node in unopened], place)


def _with_sub_agent(call: ToolCall, panel: Panel | None, place: _Place) -> ToolCall:
    if panel is None:
        return call
    header, steps = _read_panel(panel, place.inside(call.id))
    name = _detail(header, "bot", "name") or (call.name if steps else "")
    return replace(call, agent=name, agent_meta=header, steps=call.steps + steps)


def _with_unopened(export: _Export, panels: list[Panel], place: _Place) -> _Export:
    """Hidden exports are shown apart, unless the page is only a frame around one."""
    events = []
    for number, panel in enumerate(panels, 1):
        step_id = f"{place.prefix}hidden{number}"
        header, steps = hidden = _read_panel(panel, place.inside(step_id))
        if export.is_blank and len(panels) == 1 and not hidden.is_blank:
            return _Export(header or export.header, steps)
        if steps:
            events.append(
                Event(id=step_id, text=_UNOPENED, topic="notice" if header else "plumbing", details=header, steps=steps)
            )
    return _Export(export.header, (*export.steps, *events))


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
