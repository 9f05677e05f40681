"""Langfuse's traces and observations. Their fields become the attributes that its SDK would have sent."""

from collections.abc import Iterator

from tracetui.model import Value
from tracetui.readers.span import HEADER_ID, Span
from tracetui.readers.spans.containers.fields import read_attributes
from tracetui.readers.spans.containers.rows import Row, rows_format
from tracetui.readers.times import parse_time
from tracetui.readers.values import first_of, objects_in, parse_container, text_of

_CONTAINER = "langfuse"
# The newer API cuts the values of metadata to this length.
_CUT_LENGTH = 200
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


def is_observation(row: Row) -> bool:
    has_times = ("traceId" in row and "startTime" in row) or ("trace_id" in row and "start_time" in row)
    return has_times and "id" in row and "type" in row and "attributes" not in row


def is_trace(row: Row) -> bool:
    if "id" not in row or "timestamp" not in row or "traceId" in row or "trace_id" in row:
        return False
    has_content = "observations" in row or ("input" in row and "output" in row and "name" in row)
    return has_content and any(key in row for key in _TRACE_KEYS)


def _is_download(row: Row) -> bool:
    return isinstance(trace := row.get("trace"), dict) and is_trace(trace)


def read_row(row: Row) -> Iterator[Span]:
    if is_observation(row):
        yield _observation(row, "")
        return
    trace = row["trace"] if _is_download(row) else row
    # A download lists the observations inside its trace too, but without their content.
    observations = objects_in(row.get("observations")) or objects_in(trace.get("observations"))
    yield _header(trace)
    for observation in observations:
        yield _observation(observation, text_of(trace, "id"))


def _header(trace: Row) -> Span:
    metadata, _, resource = _split_metadata(trace)
    scores = {
        text_of(score, "name"): first_of(score, "stringValue", "value") for score in objects_in(trace.get("scores"))
    }
    return Span(
        trace_id=text_of(trace, "id"),
        id=HEADER_ID,
        name=text_of(trace, "name"),
        start=parse_time(trace.get("timestamp")),
        attributes={**_renamed(trace, _TRACE_FIELDS), "metadata": metadata, "langfuse.trace.scores": scores},
        resource=resource,
        container=_CONTAINER,
        raw={key: value for key, value in trace.items() if key != "observations"},
    )


def _observation(row: Row, trace_id: str) -> Span:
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


def _split_metadata(row: Row) -> tuple[Row, Row, Row]:
    """The application's own metadata, and the attributes of the OpenTelemetry span and resource."""
    metadata = parse_container(row.get("metadata"))
    own = dict(metadata) if isinstance(metadata, dict) else {}
    own.pop("scope", None)
    attributes, resource = (dict(read_attributes(own.pop(key, None))) for key in ("attributes", "resourceAttributes"))
    # Newer servers flatten the metadata.
    for key in list(own):
        group, _, name = key.partition(".")
        if name and group in ("attributes", "resourceAttributes"):
            (attributes if group == "attributes" else resource)[name] = own.pop(key)
    if any(isinstance(value, str) and len(value) == _CUT_LENGTH for value in attributes.values()):
        attributes = {key: value for key, value in attributes.items() if not _may_be_cut(key, value)}
    return own, attributes, resource


def _may_be_cut(key: str, value: Value) -> bool:
    """The observation's own input and output are whole."""
    return key.startswith(_FLATTENED_MESSAGES) or (isinstance(value, str) and len(value) == _CUT_LENGTH)


def _renamed(row: Row, fields: dict[str, tuple[str, ...]]) -> dict[str, Value]:
    values = {name: next(filter(_is_set, map(row.get, keys)), None) for name, keys in fields.items()}
    return {name: value for name, value in values.items() if value is not None}


def _is_set(value: Value) -> bool:
    return value not in (None, "", "null", {})


FORMAT = rows_format(lambda row: is_observation(row) or is_trace(row) or _is_download(row), read_row)
