"""A span as every container is reduced to it."""

from dataclasses import dataclass, field
from typing import NamedTuple

from tracetui.model import Value

HEADER_ID = "trace"
"""The id of the span that stands for a trace's own record, in formats that have one. It is above every root."""

LOG_RECORDS = "otlp-logs"
"""The container of a span that is only some of the events of another with its id."""


class SpanEvent(NamedTuple):
    name: str
    attributes: dict[str, Value]


@dataclass(frozen=True, slots=True, kw_only=True)
class Span:
    trace_id: str
    id: str
    parent_id: str | None = None
    name: str = ""
    start: float | None = None
    end: float | None = None
    attributes: dict[str, Value] = field(default_factory=dict)
    events: tuple[SpanEvent, ...] = ()
    failure: str | None = None
    """None unless its status is an error; then the message, which may be empty."""
    dropped_attributes: int = 0
    resource: dict[str, Value] = field(default_factory=dict)
    container: str = ""
    raw: Value = field(default=None, repr=False, compare=False)


class Thread(NamedTuple):
    """Which conversation a trace belongs to. Where parts of a trace disagree, the smallest `Thread` is right."""

    rank: tuple[float, ...]
    key: str
