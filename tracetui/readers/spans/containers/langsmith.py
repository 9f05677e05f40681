"""LangSmith's runs: as its API lists them, or as its SDK uploads them, each as a `post` and a `patch`."""

import re
from collections.abc import Iterator
from functools import partial

from tracetui.model import Value
from tracetui.readers.format import LogFormat
from tracetui.readers.span import Span
from tracetui.readers.spans.containers.rows import read_tree, rows_format
from tracetui.readers.times import parse_time
from tracetui.readers.values import ITEMS_TO_SAMPLE, Record, fields_of, first_of, objects_in, text_of

_OPERATIONS = ("post", "patch")
_ORDER = re.compile(r"(\d{8}T\d{6})(\d+)Z")


def _is_run(row: Record) -> bool:
    return "run_type" in row and ("inputs" in row or "trace_id" in row) and bool(text_of(row, "id", "run_id"))


def _span(run: Record, outer: Span | None) -> Span:
    own_id = text_of(run, "id", "run_id")
    metadata = first_of(run.get("extra"), "metadata") or run.get("metadata")
    start, end = parse_time(run.get("start_time")), parse_time(run.get("end_time"))
    # It is `dotted_order` that LangSmith itself sorts a trace by.
    found = _ORDER.match(text_of(run, "dotted_order").rpartition(".")[2])
    ordered = parse_time(f"{found[1]}.{found[2]}") if found else None
    return Span(
        trace_id=outer.trace_id if outer else text_of(run, "trace_id") or own_id,
        id=own_id,
        parent_id=outer.id if outer else text_of(run, "parent_run_id") or None,
        name=text_of(run, "name"),
        start=ordered or start,
        end=ordered + end - start if ordered and start and end else end,
        # The run's own `session_id` is its project.
        attributes={
            "langsmith.run": run,
            "metadata": metadata,
            "session.id": text_of(metadata, "thread_id", "session_id", "conversation_id"),
        },
        failure=text_of(run, "error") or None,
        container="langsmith",
        raw=run,
    )


def _uploaded(record: Value) -> list[Record]:
    """From a line for each operation, or from the body of a batch."""
    if first_of(record, "operation") in _OPERATIONS:
        return [record] if "dotted_order" in record or "run_type" in record else []
    return [run for operation in _OPERATIONS for run in objects_in(first_of(record, operation)) if "trace_id" in run]


def _read_uploads(records: list[Value]) -> Iterator[Span]:
    runs: dict[str, Record] = {}
    for change in (change for record in records for change in _uploaded(record) or objects_in([record])):
        run = runs.setdefault(text_of(change, "id"), {})
        extra = fields_of(run.get("extra")) | fields_of(change.get("extra"))
        run.update({key: value for key, value in change.items() if value}, extra=extra)
    return (_span(run, None) for run in runs.values())


FORMATS = (
    LogFormat(recognises=lambda records: any(map(_uploaded, records[:ITEMS_TO_SAMPLE])), read=_read_uploads),
    rows_format(_is_run, partial(read_tree, _span, ("child_runs",))),
)
