"""A dialogue's turns, and what was in force at each step."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Generic, TypeGuard, TypeVar

from tracetui.analysis.prompts import Prompt
from tracetui.model import AgentRun, Config, Dialogue, Handoff, LlmCall, Message, Step, ToolCall, ToolSpec
from tracetui.text.likeness import key_of

S = TypeVar("S", bound=Step)

# System messages at the very start make up one prompt; later ones are notices.
MOST_PROMPT_PARTS = 10


@dataclass(frozen=True, slots=True, kw_only=True)
class AgentSetup:
    """The agent at work, and what it was given."""

    agent: str = ""
    prompt: Prompt | None = None
    tools: Mapping[str, ToolSpec] = field(default_factory=dict)
    """Empty if they were not recorded."""
    model_call: LlmCall | None = None


@dataclass(slots=True, eq=False, kw_only=True)
class Turn:
    """A user's message and all that follows until the next. A sub-agent has turns of its own."""

    request: Message | None = None
    owner: ToolCall | None = None
    """The call that it happened inside."""
    outer: "Turn | None" = None
    """The turn in which that call was made."""
    previous: "Turn | None" = None
    next: "Turn | None" = None
    places: list["Place[Step]"] = field(default_factory=list)
    calls: list[ToolCall] = field(default_factory=list)
    """The agent's own: a `UserCall` is not among them."""

    @property
    def asked(self) -> str:
        """The words of the request; empty before the first."""
        return self.request.text if self.request else ""


@dataclass(slots=True, eq=False)
class Place(Generic[S]):
    step: S
    setup: AgentSetup
    turn: Turn
    index: int
    """Its position in the turn."""


class Turns:
    """Every step of a dialogue in its turn."""

    def __init__(self, dialogue: Dialogue, config: Config) -> None:
        self.dialogue = dialogue
        self.config = config
        self._prompts = {key_of(agent): text for agent, text in config.prompts.items()}
        self.places: dict[str, Place[Step]] = {}
        """By step id, depth first."""
        self.turns = [Turn()]
        self._by_kind: dict[type, list[Place[Any]]] = defaultdict(list)
        setup = self._setup_for(dialogue.agent)
        self._visit(dialogue.steps, replace(setup, tools=tools_by_name(dialogue.tools)), self.turns[0])

    def release(self) -> None:
        """Undo the links that form cycles, which would keep the whole dialogue alive for the garbage collector."""
        for turn in self.turns:
            turn.places.clear()
            turn.next = None

    def all(self, kind: type[S]) -> list[Place[S]]:
        """The steps of one kind, sub-agents included."""
        return self._by_kind.get(kind, [])

    def _visit(self, steps: Iterable[Step], setup: AgentSetup, turn: Turn) -> Turn:
        for step in steps:
            if opens_turn(step):
                turn.next = self._new_turn(Turn(request=step, owner=turn.owner, outer=turn.outer, previous=turn))
                turn = turn.next
            setup = self._setup_at(step, setup, turn)
            place = Place(step, setup, turn, len(turn.places))
            turn.places.append(place)
            if type(step) is ToolCall:
                turn.calls.append(step)
            self.places[step.id] = place
            self._by_kind[type(step)].append(place)
            if isinstance(step, Handoff):
                setup = self._setup_for(step.target)
            if step.steps:
                turn = self._visit_inside(step, setup, turn)
        return turn

    def _visit_inside(self, step: Step, setup: AgentSetup, turn: Turn) -> Turn:
        if isinstance(step, ToolCall):
            self._visit(
                step.steps, self._setup_for(step.agent or step.name), self._new_turn(Turn(owner=step, outer=turn))
            )
            return turn
        return self._visit(step.steps, self._setup_for(step.name) if isinstance(step, AgentRun) else setup, turn)

    def _new_turn(self, turn: Turn) -> Turn:
        self.turns.append(turn)
        return turn

    def _setup_at(self, step: Step, setup: AgentSetup, turn: Turn) -> AgentSetup:
        if isinstance(step, LlmCall):
            if step.agent and setup.agent and step.agent != setup.agent:
                setup = self._setup_for(step.agent)
            agent = step.agent or setup.agent
            prompt = Prompt(text=step.system_prompt, agent=agent, step=step.id) if step.system_prompt else None
            return AgentSetup(
                agent=agent,
                prompt=prompt or setup.prompt or self._setup_for(agent).prompt,
                tools=tools_by_name(step.tools) or setup.tools,
                model_call=step,
            )
        if not isinstance(step, Message):
            return setup
        if step.role == "system" and not (setup.prompt and setup.prompt.step):
            return replace(setup, prompt=Prompt(text=step.text, agent=setup.agent, step=step.id))
        if step.role == "system" and setup.prompt and turn.request is None and len(turn.places) < MOST_PROMPT_PARTS:
            return replace(setup, prompt=replace(setup.prompt, text=f"{setup.prompt.text}\n\n{step.text}"))
        return setup

    def _setup_for(self, agent: str) -> AgentSetup:
        text = self._prompts.get(key_of(agent)) if self._prompts else None
        return AgentSetup(agent=agent, prompt=None if text is None else Prompt(text=text, agent=agent))


def user_turns(steps: Iterable[Step]) -> Iterator[Message]:
    """The message that opens each of the user's own turns. What an agent tells its sub-agent opens none."""
    for step in steps:
        if opens_turn(step):
            yield step
        elif step.steps and not isinstance(step, ToolCall):
            yield from user_turns(step.steps)


def opens_turn(step: Step) -> TypeGuard[Message]:
    return isinstance(step, Message) and step.role == "user"


def is_answer(step: Step) -> TypeGuard[Message]:
    return isinstance(step, Message) and step.role == "agent" and bool(step.text)


def prompt_at(turns: Turns, step: str = "") -> Prompt | None:
    """The prompt in force at a step, from the trace or else the config. With no step, the main agent's first."""
    if step in turns.places:
        place = turns.places[step]
        # A user's message comes before the model call that records the prompt for it.
        candidates = [place, *place.turn.places[place.index :]] if place.step is place.turn.request else [place]
    else:
        candidates = [place for place in turns.places.values() if not place.turn.owner]
    return next((place.setup.prompt for place in candidates if place.setup.prompt), None)


def tools_by_name(tools: Iterable[ToolSpec]) -> dict[str, ToolSpec]:
    return {tool.name: tool for tool in tools}
