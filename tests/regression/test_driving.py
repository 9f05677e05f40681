"""`tracetui test --run`. The real frameworks are in tests_frameworks/."""

import json
import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.regression.conftest import ASK, GOOD, OWN_AGENT, SENDS_SPANS
from tests.support import call, chat_text, records, run, user

# The grandchild holds a pipe open for as long as it lives.
STUCK = """
import subprocess, sys
subprocess.run([sys.executable, "-c", "import time; pipe = open({pipe!r}, 'w'); time.sleep(60)"])
"""


def python(script):
    return f'"{sys.executable}" "{script}"'


def agent_command(bench, source):
    script = bench.folder / "agent.py"
    script.write_text(source, "utf-8")
    return python(script)


def test_an_agent_passes_every_variant_and_its_kept_runs_are_matched_again(bench):
    bench.derive(*GOOD)
    kept = bench.folder / "kept"
    verdicts = records("test", bench.case, "--run", OWN_AGENT, "--jobs", 2, "--keep", kept)
    assert [verdict["passed"] for verdict in verdicts] == [True] * 5
    again = records("test", bench.case, kept)
    assert {(v["case"], v["source"], v["passed"]) for v in again} == {(v["case"], v["source"], True) for v in verdicts}


def test_a_failing_run_is_kept_privately_and_the_printed_commands_work(bench):
    bench.derive(*GOOD)
    result = run("test", bench.case, "--run", f"{OWN_AGENT} --skip-check", "--only", "refund")
    trace, stderr = (Path(re.search(pattern, result.stdout)[1]) for pattern in ("it: tracetui (.*)", "stderr: (.*)"))
    assert stderr.read_text() == "thinking\n"
    assert sys.platform == "win32" or {path.stat().st_mode & 0o077 for path in (trace, stderr, trace.parent)} == {0}
    assert f"tracetui diff {bench.case} {trace}" in result.stdout
    [row] = [row for row in records("diff", bench.case, trace) if row["state"] != "same"]
    assert (row["state"], row["left"]["summary"]) == ("left", "check_eligibility(order_id=ORD-1042)")


def test_a_blocked_call_is_no_pass_even_when_its_kept_run_is_judged_again(bench):
    bench.derive(*GOOD)
    kept = bench.folder / "kept"
    [verdict] = records("test", bench.case, "--run", f"{OWN_AGENT} --curious", "--only", "refund", "--keep", kept)
    [difference] = verdict["differences"]
    assert difference["message"].startswith("`lookup_order` (order_id=ORD-9999) was blocked")
    assert run("test", bench.case, kept).exit_code == 1
    assert run("show", verdict["kept"]).stdout.count("lookup_order") >= 2


def test_a_live_tool_runs_but_a_variant_still_overrides_it(bench):
    bench.derive(*GOOD)
    only = ("--only", "refund", "--only", "refund/issue_refund-fails")
    main, variant = records("test", bench.case, "--run", OWN_AGENT, "--live", "issue_refund", *only)
    assert main["differences"][0]["message"].endswith("the real issue_refund ran")
    assert variant["passed"]


@pytest.mark.parametrize(
    ("target", "message"),
    [("nowhere:agent", "No module named 'nowhere'"), ("json:dumps", "is a function, and not"), ("app", "MODULE:NAME")],
)
def test_what_is_no_known_agent_is_refused(bench, target, message):
    bench.derive(*GOOD)
    result = run("test", bench.case, "--agent", target)
    assert (result.exit_code, message in result.stderr) == (2, True)


def test_the_trace_may_come_as_spans(bench):
    bench.write("input: [Hello]\nexpect: {answer: {says: [42]}}")
    assert records("test", bench.case, "--run", agent_command(bench, SENDS_SPANS))[0]["passed"]


