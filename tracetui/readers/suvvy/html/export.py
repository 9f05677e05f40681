"""One export as a dialogue, with the exports of its sub-agents inside their calls. The passes are run from here."""

import re
from dataclasses import replace
from datetime import UTC
from itertools import groupby
from typing import NamedTuple

from tracetui.locale import phrase
from tracetui.model import Dialogue, Event, Message, Step, ToolCall, Value, as_text
from tracetui.model.files import InputError
from tracetui.readers.format import IncompleteError, NoTraceError
from tracetui.readers.suvvy.html.calls.arguments import Reading, read_arguments
from tracetui.readers.suvvy.html.calls.controls import OpenedPage
from tracetui.readers.suvvy.html.calls.lines import CallLine, Landmark, Rewrite
from tracetui.readers.suvvy.html.calls.panels import Panel
from tracetui.readers.suvvy.html.calls.results import unframed
from tracetui.readers.suvvy.html.embedded import drawn, messages_in
from tracetui.readers.suvvy.html.header import Header, detail, header_in, read_header
from tracetui.readers.suvvy.html.page.document import Page
from tracetui.readers.suvvy.html.page.runs import Element, Run
from tracetui.readers.suvvy.html.page.stored import decoded, is_export
from tracetui.readers.suvvy.html.stamps import Clock, day_created
from tracetui.readers.suvvy.html.steps import call_step, text_step, time_of, with_rewrites
from tracetui.readers.suvvy.html.talk.entries import Entry, entries_in
from tracetui.readers.suvvy.html.wording import OWN_NOTICE, RUNNING, Party
from tracetui.readers.values import fields_of, parse_container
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


class _Place(NamedTuple):
    """Where an export is: on which page, and at the top or inside a step."""

    source: OpenedPage
    prefix: str = ""
    clock: Clock | None = None
    """A page prints all its times by one clock, whatever zone a sub-agent has."""

    def inside(self, step_id: str) -> "_Place":
        if self.prefix.count(".") >= MAX_SUB_AGENT_DEPTH:
            raise InputError(phrase("suvvy.too-deep", limit=MAX_SUB_AGENT_DEPTH))
        return self._replace(prefix=f"{step_id}.")


def read_export(markup: str) -> Dialogue:
    page = Page(markup)
    if page.is_cut_off:
        raise IncompleteError(_CUT_OFF)
    source = OpenedPage(page)
    header, steps, unread = export = _read_page(_Place(source))
    # A page that looks like an export may be one that we cannot read, and must not be passed over.
    looks_like_one = export.is_blank and (header or not steps or _SIGN_OF_EXPORT.search(markup))
    if not page.is_closed and (looks_like_one or source.dead):
        raise IncompleteError(_CUT_OFF)
    parties = {step.role for step in steps if isinstance(step, Message)}
    if not (header or parties >= {"user", "agent"} or any(isinstance(step, ToolCall) for step in steps)):
        raise (InputError if _SIGN_OF_EXPORT.search(markup) else NoTraceError)(phrase("suvvy.no-export"))
    is_test = detail(header, "dialogue", "channel_name") == "test_chat"
    return Dialogue(
        format="suvvy",
        id=detail(header, "dialogue", "_id"),
        identity=detail(header, "dialogue", "_id"),
        agent=detail(header, "bot", "name"),
        model=(is_test and detail(header, "bot", "test_llm_code")) or detail(header, "bot", "llm_code"),
        meta=header,
        steps=steps,
        gaps=(str(phrase("suvvy.partly-read")),) if unread or not steps else (),
        unread=unread,
    )


def _read_page(place: _Place) -> _Export:
    """What the markup lacks may be in the page's script."""
    export = _read_runs(place.source.export.runs, place.source.export.root, place)
    if export.header and not export.is_blank:
        return export
    documents = [*place.source.page.data.values(), place.source.page.data]
    header = export.header or next(filter(None, map(header_in, documents)), {})
    if export.is_blank and (document := next(filter(messages_in, documents), None)):
        export = _read_stored(document, place)
    return export._replace(header=export.header or header)


def _read_stored(value: Value, place: _Place) -> _Export:
    value = parse_container(value)
    messages = messages_in(value)
    if any("message_data" in message for message in messages):
        from tracetui.readers.suvvy import api

        return _Export(header_in(value), api.steps_of(messages, place.prefix))
    page = Page(value if isinstance(value, str) else drawn(value), place.source.page)
    return _read_page(place._replace(source=OpenedPage(page, place.source)))


def _read_panel(panel: Panel, place: _Place) -> _Export:
    if not panel.runs:
        return _Export({}, (), 1)
    runs = unframed(panel)
    for run in runs:
        # Escaped markup is one piece of text, and as good as a stored document.
        text = decoded(run.text) if run.has("stored") else run.text
        if is_export(text) or (text and run.home.name == "iframe"):
            return _read_stored(text, place)
    return _read_runs(runs, panel.root, place)


