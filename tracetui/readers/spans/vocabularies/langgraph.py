"""What LangChain and LangGraph say of a run. Every instrumentation passes it on, each under a name of its own."""

import re
from typing import NamedTuple

from tracetui.model import Value
from tracetui.readers.span import Span
from tracetui.readers.spans.vocabularies.facts import Facts
from tracetui.readers.values import Record, first_of, objects_in, parse_container, text_of, unquoted

_WHOLE = ("metadata", "langfuse.observation.metadata")
_FLATTENED = ("langsmith.metadata.", "langfuse.observation.metadata.", "traceloop.association.properties.")
# A graph pauses and hands over by raising an exception, which marks every span on its way up.
_RAISED = re.compile(r"(?:[\w.]+: )?(?:\w*Interrupt\(|[(\[]*Interrupt\(value=|(?P<command>ParentCommand\(|Command\())")
_ASKED = re.compile(r"Interrupt\(value=(.*?), (?:id|resumable)=", re.DOTALL)
_COMMAND_KEYS = frozenset({"graph", "update", "resume", "goto"})


class Command(NamedTuple):
    """What a tool returns in order to steer the graph, and what a paused graph is resumed with."""

    goto: str = ""
    is_to_parent: bool = False
    messages: Value = None
    resume: Value = None

    @property
    def rejects(self) -> bool:
        """In the words of LangChain's middleware for approving calls."""
        return any(decision.get("type") == "reject" for decision in objects_in(first_of(self.resume, "decisions")))


def describe(span: Span) -> Facts | None:
    if not (metadata := run_metadata(span)):
        return None
    agent, task = text_of(metadata, "lc_agent_name"), text_of(metadata, "langgraph_checkpoint_ns")
    facts: Facts = {"task": task, "call_id": text_of(metadata, "lc_tool_call_id"), "agent": agent}
    if span.name == text_of(metadata, "langgraph_node"):
        facts["graph_node"] = span.name
    return {**facts, "kind": "agent", "name": agent} if agent and span.name == agent else facts


def run_metadata(span: Span) -> Record:
    found: Record = {}
    for key, value in span.attributes.items():
        if key in _WHOLE and isinstance(whole := parse_container(value), dict):
            found |= whole
        elif key.startswith(_FLATTENED):
            found[key.rpartition(".")[2]] = unquoted(value)
    return found


def control_flow(span: Span) -> Facts | None:
    """None unless the span ended in one of those exceptions. A pause comes with what the graph asked."""
    said = [text_of(event.attributes, "exception.message") for event in span.events if event.name == "exception"]
    for text in (*said, span.failure or text_of(span.attributes, "langfuse.observation.status_message")):
        if raised := _RAISED.match(text):
            asked = _ASKED.search(text)
            return {} if raised["command"] else {"pause": asked[1] if asked else text, "output": None}
    return None


def command_in(value: Value) -> Command | None:
    match value := parse_container(value):
        case {"output": inner} | {"input": inner} if len(value) == 1:
            return command_in(inner)
        case str() if value.startswith(("Command(update=", "Command(graph=", "Command(goto=")):
            goto = re.search(r"goto='([^']+)'\)$", value)
            return Command(goto[1] if goto else "", value.startswith("Command(graph="))
        case {"goto": goto} if len(value) > 1 and value.keys() <= _COMMAND_KEYS:
            targets = goto if isinstance(goto, list) else [goto]
            names = [text_of(send, "node") for send in objects_in(targets)] or targets
            return Command(
                goto=names[0] if names and isinstance(names[0], str) and names[0] != "__end__" else "",
                is_to_parent=bool(value.get("graph")),
                messages=first_of(value.get("update"), "messages"),
                resume=value.get("resume"),
            )
    return None
