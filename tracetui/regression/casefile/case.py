"""What a case file says."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import TypeAlias

from tracetui.analysis.tool_kind import Guess
from tracetui.model import ToolSpec, Value

VERSION = 2
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
SUFFIXES = (".case.yaml", ".case.yml")

When: TypeAlias = int | str | None
"""When a fact is due: by a turn, if a message matches a pattern, or in any run."""


@dataclass(frozen=True, slots=True, kw_only=True)
class CallPattern:
    """A call or a handoff that a case requires, allows or forbids."""

    name: str
    is_handoff: bool = False
    """A handoff and a call to a sub-agent are the same thing to a case."""
    id: str = ""
    """Lets `before` and `after` tell it from other calls to the same tool."""
    arguments: dict[str, Value] = field(default_factory=dict)
    """Values and matchers, as written in the file."""
    carries: tuple[Value, ...] = ()
    """Values that must be somewhere in the arguments, free text included."""
    may_pass: tuple[str, ...] | None = None
    """The only other arguments allowed. None allows any."""
    confirmed: bool = False
    """The user must have agreed to it."""
    must_work: bool = True
    """False if it may say no, or get no result, as a call that ends the run does."""
    before: tuple[str, ...] = ()
    after: tuple[str, ...] = ()
    optional: bool = False
    calls: tuple["CallPattern", ...] = ()
    """What must happen inside the sub-agent."""
    note: str = field(default="", compare=False)

    def merely_allowed(self) -> "CallPattern":
        """It need not happen, and has no place in the order."""
        return replace(self, optional=True, id="", before=(), after=(), calls=())


@dataclass(frozen=True, slots=True, kw_only=True)
class Answer:
    required: bool = False
    """The agent must speak after its last action."""
    says: tuple[Value, ...] = ()
    turns: dict[int, tuple[Value, ...]] = field(default_factory=dict)
    """Facts by turn, counted from 1. They are due only while the user says what the case's input says."""
    when_asked: dict[str, tuple[Value, ...]] = field(default_factory=dict)
    """Facts that are due if one of the user's messages matches the pattern."""
    never_says: tuple[Value, ...] = ()
    asks: tuple[Value, ...] = ()
    invents_nothing: bool = False
    """No made-up item stands in a list beside the facts, and no other name or sign in place of the verified one."""
    admits_failure: bool = False
    """The agent must not report a success, and must own up to an action that failed."""

    def groups(self) -> list[tuple[When, tuple[Value, ...]]]:
        return [(None, self.says), *self.turns.items(), *self.when_asked.items()]

    def facts(self) -> list[Value]:
        """Everything that may be due."""
        return [fact for _, facts in self.groups() for fact in facts]

    def keeping(self, is_kept: Callable[[Value, When], bool]) -> "Answer":
        kept = {when: tuple(fact for fact in facts if is_kept(fact, when)) for when, facts in self.groups()}
        return replace(
            self,
            says=kept[None],
            turns={turn: kept[turn] for turn in self.turns if kept[turn]},
            when_asked={pattern: kept[pattern] for pattern in self.when_asked if kept[pattern]},
        )


@dataclass(frozen=True, slots=True, kw_only=True)
class Expectations:
    name: str = ""
    """Of an alternative path."""
    calls: tuple[CallPattern, ...] = ()
    forbidden: tuple[CallPattern, ...] = ()
    looked_up: tuple[Value, ...] = ()
    answer: Answer = field(default_factory=Answer)
    paths: tuple["Expectations", ...] = ()
    other_calls: bool = False
    """Actions and handoffs that it does not list are allowed."""

    @property
    def is_slight(self) -> bool:
        """Whether an agent that does nothing and says anything would meet it."""
        words = (self.answer.facts(), self.answer.asks, self.answer.never_says, self.answer.admits_failure)
        return not (any(words) or self.forbidden or self.paths or any(not call.optional for call in self.calls))

    def alternatives(self) -> tuple["Expectations", ...]:
        """Each path together with what all paths share. A run must satisfy one."""
        return tuple(_joined(replace(self, paths=()), path) for path in self.paths) or (self,)

    def all_calls(self) -> list[CallPattern]:
        """Those of every path, and those inside sub-agents."""
        return [call for path in self.alternatives() for call in flattened(path.calls)]


@dataclass(frozen=True, slots=True, kw_only=True)
class Fixture:
    tool: str
    arguments: dict[str, Value] | None = None
    """None answers every call to the tool."""
    result: Value = None
    error: str = ""
    command: dict[str, Value] | None = None
    """The LangGraph `Command` that the tool returned: `goto`, `parent` and `update`."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Variant:
    """The case with something gone wrong."""

    name: str
    input: tuple[str, ...] = ()
    fixtures: tuple[Fixture, ...] = ()
    expect: Expectations = field(default_factory=Expectations)
    driven: bool = False
    """It is for an agent that tracetui drives. Among recorded runs it needs none, and takes only its own folder's."""


@dataclass(frozen=True, slots=True, kw_only=True)
class ReferenceTurn:
    """What the verified run did in reply to one message. No run need repeat it."""

    calls: tuple[CallPattern, ...] = ()
    answer: str = ""


@dataclass(frozen=True, kw_only=True)
class Case:
    id: str
    match: str = ""
    input: tuple[str, ...] = ()
    relative_dates: dict[str, int | str] = field(default_factory=dict)
    """The dates that move with the run's own, each with its days from that date or its weekday."""
    kinds: dict[str, Guess] = field(default_factory=dict)
    expect: Expectations = field(default_factory=Expectations)
    variants: tuple[Variant, ...] = ()
    tools: tuple[ToolSpec, ...] = ()
    fixtures: tuple[Fixture, ...] = ()
    reference: tuple[ReferenceTurn, ...] = ()
    source: str = field(default="", compare=False)
    overrides: tuple[Fixture, ...] = ()
    """Set in a case made from a variant, like `tolerated`: the fixtures that it replaces."""
    tolerated: tuple[CallPattern, ...] = ()
    """The main case's calls, which a variant allows unless it forbids them."""
    driven: bool = False

    @cached_property
    def family(self) -> tuple["Case", ...]:
        return self, *self.variant_cases()

    def variant_cases(self) -> tuple["Case", ...]:
        """Each variant as a case of its own, with the id `case/variant`."""
        tolerated = tuple(call.merely_allowed() for call in self.expect.all_calls())
        return tuple(
            replace(
                self,
                id=f"{self.id}/{variant.name}",
                input=variant.input or self.input,
                expect=variant.expect,
                variants=(),
                fixtures=variant.fixtures + tuple(f for f in self.fixtures if not _is_replaced(f, variant.fixtures)),
                overrides=variant.fixtures,
                tolerated=tolerated,
                driven=variant.driven,
            )
            for variant in self.variants
        )


def flattened(calls: Iterable[CallPattern]) -> Iterator[CallPattern]:
    for call in calls:
        yield call
        yield from flattened(call.calls)


def _joined(shared: Value, own: Value) -> Value:
    """What either of two expectations, or of their like parts, asks for."""
    if isinstance(shared, Expectations | Answer):
        names = (each.name for each in fields(shared))
        return replace(shared, **{name: _joined(getattr(shared, name), getattr(own, name)) for name in names})
    if isinstance(shared, dict):
        return {key: shared.get(key, ()) + own.get(key, ()) for key in shared | own}
    return shared + own if isinstance(shared, tuple) else shared or own


def _is_replaced(fixture: Fixture, overrides: tuple[Fixture, ...]) -> bool:
    return any(new.tool == fixture.tool and new.arguments in (None, fixture.arguments) for new in overrides)
