"""A saved session, or the bare list of events that the run endpoint returns."""

from collections.abc import Iterator
from dataclasses import replace

from tracetui.locale import phrase
from tracetui.model import Dialogue, LlmCall, Value, walk
from tracetui.readers.adk.events import event_steps
from tracetui.readers.adk.fields import field, objects_field, text_field
from tracetui.readers.format import JsonFormat
from tracetui.readers.values import ITEMS_TO_SAMPLE, Record, first_of, objects_in
from tracetui.text.masking import without_credentials

NO_INTERNALS = phrase("adk.no-internals")
NO_AGENT_TOOLS = phrase("adk.no-agent-tools")


def events_dialogue(events: list[Record], format_name: str, *, results_recorded: bool = True) -> Dialogue:
    steps = event_steps(events, results_recorded=results_recorded)
    authors = (text_field(event, "author") for event in events)
    return Dialogue(
        format=format_name,
        steps=steps,
        agent=next((author for author in authors if author not in ("", "user")), ""),
        model=next((step.model for step in walk(steps) if isinstance(step, LlmCall) and step.model), ""),
        gaps=(str(NO_INTERNALS if events else phrase("adk.no-events")),),
    )


def session_meta(session: Value) -> Record:
    details = {
        "app": field(session, "app_name"),
        "user": field(session, "user_id"),
        "state": first_of(session, "state", "context"),
    }
    return {name: without_credentials(value) for name, value in details.items() if value}


def _recognises(value: Value) -> bool:
    events = value if isinstance(value, list) else field(value, "events")
    if not isinstance(events, list):
        return False
    if not events:
        return bool(text_field(value, "app_name"))
    return any(map(_is_event, events[:ITEMS_TO_SAMPLE]))


def _is_event(value: Value) -> bool:
    has_content = field(field(value, "content"), "parts") is not None
    return bool(text_field(value, "author")) and (has_content or field(value, "invocation_id") is not None)


def read_session(value: Value) -> Iterator[Dialogue]:
    events = objects_in(value) or objects_field(value, "events")
    session_id = text_field(value, "id")
    # Scripts use one session id for run after run, but an event's id is random.
    first_event = text_field(events[0], "id") if events else ""
    yield replace(
        events_dialogue(events, "adk-session"),
        id=session_id,
        identity=f"adk:{session_id}:{first_event}" if session_id and first_event else "",
        meta=session_meta(value),
    )


FORMAT = JsonFormat(recognises=_recognises, read=read_session)
