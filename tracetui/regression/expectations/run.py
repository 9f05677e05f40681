"""A dialogue as a case sees it: what was called, and what was said."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter
from typing import TypeAlias

from tracetui.analysis.consent import Consent
from tracetui.analysis.outcomes import says_no
from tracetui.analysis.sources import LONGEST_PROSE, Sources
from tracetui.analysis.sql_text import is_write, sql_of
from tracetui.analysis.tool_kind import Guess, Kind, configured_kind, kind_of
from tracetui.analysis.turns import opens_turn, user_turns
from tracetui.model import (
    AgentRun,
    Config,
    Dialogue,
    Handoff,
    LlmCall,
    Message,
    Step,
    ToolCall,
    ToolSpec,
    UserCall,
    Value,
    scalars,
    walk_with_parents,
)
from tracetui.regression.casefile.matchers import IN_TEXT
from tracetui.text.identifiers import identifiers_in
from tracetui.text.likeness import key_of
from tracetui.text.searchable_text import SearchableText

Schema: TypeAlias = dict[str, Value]

_TURNS_REMEMBERED = 10
_TURN = attrgetter("turn")


@dataclass(frozen=True, slots=True, eq=False)
class Call:
    """A tool call or a handoff."""

    step: ToolCall | Handoff
    position: int
    turn: int
    callers: tuple[ToolCall, ...]
    """The calls that it is inside, outermost first."""
    agents: frozenset[str]
    """The keys of every name of the agents at work."""

    @property
    def name(self) -> str:
        return self.step.name if isinstance(self.step, ToolCall) else self.step.target

    @property
    def tool(self) -> str:
        return _tool_of(self.step)

    @property
    def failed(self) -> bool:
        return isinstance(self.step, ToolCall) and self.step.status == "error"

    @property
    def is_unanswered(self) -> bool:
        return isinstance(self.step, ToolCall) and self.step.status == "unanswered"

    @property
    def result(self) -> Value:
        return self.step.result if isinstance(self.step, ToolCall) else None

    @property
    def worked(self) -> bool:
        return not (self.failed or self.is_unanswered or says_no(self.result))


@dataclass(frozen=True, slots=True, eq=False)
class Reply:
    """Something that the agent said to the user."""

    step: Message
    position: int
    turn: int
    passage: SearchableText


class Run:
    def __init__(self, dialogue: Dialogue, config: Config, kinds: dict[str, Guess] | None = None) -> None:
        self.dialogue = dialogue
        self.config = config
        self.input = input_of(dialogue)
        self.calls: list[Call] = []
        self.replies: list[Reply] = []
        self.tools: dict[str, ToolSpec] = {tool.name: tool for tool in dialogue.tools}
        self.prompts: dict[str, None] = {}
        self._by_tool: dict[str, list[ToolCall]] = defaultdict(list)
        self._returned: dict[str, list[Value]] = {}
        self._kinds = {name: guess for name, guess in (kinds or {}).items() if not configured_kind(name, config)}
        self._read_steps()

    @cached_property
    def sources(self) -> Sources:
        return Sources(self.dialogue, self.config)

    @cached_property
    def consent(self) -> Consent:
        return Consent(self.dialogue, self.sources)

    @cached_property
    def actions(self) -> list[Call]:
        return [call for call in self.calls if self.kind(call) == "action"]

    @cached_property
    def first_to_act(self) -> str:
        """The id of the first call to a tool that acts."""
        calls = (call.step for call in self.calls if isinstance(call.step, ToolCall))
        return next((call.id for call in calls if self.guess(call.name).kind == "action"), "")

    @property
    def has_words(self) -> bool:
        """False for a trace that records calls only."""
        return bool(self.input or self.replies)

    @cached_property
    def has_results(self) -> bool:
        return all(call.step.result_recorded for call in self.calls if isinstance(call.step, ToolCall))

    @property
    def has_content(self) -> bool:
        """False for a trace that records no more than the names of calls."""
        steps = (call.step for call in self.calls)
        return self.has_words or any(step.arguments or getattr(step, "result", None) is not None for step in steps)

    @property
    def speaks_last(self) -> bool:
        """Whether it has answered after its last action, and left no call or question hanging."""
        owed = [
            *(call for call in self.calls if call.is_unanswered),
            *(call for call in self.actions if not call.failed),
        ]
        last = self.dialogue.steps[-1] if self.dialogue.steps else None
        is_asked = isinstance(last, Message) and opens_turn(last) and "?" in last.text
        return bool(self.replies) and all(call.position < self.replies[-1].position for call in owed) and not is_asked

    @property
    def last_step(self) -> str:
        """The id of the last thing that the agent said or did."""
        done: list[Call | Reply] = [*self.calls[-1:], *self.replies[-1:]]
        if done:
            return max(done, key=attrgetter("position")).step.id
        return self.dialogue.steps[-1].id if self.dialogue.steps else ""

    def said_in(self, turn: int) -> str:
        return self.input[turn - 1] if 0 < turn <= len(self.input) else ""

    def schema_of(self, step: ToolCall | Handoff) -> Schema:
        tool = self.tools.get(_tool_of(step))
        return tool.schema if tool and isinstance(tool.schema, dict) else {}

    def replies_up_to(self, turn: int) -> list[Reply]:
        """A fact that the agent gave a little sooner is not missing."""
        return self.replies_in(turn - _TURNS_REMEMBERED, turn)

    def replies_in(self, first_turn: int, last_turn: int) -> list[Reply]:
        return self.replies[
            bisect_left(self.replies, first_turn, key=_TURN) : bisect_right(self.replies, last_turn, key=_TURN)
        ]

    def calls_in(self, turn: int) -> list[Call]:
        return self.calls[bisect_left(self.calls, turn, key=_TURN) : bisect_right(self.calls, turn, key=_TURN)]

    def guess(self, tool: str) -> Guess:
        if tool not in self._kinds:
            description = self.tools[tool].description if tool in self.tools else ""
            self._kinds[tool] = kind_of(self._by_tool[tool], description, self.config)
        return self._kinds[tool]

    def kind(self, call: Call) -> Kind:
        if isinstance(call.step, Handoff):
            return "agent"
        kind = self.guess(call.name).kind
        # One tool may both read and write.
        sql = sql_of(call.step) if kind != "agent" else None
        if sql and is_write(sql):
            return "action"
        return "lookup" if sql and kind == "action" and not configured_kind(call.name, self.config) else kind

    def returned(self, reference: str) -> list[Value]:
        """What `tool.field` held, at any depth of the tool's results; for `tool.*`, the identifiers in their prose."""
        if reference not in self._returned:
            tool, _, field = reference.rpartition(".")
            results = [call.result for call in self._by_tool.get(tool, ()) if call.status == "ok"]
            self._returned[reference] = (
                [word for result in results for word in identifiers_in_texts(result)]
                if field == IN_TEXT
                else [held for name, held in fields_in(results) if name == field and held is not None]
            )
        return self._returned[reference]

    def _read_steps(self) -> None:
        turn, handed_to = 0, ""
        for position, (step, parents) in enumerate(walk_with_parents(self.dialogue.steps)):
            callers = tuple(parent for parent in parents if isinstance(parent, ToolCall)) if parents else ()
            match step:
                case ToolCall() | Handoff() if not isinstance(step, UserCall):
                    agents = frozenset({key_of(handed_to)}.union(*map(agent_keys, parents)))
                    self.calls.append(Call(step, position, max(turn, 1), callers, agents))
                    if isinstance(step, ToolCall):
                        self._by_tool[step.name].append(step)
                    else:
                        handed_to = step.target
                case Message() if opens_turn(step) and not callers:
                    turn += 1
                case Message(role="agent") if not callers and step.text.strip():
                    self.replies.append(Reply(step, position, max(turn, 1), SearchableText(step.text)))
                case Message(role="system"):
                    self.prompts[step.text] = None
                case LlmCall():
                    self.prompts[step.system_prompt] = None
                    self.tools.update(
                        (tool.name, tool) for tool in step.tools if tool.schema or tool.name not in self.tools
                    )


