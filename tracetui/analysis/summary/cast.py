"""The agents and tools that a dialogue shows, by the names under which settings know them."""

from typing import NamedTuple

from tracetui.analysis.summary import shared
from tracetui.model import AgentRun, Dialogue, Handoff, LlmCall, ToolCall, walk


class Cast(NamedTuple):
    agents: frozenset[str]
    """A main agent that has no name is the empty text."""
    tools: frozenset[str]
    """Called or offered."""


def cast_of(dialogue: Dialogue) -> Cast:
    agents, tools = set(), {tool.name for tool in dialogue.tools}
    for step in walk(dialogue.steps):
        match step:
            case ToolCall():
                tools.add(step.name)
                agents.add(step.agent or (step.name if step.steps else ""))
            case Handoff():
                tools.add(step.tool)
                agents.add(step.target)
            case LlmCall():
                tools.update(tool.name for tool in step.tools)
                agents.add(step.agent)
            case AgentRun():
                agents.add(step.name)
    return shared(Cast(frozenset(agents - {""} | {dialogue.agent}), frozenset(tools - {""})))
