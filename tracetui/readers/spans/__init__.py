"""Span traces: containers give plain spans, vocabularies give them meaning, and one assembler makes dialogues.

Every reader imports this package for `Span`, so the rest is loaded only when spans turn up.
"""

from collections.abc import Iterable

from tracetui.model import Dialogue
from tracetui.readers.repeats import KnownMessages
from tracetui.readers.span import Span, Thread


def threads(spans: Iterable[Span]) -> dict[str, Thread]:
    """For each trace among these spans, which may be only a part of it, the conversation that it belongs to."""
    from tracetui.readers.spans.assembly.threads import thread_of

    return {trace_id: thread_of(own) for trace_id, own in _by_trace(spans).items()}


def assemble(spans: Iterable[Span]) -> list[Dialogue]:
    """The dialogues in the traces that share a thread key. A span that is given twice counts once."""
    from tracetui.readers.spans.assembly.dialogue import build_dialogue
    from tracetui.readers.spans.assembly.joining import conversations
    from tracetui.readers.spans.assembly.trace import Trace

    messages = KnownMessages()
    traces = (Trace(own, messages) for own in _by_trace(spans).values())
    return [build_dialogue(conversation) for conversation in conversations(traces)]


def _by_trace(spans: Iterable[Span]) -> dict[str, list[Span]]:
    by_trace: dict[str, list[Span]] = {}
    for span in spans:
        by_trace.setdefault(span.trace_id, []).append(span)
    return by_trace
