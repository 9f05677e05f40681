"""The steps that one span makes by itself."""

import re

from tracetui.model import AgentRun, Event, LlmCall, Step, one_line
from tracetui.readers.spans.assembly.timeline import is_outermost
from tracetui.readers.spans.assembly.tree import SpanNode, descend
from tracetui.readers.spans.payloads import QUESTION_KEYS, words_in
from tracetui.readers.values import decode_value, text_of

_STOPPED = re.compile(r"guardrail ?tripwire|max ?turns ?exceeded", re.IGNORECASE)
# LangGraph pauses and hands over by raising these.
_CONTROL_FLOW = re.compile(r"GraphInterrupt|ParentCommand|GeneratorExit|CancelledError")
_QUERY_WIDTH = 200


def model_call(node: SpanNode) -> LlmCall:
    meaning, span = node.meaning, node.span
    return LlmCall(
        id=node.step_id,
        model=meaning.model,
        agent=meaning.agent if meaning.is_voice or meaning.is_aside else node.agent,
        system_prompt=meaning.system,
        history=tuple(meaning.prompt),
        tools=tuple(meaning.tools),
        response=tuple(meaning.response),
        input_tokens=meaning.input_tokens,
        output_tokens=meaning.output_tokens,
        token_parts=meaning.token_parts,
        first_byte=meaning.first_byte,
        finish_reason=meaning.finish_reason,
        error="" if meaning.error is None else meaning.error or "The request failed.",
        start=span.start,
        end=span.end,
        raw=span.raw,
    )


def retrieval(node: SpanNode) -> Event:
    """The application searched, not the model, so it is no tool call."""
    meaning, span = node.meaning, node.span
    query = one_line(words_in(meaning.input, QUESTION_KEYS), _QUERY_WIDTH)
    text = f"Retrieval by {meaning.name}: {query}" if query else f"Retrieval by {meaning.name}"
    details = decode_value(meaning.output)
    return Event(id=node.step_id, text=text, details=details, start=span.start, end=span.end, raw=span.raw)


def agent_run(node: SpanNode) -> AgentRun:
    """An agent of whose work nothing is recorded, such as a remote one."""
    span, below = node.span, _listed_flat(node)
    return AgentRun(id=node.step_id, name=node.meaning.name, steps=below, start=span.start, end=span.end, raw=span.raw)


def plumbing(node: SpanNode, *, alone: bool = False) -> Event:
    """One step for a span with no part in the conversation, with all the spans below it inside."""
    span, below = node.span, () if alone else _listed_flat(node)
    text = span.name or "unnamed span"
    return Event(
        id=node.step_id, text=text, topic="plumbing", steps=below, start=span.start, end=span.end, raw=span.raw
    )


def failure(node: SpanNode) -> Event:
    """A side request that failed while the run went on is worth seeing, but is not the run's error."""
    error, name = node.meaning.error or "", node.meaning.name or node.span.name
    step_id, time, raw = f"{node.step_id}.error", node.span.end, node.span.raw
    if _STOPPED.search(error):
        return Event(id=step_id, text=error, topic="stopped", start=time, raw=raw)
    is_the_run = node.holds_work or node.meaning.kind == "agent" or (is_outermost(node) and not node.orphan)
    is_error = is_the_run and not _CONTROL_FLOW.search(error)
    if not error and (status := text_of(node.span.attributes, "http.response.status_code", "http.status_code")):
        error = f"HTTP {status}"
    text = f"{name} failed: {error}" if error else f"{name} failed"
    return Event(id=step_id, text=text, topic="error" if is_error else "notice", start=time, raw=raw)


def _listed_flat(node: SpanNode) -> tuple[Step, ...]:
    return tuple(plumbing(inner, alone=True) for inner in descend(node.children))
