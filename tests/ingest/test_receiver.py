"""The receiver as senders meet it: what it accepts, what it refuses and how it answers."""

import base64
import gzip
import json
import os
import socket
import subprocess
import sys
import zlib
from contextlib import suppress
from urllib.parse import urlsplit

import pytest
from google.protobuf.json_format import MessageToDict
from google.protobuf.message import DecodeError
from google.rpc.status_pb2 import Status
from hypothesis import given, settings
from hypothesis import strategies as st
from opentelemetry.exporter.otlp.proto.http import Compression
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import (
    ExportTraceServiceRequest,
    ExportTraceServiceResponse,
)
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor

from benchmarks import receiver_load
from tests.ingest.otlp_sender import (
    JSON,
    PROTOBUF,
    TRACE,
    all_bytes,
    as_json,
    as_protobuf,
    post,
    span,
    stored_numbers,
    stored_spans,
)
from tests.support import records
from tracetui.ingest.receiver import Receiver, otlp, server
from tracetui.ingest.receiver.counting import json_exceeds, protobuf_exceeds
from tracetui.model.files import InputError

KEY = "sk-lf-12345678-1234-1234-1234-123456789abc"


@pytest.mark.parametrize("compression", list(Compression))
def test_a_dialogue_from_the_real_exporter_grows_children_first(receiver, tmp_path, compression):
    provider = TracerProvider(shutdown_on_exit=False)
    provider.add_span_processor(SimpleSpanProcessor(OTLPSpanExporter(receiver.endpoint, compression=compression)))
    tracer = provider.get_tracer("agent")
    tool = {"gen_ai.operation.name": "execute_tool", "gen_ai.tool.call.result": "[]"}
    with tracer.start_as_current_span("invoke_agent shop", attributes={"gen_ai.operation.name": "invoke_agent"}):
        tracer.start_span("execute_tool find", attributes=tool | {"gen_ai.tool.name": "find_order"}).end()
        [early] = records("show", tmp_path)
        tracer.start_span("execute_tool refund", attributes=tool | {"gen_ai.tool.name": "refund_order"}).end()
    provider.shutdown()
    [whole] = records("show", tmp_path)
    assert "find_order" in json.dumps(early) and "refund_order" not in json.dumps(early)
    assert "find_order" in json.dumps(whole) and "refund_order" in json.dumps(whole)
    assert receiver.stored == 3


def test_the_real_langfuse_sdk_is_received_without_its_keys(receiver, tmp_path):
    script = "import langfuse; c = langfuse.get_client(); c.start_observation(name='find', input='Hi').end(); c.flush()"
    variables = {name: value for name, value in os.environ.items() if not name.startswith(("LANGFUSE", "OTEL"))}
    variables |= {"LANGFUSE_BASE_URL": receiver.address}
    variables |= {"LANGFUSE_PUBLIC_KEY": "my-public", "LANGFUSE_SECRET_KEY": "my-secret"}
    subprocess.run([sys.executable, "-c", script], env=variables, check=True, timeout=60)
    assert [span["name"] for span in stored_spans(tmp_path)] == ["find"]
    for secret in (b"my-public", b"my-secret", base64.b64encode(b"my-public:my-secret")):
        assert secret not in all_bytes(tmp_path)


def test_credentials_inside_spans_are_not_stored(receiver, tmp_path):
    attributes = {"http.request.header.authorization": "Bearer hunter2", "input": f"key={KEY}", "public_key": "ssh"}
    post(receiver.address, as_json(span(1, **attributes)), headers={"Authorization": "Bearer hunter2"})
    assert stored_spans(tmp_path) == [span(1, input="key=[key removed]", public_key="ssh")]
    assert b"hunter2" not in all_bytes(tmp_path)


def test_success_is_an_empty_response_in_the_request_s_format(receiver, tmp_path):
    binary = post(receiver.address, as_protobuf(1), PROTOBUF)
    text = post(receiver.address, as_json(span(2)), "application/json; charset=utf-8")
    assert (binary.status, binary.headers["Content-Type"], binary.body) == (200, PROTOBUF, b"")
    assert (text.status, text.headers["Content-Type"], text.body) == (200, JSON, b"{}")
    assert stored_spans(tmp_path) == [span(1), span(2)]


@pytest.mark.parametrize(("body", "content_type"), [(b"", PROTOBUF), (b"{}", JSON), (as_json(), JSON)])
def test_an_empty_request_succeeds_and_leaves_no_file(receiver, tmp_path, body, content_type):
    assert post(receiver.address, body, content_type).status == 200
    assert not list(tmp_path.glob("*.jsonl"))


