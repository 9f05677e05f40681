"""A dialogue's steps as the nodes of a tree, in which each user message heads its turn."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from tracetui.analysis.turns import opens_turn
from tracetui.model import AgentRun, Finding, LlmCall, Speech, Step, ToolCall
from tracetui.model.outline import is_machinery


@dataclass
class TreeFilter:
    calls: bool = True
    machinery: bool = False
    outline: bool = False
    """One line to a step, instead of whole messages."""


@dataclass
class TreePlace:
    """Where the user is in one dialogue. It holds ids, so it outlives a reload."""

    step: str = ""
    flipped: set[str] = field(default_factory=set)
    """Turns that were folded and sub-agents that were unfolded."""
    unfolded: set[str] = field(default_factory=set)
    """Long messages and prompts that are shown whole."""


@dataclass(slots=True)
class TurnPeriod:
    """From the first to the last moment of a turn of the main conversation."""

    first: float = math.inf
    last: float = -math.inf


@dataclass(slots=True, eq=False)
class StepNode:
    step: Step
    index: int
    parent: "StepNode | None"
    depth: int
    findings: Sequence[Finding]
    is_turn: bool
    is_machinery: bool
    period: TurnPeriod
    end: int
    """The index after its last descendant."""
    inner_findings: list[Finding] = field(default_factory=list)

    @property
    def ancestors(self) -> Iterator["StepNode"]:
        node = self.parent
        while node:
            yield node
            node = node.parent

    @property
    def caller(self) -> "StepNode | None":
        """The call whose sub-agent this step belongs to."""
        return next((node for node in self.ancestors if isinstance(node.step, ToolCall)), None)

    @property
    def opens(self) -> bool:
        """Whether there is a sub-agent to drill into."""
        step = self.step
        return bool(step.steps) and (isinstance(step, AgentRun) or (isinstance(step, ToolCall) and step.has_sub_agent))


class StepNodes:
    """In depth-first order."""

    def __init__(self, steps: Sequence[Step] = (), findings: Mapping[str, Sequence[Finding]] | None = None) -> None:
        self.all: list[StepNode] = []
        self._add(steps, None, findings or {})
        self.by_id = {node.step.id: node for node in self.all}

    @property
    def last_own_step(self) -> Step:
        """The last step that is not a sub-agent's."""
        return next(node.step for node in reversed(self.all) if node.caller is None)

    def previous_llm_call(self, node: StepNode) -> LlmCall | None:
        """The model call before this one, in the same sub-agent or the same main conversation."""
        caller = node.caller
        for index in range(node.index - 1, caller.index if caller else -1, -1):
            other = self.all[index]
            if isinstance(other.step, LlmCall) and other.caller is caller:
                return other.step
        return None

    def _add(self, steps: Sequence[Step], owner: StepNode | None, findings: Mapping[str, Sequence[Finding]]) -> None:
        turn, period = None, owner.period if owner else TurnPeriod()
        for step in _in_reading_order(steps):
            is_turn = opens_turn(step)
            parent = owner if is_turn else turn or owner
            period = TurnPeriod() if is_turn and not owner else period
            if step.start is not None:
                period.first, period.last = min(period.first, step.start), max(period.last, step.end or step.start)
            own = findings.get(step.id, ())
            # What is hidden by default must show if something is wrong with it.
            is_hidden = is_machinery(step) and not own
            depth, end = parent.depth + 1 if parent else 0, len(self.all) + 1
            node = StepNode(step, len(self.all), parent, depth, own, is_turn, is_hidden, period, end)
            self.all.append(node)
            for ancestor in node.ancestors:
                ancestor.end = end
                ancestor.inner_findings += own
            turn = node if is_turn else turn
            if step.steps:
                self._add(step.steps, node, findings)


def _in_reading_order(steps: Sequence[Step]) -> Iterator[Step]:
    """What was heard belongs to the turn of the message that it became, though it comes just before it."""
    heard: list[Step] = []
    for step in steps:
        if isinstance(step, Speech) and step.direction == "heard":
            heard.append(step)
        else:
            yield from (step, *heard) if opens_turn(step) else (*heard, step)
            heard = []
    yield from heard
