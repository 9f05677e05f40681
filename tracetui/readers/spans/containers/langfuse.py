"""Langfuse's traces and observations. Their fields become the attributes that its SDK would have sent."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, pairwise
from math import inf

from tracetui.locale import phrase
from tracetui.model import Value
from tracetui.readers.format import JsonFormat, refuse
from tracetui.readers.span import HEADER_ID, Span
from tracetui.readers.spans.containers.fields import read_attributes
from tracetui.readers.spans.containers.rows import rows_format
from tracetui.readers.times import parse_time
from tracetui.readers.values import Record, fields_of, first_of, objects_in, parse_container, read_count, text_of

SCORES = "langfuse.trace.scores"

_CONTAINER = "langfuse"
_PARALLEL_STEPS = 64
# The newer API cuts the values of metadata to this length.
CUT_LENGTH = 200
_FLATTENED_MESSAGES = ("llm.input_messages.", "llm.output_messages.", "gen_ai.prompt.", "gen_ai.completion.")
_TRACE_KEYS = ("sessionId", "session_id", "projectId", "project_id", "htmlPath", "html_path", "observations")
_SHARED_FIELDS = {
    "session.id": ("sessionId", "session_id"),
    "user.id": ("userId", "user_id"),
    "langfuse.environment": ("environment",),
    "langfuse.release": ("release",),
    "langfuse.version": ("version",),
    "langfuse.trace.tags": ("tags", "traceTags"),
    "langfuse.trace.name": ("traceName", "trace_name"),
}
_OBSERVATION_FIELDS = {
    **_SHARED_FIELDS,
    "langfuse.observation.type": ("type",),
    "langfuse.observation.input": ("input",),
    "langfuse.observation.output": ("output",),
    "langfuse.observation.model.name": ("model", "providedModelName", "provided_model_name"),
    "langfuse.observation.model.parameters": ("modelParameters", "model_parameters"),
    "langfuse.observation.usage_details": ("usageDetails", "usage_details", "usage"),
    "langfuse.observation.completion_start_time": ("completionStartTime", "completion_start_time"),
    "langfuse.observation.tool_definitions": ("toolDefinitions",),
}
_TRACE_FIELDS = {**_SHARED_FIELDS, "langfuse.trace.input": ("input",), "langfuse.trace.output": ("output",)}
# Langfuse's own columns that may hold a list of texts or numbers.
_LIST_COLUMNS = frozenset(
    {"tags", "traceTags", "trace_tags", "input", "output", "metadata", "observations", "scores", "comments"}
    | {"toolCalls", "toolCallNames", "toolDefinitions", "tool_calls", "tool_call_names", "tool_definitions"}
)


def is_observation(row: Record) -> bool:
    has_times = ("traceId" in row and "startTime" in row) or ("trace_id" in row and "start_time" in row)
    return has_times and "id" in row and "type" in row and "attributes" not in row


def is_trace(row: Record) -> bool:
    if "id" not in row or "timestamp" not in row or "traceId" in row or "trace_id" in row:
        return False
    has_content = "observations" in row or ("input" in row and "output" in row and "name" in row)
    return has_content and any(key in row for key in _TRACE_KEYS)


def _is_download(row: Record) -> bool:
    """A trace with its observations and scores beside it, as the download button and the pull save it."""
    if isinstance(trace := row.get("trace"), dict):
        return is_trace(trace) or ("timestamp" in trace and first_of(row.get("meta"), "tracetui") is not None)
    return isinstance(row.get("scores"), list) and any(map(is_observation, _observations(row)[:1]))


def _observations(row: Record) -> list[Record]:
    return objects_in(first_of(row, "observations", "data"))


def read_row(row: Record) -> Iterator[Span]:
    if is_observation(row):
        span = _observation(row, "")
        if scores := _score_columns(row):
            span.attributes[SCORES] = scores
        yield span
        return
    trace = (row.get("trace") or {}) if _is_download(row) else row
    # A download lists the observations inside its trace too, but without their content.
    spans = [_observation(each, text_of(trace, "id")) for each in _observations(row) or _observations(trace)]
    spans[:0] = [_header(trace)] if trace else []
    scores = objects_in(row.get("scores")) or objects_in(trace.get("scores")) or _score_columns(trace)
    for span in spans:
        if own := [score for score in scores if score.get("traceId") in (None, span.trace_id)]:
            span.attributes[SCORES] = own
        yield span


def _score_columns(row: Record) -> list[Record]:
    """A table's export has a column for each name of a score, with a list of its values."""
    return [
        {"id": f"{row.get('id')}/{name}/{number}", "name": name, "value": value}
        for name, cell in row.items()
        if name not in _LIST_COLUMNS and isinstance(values := parse_container(cell), list)
        for number, value in enumerate(values)
        if isinstance(value, str | int | float)
    ]


