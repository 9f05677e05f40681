"""Harbor's Agent Trajectory Interchange Format: a step holds a reply, its calls and what they gave."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from tracetui.model import Event, Value, one_line
from tracetui.readers.chat.log import read_log
from tracetui.readers.chat.messages.dialect import joined_text
from tracetui.readers.format import Item, JsonFormat
from tracetui.readers.parts import Part, Session, Spawn
from tracetui.readers.values import Record, first_of, objects_in, text_of

_ID_KEYS = ("trajectory_id", "session_id")
_NOTICE_WIDTH = 160


def _recognises(record: Value) -> bool:
    return text_of(record, "schema_version").startswith("ATIF") and isinstance(record.get("steps"), list)


def _read(trajectory: Record, family: str = "") -> Iterator[Item]:
    name, spawns = text_of(trajectory, *_ID_KEYS), _spawns(trajectory)
    embedded = objects_in(trajectory.get("subagent_trajectories"))
    name = name or (text_of(embedded[0], *_ID_KEYS) + ".parent" if embedded else "")
    if not name:
        yield _session(trajectory, {}).dialogue
        return
    yield Part(
        name=name,
        family=family or name,
        is_sub_agent=bool(family),
        members=tuple(spawn.part for spawn in spawns.values() if spawn.part),
        member_files=tuple(spawn.file for spawn in spawns.values() if spawn.file),
        read=partial(_session, trajectory, spawns),
    )
    for inner in embedded:
        yield from _read(inner, family or name)


def _session(trajectory: Record, spawns: dict[str, Spawn]) -> Session:
    agent = trajectory.get("agent")
    log = {
        "id": text_of(trajectory, *_ID_KEYS),
        "model": text_of(agent, "model_name"),
        "tools": first_of(agent, "tool_definitions"),
        "notes": trajectory.get("notes"),
        "messages": [item for step in objects_in(trajectory.get("steps")) for item in _items(step)],
    }
    dialogue = read_log(log, "atif", results_recorded=False)  # an observation is optional
    return Session(replace(dialogue, agent=text_of(agent, "name")), spawns)


def _spawns(trajectory: Record) -> dict[str, Spawn]:
    return {
        call_id: _spawn(references[0])
        for step in objects_in(trajectory.get("steps"))
        for call_id, result in _results(step)
        if call_id and (references := objects_in(result.get("subagent_trajectory_ref")))
    }


def _spawn(reference: Record) -> Spawn:
    name = text_of(reference, *_ID_KEYS)
    return Spawn(part=name, file="" if name else text_of(reference, "trajectory_path"))


def _results(step: Record) -> list[tuple[str, Record]]:
    """Each with its call's id. Those that name no call answer the last calls, as one screen of a terminal does."""
    results = objects_in(first_of(step.get("observation"), "results"))
    named = [text_of(result, "source_call_id") for result in results]
    waiting = [each for call in objects_in(step.get("tool_calls")) if (each := text_of(call, "tool_call_id"))]
    waiting = [each for each in waiting if each not in named][-named.count("") :]
    return [(name or (waiting.pop(0) if waiting else ""), result) for name, result in zip(named, results, strict=True)]


def _items(step: Record) -> Iterator[Value]:
    yield {
        "role": step.get("source"),
        "content": step.get("message"),
        "reasoning_content": step.get("reasoning_content"),
        "tool_calls": objects_in(step.get("tool_calls")),
        "model": step.get("model_name"),
        "usage": step.get("metrics"),
        "timestamp": step.get("timestamp"),
    }
    for call_id, result in _results(step):
        if call_id:
            is_error = first_of(result.get("extra"), "is_error", "tool_result_is_error")
            yield {"role": "tool", "tool_call_id": call_id, "content": result.get("content"), "is_error": is_error}
        elif text := joined_text(result.get("content")):
            yield Event(id="", text=one_line(text, _NOTICE_WIDTH), details=text, raw=result)


FORMAT = JsonFormat(recognises=_recognises, read=_read)
