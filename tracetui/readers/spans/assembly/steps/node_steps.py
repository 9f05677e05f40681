"""The steps that one span makes by itself."""

import re

from tracetui.locale import phrase
from tracetui.model import AgentRun, Event, Guardrail, LlmCall, Step, Value, as_text, one_line
from tracetui.readers.spans.assembly.shaping.tree import SpanNode, descend
from tracetui.readers.spans.assembly.steps.timeline import is_outermost
from tracetui.readers.spans.payloads import QUESTION_KEYS, has_tripped, words_in
from tracetui.readers.values import decode_value, text_of

_STOPPED = re.compile(r"guardrail ?tripwire|max ?turns ?exceeded", re.IGNORECASE)
_CANCELLED = re.compile(r"GeneratorExit|CancelledError")
_QUERY_WIDTH = 200


def model_call(node: SpanNode) -> LlmCall:
    meaning = node.meaning
    return LlmCall(
        **node.place,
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
        error="" if meaning.error is None else meaning.error or str(phrase("spans.request-failed")),
    )


def retrieval(node: SpanNode) -> Event:
    """The application searched, not the model, so it is no tool call."""
    meaning = node.meaning
    query = one_line(words_in(meaning.input, QUESTION_KEYS), _QUERY_WIDTH)
    text = str(phrase("spans.retrieval-of" if query else "spans.retrieval", name=meaning.name, query=query))
    return Event(**node.place, text=text, details=node.returned)


def pause(node: SpanNode) -> Event:
    asked = decode_value(node.meaning.pause)
    text = str(phrase("spans.paused", asked=one_line(as_text(asked), _QUERY_WIDTH)))
    return Event(id=f"{node.step_id}.pause", text=text, details=asked, start=node.span.end, raw=node.span.raw)


def resumption(node: SpanNode, answer: Value) -> Event:
    text = str(phrase("spans.resumed", answer=one_line(as_text(answer), _QUERY_WIDTH)))
    return Event(id=f"{node.step_id}.resume", text=text, details=answer, start=node.span.start, raw=node.span.raw)


def agent_run(node: SpanNode) -> AgentRun:
    """An agent of whose work nothing is recorded, such as a remote one."""
    return AgentRun(**node.place, name=node.meaning.name, steps=_listed_flat(node))


def plumbing(node: SpanNode, *, alone: bool = False) -> Event:
    """One step for a span with no part in the conversation, with all the spans below it inside."""
    text = node.span.name or str(phrase("spans.unnamed"))
    return Event(**node.place, text=text, topic="plumbing", steps=() if alone else _listed_flat(node))


def guardrail(node: SpanNode, inner: tuple[Step, ...]) -> Guardrail:
    meaning = node.meaning
    triggered = has_tripped(meaning.output) if meaning.triggered is None else meaning.triggered
    return Guardrail(**node.place, name=meaning.name, triggered=triggered, details=node.returned, steps=inner)


def failure(node: SpanNode) -> Event:
    """A side request that failed while the run went on is worth seeing, but is not the run's error."""
    error, name = node.meaning.error or "", node.meaning.name or node.span.name
    step_id, time, raw = f"{node.step_id}.error", node.span.end, node.span.raw
    if _STOPPED.search(error):
        return Event(id=step_id, text=error, topic="stopped", start=time, raw=raw)
    is_the_run = node.holds_work or node.meaning.kind == "agent" or (is_outermost(node) and not node.orphan)
    is_error = is_the_run and not _CANCELLED.search(error)
    if not error and (status := text_of(node.span.attributes, "http.response.status_code", "http.status_code")):
        error = f"HTTP {status}"
    text = str(phrase("spans.failed-with" if error else "spans.failed", name=name, error=error))
    return Event(id=step_id, text=text, topic="error" if is_error else "notice", start=time, raw=raw)


def _listed_flat(node: SpanNode) -> tuple[Step, ...]:
    return tuple(plumbing(inner, alone=True) for inner in descend(node.children))
