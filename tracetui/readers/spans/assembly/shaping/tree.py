"""A trace's spans as a forest, however broken their links are. Nothing here recurses, as a tree may be very deep."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property

from tracetui.model import Value
from tracetui.readers.repeats import KnownMessages
from tracetui.readers.span import HEADER_ID, LOG_RECORDS, Span
from tracetui.readers.spans.meaning import Meaning, meaning_of
from tracetui.readers.values import Record, decode_value


@dataclass(eq=False)
class SpanNode:
    span: Span
    meaning: Meaning
    start: float = 0.0
    """Like `end`, for ordering only: it is there even if the span has no times."""
    end: float = 0.0
    parent: "SpanNode | None" = field(default=None, repr=False)
    children: "list[SpanNode]" = field(default_factory=list, repr=False)
    orphan: "SpanNode | None" = field(default=None, repr=False)
    """The span at or above it whose parent is missing."""
    agent: str = ""
    """The agent that it belongs to."""
    holds_work: bool = False
    """Whether it is a step of the conversation, or there is one below it."""
    is_unsaid: bool = False
    """For a model call whose words never reached the user."""
    is_resumed: bool = False
    """Whether its trace takes up a run that was paused."""

    @property
    def step_id(self) -> str:
        return f"{self.span.trace_id[-6:]}/{self.span.id}"

    @property
    def place(self) -> Record:
        """The fields of the step that stands for it."""
        return {"id": self.step_id, "start": self.span.start, "end": self.span.end, "raw": self.span.raw}

    @cached_property
    def returned(self) -> Value:
        return decode_value(self.meaning.output)

    def move_under(self, parent: "SpanNode") -> None:
        self.parent = parent
        parent.children.append(self)


def grow(spans: list[Span], messages: KnownMessages) -> list[SpanNode]:
    """The roots."""
    nodes: dict[str, SpanNode] = {}
    for span in _distinct(spans):
        meaning = meaning_of(span)
        meaning.prompt = messages.shared(meaning.prompt)
        nodes[span.id] = SpanNode(span, meaning)
    header = nodes.get(HEADER_ID)
    for node in nodes.values():
        node.parent = nodes.get(node.span.parent_id or "")
    _cut_cycles(nodes.values())
    roots = []
    for node in nodes.values():
        if node.parent is None and node.span.parent_id:
            node.orphan = node
        if parent := node.parent or (header if node is not header else None):
            node.move_under(parent)
        else:
            roots.append(node)
    for node in descend(roots):
        node.start = node.span.start or node.span.end or (node.parent.start if node.parent else 0.0)
        node.end = max(node.span.end or 0.0, node.start)
        node.orphan = node.orphan or (node.parent.orphan if node.parent else None)
    return roots


def descend(roots: Iterable[SpanNode], stops_at: Callable[[SpanNode], bool] | None = None) -> list[SpanNode]:
    """Every node, each before its children, but for those below a node that it `stops_at`."""
    found, pending = [], list(roots)[::-1]
    while pending:
        found.append(node := pending.pop())
        if node.children and not (stops_at and stops_at(node)):
            pending.extend(reversed(node.children))
    return found


def _distinct(spans: list[Span]) -> list[Span]:
    """The fullest copy of each span: one that was written as it began has no end and no output."""
    best: dict[str, Span] = {}
    logged: dict[str, list[Span]] = {}
    for span in spans:
        if span.container == LOG_RECORDS:
            if all(part.raw != span.raw for part in logged.setdefault(span.id, [])):
                logged[span.id].append(span)
            continue
        span = span if span.id else replace(span, id=f"{span.name}@{span.start}")
        if (known := best.get(span.id)) is None or _fullness(span) > _fullness(known):
            best[span.id] = span
    for span_id, parts in logged.items():
        parts.sort(key=lambda part: part.start or 0)
        span = best.get(span_id) or replace(parts[0], end=parts[-1].end, events=())
        events = (*span.events, *(event for part in parts for event in part.events))
        raw = {"span": span.raw if span_id in best else None, "logs": [each for part in parts for each in part.raw]}
        best[span_id] = replace(span, events=events, raw=raw)
    # Where times are missing or too coarse to tell, the order in the file is all there is to go by.
    return sorted(best.values(), key=lambda span: span.start or 0)


def _fullness(span: Span) -> tuple[bool, int, str]:
    return span.end is not None, len(span.attributes), span.container


def _cut_cycles(nodes: Iterable[SpanNode]) -> None:
    walked_from: dict[SpanNode, SpanNode] = {}
    for first in nodes:
        node: SpanNode | None = first
        while node and node not in walked_from:
            walked_from[node] = first
            node = node.parent
        if node and walked_from[node] is first:
            node.parent = None
