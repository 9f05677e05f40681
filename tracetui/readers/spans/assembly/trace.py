"""One trace, ready to be joined with the others of its conversation."""

from functools import cached_property
from itertools import chain

from tracetui.model import ChatMessage
from tracetui.readers.repeats import KnownMessages
from tracetui.readers.span import Span
from tracetui.readers.spans.assembly.shaping.folding import fold
from tracetui.readers.spans.assembly.shaping.implied import add_implied
from tracetui.readers.spans.assembly.shaping.livekit import read_turns
from tracetui.readers.spans.assembly.shaping.ties import untied
from tracetui.readers.spans.assembly.shaping.tree import SpanNode, descend, grow
from tracetui.readers.spans.assembly.statements import answer_in, question_in
from tracetui.readers.spans.assembly.threads import outermost_session
from tracetui.readers.values import text_of

USER_KEYS = ("user.id", "langfuse.user.id", "enduser.id", "traceloop.association.properties.user_id")


class Trace:
    def __init__(self, spans: list[Span], messages: KnownMessages) -> None:
        self.roots = grow(spans, messages)
        read_turns(descend(self.roots))
        add_implied(descend(self.roots))
        fold(self.roots)
        nodes = descend(self.roots)
        self.id = spans[0].trace_id
        self.start = min((node.start for node in nodes if node.start), default=0.0)
        self.end = max(node.end for node in nodes)
        self.session = session.key if (session := outermost_session(spans)) else ""
        self.user = next(filter(None, (text_of(node.span.attributes, *USER_KEYS) for node in nodes)), "")

        calls = [node.meaning for node in _model_calls(self.roots)]
        wrappers = [node.meaning for node in nodes if node.meaning.kind in ("", "wrapper", "agent")]
        questions = (question.messages for meaning in wrappers if (question := question_in(meaning.input)))
        self.has_model_calls = bool(calls)
        self.prompt: list[ChatMessage] = next(chain((call.prompt for call in calls if call.prompt), questions), [])
        """What its outermost agent was first given."""
        self.replies = [message for call in calls for message in call.response]
        if wrappers and (answer := answer_in(wrappers[0].output)):
            self.replies.append(ChatMessage(role="assistant", text=answer.text))

    @cached_property
    def habits(self) -> frozenset[str]:
        """The names that its tracer gives to things."""
        spans = (node.span for node in descend(self.roots))
        return frozenset(name for span in spans for name in (span.container, span.name, *span.attributes))


def _model_calls(roots: list[SpanNode]) -> list[SpanNode]:
    """In order, but those inside calls last: by a coarse clock, a sub-agent begins together with its caller."""
    outer = set(descend(roots, lambda node: node.meaning.kind in ("tool", "guardrail")))
    requests = sorted((node for node in descend(roots) if node.meaning.kind == "llm"), key=lambda node: node.start)
    return sorted(untied(requests), key=lambda node: node not in outer)
