"""The kinds of step that a dialogue is made of."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import ClassVar, Literal, TypeAlias

from tracetui.model.chat import Attachment, ChatMessage, ToolSpec
from tracetui.model.text import Value

Role: TypeAlias = Literal["user", "agent", "operator", "system"]
Status: TypeAlias = Literal["ok", "error", "unanswered"]

_TOKEN_LIMITS = ("length", "max_tokens", "max_output_tokens", "model_length", "model_context_window_exceeded")


@dataclass(frozen=True, slots=True, kw_only=True)
class Step:
    kind: ClassVar[str]

    id: str
    """Unique in the dialogue, and unchanged when the dialogue grows: the cursor and folds hold on to it."""
    start: float | None = None
    """Seconds since the epoch, like `end`."""
    end: float | None = None
    steps: tuple["Step", ...] = ()
    """What happened inside it."""
    raw: Value = field(default=None, repr=False, compare=False)
    """The record or markup it was read from."""

    @property
    def duration(self) -> float | None:
        return None if self.start is None or self.end is None else self.end - self.start


@dataclass(frozen=True, slots=True, kw_only=True)
class Message(Step):
    """An utterance, or a system prompt. Inside a sub-agent, `user` is the calling agent."""

    kind = "message"

    role: Role
    text: str
    author: str = ""
    attachments: tuple[Attachment, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class ToolCall(Step):
    """A call and its result. If it started a sub-agent, `steps` holds that agent's work."""

    kind = "tool"

    name: str
    arguments: dict[str, Value]
    result: Value = None
    result_text: str = field(default="", repr=False, compare=False)
    """What the result was decoded from, if it was recorded as text. It spares serialising the result again."""
    status: Status = "ok"
    error: str = ""
    call_id: str = ""
    malformed: str = ""
    """The arguments as the model wrote them, if they could not be parsed."""
    arguments_recorded: bool = True
    other_reading: dict[str, Value] | None = None
    """What the arguments may be instead, where their text can be read two ways. A finding must hold for both."""
    result_recorded: bool = True
    """False where the trace leaves results out: no rule may then read a missing result as a fault."""
    rewritten_sql: str = ""
    """The query that the platform says it ran instead."""
    agent: str = ""
    """The name of the sub-agent that it started."""
    agent_meta: dict[str, Value] = field(default_factory=dict)

    @property
    def has_sub_agent(self) -> bool:
        return bool(self.agent) or any(isinstance(s, Message | ToolCall | AgentRun) for s in self.steps)


@dataclass(frozen=True, slots=True, kw_only=True)
class UserCall(ToolCall):
    """A call that the user made on their own side, such as a check of their phone. It is never the agent's doing."""

    agent: str = "user"

    @property
    def has_sub_agent(self) -> bool:
        return False


@dataclass(frozen=True, slots=True)
class TokenParts:
    """How many of a call's input tokens came from the cache or went into it, and of its output were reasoning."""

    cache_read: int = 0
    cache_write: int = 0
    reasoning: int = 0


NO_TOKEN_PARTS = TokenParts()


@dataclass(frozen=True, slots=True, kw_only=True)
class LlmCall(Step):
    """One request to a model. What it said or called follows it as steps of their own."""

    kind = "llm"

    model: str = ""
    agent: str = ""
    """The agent or voice node that asked."""
    system_prompt: str = ""
    history: tuple[ChatMessage, ...] = ()
    tools: tuple[ToolSpec, ...] = ()
    response: tuple[ChatMessage, ...] = ()
    input_tokens: int | None = None
    output_tokens: int | None = None
    token_parts: TokenParts = NO_TOKEN_PARTS
    first_byte: float | None = None
    """Seconds until the response began."""
    error: str = ""
    finish_reason: str = ""
    """Why the response ended, in the provider's own word: `stop`, `tool_use`, `MAX_TOKENS`."""

    @property
    def is_cut_off(self) -> bool:
        """Whether the response ran into the token limit."""
        return self.finish_reason.lower() in _TOKEN_LIMITS


@dataclass(frozen=True, slots=True, kw_only=True)
class AgentRun(Step):
    """An agent that worked on its own without a call to start it, such as a workflow's stage."""

    kind = "agent"

    name: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Handoff(Step):
    """The conversation passes to another agent, or to another node of a voice workflow."""

    kind = "handoff"

    source: str = ""
    target: str
    tool: str = ""
    """The pseudo-tool that asked for it."""
    arguments: dict[str, Value] = field(default_factory=dict)
    arguments_recorded: bool = True


@dataclass(frozen=True, slots=True, kw_only=True)
class Guardrail(Step):
    kind = "guardrail"

    name: str
    triggered: bool | None = None
    """None if the outcome was not recorded."""
    details: Value = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Speech(Step):
    """Speech recognised or synthesised. The utterance itself is a `Message` beside it."""

    kind = "speech"

    direction: Literal["heard", "spoken"]
    text: str
    received: str | None = None
    """For what was heard: the text that the model then got, if recorded."""
    confidence: float | None = None
    language: str = ""
    model: str = ""
    interrupted: bool = False
    first_byte: float | None = None
    reply_delay: float | None = None
    """For what was spoken: seconds since the caller stopped talking."""
    attachments: tuple[Attachment, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Event(Step):
    """Anything else. `plumbing` is hidden along with model steps; `stopped` has the reason as its text."""

    kind = "event"

    text: str
    topic: Literal["notice", "stopped", "error", "plumbing"] = "notice"
    details: Value = None


def walk(steps: Iterable[Step]) -> Iterator[Step]:
    """Every step, depth first."""
    for step in steps:
        yield step
        if step.steps:
            yield from walk(step.steps)


def walk_with_parents(steps: Iterable[Step], parents: tuple[Step, ...] = ()) -> Iterator[tuple[Step, tuple[Step, ...]]]:
    """Every step, depth first, with the steps around it, outermost first."""
    for step in steps:
        yield step, parents
        if step.steps:
            yield from walk_with_parents(step.steps, (*parents, step))
