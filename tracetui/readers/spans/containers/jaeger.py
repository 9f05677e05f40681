"""Traces from Jaeger's download button or its API."""

from collections.abc import Iterator

from tracetui.model import Value
from tracetui.readers.format import JsonFormat
from tracetui.readers.span import Span, SpanEvent
from tracetui.readers.spans.containers.fields import read_attributes, read_ids
from tracetui.readers.times import parse_time
from tracetui.readers.values import Record, first_of, objects_in, read_count, text_of


def _traces(document: Value) -> list[Record]:
    return objects_in(first_of(document, "data") or [document])


def _recognises(document: Value) -> bool:
    return any("operationName" in span for trace in _traces(document) for span in objects_in(trace.get("spans"))[:1])


def _read(document: Value) -> Iterator[Span]:
    for trace in _traces(document):
        for record in objects_in(trace.get("spans")):
            process = record.get("process") or first_of(trace.get("processes"), text_of(record, "processID"))
            yield _span(record, process)


def _span(record: Record, process: Value) -> Span:
    tags = read_attributes(record.get("tags"))
    start = parse_time(record.get("startTime"))
    references = sorted(objects_in(record.get("references")), key=lambda link: link.get("refType") != "CHILD_OF")
    parent = references[0].get("spanID") if references else record.get("parentSpanID")
    logs = [read_attributes(log.get("fields")) for log in objects_in(record.get("logs"))]
    has_failed = tags.get("error") in (True, "true") or tags.get("otel.status_code") == "ERROR"
    return Span(
        **read_ids(record.get("traceID"), record.get("spanID"), parent),
        name=text_of(record, "operationName"),
        start=start,
        end=start and start + (read_count(record.get("duration")) or 0) / 1e6,
        attributes=tags,
        events=tuple(SpanEvent(text_of(fields, "event"), fields) for fields in logs),
        failure=text_of(tags, "otel.status_description") if has_failed else None,
        resource={"service.name": text_of(process, "serviceName"), **read_attributes(first_of(process, "tags"))},
        container="jaeger",
        raw=record,
    )


FORMAT = JsonFormat(_recognises, _read)
