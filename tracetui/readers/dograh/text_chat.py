"""The session of a text chat in Dograh's editor, as the run that it is stored as."""

from collections.abc import Iterator

from tracetui.model import Value
from tracetui.readers.values import Record, first_of, objects_in, text_of

_RUN_EVENTS = {
    "tool_call_started": "function-call-start",
    "tool_call_result": "function-call-end",
    "node_transition": "node-transition",
    "execution_error": "pipeline-error",
}


def is_session(value: Value) -> bool:
    return first_of(value, "workflow_run_id") is not None and first_of(value.get("session_data"), "turns") is not None


def as_run(session: Record) -> Record:
    events = [event for turn in objects_in(session["session_data"]["turns"]) for event in _events(turn)]
    details = {
        key: value for key, value in session.items() if key not in ("workflow_run_id", "session_data", "checkpoint")
    }
    return {"id": session["workflow_run_id"], **details, "logs": {"realtime_feedback_events": events}}


def _events(turn: Record) -> Iterator[Record]:
    if asked := turn.get("user_message"):
        yield _event("user-transcription", asked, asked)
    for event in objects_in(turn.get("events")):
        kind = text_of(event, "type")
        yield _event(_RUN_EVENTS.get(kind, kind), event.get("payload"), event)
    if reply := turn.get("assistant_message"):
        yield _event("bot-text", reply, reply)


def _event(kind: str, payload: Value, dated: Value) -> Record:
    return {"type": kind, "payload": payload, "timestamp": first_of(dated, "created_at")}