def test_json_is_stored_in_its_standard_spelling(receiver, tmp_path):
    odd = span(1) | {"traceId": TRACE.upper(), "parentSpanId": "", "future": 1, "startTimeUnixNano": 5}
    odd |= {"name": "cut \ud83d", "kind": "SPAN_KIND_SERVER"}
    in_base64 = span(2) | {"traceId": base64.b64encode(bytes.fromhex(TRACE)).decode()}
    assert post(receiver.address, as_json(odd, in_base64)).status == 200
    assert stored_spans(tmp_path) == [span(1) | {"name": "cut ?", "kind": 2, "startTimeUnixNano": "5"}, span(2)]


def test_spans_without_ids_are_a_partial_success(receiver, tmp_path, problems):
    reply = post(receiver.address, as_protobuf(0, 1), PROTOBUF)
    assert reply.status == 200
    assert ExportTraceServiceResponse.FromString(reply.body).partial_success.rejected_spans == 1
    assert stored_numbers(tmp_path) == [1]
    assert "1 span had no valid trace id or span id" in problems[0]


@pytest.mark.parametrize(
    ("body", "content_type", "encoding"),
    [
        (b"\xff\xff junk", PROTOBUF, ""),
        (b"hi", PROTOBUF, ""),
        (as_protobuf(1)[:-3], PROTOBUF, ""),
        (as_protobuf(0), PROTOBUF, ""),
        (b"junk", JSON, ""),
        (b"[1]", JSON, ""),
        (b'{"messages": []}', JSON, ""),
        (b'{"resourceSpans": "x"}', JSON, ""),
        (b'{"resourceSpans": [{"scopeSpans": [7]}]}', JSON, ""),
        (as_json(span(1) | {"traceId": "../" * 10 + "xx"}), JSON, ""),
        (b"[" * 5000, JSON, ""),
        (as_json(span(1)), JSON, "gzip"),
        (gzip.compress(as_json(span(1)), mtime=0)[:-6], JSON, "gzip"),
        (zlib.compress(as_json(span(1)))[:-3], JSON, "deflate"),
    ],
    ids=range(14),
)
def test_junk_gets_400_with_a_status_message(receiver, tmp_path, body, content_type, encoding):
    reply = post(receiver.address, body, content_type, {"Content-Encoding": encoding})
    assert (reply.status, reply.headers["Content-Type"]) == (400, content_type)
    assert json.loads(reply.body)["message"] if content_type == JSON else Status.FromString(reply.body).message
    assert not list(tmp_path.iterdir())


def test_a_bomb_gets_413_at_the_real_limit(receiver):
    bomb = gzip.compress(bytes(2**20)) * 10_000
    reply = post(receiver.address, bomb, PROTOBUF, {"Content-Encoding": "gzip"})
    assert reply.status == 413
    assert "64 MiB" in Status.FromString(reply.body).message


@pytest.mark.parametrize("how", ["plain", "chunked", "gzip", "deflate"])
def test_the_limit_is_exact_however_the_body_comes(receiver, monkeypatch, how):
    monkeypatch.setattr(otlp, "MAX_BODY_BYTES", 1000)
    pack = {"plain": bytes, "chunked": lambda body: iter([body]), "gzip": gzip.compress, "deflate": zlib.compress}[how]
    headers = {"Content-Encoding": how} if how in ("gzip", "deflate") else {}
    bodies = [pack(as_json(span(1)).ljust(size)) for size in (1000, 1001)]
    assert [post(receiver.address, body, headers=headers).status for body in bodies] == [200, 413]


@pytest.mark.parametrize("content_type", [JSON, PROTOBUF])
def test_too_many_fields_get_413_but_text_that_looks_like_fields_does_not(receiver, monkeypatch, content_type):
    values = ({"stringValue": '[{"\\", \x12\x00' * 500}, {"arrayValue": {"values": [{}] * 101}})
    spans = [{**span(1), "attributes": [{"key": "k", "value": value}]} for value in values]
    bodies = [as_json(spans[0]), as_json(spans[1]), as_json(*[{}] * 101)]
    if content_type == PROTOBUF:
        bodies = [otlp._parse_json(body, otlp.TRACES).SerializeToString() for body in bodies]
    monkeypatch.setattr(otlp, "MAX_FIELDS", 100)
    replies = [post(receiver.address, body, content_type) for body in bodies]
    assert [reply.status for reply in replies] == [200, 413, 413]
    assert b"limit of 100 fields" in replies[-1].body


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.binary(max_size=30), st.lists(st.text(), min_size=1, max_size=5))
def test_counting_fields_survives_any_bytes_and_ignores_text(noise, texts):
    with suppress(DecodeError):
        protobuf_exceeds(noise, ExportTraceServiceRequest.DESCRIPTOR, 5)
    body = json.dumps(texts).encode()
    assert json_exceeds(body, len(texts) - 1) and not json_exceeds(body, len(texts))


