"""Rows of the table that the Collector's ClickHouse exporter fills."""

from tracetui.readers.span import Span, SpanEvent
from tracetui.readers.spans.containers.fields import read_attributes, read_failure, read_ids
from tracetui.readers.spans.containers.rows import rows_format
from tracetui.readers.times import parse_time
from tracetui.readers.values import Record, parse_container, read_count, text_of


def _is_row(row: Record) -> bool:
    return "SpanId" in row and "SpanName" in row


def _read_row(row: Record) -> list[Span]:
    start = parse_time(row.get("Timestamp"))
    names, details = parse_container(row.get("Events.Name")), parse_container(row.get("Events.Attributes"))
    events = zip(names, details, strict=False) if isinstance(names, list) and isinstance(details, list) else ()
    span = Span(
        **read_ids(row.get("TraceId"), row["SpanId"], row.get("ParentSpanId")),
        name=text_of(row, "SpanName"),
        start=start,
        end=start and start + (read_count(row.get("Duration")) or 0) / 1e9,
        attributes=read_attributes(row.get("SpanAttributes")),
        events=tuple(SpanEvent(str(name), read_attributes(attributes)) for name, attributes in events),
        failure=read_failure(row.get("StatusCode"), row.get("StatusMessage")),
        resource=read_attributes(row.get("ResourceAttributes")),
        container="clickhouse",
        raw=row,
    )
    return [span]


FORMAT = rows_format(_is_row, _read_row)