def _read_runs(runs: list[Run], root: Element, place: _Place) -> _Export:
    header, runs = read_header(runs, root)
    unopened, runs = _without_unopened(runs, root)
    zone, began = zone_named(detail(header, "bot", "timezone")), day_created(detail(header, "dialogue", "_id"))
    clock, opened = place.clock or Clock(zone or UTC, began), place.source.calls
    entries = entries_in(runs, root, _names(header), opened)
    lines = [entry.runs[0] for entry in entries if isinstance(entry.runs[0], CallLine)]
    prints_results = any(opened[line].result for line in lines)
    said = "\n".join(run.text for entry in entries for run in entry.runs if not isinstance(run, Landmark))
    readings = read_arguments([(line.function, line.arguments) for line in lines if line.arguments is not None], said)
    found: list[Step | Rewrite] = []
    unplaced: list[Entry] = []
    unread = 0
    for entry in entries:
        first, step_id = entry.runs[0], f"{place.prefix}{len(found) + 1}"
        if isinstance(first, CallLine):
            reading = Reading(None) if first.arguments is None else readings[first.function, first.arguments]
            call = call_step(first, reading, opened[first], step_id, expects_result=prints_results)
            call = replace(call, start=time_of(entry, clock))
            unread += (not call.arguments_recorded) + bool(opened[first].result and not call.result_recorded)
            if panel := opened[first].sub_agent:
                inner = _read_panel(panel, place._replace(clock=clock).inside(step_id))
                name = detail(inner.header, "bot", "name") or (call.name if inner.steps else "")
                call = replace(call, agent=name, agent_meta=inner.header, steps=call.steps + inner.steps)
                unread += inner.unread
            found.append(call)
        elif step := first if isinstance(first, Rewrite) else text_step(entry, step_id, clock):
            found.append(step)
            is_notice = isinstance(step, Event) and step.topic == "notice" and not OWN_NOTICE.match(step.text)
            unplaced += [entry] if is_notice and not entry.row else []
    export = _Export(header, with_rewrites(found, place.prefix), unread + _lost(unplaced, entries))
    return _with_unopened(export, unopened, place)


def _lost(unplaced: list[Entry], entries: list[Entry]) -> int:
    """How many texts of no known party may be messages. A title above or a footer below the conversation is none."""
    known = [entry.runs[0] for entry in entries if entry.row or isinstance(entry.runs[0], Landmark)]
    if not {"user", "agent"} <= {entry.row.party for entry in entries if entry.row}:
        return len(unplaced)
    conversation = known[0].shared_ancestor(known[-1])
    return sum(conversation.holds(entry.runs[0]) and entry.runs[0].place > known[0].place for entry in unplaced)


def _without_unopened(runs: list[Run], root: Element) -> tuple[list[Panel], list[Run]]:
    """The hidden templates and exports that nothing opens, and the rest, less stored data and empty windows."""

    def hider(run: Run) -> Element | None:
        hiders = [box for box in run.home.lineage(root) if box.hider is box] if run.home.hider else []
        is_all = hiders and root.depth and hiders[-1].holds(runs[0]) and hiders[-1].holds(runs[-1])
        return hiders[-1] if hiders and not is_all else None

    unopened: list[Panel] = []
    rest: list[Run] = []
    for box, inside in groupby(runs, hider):
        panel = Panel(box or root, list(inside))
        if box and box.name != "script" and (box.name == "template" or panel.has_header):
            unopened.append(panel)
        elif box is None or panel.has_content or any(run.has("media") for run in panel.runs):
            rest += [run for run in panel.runs if not run.has("stored")]
    return unopened, rest


def _with_unopened(export: _Export, panels: list[Panel], place: _Place) -> _Export:
    """Hidden exports are shown apart, unless the page is only a frame around one."""
    for number, panel in enumerate(panels, 1):
        step_id = f"{place.prefix}hidden{number}"
        header, steps, _ = hidden = _read_panel(panel, place.inside(step_id))
        if export.is_blank and len(panels) == 1 and not hidden.is_blank:
            return hidden._replace(header=header or export.header)
        if steps:
            text = str(phrase("suvvy.unopened"))
            event = Event(id=step_id, text=text, topic="notice" if header else "plumbing", details=header, steps=steps)
            export = _Export(export.header, (*export.steps, event), export.unread + bool(header))
    return export


def _names(header: Header) -> dict[str, Party]:
    variables = fields_of(header.get("dialogue", {}).get("channel_variables"))
    customer = [variables.get("name"), variables.get("username"), detail(header, "dialogue", "source")]
    names: dict[str, Party] = {as_text(name): "user" for name in customer if name}
    return names | ({bot: "agent"} if (bot := detail(header, "bot", "name")) else {})
