"""Conversations whose sub-agents keep logs of their own: each log is a part, put inside the call that started it."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from tracetui.analysis.turns import opens_turn
from tracetui.locale import phrase
from tracetui.model import Dialogue, Step, ToolCall, scalars, walk

# Steps are walked by recursion.
_MOST_LEVELS = 30


class Spawn(NamedTuple):
    """What a call says of the sub-agent that it started."""

    agent: str = ""
    part: str = ""
    """The name of its part. Without one, it is found by its task and its time."""
    file: str = ""
    """The file of its part, from the caller's folder, if it has no name."""


class Session(NamedTuple):
    dialogue: Dialogue
    spawns: Mapping[str, Spawn]
    """By call id."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Part:
    name: str
    family: str
    """What all the parts of a conversation share. Empty if it is the name of the folder that holds the file."""
    is_sub_agent: bool = False
    members: tuple[str, ...] = ()
    """The names of other parts of its family, if they cannot tell by themselves."""
    member_files: tuple[str, ...] = ()
    """The files of those that it knows by no name, from its own folder."""
    file: str = ""
    """Filled in when parts are joined."""
    read: Callable[[], Session]


def join_parts(parts: Sequence[Part]) -> Iterator[tuple[Dialogue, list[int]]]:
    """Each dialogue and the indexes of its parts, the outermost first. A part that no call started stands alone."""
    sessions = [_with_names(part.read(), part.file, parts) for part in parts]
    named = {spawn.part for session in sessions for spawn in session.spawns.values()}
    inner = [index for index, part in enumerate(parts) if part.is_sub_agent or part.name in named]
    joined: set[int] = set()
    for index in sorted(range(len(parts)), key=lambda index: (index in inner, _start(sessions[index].dialogue))):
        if index not in joined:
            joining = _Joining(parts, sessions, named, free=[each for each in inner if each != index], used=[index])
            dialogue = replace(sessions[index].dialogue, steps=joining.steps(index, "", 0))
            joined.update(joining.used)
            traces = tuple(parts[each].name for each in joining.used)
            gaps = (str(phrase("parts.missing", count=joining.missing)),) if joining.missing else ()
            unread = sum(sessions[each].dialogue.unread for each in joining.used)
            yield replace(dialogue, traces=traces, gaps=gaps, unread=unread), joining.used


def full_path(*pieces: str) -> str:
    """One spelling for a file, with no look at the disk."""
    return os.path.normpath(Path(*pieces).absolute())


def _with_names(session: Session, file: str, parts: Sequence[Part]) -> Session:
    spawns = dict(session.spawns)
    for call_id, spawn in session.spawns.items():
        if spawn.file:
            names = (part.name for part in parts if full_path(part.file) == full_path(file, "..", spawn.file))
            spawns[call_id] = spawn._replace(part=next(names, ""))
    return session._replace(spawns=spawns)


@dataclass
class _Joining:
    parts: Sequence[Part]
    sessions: Sequence[Session]
    named: set[str]
    free: list[int]
    used: list[int]
    missing: int = 0

    def steps(self, index: int, prefix: str, level: int) -> tuple[Step, ...]:
        dialogue, spawns = self.sessions[index]
        steps = []
        for step in dialogue.steps:
            step = replace(step, id=prefix + step.id) if prefix else step
            if isinstance(step, ToolCall) and step.call_id in spawns and level < _MOST_LEVELS:
                step = self._with_sub_agent(step, spawns[step.call_id], level)
            steps.append(step)
        return tuple(steps)

    def _with_sub_agent(self, call: ToolCall, spawn: Spawn, level: int) -> ToolCall:
        found = next((each for each in self.free if self.parts[each].name in (spawn.part, call.call_id)), None)
        if found is None and (found := self._likeliest(call)) is None:
            self.missing += call.status == "ok" and all(self.parts[each].name != spawn.part for each in self.used)
            return call
        self.free.remove(found)
        self.used.append(found)
        agent = spawn.agent or self.sessions[found].dialogue.agent or call.name
        return replace(call, agent=agent, steps=self.steps(found, f"{call.id}/", level + 1))

    def _likeliest(self, call: ToolCall) -> int | None:
        """Of the parts that began during the call and that no call names, the first that was given its words."""
        words = max((each for each in scalars(call.arguments) if isinstance(each, str)), key=len, default="").strip()
        during = [
            (words not in _task(dialogue), start, index)
            for index in self.free
            if self.parts[index].name not in self.named
            and (call.start or 0) <= (start := _start(dialogue := self.sessions[index].dialogue)) <= (call.end or start)
        ]
        if not during:
            return None
        has_other_task, _, index = min(during)
        # Some programs reword the task, or do not record it.
        return index if not has_other_task or (len(during) == 1 and call.end and call.status == "ok") else None


def _start(dialogue: Dialogue) -> float:
    return next((step.start for step in walk(dialogue.steps) if step.start), 0)


def _task(dialogue: Dialogue) -> str:
    return next((step.text for step in dialogue.steps if opens_turn(step)), "")
