"""Four senders deliver 50,000 spans to a receiver on loopback, and every one must be on disk exactly once.

Run: python benchmarks/receiver_load.py
"""

import gzip
import http.client
import json
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest
from opentelemetry.proto.trace.v1.trace_pb2 import Span

from tracetui.ingest.receiver import Receiver

SPANS = 50_000
SENDERS = 4
BATCH = 500
SPANS_PER_TRACE = 20
ATTRIBUTES = {
    "gen_ai.operation.name": "execute_tool",
    "gen_ai.tool.name": "get_price_table",
    "gen_ai.tool.call.arguments": '{"sql": "SELECT * FROM data WHERE city = \'Москва\'"}',
    "gen_ai.tool.call.result": json.dumps([{"city": "Moscow", "size": size, "price": 1500} for size in range(10)]),
}


@dataclass(frozen=True)
class Outcome:
    seconds: float
    stored: int
    lost: int
    doubled: int


def deliver(folder: Path) -> Outcome:
    bodies = [_body(range(first, first + BATCH)) for first in range(1, SPANS + 1, BATCH)]
    # Every tenth batch goes again through the next sender, as after a lost acknowledgement.
    shares = [bodies[sender::SENDERS] for sender in range(SENDERS)]
    for number in range(0, len(bodies), 10):
        shares[(number + 1) % SENDERS].insert(number // SENDERS, bodies[number])
    with Receiver(folder, port=0) as receiver, ThreadPoolExecutor(SENDERS) as senders:
        began = time.perf_counter()
        list(senders.map(_send, [receiver.address] * SENDERS, shares))
        seconds = time.perf_counter() - began
    copies = Counter(
        int(span["spanId"], 16)
        for path in folder.glob("*.jsonl")
        for line in path.read_bytes().splitlines()
        for span in json.loads(line)["resourceSpans"][0]["scopeSpans"][0]["spans"]
    )
    lost = sum(number not in copies for number in range(1, SPANS + 1))
    return Outcome(seconds, stored=copies.total(), lost=lost, doubled=copies.total() - len(copies))


def _body(numbers: range) -> bytes:
    request = ExportTraceServiceRequest()
    spans = request.resource_spans.add().scope_spans.add().spans
    model = Span(name="execute_tool get_price_table", kind=1)
    for key, text in ATTRIBUTES.items():
        model.attributes.add(key=key).value.string_value = text
    for number in numbers:
        model.trace_id = (number // SPANS_PER_TRACE + 1).to_bytes(16)
        model.span_id = number.to_bytes(8)
        model.start_time_unix_nano = 1_800_000_000 * 10**9 + number * 10**6
        model.end_time_unix_nano = model.start_time_unix_nano + 10**5
        spans.append(model)
    return gzip.compress(request.SerializeToString(), compresslevel=1)


def _send(address: str, bodies: list[bytes]) -> None:
    with closing(http.client.HTTPConnection(urlsplit(address).netloc, timeout=60)) as connection:
        for body in bodies:
            headers = {"Content-Type": "application/x-protobuf", "Content-Encoding": "gzip"}
            connection.request("POST", "/v1/traces", body, headers)
            reply = connection.getresponse()
            if reply.read() or reply.status != 200:
                raise RuntimeError(f"a batch was not accepted: {reply.status}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        outcome = deliver(Path(scratch))
        megabytes = sum(path.stat().st_size for path in Path(scratch).glob("*.jsonl")) / 1e6
    print(f"{SPANS:,} spans ({megabytes:.0f} MB on disk) from {SENDERS} senders in {outcome.seconds:.1f} s")
    print(f"{SPANS / outcome.seconds:,.0f} spans a second, {outcome.lost} lost, {outcome.doubled} doubled")
    sys.exit(bool(outcome.lost or outcome.doubled))
