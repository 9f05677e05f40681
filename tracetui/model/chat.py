"""What a model is sent and what it answers, in no provider's dialect."""

from dataclasses import dataclass, field
from typing import Literal

from tracetui.model.text import Value


@dataclass(frozen=True, slots=True, kw_only=True)
class Attachment:
    type: str
    """A MIME type, or just `image`, `audio`, `video` or `file`."""
    name: str = ""
    size: int | None = None
    location: str = field(default="", repr=False)
    """A `data:` URI, a URL or a path. It may grant access, so no report shows it."""
    is_unread: bool = False
    """It stands for a part of a message that is of no known type."""


@dataclass(frozen=True, slots=True, kw_only=True)
class ToolSpec:
    """A tool on offer."""

    name: str
    description: str = ""
    schema: dict[str, Value] | None = None
    """The JSON Schema of its arguments; None if only the name was recorded."""
    group: Literal["system", "pathway", "custom", ""] = ""


@dataclass(frozen=True, slots=True, kw_only=True)
class CallRequest:
    name: str
    arguments: dict[str, Value]
    call_id: str = ""
    malformed: str = ""
    """The arguments as the model wrote them, if they could not be parsed."""


@dataclass(frozen=True, slots=True, kw_only=True)
class CallResult:
    value: Value
    call_id: str = ""
    name: str = ""
    is_error: bool = False
    text: str = field(default="", repr=False, compare=False)
    """What the value was decoded from, if it was recorded as text."""


@dataclass(frozen=True, slots=True, kw_only=True)
class ChatMessage:
    """One entry of a prompt or a response. A `user` entry need not come from the person."""

    role: Literal["system", "user", "assistant", "tool"]
    text: str = ""
    reasoning: str = ""
    calls: tuple[CallRequest, ...] = ()
    results: tuple[CallResult, ...] = ()
    attachments: tuple[Attachment, ...] = ()
    name: str = ""
    raw: Value = field(default=None, repr=False, compare=False)
