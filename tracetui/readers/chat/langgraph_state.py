"""A LangGraph thread's state or history of states, from its server or from `get_state`."""

from collections.abc import Iterator
from dataclasses import replace

from tracetui.locale import phrase
from tracetui.model import Dialogue, Event, Value, as_text
from tracetui.readers.chat.log import read_log
from tracetui.readers.chat.messages import is_message
from tracetui.readers.format import JsonFormat
from tracetui.readers.values import Record, first_of, objects_in, text_of

# `get_state` returns a named tuple, which JSON writes as a list.
_SNAPSHOT = ("values", "next", "config", "metadata", "created_at", "parent_config", "tasks", "interrupts")
_TASK = ("id", "name", "path", "error", "interrupts")


def _states(value: Value) -> list[Value]:
    return value if isinstance(value, list) and not _is_snapshot(value) else [value]


def _is_snapshot(value: Value) -> bool:
    match value:
        case [{"messages": list()}, list(), {"configurable": dict()}, *_]:
            return True
    return False


def _named(state: Value) -> Value:
    if not _is_snapshot(state):
        return state
    named = dict(zip(_SNAPSHOT, state, strict=False))
    return named | {"tasks": [dict(zip(_TASK, task, strict=False)) for task in named.get("tasks") or ()]}


def _recognises(value: Value) -> bool:
    state = _named(next(iter(_states(value)), None))
    messages = first_of(first_of(state, "values", "channel_values"), "messages")
    return isinstance(messages, list) and (any(map(is_message, messages)) or "next" in state)


def _read(value: Value) -> Iterator[Dialogue]:
    """In a history, each state holds those before it, so only the last of each branch is read."""
    states = objects_in([_named(state) for state in _states(value)])
    earlier = {text_of(_address(state, "parent_checkpoint", "parent_config"), "checkpoint_id") for state in states}
    earlier.discard("")
    for state in states:
        if text_of(_address(state, "checkpoint", "config"), "checkpoint_id") not in earlier:
            yield _dialogue(state)


def _address(state: Record, from_server: str, from_library: str) -> Value:
    return state.get(from_server) or first_of(state.get(from_library), "configurable")


def _dialogue(state: Record) -> Dialogue:
    values = dict(first_of(state, "values", "channel_values") or {})
    items, metadata = list(values.pop("messages", None) or ()), state.get("metadata")
    tasks = objects_in(state.get("tasks"))
    if values:
        items.append(Event(id="", text=str(phrase("log.graph-state")), details=values, raw=values))
    if interrupts := state.get("interrupts") or [each for task in tasks for each in objects_in(task.get("interrupts"))]:
        items.append(Event(id="", text=str(phrase("log.graph-paused")), topic="stopped", details=interrupts))
    holders = (state, _address(state, "checkpoint", "config"), metadata)
    log = {
        "id": next(filter(None, (text_of(holder, "thread_id") for holder in holders)), ""),
        "messages": items,
        "status": state.get("status"),
        "error": next((as_text(task["error"]) for task in tasks if task.get("error")), state.get("error")),
    }
    return replace(read_log(log, "langgraph"), agent=text_of(metadata, "graph_id"))


FORMAT = JsonFormat(recognises=_recognises, read=_read)
