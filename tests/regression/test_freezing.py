"""Which fixture answers which call, through the helper that `--run` offers."""

import json
import sys

from tests.support import run

AGENT = """
import json, sys
from tracetui.testing import ToolError, freeze
answers = []
for tool, arguments in json.load(open(sys.argv[1])):
    try:
        answers.append(freeze().answer(tool, arguments))
    except ToolError as error:
        answers.append("blocked" if "blocked" in str(error) else f"error: {error}")
json.dump(answers, open(sys.argv[1], "w"))
"""
CASE = """
relative_dates: {"2026-03-03": 1}
kinds: {cancel: action, pay: action}
expect:
  calls: [{tool: pay, arguments: {amount: {near: 50, tolerance: 1}}, may_pass: []}]
fixtures:
  - {tool: search, arguments: {query: returning damaged goods}, result: returns}
  - {tool: search, arguments: {query: delivery times abroad}, result: delivery}
  - {tool: status, arguments: {order_id: ORD-1}, result: open}
  - {tool: cancel, arguments: {order_id: ORD-1, reason: the lamp is broken}, error: Busy.}
  - {tool: cancel, arguments: {order_id: ORD-1, reason: the lamp is broken}, result: done}
  - {tool: status, arguments: {order_id: ORD-1}, result: cancelled}
  - {tool: book, arguments: {day: "2026-03-03"}, result: booked for 2026-03-03}
  - {tool: pay, arguments: {amount: 49.9}, result: paid}
"""
CALLS = [
    ("search", {"query": "how long is delivery abroad?"}, "delivery"),
    ("search", {"query": "damaged goods, returning them"}, "returns"),
    ("status", {"order_id": "ORD-1"}, "open"),
    ("status", {"order_id": "ORD-1", "verbose": True}, "open"),
    ("status", {"order_id": "ORD-2"}, "blocked"),
    ("cancel", {"order_id": "ORD-1", "reason": "damaged"}, "error: Busy."),
    ("cancel", {"order_id": "ORD-1"}, "done"),
    ("status", {"order_id": "ORD-1"}, "cancelled"),
    ("book", {"day": "2031-05-06"}, "booked for 2031-05-06"),
    ("pay", {"amount": "50.00"}, "paid"),
    ("pay", {"amount": 499}, "blocked"),
    ("delete_everything", {}, "blocked"),
]


def test_fixtures_fit_on_essential_arguments_and_come_in_their_order(bench):
    bench.write(CASE)
    script, exchange = bench.folder / "agent.py", bench.folder / "exchange"
    script.write_text(AGENT)
    exchange.write_text(json.dumps([call[:2] for call in CALLS]))
    run("test", bench.case, "--run", f'"{sys.executable}" "{script}" "{exchange}"')
    assert json.loads(exchange.read_text()) == [call[2] for call in CALLS]
