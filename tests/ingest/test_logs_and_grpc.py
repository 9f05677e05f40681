"""GenAI content that arrives as log records, and senders that do not speak plain HTTP."""

import json
import socket
from contextlib import suppress
from urllib.parse import urlsplit

import pytest

from tests.ingest.otlp_sender import JSON, PROTOBUF, TRACE, all_bytes, as_json, post, span
from tests.readers.spans.builders import outlines
from tests.support import records
from tracetui.ingest import receiver as receiving
from tracetui.ingest.receiver import Receiver, otlp

CHAT = as_json(span(1, **{"gen_ai.operation.name": "chat", "gen_ai.request.model": "m1"}))
CALL = {"id": "c1", "type": "function", "function": {"name": "find", "arguments": '{"id": 7}'}}


def wrapped(value):
    if isinstance(value, dict):
        return {"kvlistValue": {"values": [{"key": key, "value": wrapped(item)} for key, item in value.items()]}}
    return {"arrayValue": {"values": list(map(wrapped, value))}} if isinstance(value, list) else {"stringValue": value}


def record(name, body, second=1):
    ids = {"traceId": TRACE, "spanId": f"{1:016x}"}
    return {**ids, "eventName": name, "body": wrapped(body), "timeUnixNano": str((1_750_000_000 + second) * 10**9)}


def send(receiver, *logs, content_type=JSON):
    body = json.dumps({"resourceLogs": [{"scopeLogs": [{"logRecords": logs}]}]}).encode()
    if content_type == PROTOBUF:
        body = otlp._parse_json(body, otlp.LOGS).SerializeToString()
    assert post(receiver.address, body, content_type, path="/v1/logs").status == 200


@pytest.mark.parametrize("content_type", [JSON, PROTOBUF])
def test_records_join_their_span_across_batches_and_retries(receiver, tmp_path, content_type):
    yes = record("gen_ai.user.message", {"content": "Yes"})
    asked = record("gen_ai.assistant.message", {"content": "Sure?", "tool_calls": [CALL]})
    prompt = (yes, asked, record("gen_ai.tool.message", {"id": "c1", "content": "found"}), yes)
    send(receiver, record("gen_ai.choice", {"message": {"content": "Done."}}, 2), content_type=content_type)
    for _ in range(2):
        send(receiver, *prompt, content_type=content_type)
    expected = [["user: Yes", "agent: Sure?", "find(id=7) ok found", "user: Yes", "agent: Done."]]
    assert outlines(tmp_path) == expected
    post(receiver.address, CHAT)
    assert outlines(tmp_path) == expected
    assert (records("show", tmp_path)[0]["model"], receiver.stored) == ("m1", 1)


def test_google_logs_each_turn_as_a_users_and_may_elide_it(receiver, tmp_path):
    turns = [{"role": role, "parts": [{"text": text}]} for role, text in (("user", "Hi"), ("model", "Hello"))]
    logs = [record("gen_ai.user.message", {"content": turn}) for turn in turns]
    send(receiver, *logs, record("gen_ai.choice", {"content": "<elided>"}))
    assert outlines(tmp_path) == [["user: Hi", "agent: Hello"]]


def test_other_logs_are_left_out_and_that_is_said_once(receiver, tmp_path, problems):
    for _ in range(2):
        send(receiver, record("", "password is swordfish"))
    assert b"swordfish" not in all_bytes(tmp_path)
    assert len(problems) == 1


def test_a_torn_line_of_records_is_removed_at_the_next_start(tmp_path):
    with Receiver(tmp_path, port=0) as receiver:
        send(receiver, record("gen_ai.user.message", {"content": "Hi"}))
    [path] = tmp_path.glob("*.jsonl")
    whole = path.read_bytes()
    path.write_bytes(whole + whole[:40])
    with Receiver(tmp_path, port=0):
        pass
    assert path.read_bytes() == whole


def greet(port, opening):
    with socket.create_connection(("127.0.0.1", port), timeout=20) as connection, suppress(ConnectionError):
        connection.sendall(opening)
        assert connection.recv(100) == b""


@pytest.mark.parametrize(("opening", "word"), [(b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n", "gRPC"), (b"\x16\x03\x01", "TLS")])
def test_a_sender_of_grpc_or_tls_is_explained_once(receiver, problems, opening, word):
    for _ in range(2):
        greet(urlsplit(receiver.address).port, opening)
    [notice] = problems
    assert word in notice and "OTEL_EXPORTER_OTLP_PROTOCOL=http/protobuf" in notice and receiver.endpoint in notice


def test_on_its_default_port_it_watches_grpcs_too_unless_that_is_taken(tmp_path, monkeypatch, problems):
    monkeypatch.setattr(receiving, "DEFAULT_PORT", 0)
    with socket.create_server(("127.0.0.1", 0)) as other:
        monkeypatch.setattr(receiving, "GRPC_PORT", other.getsockname()[1])
        with Receiver(tmp_path, port=0) as receiver:
            assert post(receiver.address, CHAT).status == 200
    with Receiver(tmp_path, port=0, on_problem=problems.append):
        greet(receiving.GRPC_PORT, b"PRI * HTTP/2.0\r\n\r\n")
    assert "gRPC" in problems[0]