def test_the_case_goes_in_on_stdin_only_and_the_trace_may_come_back_in_a_file(bench):
    text = "$(touch x) `y` %PATH% ; Привет"
    bench.write(f"id: {json.dumps(text)}\ninput: [{json.dumps(text)}]\nexpect: {{answer: {{says: Привет}}}}")
    source = """
import json, os, sys
case = json.load(sys.stdin)
assert sys.argv[1:] == [] and "touch x" not in repr(os.environ) + case["trace_file"] and "expect" not in case
print("starting")
messages = [{"role": role, "content": case["input"][0]} for role in ("user", "assistant")]
json.dump({"messages": messages}, open(case["trace_file"], "w"))
"""
    assert records("test", bench.case, "--run", agent_command(bench, source))[0]["differences"] == []


def test_a_result_that_is_not_the_fixtures_stops_everything(bench):
    bench.derive(*GOOD)
    trace = chat_text(ASK, call("lookup_order", {"order_id": "ORD-1042"}, {"total": 12}))
    result = run("test", bench.case, "--run", agent_command(bench, f"print({trace!r})"), "--repeat", 5)
    assert result.exit_code == 1
    assert 'the agent reached a real system: `lookup_order` returned {"total": 12}' in result.stdout
    assert "run 2" not in result.stdout
    assert "Stopped" in result.stderr


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("raise SystemExit('no API key')", "the agent exited with status 1: no API key"),
        ("pass", "the agent wrote no trace"),
        ("print('hello')", "the agent's trace cannot be read"),
    ],
)
def test_an_agent_that_gives_no_trace_fails(bench, source, message):
    bench.derive(user("Hello"))
    [verdict] = records("test", bench.case, "--run", agent_command(bench, source))
    assert verdict["differences"][0]["message"].startswith(message)


KEY = "sk-" + "a1" * 12
LEAKY_TRACE = chat_text(
    user("My PIN is 4321, see https://example.com/?token=zz9plural."),
    call("lookup_order", {"order_id": "ORD-1042"}, {"token": "t0k3n-4455", "note": "t0k3n-4455"}),
    call("issue_refund", {"order_id": "zz9plural", "amount": KEY}, "ok"),
    call("reset_login", {"password": "open sesame", "pin": 4321}, "ok"),
)


@pytest.mark.parametrize("source", [f"print({LEAKY_TRACE!r})", f"raise SystemExit('bad key {KEY}')"])
def test_secrets_reach_no_report(bench, source):
    bench.derive(*GOOD)
    junit, baseline = bench.folder / "report.xml", bench.folder / "baseline.json"
    result = run("test", bench.case, "--run", agent_command(bench, source), "--junit", junit, "--save", baseline)
    written = result.stdout + result.stderr + junit.read_text() + (baseline.read_text() if baseline.exists() else "")
    assert "<masked>" in result.stdout
    assert [secret for secret in (KEY, "4321", "zz9plural", "t0k3n", "sesame") if secret in written] == []


@pytest.mark.skipif(sys.platform == "win32", reason="needs a named pipe")
@pytest.mark.parametrize("stop", [None, signal.SIGINT, signal.SIGTERM])
def test_the_time_limit_and_an_interrupt_end_the_agents_children_too(bench, stop):
    bench.write("expect:")
    pipe = bench.folder / "pipe"
    os.mkfifo(pipe)
    command = agent_command(bench, STUCK.format(pipe=str(pipe)))
    main = "import signal; signal.signal(2, signal.default_int_handler); from tracetui.cli import main; main()"
    arguments = ["test", bench.case, "--run", command, "--timeout", "30" if stop else "2"]
    with subprocess.Popen([sys.executable, "-c", main, *arguments], stdout=subprocess.PIPE, text=True) as process:
        with pipe.open() as held:
            if stop:
                process.send_signal(stop)
            began = time.monotonic()
            held.read()
        assert time.monotonic() - began < 25, "the grandchild slept on"
        output = process.communicate()[0]
    assert process.returncode == (130 if stop else 1)
    assert stop or "stopped after 2 s" in output
