"""Leaves one node for each real model call and tool call, however many spans the instrumentation made of it."""

from tracetui.model.steps import NO_TOKEN_PARTS
from tracetui.readers.spans.assembly.shaping.tree import SpanNode, descend
from tracetui.readers.spans.meaning import Meaning
from tracetui.readers.spans.prompts import read_prompt

STEP_KINDS = frozenset({"llm", "tool", "handoff", "guardrail", "retrieval", "heard", "spoken"})


def fold(roots: list[SpanNode]) -> None:
    nodes = descend(roots)
    _fold_model_calls(nodes)
    _fold_tool_calls(nodes)
    mark_work(nodes)
    for node in nodes:
        above = node.parent.agent if node.parent else ""
        meaning = node.meaning
        node.agent = meaning.name or above if meaning.kind == "agent" else above or meaning.agent


def mark_work(nodes: list[SpanNode]) -> None:
    for node in reversed(nodes):
        node.holds_work = node.meaning.kind in STEP_KINDS or any(child.holds_work for child in node.children)


def _fold_model_calls(nodes: list[SpanNode]) -> None:
    """The innermost span is the request. It ends first, so its step is there from the start of a live trace."""
    ends: dict[SpanNode, tuple[SpanNode, SpanNode]] = {}
    for node in reversed(nodes):
        meaning = node.meaning
        inner = [call for child in node.children if child in ends for call in ends.pop(child)]
        if meaning.kind in ("tool", "guardrail"):
            continue
        if inner:
            ends[node] = min(inner, key=lambda call: call.start), max(inner, key=lambda call: call.start)
            if meaning.kind == "llm":
                _hand_down(meaning, *(call.meaning for call in ends[node]))
            continue
        if meaning.kind == "agent" and any(message.calls for message in meaning.response):
            # The only record of what the model did.
            meaning.kind, meaning.agent, meaning.prompt = "llm", meaning.name, read_prompt([], [meaning.input])
        if meaning.kind == "llm":
            ends[node] = node, node


def _hand_down(outer: Meaning, first: Meaning, last: Meaning) -> None:
    outer.kind = "wrapper"
    first.prompt, first.system = first.prompt or outer.prompt, first.system or outer.system
    first.tools = first.tools or outer.tools
    first.model = first.model or outer.model
    last.response = last.response or outer.response
    if first is last:
        last.input_tokens = last.input_tokens or outer.input_tokens
        last.output_tokens = last.output_tokens or outer.output_tokens
        last.token_parts = outer.token_parts if last.token_parts == NO_TOKEN_PARTS else last.token_parts
        last.first_byte = last.first_byte or outer.first_byte
        last.agent, last.is_voice = outer.agent or last.agent, outer.is_voice or last.is_voice
        last.is_aside = last.is_aside or outer.is_aside
    # Only an application's own span, which takes the question as plain text, says more than the request does.
    if outer.system or not isinstance(outer.input, str) or outer.input.lstrip().startswith(("{", "[")):
        outer.input = outer.output = None


def _fold_tool_calls(nodes: list[SpanNode]) -> None:
    """Two instrumentations, or a client and its server, record one call as two spans of one name."""
    around: dict[SpanNode, SpanNode] = {}
    for node in nodes:
        outer = around.get(node.parent) if node.parent else None
        inner = node.meaning
        if inner.kind == "tool" and outer and outer.meaning.name == inner.name:
            kept = outer.meaning
            kept.input = kept.input if inner.input is None else inner.input
            kept.output = kept.output if inner.output is None else inner.output
            kept.call_id = kept.call_id or inner.call_id
            kept.error = inner.error if kept.error is None else kept.error
            inner.kind, inner.error = "plumbing", None
        if inner.kind == "tool":
            around[node] = node
        elif outer and inner.kind != "agent":
            around[node] = outer