def test_too_much_at_once_is_asked_to_retry(receiver, monkeypatch):
    monkeypatch.setattr(server, "MAX_WAITING_BYTES", 500)
    reply = post(receiver.address, as_json(span(1)).ljust(501))
    assert (reply.status, reply.headers["Retry-After"]) == (429, "1")
    assert post(receiver.address, as_json(span(1)).ljust(500)).status == 200


@pytest.mark.parametrize(
    ("change", "status"),
    [
        ({"headers": {"Origin": "https://example.com"}}, 403),
        ({"headers": {"Origin": "null"}}, 403),
        ({"headers": {"Origin": "http://localhost:3000"}, "method": "OPTIONS"}, 403),
        ({"headers": {"Sec-Fetch-Site": "cross-site"}}, 403),
        ({"headers": {"Host": "rebound.example:4000"}}, 403),
        ({"headers": {"Host": "localhost.example"}}, 403),
        ({"content_type": "text/plain"}, 415),
        ({"headers": {"Content-Encoding": "zstd"}}, 415),
        ({"path": "/v1/metrics"}, 404),
        ({"method": "PUT"}, 405),
    ],
)
def test_refusals(receiver, tmp_path, problems, change, status):
    reply = post(receiver.address, as_json(span(1)), **change)
    assert reply.status == status
    assert "Access-Control-Allow-Origin" not in reply.headers
    assert not list(tmp_path.iterdir())
    assert f"({status})" in problems[0]


@pytest.mark.parametrize(
    "headers",
    [{"Host": "localhost:1"}, {"Host": "[::1]:1"}, {"Host": "host.docker.internal"}, {"Sec-Fetch-Mode": "cors"}],
)
def test_local_programs_are_not_taken_for_web_pages(receiver, headers):
    assert post(receiver.address, as_json(span(1)), headers=headers).status == 200


