"""Spans as an SDK holds them in memory: the console exporter's output, and dumps that people write themselves."""

from functools import partial

from tracetui.model import Value
from tracetui.readers.span import Span
from tracetui.readers.spans.containers.fields import flatten, read_attributes, read_events, read_failure, read_ids
from tracetui.readers.spans.containers.rows import read_tree, rows_format
from tracetui.readers.times import parse_time
from tracetui.readers.values import Record, first_of, read_count, text_of

_CONTEXT_KEYS = ("context", "spanContext", "_spanContext", "span_context")
_PARENT_KEYS = ("parent_span_id", "parentSpanId", "parent_id", "parentId", "parent", "parentSpanContext")
_CHILD_KEYS = ("children", "child_spans", "childSpans")
_START_KEYS = ("start_time", "startTime", "start_time_unix_nano", "startTimeUnixNano", "start_timestamp", "timestamp")
_END_KEYS = ("end_time", "endTime", "end_time_unix_nano", "endTimeUnixNano", "end_timestamp")


def _identifier(row: Record, *keys: str) -> Value:
    return first_of(first_of(row, *_CONTEXT_KEYS), *keys) or first_of(row, *keys)


def _is_row(row: Record) -> bool:
    if "name" not in row and "span_name" not in row:
        return False
    if _identifier(row, "span_id", "spanId"):
        return "attributes" in row or first_of(row, *_END_KEYS) is not None
    # JavaScript's console exporter.
    return "id" in row and "traceId" in row and "attributes" in row


def read_span(row: Record, outer: Span | None = None) -> Span:
    parent = first_of(row, *_PARENT_KEYS)
    parent = first_of(parent, "span_id", "spanId") or parent
    ids = read_ids(_identifier(row, "trace_id", "traceId"), _identifier(row, "span_id", "spanId", "id"), parent)
    if outer:
        ids["trace_id"], ids["parent_id"] = ids["trace_id"] or outer.trace_id, outer.id
    attributes = flatten(read_attributes(first_of(row, "attributes", "span_attributes")))
    if kind := text_of(row, "span_kind"):
        attributes.setdefault("openinference.span.kind", kind)
    start = parse_time(first_of(row, *_START_KEYS))
    # JavaScript's console exporter gives a duration in microseconds instead of an end.
    duration = read_count(row.get("duration"))
    resource = first_of(row, "resource", "resource_attributes")
    return Span(
        **ids,
        name=text_of(row, "name", "span_name"),
        start=start,
        end=parse_time(first_of(row, *_END_KEYS)) or (start + duration / 1e6 if start and duration else None),
        attributes=attributes,
        events=read_events(first_of(row, "events", "span_events")),
        failure=read_failure(first_of(row, "status", "status_code"), row.get("status_message")),
        resource=read_attributes(first_of(resource, "attributes") or resource),
        container="spans",
        raw=row,
    )


FORMAT = rows_format(_is_row, partial(read_tree, read_span, _CHILD_KEYS))
