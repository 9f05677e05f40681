"""Who a message is from, however its role is spelt."""

from typing import Literal, TypeAlias

from tracetui.model import Value
from tracetui.readers.values import text_of
from tracetui.text.words import words

ChatRole: TypeAlias = Literal["system", "user", "assistant", "tool"]

_OPERATORS = words("OPERATOR_ROLES")
_THOUGHTS = frozenset({"reasoning", "thinking", "thought"})
_ROLES: dict[str, ChatRole] = {
    **dict.fromkeys(("system", "developer", *words("SYSTEM_ROLES")), "system"),
    **dict.fromkeys(("user", "human", *words("USER_ROLES")), "user"),
    **dict.fromkeys(("assistant", "model", "ai", "tool-call", "tool_call", *words("AGENT_ROLES")), "assistant"),
    **dict.fromkeys((*_OPERATORS, *_THOUGHTS), "assistant"),
    **dict.fromkeys(("tool", "function", "ipython", "tool-response", "tool_result", "observation"), "tool"),
}


def role_in(record: Value) -> str:
    """As written. Other data has speakers too, so one counts only beside what was said."""
    return text_of(record, "role") or (text_of(record, "text", "content", "message") and text_of(record, "speaker"))


def role_of(written: str) -> ChatRole | None:
    return _ROLES.get(written) or _ROLES.get(_plain(written))


def is_operator(written: str) -> bool:
    """Whether it is a person who answers in the agent's place."""
    return _plain(written) in _OPERATORS


def is_thought(written: str) -> bool:
    return _plain(written) in _THOUGHTS


def _plain(written: str) -> str:
    """An enum may have been printed, as in `MessageRole.USER`."""
    return written.lower().strip(" .:").rpartition(".")[2]