def test_a_sender_that_breaks_off_or_speaks_grpc_disturbs_nothing(receiver, tmp_path, capfd):
    head = b"POST /v1/traces HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/x-protobuf\r\n"
    for talk in (b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n", head + b"Content-Length: 999\r\n\r\n" + as_protobuf(7)):
        with socket.create_connection(("127.0.0.1", urlsplit(receiver.address).port), timeout=20) as connection:
            connection.sendall(talk)
    assert post(receiver.address, as_json(span(1))).status == 200
    assert stored_numbers(tmp_path) == [1]
    assert capfd.readouterr() == ("", "")


def test_an_unforeseen_fault_is_reported(receiver, problems, monkeypatch):
    monkeypatch.setattr(otlp, "read_batch", lambda *arguments: 1 / 0)
    assert post(receiver.address, as_json(span(1))).status == 500
    assert "ZeroDivisionError" in problems[0]


def test_a_busy_port_is_named_and_is_free_again_afterwards(tmp_path):
    with Receiver(tmp_path, port=0) as first:
        port = urlsplit(first.address).port
        assert first.endpoint == f"http://127.0.0.1:{port}/v1/traces"
        post(first.address, as_json(span(1)))
        with pytest.raises(InputError, match=f"port {port} is already in use.*--port"), Receiver(tmp_path, port=port):
            pass
    with Receiver(tmp_path, port=port) as second:
        assert post(second.address, as_json(span(2))).status == 200


def test_binding_loads_no_heavy_library(tmp_path):
    script = (
        "import pathlib, sys; from tracetui.ingest.receiver import Receiver\n"
        "with Receiver(pathlib.Path(sys.argv[1]), port=0): pass\n"
        "assert not {'aiohttp', 'google.protobuf'} & sys.modules.keys()"
    )
    subprocess.run([sys.executable, "-c", script, tmp_path], check=True, timeout=60)


def test_four_senders_deliver_50_000_spans_with_none_lost_or_doubled(tmp_path):
    outcome = receiver_load.deliver(tmp_path)
    assert (outcome.stored, outcome.lost, outcome.doubled) == (50_000, 0, 0)


def _fill(any_value, value):
    if isinstance(value, list):
        any_value.array_value.SetInParent()
        for item in value:
            _fill(any_value.array_value.values.add(), item)
    elif isinstance(value, dict):
        for key, item in value.items():
            _fill(any_value.kvlist_value.values.add(key=key).value, item)
    else:
        kind = {str: "string", bool: "bool", int: "int", float: "double", bytes: "bytes"}[type(value)]
        setattr(any_value, f"{kind}_value", value)


def _nested(leaves, keys):
    return st.recursive(leaves, lambda inner: st.lists(inner) | st.dictionaries(keys, inner), max_leaves=6)


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(_nested(st.text() | st.booleans() | st.integers(-(2**63), 2**63 - 1) | st.floats() | st.binary(), st.text()))
def test_any_attribute_is_spelled_as_protobuf_would_and_reads_back(value):
    request = ExportTraceServiceRequest.FromString(as_protobuf(1))
    attribute = request.resource_spans[0].scope_spans[0].spans[0].attributes.add(key="value")
    _fill(attribute.value, value)
    converted = otlp.read_batch(request.SerializeToString(), PROTOBUF, "").request
    assert converted["resourceSpans"][0]["scopeSpans"][0]["spans"][0]["attributes"] == [MessageToDict(attribute)]
    assert otlp.read_batch(json.dumps(converted, allow_nan=False).encode(), JSON, "").request == converted


_FIELDS = st.sampled_from(["traceId", "parentSpanId", "kind", "attributes", "value", "doubleValue", "status", "links"])


@pytest.mark.filterwarnings("ignore:Bool value:FutureWarning")
@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(st.dictionaries(_FIELDS, _nested(st.none() | st.text() | st.integers() | st.floats() | st.booleans(), _FIELDS)))
def test_a_malformed_span_is_read_or_gets_400(fields):
    try:
        assert otlp.read_batch(as_json(span(1) | fields), JSON, "").rejected == 0
    except otlp.Refusal as refusal:
        assert refusal.status == 400


HEADER_VALUE = "made" + "up0123"


@pytest.mark.parametrize(
    "name",
    ["http.request.header.x_api_key", "http.response.header.set-cookie", "metadata.headers.Api-Key", "llm.apiKey"],
)
def test_a_header_recorded_as_an_attribute_is_not_stored(receiver, tmp_path, name):
    pair = {"key": name, "value": {"arrayValue": {"values": [{"stringValue": HEADER_VALUE}]}}}
    nested = {"key": "request", "value": {"kvlistValue": {"values": [pair]}}}
    post(receiver.address, as_json(span(1) | {"attributes": [pair, nested], "events": [{"attributes": [pair]}]}))
    assert len(stored_spans(tmp_path)) == 1
    assert HEADER_VALUE.encode() not in all_bytes(tmp_path)


@pytest.mark.parametrize(
    "text",
    [
        '{"extra_headers": {"X-Api-Key": "@", "accept": "json"}}',
        '{"headers": {"api-key": ["@"], "Cookie": "^"}}',
        json.dumps({"body": json.dumps({"x_api_key": "@", "n": 1})}),
        "Headers({'x-goog-api-key': '@'})",
        "[(b'x-api-key', b'@')]",
        '[{"name": "x-api-key", "value": "@"}]',
        "POST /v1\r\nx-api-key: @\r\nCookie: ^\r\nAccept: */*",
        "401 for Bearer @",
    ],
)
def test_a_header_inside_a_text_loses_its_value(receiver, tmp_path, text):
    def recorded(value, cookie):
        filled = text.replace("@", value).replace("^", cookie)
        return span(1, input=filled) | {"events": [span(1, message=filled)]}

    sent = recorded(HEADER_VALUE, f"a=1; session={HEADER_VALUE}")
    post(receiver.address, as_json(sent))
    (stored,), expected = stored_spans(tmp_path), recorded("[key removed]", "[key removed]")
    assert stored["attributes"] == expected["attributes"]
    assert stored["events"] == [{"name": "step 1", "attributes": expected["events"][0]["attributes"]}]


def test_what_only_sounds_like_a_header_is_stored(receiver, tmp_path):
    texts = {
        "order.cookie": "oatmeal",
        "input": '{"cookie": "oatmeal", "authorization": "A-1042", "api_key": null} for the bearer of the ticket',
        "schema": '{"properties": {"api_key": {"type": "string"}}, "required": ["api_key", "city"]}',
    }
    post(receiver.address, as_json(span(1, **texts)))
    assert stored_spans(tmp_path) == [span(1, **texts)]
