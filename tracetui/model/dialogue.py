"""One conversation, whatever format it came in."""

from dataclasses import dataclass, field, replace
from typing import Literal, TypeAlias

from tracetui.locale import worded
from tracetui.model.chat import Attachment, ToolSpec
from tracetui.model.config import Config
from tracetui.model.steps import Event, Handoff, Message, Step, ToolCall, walk
from tracetui.model.text import Value, one_line

TITLE_WIDTH = 100

Doubt: TypeAlias = Literal["unread", "empty"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Dialogue:
    format: str
    steps: tuple[Step, ...]
    id: str = ""
    """The producer's id. A reader leaves it empty if there is none, and the workspace names it after its file."""
    source: str = ""
    """Its first file; the workspace fills it in."""
    identity: str = ""
    """Set only if no other conversation can have it: two files that share it are exports of one dialogue."""
    traces: tuple[str, ...] = ()
    """The ids of the traces that it was assembled from."""
    agent: str = ""
    model: str = ""
    meta: dict[str, Value] = field(default_factory=dict)
    """Details of the dialogue, its user and its agent. Never a token or a link that grants access."""
    tools: tuple[ToolSpec, ...] = ()
    """The tools on offer, where they are recorded once for the whole dialogue rather than per model call."""
    attachments: tuple[Attachment, ...] = ()
    """Recordings of the whole conversation."""
    gaps: tuple[str, ...] = ()
    """What the trace leaves out, each with the switch that would record it."""
    unread: int = 0
    """How many of its source's entries (messages, parts, spans) were not understood."""
    guessed_roles: tuple[str, ...] = ()
    """The unknown roles of its source, as written."""
    name_limit: int | None = None
    """Some of its platform's traces cut a handoff's target to this many characters, and others give it in full."""
    config: Config | None = field(default=None, repr=False, compare=False)
    """What applies where it was found; `tracetui.load` fills it in."""

    @property
    def doubt(self) -> Doubt | None:
        """Why finding nothing in it proves nothing: half or more was not understood, or nothing was said or called."""
        if self.unread and self.unread >= sum(not isinstance(step, Event) for step in walk(self.steps)):
            return "unread"
        for step in walk(self.steps):
            if isinstance(step, ToolCall | Handoff) or (isinstance(step, Message) and step.role != "system"):
                return None
        return "empty"

    @property
    def title(self) -> str:
        """The first thing that the user said or, failing that, the best sign of what happened."""
        for step in self.steps:
            if isinstance(step, Message) and step.role == "user" and step.text.strip():
                return one_line(step.text, TITLE_WIDTH)
        for step in walk(self.steps):
            if isinstance(step, Message) and step.role != "system" and step.text.strip():
                return one_line(step.text, TITLE_WIDTH)
            if isinstance(step, ToolCall):
                return f"{step.name}(…)"
        return self.agent or worded("log.untitled", format=self.format)

    def read_otherwise(self) -> "Dialogue | None":
        """With the other reading of each call whose arguments have one."""
        is_ambiguous = any(isinstance(step, ToolCall) and step.other_reading for step in walk(self.steps))
        return replace(self, steps=tuple(map(_read_otherwise, self.steps))) if is_ambiguous else None


def _read_otherwise(step: Step) -> Step:
    if isinstance(step, ToolCall) and step.other_reading:
        step = replace(step, arguments=step.other_reading, other_reading=None)
    return replace(step, steps=tuple(map(_read_otherwise, step.steps)))
