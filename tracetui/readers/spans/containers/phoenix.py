"""Phoenix's dataframe of spans, saved a row at a time. Its API's spans are read as an SDK dump."""

from tracetui.readers.span import Span
from tracetui.readers.spans.containers.fields import flatten, read_events, read_failure, read_ids
from tracetui.readers.spans.containers.rows import rows_format
from tracetui.readers.times import parse_time
from tracetui.readers.values import Record, text_of

_PREFIX = "attributes."


def _read_row(row: Record) -> list[Span]:
    # pandas writes NaN, which differs from itself, for a column that the row does not have.
    columns = {key.removeprefix(_PREFIX): v for key, v in row.items() if key.startswith(_PREFIX) and v == v}
    span = Span(
        **read_ids(row.get("context.trace_id"), row["context.span_id"], row.get("parent_id")),
        name=text_of(row, "name"),
        start=parse_time(row.get("start_time")),
        end=parse_time(row.get("end_time")),
        attributes={"openinference.span.kind": text_of(row, "span_kind"), **flatten(columns)},
        events=read_events(row.get("events")),
        failure=read_failure(row.get("status_code"), row.get("status_message")),
        container="phoenix",
        raw=row,
    )
    return [span]


FORMAT = rows_format(lambda row: "context.span_id" in row, _read_row)
