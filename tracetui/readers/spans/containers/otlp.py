"""OTLP requests as JSON, and Grafana Tempo's downloads, which are the same under older key names."""

from collections.abc import Iterator

from tracetui.model import Value
from tracetui.readers.format import JsonFormat
from tracetui.readers.span import Span
from tracetui.readers.spans.containers.fields import read_attributes, read_events, read_failure, read_ids
from tracetui.readers.times import parse_time
from tracetui.readers.values import Record, first_of, objects_in, read_count, text_of

_ID_KEYS = (("traceId", "trace_id"), ("spanId", "span_id"), ("parentSpanId", "parent_span_id"))
_SCOPE_KEYS = ("scopeSpans", "scope_spans", "instrumentationLibrarySpans", "instrumentation_library_spans")


def _batches(request: Value) -> Value:
    # Tempo's API and Jaeger's newer one wrap the request.
    request = first_of(request, "trace", "result") or request
    batches = first_of(request, "resourceSpans", "resource_spans")
    if batches is None and any(first_of(batch, *_SCOPE_KEYS) for batch in objects_in(first_of(request, "batches"))):
        return request["batches"]
    return batches


def read_request(request: Value) -> Iterator[Span]:
    for batch in objects_in(_batches(request)):
        resource = read_attributes(first_of(batch.get("resource"), "attributes"))
        for scope in objects_in(first_of(batch, *_SCOPE_KEYS)):
            for record in objects_in(scope.get("spans")):
                yield _span(record, resource)


def _span(record: Record, resource: Record) -> Span:
    return Span(
        **read_ids(*(first_of(record, *keys) for keys in _ID_KEYS)),
        name=text_of(record, "name"),
        start=parse_time(first_of(record, "startTimeUnixNano", "start_time_unix_nano")),
        end=parse_time(first_of(record, "endTimeUnixNano", "end_time_unix_nano")),
        attributes=read_attributes(record.get("attributes")),
        events=read_events(record.get("events")),
        failure=read_failure(record.get("status")),
        dropped_attributes=read_count(first_of(record, "droppedAttributesCount", "dropped_attributes_count")) or 0,
        resource=resource,
        container="otlp",
        raw=record,
    )


FORMAT = JsonFormat(lambda value: isinstance(_batches(value), list), read_request)
