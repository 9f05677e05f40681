"""What a policy can know about one call: its arguments, and all that came before it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import TypeGuard

from tracetui.locale import phrase
from tracetui.model import Dialogue, Handoff, ToolCall, Value, as_text
from tracetui.model.policy import is_among
from tracetui.text.likeness import gist

VARIABLES = ("args", "result", "tool", "said", "last_said", "told", "now", "meta")

Call = ToolCall | Handoff


class NotRecorded(Exception):
    """The trace lacks something that a policy needs. It is raised with the phrase that says what."""


@dataclass(frozen=True, slots=True)
class Scope:
    call: Call
    dialogue: Dialogue
    earlier: Sequence[Call]
    """The calls that did not fail."""
    said: Sequence[str]
    told: Sequence[str]
    """The user's messages, and the agent's."""
    now: datetime | None = None

    def variable(self, name: str) -> Value:
        call = self.call
        if name in ("said", "last_said", "told"):
            if not self.said:
                raise NotRecorded(phrase("policy.no-words"))
            return self.said[-1] if name == "last_said" else "\n".join(self.said if name == "said" else self.told)
        if name == "now":
            if not self.now:
                raise NotRecorded(phrase("policy.no-clock"))
            return self.now
        if name in ("args", "result"):
            return arguments_of(call) if name == "args" else _result_of(call)
        return name_of(call) if name == "tool" else self.dialogue.meta

    def last(self, tools: str | list[str], about: Mapping[str, Value] | None = None) -> Value:
        if found := self._find(tools, about or {}):
            return _result_of(found[-1])
        names = [tools] if isinstance(tools, str) else tools
        if about:
            raise NotRecorded(phrase("policy.no-call-about", tools=names, values=worded(about)))
        raise NotRecorded(phrase("policy.no-call", tools=names))

    def calls(self, tools: str | list[str], about: Mapping[str, Value] | None = None) -> Value:
        return [
            {"tool": name_of(call), "args": arguments_of(call)} | ({"result": call.result} if _has_result(call) else {})
            for call in self._find(tools, about or {})
        ]

    def _find(self, tools: str | list[str], about: Mapping[str, Value]) -> list[Call]:
        patterns = (tools,) if isinstance(tools, str) else tuple(tools)
        wanted = tuple(map(_key, about.values()))
        return [call for call in self.earlier if is_call_to(call, patterns) and keys_of(call, [*about]) == wanted]


def name_of(call: Call) -> str:
    return call.name if isinstance(call, ToolCall) else call.tool or call.target


def is_call_to(call: Call, patterns: tuple[str, ...]) -> bool:
    """A handoff also goes by the name of the agent that takes over."""
    return is_among(name_of(call), patterns) or (isinstance(call, Handoff) and is_among(call.target, patterns))


def arguments_of(call: Call) -> dict[str, Value]:
    if not call.arguments_recorded:
        raise NotRecorded(phrase("policy.no-arguments", tool=name_of(call)))
    return call.arguments


def keys_of(call: Call, names: Sequence[str]) -> tuple[str | None, ...]:
    """What the call passed under these names or, as a booking does with its new id, returned. None for neither."""
    result = call.result if isinstance(call, ToolCall) and isinstance(call.result, dict) else {}
    values = (call.arguments.get(name, result.get(name)) for name in names)
    return tuple(None if value is None else _key(value) for value in values)


def worded(values: Mapping[str, Value]) -> list[str]:
    return [f"{name}={as_text(value)}" for name, value in values.items()]


def _key(value: Value) -> str:
    return gist(as_text(value))


def _has_result(call: Call) -> TypeGuard[ToolCall]:
    return isinstance(call, ToolCall) and call.result_recorded and call.status != "unanswered"


def _result_of(call: Call) -> Value:
    if _has_result(call):
        return call.result
    raise NotRecorded(phrase("policy.no-result", tool=name_of(call)))
