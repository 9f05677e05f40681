"""Which conversation a trace may belong to, judged from any part of it."""

import re
from collections.abc import Iterator
from math import inf
from operator import itemgetter

from tracetui.readers.span import HEADER_ID, Span, Thread
from tracetui.readers.spans.assembly.statements import question_in
from tracetui.readers.spans.meaning import meaning_of
from tracetui.readers.spans.vocabularies.langgraph import run_metadata
from tracetui.readers.values import digest, text_of
from tracetui.text.likeness import squeezed

_SESSION_KEYS = (
    "pydantic_ai.root_conversation_id",
    "session.id",
    "langfuse.session.id",
    "gen_ai.conversation.id",
    "gcp.vertex.agent.session_id",
    "traceloop.association.properties.session_id",
    "ai.telemetry.metadata.sessionId",
    "langsmith.metadata.session_id",
    "execution.id",
)
_MOST_LEVELS = 20
_PLACEHOLDER = re.compile(
    r"[\W0_]*|none|null|nil|undefined|unknown|n/?a|(?:default|test|demo|my|your)?[-_ ]?(?:session)?[-_ ]?(?:id)?",
    re.IGNORECASE,
)


def session_of(span: Span) -> str:
    session = text_of(span.attributes, *_SESSION_KEYS) or text_of(run_metadata(span), "thread_id")
    return "" if _PLACEHOLDER.fullmatch(session) else session


def outermost_session(spans: list[Span]) -> Thread | None:
    """A sub-agent has a session of its own, but starts later than its caller."""
    sessions = (Thread((0, *place), session) for place, span in _placed(spans) if (session := session_of(span)))
    return min(sessions, default=None)


def thread_of(spans: list[Span]) -> Thread:
    """By session; else by the first thing the user said, which every later prompt repeats; else by the trace alone."""
    if session := outermost_session(spans):
        return Thread(session.rank, f"session {session.key}")
    stated = None
    for place, span in sorted(_placed(spans), key=itemgetter(0)):
        meaning = meaning_of(span)
        if opening := next((message.text for message in meaning.prompt if message.role == "user"), ""):
            return Thread((1, *place), _opening_key(opening))
        if not stated and meaning.kind in ("", "wrapper", "agent") and (question := question_in(meaning.input)):
            stated = Thread((2, *place), _opening_key(question.opening))
    return stated or Thread((3,), f"trace {spans[0].trace_id}")


def _opening_key(text: str) -> str:
    return f"opening {digest(squeezed(text))}"


def _placed(spans: list[Span]) -> Iterator[tuple[tuple[float, ...], Span]]:
    """By a coarse clock a sub-agent begins together with its caller, but it lies deeper."""
    parents = {span.id: span.parent_id for span in spans}
    for span in spans:
        level, above = 0, span.parent_id
        while above and level < _MOST_LEVELS:
            level, above = level + 1, parents.get(above)
        yield (0, 0) if span.id == HEADER_ID else (span.start or inf, level, -(span.end or 0)), span
