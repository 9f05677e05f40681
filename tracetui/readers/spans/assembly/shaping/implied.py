"""Supplies what a trace only implies: a span's kind, a missing link or call, a guardrail's outcome."""

import re
from dataclasses import replace
from itertools import pairwise, takewhile

from tracetui.readers.spans.assembly.shaping.graphs import name_agents
from tracetui.readers.spans.assembly.shaping.tree import SpanNode
from tracetui.readers.spans.meaning import Meaning
from tracetui.readers.spans.payloads import QUESTION_KEYS, words_in

_WRITTEN_CALL = re.compile(r"\b(\w+)\(")
_TRIPWIRE = re.compile(r"guardrail tripwire triggered: \{'guardrail': '([^']+)'", re.IGNORECASE)


def add_implied(nodes: list[SpanNode]) -> None:
    _recognise_tools(nodes)
    name_agents(nodes)
    _gather_under_agents(nodes)
    _add_calls_of_agents(nodes)
    _recognise_tripped(nodes)
    _add_calls_to_responses(nodes)


def _recognise_tools(nodes: list[SpanNode]) -> None:
    """A span of no stated kind is a tool's if the model asked for a tool of its name."""
    requested = {
        call.name
        for node in nodes
        for messages in (node.meaning.prompt, node.meaning.response)
        for message in messages
        for call in message.calls
    }
    for node in nodes:
        if not node.meaning.kind and node.meaning.name in requested and (node.parent or not node.children):
            node.meaning.kind = "tool"


def _gather_under_agents(nodes: list[SpanNode]) -> None:
    """OpenLLMetry records a nested graph as an empty agent and, right beside it, a task of the same name."""
    for node in nodes:
        for agent, task in pairwise(node.children):
            is_empty_agent = agent.meaning.kind == "agent" and not agent.children
            is_twin = not task.meaning.kind and task.meaning.name == agent.meaning.name and task.end <= agent.end
            if is_empty_agent and is_twin:
                task.move_under(agent)
        node.children = [child for child in node.children if child.parent is node]


def _add_calls_of_agents(nodes: list[SpanNode]) -> None:
    """An agent that the model has just called by its name, in a request or in code, may have no tool's span."""
    tools = {node.meaning.name for node in nodes if node.meaning.kind == "tool"}
    for node in nodes:
        asker: SpanNode | None = None
        called: set[str] | None = None
        for place, child in enumerate(node.children):
            meaning = child.meaning
            if meaning.kind == "llm":
                asker, called = child, None
            elif asker and meaning.kind == "agent" and meaning.name not in tools:
                called = _names_called(asker) if called is None else called
                if meaning.name in called:
                    node.children[place] = _call_around(child)


def _names_called(asker: SpanNode) -> set[str]:
    response = asker.meaning.response
    written = {name for message in response for name in _WRITTEN_CALL.findall(message.text)}
    return written | {call.name for message in response for call in message.calls}


def _call_around(agent: SpanNode) -> SpanNode:
    inner = agent.meaning
    task = words_in(inner.input, QUESTION_KEYS)
    meaning = Meaning(kind="tool", name=inner.name, input=task or inner.input, output=inner.output, error=inner.error)
    call = replace(agent, meaning=meaning, children=[])
    agent.move_under(call)
    return call


def _add_calls_to_responses(nodes: list[SpanNode]) -> None:
    """Pipecat records only the words of a response. Its calls come next in the history of the following request."""
    requests = sorted((node for node in nodes if node.meaning.is_voice), key=lambda node: node.start)
    for asker, follower in pairwise(node.meaning for node in requests):
        known = len(asker.prompt)
        if not known or follower.prompt[:known] != asker.prompt or any(reply.calls for reply in asker.response):
            continue
        added = takewhile(lambda message: message.role == "assistant", follower.prompt[known:])
        if asker.error is None:
            asker.response += [replace(message, text="") for message in added if message.calls]


def _recognise_tripped(nodes: list[SpanNode]) -> None:
    """OpenInference leaves a guardrail's outcome to the error of a span around it."""
    errors = (_TRIPWIRE.search(node.meaning.error) for node in nodes if node.meaning.error)
    tripped = {error[1] for error in errors if error}
    # The run ends there, so it is the last check of that name.
    latest = {node.meaning.name: node.meaning for node in nodes if node.meaning.kind == "guardrail"}
    for name in tripped & latest.keys():
        if latest[name].triggered is None:
            latest[name].triggered = True