def _is_log_view(value: Value) -> bool:
    first = value[0] if isinstance(value, list) and value else None
    return isinstance(first, dict) and {"id", "type", "startTime", "depth"} <= first.keys() and "traceId" not in first


def _read_log_view(rows: Value) -> Iterator[Span]:
    """It names no trace and no parents. A row is below the latest one that is a level up, and was running then."""
    spans = [_observation(row, text_of(rows[0], "id")) for row in objects_in(rows)]
    is_by_time = all((one.start or 0) <= (other.start or 0) for one, other in pairwise(spans))
    levels: dict[int, list[Span]] = {}
    for span in spans:
        depth = read_count(span.raw.get("depth")) or 0
        above = levels.get(depth - 1, [])[:-_PARALLEL_STEPS:-1]
        around = (each for each in above if is_by_time and (each.end or inf) >= (span.end or 0))
        parent = next(chain(around, above), None)
        levels.setdefault(depth, []).append(span)
        yield replace(span, parent_id=parent.id if parent else None)


def _is_session(value: Value) -> bool:
    traces = objects_in(first_of(value, "traces"))
    return bool(traces) and {"projectId", "createdAt"} <= value.keys() and not is_trace(traces[0])


def _header(trace: Record) -> Span:
    metadata, _, resource = _split_metadata(trace)
    return Span(
        trace_id=text_of(trace, "id"),
        id=HEADER_ID,
        name=text_of(trace, "name"),
        start=parse_time(trace.get("timestamp")),
        attributes={**_renamed(trace, _TRACE_FIELDS), "metadata": metadata},
        resource=resource,
        container=_CONTAINER,
        raw={key: value for key, value in trace.items() if key != "observations"},
    )


def _observation(row: Record, trace_id: str) -> Span:
    metadata, attributes, resource = _split_metadata(row)
    return Span(
        trace_id=text_of(row, "traceId", "trace_id") or trace_id,
        id=text_of(row, "id"),
        parent_id=text_of(row, "parentObservationId", "parent_observation_id") or None,
        name=text_of(row, "name"),
        start=parse_time(first_of(row, "startTime", "start_time")),
        end=parse_time(first_of(row, "endTime", "end_time")),
        attributes={**attributes, **_renamed(row, _OBSERVATION_FIELDS), "langfuse.observation.metadata": metadata},
        failure=text_of(row, "statusMessage", "status_message") if text_of(row, "level") == "ERROR" else None,
        resource=resource,
        container=_CONTAINER,
        raw=row,
    )


def _split_metadata(row: Record) -> tuple[Record, Record, Record]:
    """The application's own metadata, and the attributes of the OpenTelemetry span and resource."""
    own = dict(fields_of(parse_container(row.get("metadata"))))
    own.pop("scope", None)
    attributes, resource = (dict(read_attributes(own.pop(key, None))) for key in ("attributes", "resourceAttributes"))
    # Newer servers flatten the metadata.
    for key in list(own):
        group, _, name = key.partition(".")
        if name and group in ("attributes", "resourceAttributes"):
            (attributes if group == "attributes" else resource)[name] = own.pop(key)
    if any(isinstance(value, str) and len(value) == CUT_LENGTH for value in attributes.values()):
        attributes = {key: value for key, value in attributes.items() if not _may_be_cut(key, value)}
    return own, attributes, resource


def _may_be_cut(key: str, value: Value) -> bool:
    """The observation's own input and output are whole."""
    return key.startswith(_FLATTENED_MESSAGES) or (isinstance(value, str) and len(value) == CUT_LENGTH)


def _renamed(row: Record, fields: dict[str, tuple[str, ...]]) -> Record:
    values = {name: next(filter(_is_set, map(row.get, keys)), None) for name, keys in fields.items()}
    return {name: value for name, value in values.items() if value is not None}


def _is_set(value: Value) -> bool:
    return value not in (None, "", "null", {})


FORMATS = (
    rows_format(lambda row: is_observation(row) or is_trace(row) or _is_download(row), read_row),
    JsonFormat(_is_log_view, _read_log_view),
    JsonFormat(_is_session, lambda session: refuse(phrase("langfuse.session", id=text_of(session, "id")))),
)
