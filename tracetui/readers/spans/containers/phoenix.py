"""Phoenix's dataframe of spans, saved a row at a time: an SDK dump, as its API gives, with dotted columns."""

from dataclasses import replace

from tracetui.readers.span import Span
from tracetui.readers.spans.containers.rows import rows_format
from tracetui.readers.spans.containers.sdk_dump import read_span
from tracetui.readers.values import Record, text_of

_PREFIX = "attributes."


def _read_row(row: Record) -> list[Span]:
    # pandas writes NaN, which differs from itself, for a column that the row does not have.
    columns = {key.removeprefix(_PREFIX): v for key, v in row.items() if key.startswith(_PREFIX) and v == v}
    attributes = {"openinference.span.kind": text_of(row, "span_kind"), **columns}
    context = {"trace_id": row.get("context.trace_id"), "span_id": row["context.span_id"]}
    return [replace(read_span({**row, "context": context, "attributes": attributes}), container="phoenix", raw=row)]


FORMAT = rows_format(lambda row: "context.span_id" in row, _read_row)
