"""The two kinds of OTLP request that are kept."""

from typing import NamedTuple

from tracetui.model.text import Value


class Signal(NamedTuple):
    """The keys of its three levels in OTLP JSON."""

    resources: str
    scopes: str
    items: str


TRACES = Signal("resourceSpans", "scopeSpans", "spans")
LOGS = Signal("resourceLogs", "scopeLogs", "logRecords")


def signal_of(request: Value) -> Signal:
    return LOGS if LOGS.resources in request else TRACES
