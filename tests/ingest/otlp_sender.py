"""Builds OTLP requests and posts them to a receiver that the test has started."""

import http.client
import json
from contextlib import closing
from typing import NamedTuple
from urllib.parse import urlsplit

from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

PROTOBUF = "application/x-protobuf"
JSON = "application/json"
TRACE = "5b8efff798038103d269b633813fc60c"


class Reply(NamedTuple):
    status: int
    headers: http.client.HTTPMessage
    body: bytes


def span(number, **attributes):
    pairs = [{"key": key, "value": {"stringValue": text}} for key, text in attributes.items()]
    record = {"traceId": TRACE, "spanId": f"{number:016x}", "name": f"step {number}"}
    return record | ({"attributes": pairs} if pairs else {})


def as_json(*spans):
    return json.dumps({"resourceSpans": [{"scopeSpans": [{"spans": spans}]}]}).encode()


def as_protobuf(*numbers):
    request = ExportTraceServiceRequest()
    spans = request.resource_spans.add().scope_spans.add().spans
    for number in numbers:
        spans.add(trace_id=bytes.fromhex(TRACE), span_id=number.to_bytes(8), name=f"step {number}")
    return request.SerializeToString()


def post(address, body, content_type=JSON, headers=None, path="/v1/traces", method="POST"):
    with closing(http.client.HTTPConnection(urlsplit(address).netloc, timeout=20)) as connection:
        connection.request(method, path, body, {"Content-Type": content_type, **(headers or {})})
        reply = connection.getresponse()
        return Reply(reply.status, reply.headers, reply.read())


def stored_spans(folder):
    return [
        span
        for path in folder.glob("*.jsonl")
        for line in path.read_bytes().splitlines()
        for resource in json.loads(line)["resourceSpans"]
        for scope in resource["scopeSpans"]
        for span in scope["spans"]
    ]


def stored_numbers(folder):
    return sorted(int(span["spanId"], 16) for span in stored_spans(folder))


def all_bytes(folder):
    return b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())
