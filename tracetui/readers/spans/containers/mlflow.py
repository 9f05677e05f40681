"""An MLflow trace: spans as its SDK dumps them, beside a record that names the session and the user."""

from collections.abc import Iterator
from dataclasses import replace

from tracetui.model import Value
from tracetui.readers.span import Span
from tracetui.readers.spans.containers import sdk_dump
from tracetui.readers.spans.containers.fields import read_attributes
from tracetui.readers.spans.containers.rows import rows_format
from tracetui.readers.values import Record, first_of, text_of


def _spans(trace: Record) -> Value:
    return first_of(trace.get("data", trace), "spans")


def _is_trace(row: Record) -> bool:
    info = first_of(row, "info", "trace_info")
    return bool(text_of(info, "trace_id", "request_id")) and isinstance(_spans(row), list)


def _read_trace(trace: Record) -> Iterator[Span]:
    metadata = read_attributes(first_of(first_of(trace, "info", "trace_info"), "trace_metadata", "request_metadata"))
    known = {key: metadata.get(f"mlflow.trace.{key.partition('.')[0]}") for key in ("session.id", "user.id")}
    known = {key: value for key, value in known.items() if value}
    for span in sdk_dump.FORMAT.read(_spans(trace)):
        if isinstance(span, Span):
            yield replace(span, attributes=span.attributes | known, container="mlflow")


FORMAT = rows_format(_is_trace, _read_trace)
