"""The records that a trace processor of the OpenAI Agents SDK exports."""

from tracetui.model import as_text
from tracetui.readers.span import HEADER_ID, Span
from tracetui.readers.spans.containers.rows import rows_format
from tracetui.readers.times import parse_time
from tracetui.readers.values import Record, first_of, objects_in, text_of

_CONTAINER = "openai-agents"


def _is_row(row: Record) -> bool:
    return isinstance(row.get("span_data"), dict) or (row.get("object") == "trace" and "workflow_name" in row)


def _read_row(row: Record) -> list[Span]:
    if "span_data" in row:
        return [_span(row)]
    header = Span(
        trace_id=text_of(row, "id", "trace_id"),
        id=HEADER_ID,
        name=text_of(row, "workflow_name"),
        attributes={"session.id": row.get("group_id"), "metadata": row.get("metadata")},
        container=_CONTAINER,
        raw=row,
    )
    return [header, *map(_span, objects_in(row.get("spans")))]


def _span(row: Record) -> Span:
    data, error = row.get("span_data"), row.get("error")
    reasons = (text_of(error, "message"), text_of(first_of(error, "data"), "error"))
    return Span(
        trace_id=text_of(row, "trace_id"),
        id=text_of(row, "id", "span_id"),
        parent_id=text_of(row, "parent_id") or None,
        name=text_of(data, "name", "type"),
        start=parse_time(row.get("started_at")),
        end=parse_time(row.get("ended_at")),
        attributes={"openai.agents.span_data": data},
        failure=(": ".join(filter(None, reasons)) or as_text(error)) if error else None,
        container=_CONTAINER,
        raw=row,
    )


FORMAT = rows_format(_is_row, _read_row)
