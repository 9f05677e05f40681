"""OTLP/HTTP bodies: requests in, as OTLP JSON, and replies out."""

import base64
import gzip
import io
import json
import math
import re
import zlib
from dataclasses import dataclass
from http import HTTPStatus

from google.protobuf import json_format
from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.message import DecodeError, Message
from opentelemetry.proto.collector.logs.v1.logs_service_pb2 import ExportLogsServiceRequest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import (
    ExportTracePartialSuccess,
    ExportTraceServiceRequest,
    ExportTraceServiceResponse,
)

from tracetui.ingest.credentials import is_credential_header, without_credential_headers
from tracetui.ingest.receiver.counting import json_exceeds, protobuf_exceeds
from tracetui.ingest.receiver.signals import LOGS, TRACES, Signal
from tracetui.locale import Phrase, phrase
from tracetui.model.text import Value, one_line, printable
from tracetui.readers.spans.containers.otlp_logs import is_span_content

PROTOBUF = "application/x-protobuf"
JSON = "application/json"

# Three times what the specification suggests: a full batch of model spans repeats whole prompts, and 413 is final.
MAX_BODY_BYTES = 64 * 2**20
# An attribute is four fields, so a default batch of 512 spans has room for almost a thousand on each.
MAX_FIELDS = 2_000_000

_REQUESTS: dict[Signal, type[ExportTraceServiceRequest | ExportLogsServiceRequest]] = {
    TRACES: ExportTraceServiceRequest,
    LOGS: ExportLogsServiceRequest,
}
_ID_BYTES = {"traceId": 16, "spanId": 8, "parentSpanId": 8}
_WIDE_INTEGERS = {FieldDescriptor.CPPTYPE_INT64, FieldDescriptor.CPPTYPE_UINT64}
_SURROGATE_ESCAPE = re.compile(rb"\\u[dD][89a-fA-F]")


class Refusal(Exception):
    def __init__(self, status: HTTPStatus, reason: str | Phrase) -> None:
        super().__init__(reason)
        self.status = status


@dataclass(frozen=True)
class SpanBatch:
    request: Value
    """OTLP JSON with hex ids, without credentials and without the rejected spans."""
    rejected: int
    other_logs: int = 0
    """How many log records were left out because they are no GenAI event of a span."""

    @property
    def rejection(self) -> str:
        return str(phrase("receiver.no-ids", count=self.rejected))


