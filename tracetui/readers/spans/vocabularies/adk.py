"""Google ADK's own attributes. Its newer spans use the GenAI conventions beside them."""

import re

from tracetui.locale import phrase
from tracetui.readers.span import Span
from tracetui.readers.spans.vocabularies.facts import Facts
from tracetui.readers.values import parse_container, text_of

_PREFIX = "gcp.vertex.agent."
_MARKS = tuple(_PREFIX + key for key in ("event_id", "invocation_id", "llm_request", "tool_call_args"))
_NO_RESULT = ("<not specified>", "<not serializable>")
_AGENT = re.compile(r"agent_run \[(.+)\]")
_TOOL = re.compile(r"execute_tool (.+)|tool_(?:call|response) \[(.+)\]")


def describe(span: Span) -> Facts | None:
    if agent := _AGENT.fullmatch(span.name):
        return {"kind": "agent", "name": agent[1]}
    if span.name.startswith("execute_tool (merged"):
        return {"kind": "plumbing"}
    if not any(mark in span.attributes for mark in _MARKS):
        return None
    facts: Facts = {"vocabulary": "adk", "switch": phrase("switch.adk")}
    if tool := _TOOL.fullmatch(span.name):
        arguments, result = (span.attributes.get(_PREFIX + key) for key in ("tool_call_args", "tool_response"))
        # With content switched off, both are `{}`. So are the arguments of a tool that takes none.
        if not arguments == result == "{}":
            facts["input"], facts["output"] = arguments, None if result in _NO_RESULT else result
        return {**facts, "kind": "tool", "name": tool[1] or tool[2]}
    if span.name == "call_llm":
        request = parse_container(span.attributes.get(_PREFIX + "llm_request"))
        response = span.attributes.get(_PREFIX + "llm_response")
        facts["prompt"] = facts["tools"] = request
        return {**facts, "kind": "llm", "response": response, "model": text_of(request, "model")}
    return facts
