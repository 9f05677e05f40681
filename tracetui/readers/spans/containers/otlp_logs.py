"""GenAI content that was sent as OTLP log records. Each record names the span that it is an event of."""

from collections.abc import Iterator

from tracetui.model import Value
from tracetui.readers.format import JsonFormat
from tracetui.readers.span import LOG_RECORDS, Span, SpanEvent
from tracetui.readers.spans.containers.fields import any_value, read_attributes, read_ids
from tracetui.readers.times import parse_time
from tracetui.readers.values import first_of, objects_in, text_of


def is_span_content(record: Value) -> bool:
    return _event_name(record).startswith("gen_ai.") and all(_ids(record))


def _event_name(record: Value) -> str:
    return text_of(record, "eventName") or text_of(read_attributes(record.get("attributes")), "event.name")


def _ids(record: Value) -> tuple[str, str]:
    ids = read_ids(record.get("traceId"), record.get("spanId"))
    return ids["trace_id"], ids["id"]


def _read(request: Value) -> Iterator[Span]:
    for batch in objects_in(request["resourceLogs"]):
        by_span: dict[tuple[str, str], list[Value]] = {}
        for scope in objects_in(batch.get("scopeLogs")):
            for record in filter(is_span_content, objects_in(scope.get("logRecords"))):
                by_span.setdefault(_ids(record), []).append(record)
        resource = read_attributes(first_of(batch.get("resource"), "attributes"))
        for (trace_id, span_id), records in by_span.items():
            # Until its span arrives, it stands for a model call whose parent is missing.
            yield Span(
                trace_id=trace_id,
                id=span_id,
                parent_id="unknown",
                name="chat",
                start=_time(records[0]),
                end=_time(records[-1]),
                attributes={"gen_ai.operation.name": "chat"},
                events=tuple(map(_event, records)),
                resource=resource,
                container=LOG_RECORDS,
                raw=records,
            )


def _time(record: Value) -> float | None:
    return parse_time(record.get("timeUnixNano")) or parse_time(record.get("observedTimeUnixNano"))


def _event(record: Value) -> SpanEvent:
    body = any_value(record.get("body"))
    return SpanEvent(_event_name(record), {**read_attributes(record.get("attributes")), "body": body})


FORMAT = JsonFormat(lambda value: isinstance(first_of(value, "resourceLogs"), list), _read)