def check_size(size: int) -> None:
    if size > MAX_BODY_BYTES:
        raise _over_limit(phrase("receiver.mebibytes", size=MAX_BODY_BYTES // 2**20))


def read_batch(body: bytes, content_type: str, encoding: str, signal: Signal = TRACES) -> SpanBatch:
    body = _decompress(body, encoding)
    check_size(len(body))
    request = _as_json(_parse_json(body, signal) if content_type == JSON else _parse_protobuf(body, signal))
    accepted = rejected = 0
    for resource in request.get(signal.resources, ()):
        for scope in resource.get(signal.scopes, ()):
            _drop_public_key(scope.get("scope", {}))
            given = scope.get(signal.items, ())
            kept = scope[signal.items] = list(filter(_has_ids if signal == TRACES else is_span_content, given))
            accepted += len(kept)
            rejected += len(given) - len(kept)
    if signal == LOGS:
        return SpanBatch(request, 0, rejected)
    batch = SpanBatch(request, rejected)
    if rejected and not accepted:
        raise Refusal(HTTPStatus.BAD_REQUEST, batch.rejection)
    return batch


def success_body(batch: SpanBatch, content_type: str) -> bytes:
    reply = ExportTraceServiceResponse()
    if batch.rejected:
        reply.partial_success.rejected_spans = batch.rejected
        reply.partial_success.error_message = batch.rejection
    return json.dumps(_as_json(reply)).encode() if content_type == JSON else reply.SerializeToString()


def failure_body(reason: str, content_type: str) -> bytes:
    """A `google.rpc.Status`."""
    if content_type == JSON:
        return json.dumps({"message": reason}).encode()
    # Status has its message in field 2, as this type does, and lives in a package that we need for nothing else.
    return ExportTracePartialSuccess(error_message=printable(reason)).SerializeToString()


def _over_limit(limit: Phrase) -> Refusal:
    return Refusal(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, phrase("receiver.over-limit", limit=limit))


def _decompress(body: bytes, encoding: str) -> bytes:
    """Stops one byte past the limit, however much more there is."""
    try:
        match encoding.strip().lower():
            case "" | "identity" | "none":
                return body
            case "gzip":
                return gzip.GzipFile(fileobj=io.BytesIO(body)).read(MAX_BODY_BYTES + 1)
            case "deflate":
                stream = zlib.decompressobj()
                data = stream.decompress(body, MAX_BODY_BYTES + 1)
                if not stream.eof and len(data) <= MAX_BODY_BYTES:
                    raise EOFError
                return data
    except (OSError, EOFError, zlib.error):
        raise Refusal(HTTPStatus.BAD_REQUEST, phrase("receiver.bad-compression", encoding=encoding)) from None
    raise Refusal(HTTPStatus.UNSUPPORTED_MEDIA_TYPE, phrase("receiver.encoding"))


def _parse_protobuf(body: bytes, signal: Signal) -> Message:
    request = _REQUESTS[signal]()
    try:
        if protobuf_exceeds(body, request.DESCRIPTOR, MAX_FIELDS):
            raise _over_limit(phrase("receiver.fields", number=MAX_FIELDS))
        request.ParseFromString(body)
    except DecodeError:
        request.Clear()
    if body and not request.ListFields():
        raise Refusal(HTTPStatus.BAD_REQUEST, phrase("receiver.bad-protobuf", kind=signal.name))
    return request


def _parse_json(body: bytes, signal: Signal) -> Message:
    request = _REQUESTS[signal]()
    if json_exceeds(body, MAX_FIELDS):
        raise _over_limit(phrase("receiver.fields", number=MAX_FIELDS))
    try:
        text = body.decode("utf-8-sig")
        if _SURROGATE_ESCAPE.search(body):
            # JavaScript leaves half an emoji where it cuts a long value, and protobuf would refuse the whole batch.
            text = json.dumps(json.loads(text), ensure_ascii=False).encode(errors="replace").decode()
        document = json.loads(text or "{}", object_hook=_with_base64_ids)
        keys = {signal.resources, request.DESCRIPTOR.fields[0].name}
        if not isinstance(document, dict) or (document and keys.isdisjoint(document)):
            raise ValueError(phrase("receiver.no-key", name=signal.resources))
        return json_format.ParseDict(document, request, ignore_unknown_fields=True)
    except (ValueError, TypeError, OverflowError, RecursionError, json_format.ParseError) as error:
        cause = phrase("receiver.too-deep") if isinstance(error, RecursionError) else one_line(str(error), 160)
        raise Refusal(HTTPStatus.BAD_REQUEST, phrase("receiver.bad-json", kind=signal.name, cause=cause)) from None


def _with_base64_ids(record: dict[str, Value]) -> dict[str, Value]:
    """OTLP spells ids in hex, where protobuf's parser expects base64. Ids that are base64 already pass through."""
    for key in _ID_BYTES.keys() & record.keys():
        if isinstance(record[key], str) and len(record[key]) == 2 * _ID_BYTES[key]:
            record[key] = base64.b64encode(bytes.fromhex(record[key])).decode()
    return record


def _as_json(message: Message) -> dict[str, Value]:
    """Protobuf's own printer spells ids in base64, and takes several times as long."""
    record: dict[str, Value] = {}
    for field, value in message.ListFields():
        name = field.json_name
        if field.message_type and field.message_type.name == "KeyValue":
            pairs = map(_as_json, value)
            record[name] = [pair for pair in pairs if not is_credential_header(pair.get("key", ""), pair.get("value"))]
        elif field.message_type:
            record[name] = _as_json(value) if isinstance(value, Message) else [_as_json(item) for item in value]
        elif isinstance(value, str):
            record[name] = without_credential_headers(value)
        elif isinstance(value, bytes):
            record[name] = value.hex() if name in _ID_BYTES else base64.b64encode(value).decode()
        elif field.cpp_type in _WIDE_INTEGERS or (isinstance(value, float) and not math.isfinite(value)):
            record[name] = json.dumps(value)
        else:
            record[name] = value if isinstance(value, int | float) else list(value)
    return record


def _has_ids(span: Value) -> bool:
    return all(len(span.get(key, "")) == 2 * _ID_BYTES[key] and span[key].strip("0") for key in ("traceId", "spanId"))


def _drop_public_key(scope: Value) -> None:
    """The Langfuse SDK names its project by the key."""
    if "attributes" in scope:
        scope["attributes"] = [item for item in scope["attributes"] if item.get("key") != "public_key"]
