import sys
import tempfile
from itertools import count
from pathlib import Path

import pytest

from tests.support import agent, call, chat, records, run, user

ROOT = Path(__file__).parents[2]
DATA = Path(__file__).parent / "data"
SAMPLES = ROOT / "sample_exports" / "refund"

ASK = user("Please refund order ORD-1042.")
LOOK_UP = call("lookup_order", {"order_id": "ORD-1042"}, {"total": 49.9, "card": "CARD-5501"})
CHECK = call("check_eligibility", {"order_id": "ORD-1042"}, {"eligible": True})
REFUND = call("issue_refund", {"order_id": "ORD-1042", "amount": 49.9}, {"refund_id": "RF-7731"})
ANSWER = agent("I sent back 49.90 EUR, reference RF-7731.")
GOOD = (ASK, LOOK_UP, CHECK, REFUND, ANSWER)

OWN_AGENT = f'"{sys.executable}" "{DATA / "own_agent.py"}"'
SENDS_SPANS = """
import json, os, urllib.request
told = {"openinference.span.kind": "AGENT", "input.value": "Hello", "output.value": "It is 42."}
attributes = [{"key": key, "value": {"stringValue": text}} for key, text in told.items()]
span = {"traceId": "ab" * 16, "spanId": "cd" * 8, "name": "agent", "attributes": attributes}
body = json.dumps({"resourceSpans": [{"scopeSpans": [{"spans": [span]}]}]}).encode()
address = os.environ["OTEL_EXPORTER_OTLP_TRACES_ENDPOINT"]
urllib.request.urlopen(urllib.request.Request(address, body, {"Content-Type": "application/json"}))
print("sent")
"""


class Bench:
    """One case file in a scratch folder, and runs to judge by it."""

    def __init__(self, folder):
        self.folder = folder
        self.case = folder / "refund.case.yaml"
        self._numbers = count()

    def trace(self, *parts, **fields):
        return chat(self.folder / "runs" / f"{next(self._numbers)}.json", *parts, **fields)

    def derive(self, *parts, **fields):
        result = run("case", self.trace(*parts, **fields), "-o", self.case, "--force")
        assert result.exit_code == 0, result.stderr
        return result

    def write(self, text):
        self.case.write_text(f"version: 1\n{text}", "utf-8")

    def verdict(self, *parts):
        return records("test", self.case, self.trace(*parts))[0]

    def differences(self, *parts):
        return [f"{found['aspect']}: {found['message']}" for found in self.verdict(*parts)["differences"]]


@pytest.fixture
def bench(tmp_path, tmp_path_factory, monkeypatch):
    # Failing runs are kept in the temporary folder.
    scratch = str(tmp_path_factory.mktemp("scratch"))
    monkeypatch.setattr(tempfile, "tempdir", scratch)
    monkeypatch.setenv("TMPDIR", scratch)
    return Bench(tmp_path)