def _tool_of(step: ToolCall | Handoff) -> str:
    return step.name if isinstance(step, ToolCall) else step.tool


def part_of(schema: Schema, name: str) -> Schema:
    """Empty if it is missing or malformed."""
    return part if isinstance(part := schema.get(name), dict) else {}


def fields_in(value: Value, *, in_lists: bool = True) -> Iterator[tuple[str, Value]]:
    """Each field's name and content, at any depth."""
    pending = [value]
    while pending:
        item = pending.pop()
        if isinstance(item, dict):
            yield from item.items()
            pending.extend(item.values())
        elif isinstance(item, list) and in_lists:
            pending.extend(item)


def identifiers_in_texts(result: Value) -> list[Value]:
    """Those that stand in a sentence, as in "Booked, your number is R-10482"."""
    sentences = (text for text in scalars(result) if isinstance(text, str) and (" " in text or text is result))
    return [word.lstrip("#№") for text in sentences for word in identifiers_in(text[:LONGEST_PROSE])]


def input_of(dialogue: Dialogue) -> tuple[str, ...]:
    return tuple(message.text for message in user_turns(dialogue.steps))


def agent_keys(step: Step) -> set[str]:
    """An agent goes by its own name and by that of the tool that starts it, in any spelling."""
    match step:
        case ToolCall():
            names = [step.name, step.agent]
        case Handoff():
            names = [step.target, step.tool]
        case _:
            names = [step.name] if isinstance(step, AgentRun) else []
    return {key_of(name) for name in names if name}
