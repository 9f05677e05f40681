"""The two kinds of OTLP request that are kept."""

from typing import NamedTuple

from tracetui.locale import Phrase, phrase
from tracetui.model.text import Value


class Signal(NamedTuple):
    """The keys of its three levels in OTLP JSON, and what users know it as."""

    resources: str
    scopes: str
    items: str
    name: Phrase


TRACES = Signal("resourceSpans", "scopeSpans", "spans", phrase("receiver.trace-request"))
LOGS = Signal("resourceLogs", "scopeLogs", "logRecords", phrase("receiver.log-request"))


def signal_of(request: Value) -> Signal:
    return LOGS if LOGS.resources in request else TRACES
