"""The real program in a pseudo-terminal."""

import os
import re
import select
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import psutil
import pytest
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor

from tests.support import agent, chat, chat_text, records, run, user
from tests.ui.driver import PATIENCE_SECONDS, SAMPLES

pty = pytest.importorskip("pty")


class Terminal:
    def __init__(self, master, process):
        self.master, self.process, self.output = master, process, b""

    def wait_for(self, pattern):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (
            found := re.search(pattern, text := re.sub(r"\x1b\[[\d;]*m", "", self.output.decode(errors="replace")))
        ):
            assert time.monotonic() < deadline, f"{pattern!r} was never drawn: {' '.join(text.split())[-3000:]}"
            self._read()
        return found

    def wait_for_exit(self):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while self.process.poll() is None and time.monotonic() < deadline:
            self._read()
        return self.process.returncode

    def _read(self):
        with suppress(OSError):
            if select.select([self.master], [], [], 0.05)[0]:
                self.output += os.read(self.master, 2**20)


@contextmanager
def tracetui(*arguments):
    master, child = pty.openpty()
    size = os.environ | {"COLUMNS": "180", "LINES": "45"}
    command = [sys.executable, "-m", "tracetui", *map(str, arguments)]
    # Tests that a shell started in the background ignore Ctrl+C, and the program would inherit that.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    process = subprocess.Popen(command, stdin=child, stdout=child, stderr=child, env=size, start_new_session=True)
    signal.signal(signal.SIGINT, before)
    os.close(child)
    try:
        yield Terminal(master, process)
    finally:
        process.kill()
        process.wait()
        os.close(master)


def test_spans_from_the_real_exporter_appear_with_their_finding(tmp_path):
    folder = tmp_path / "new"
    folder.mkdir()
    (folder / "price.csv").write_text("item,city\nTea,Lisbon\nJam,Porto\n")
    with tracetui(folder, "--listen", "--port", "0") as terminal:
        endpoint = terminal.wait_for(r"listening at (http://127\.0\.0\.1:\d+/v1/traces)")[1]
        provider = TracerProvider(shutdown_on_exit=False)
        provider.add_span_processor(SimpleSpanProcessor(OTLPSpanExporter(endpoint)))
        tracer = provider.get_tracer("agent")
        request = '[{"role": "user", "parts": [{"type": "text", "content": "Anything in lisbon?"}]}]'
        call = {
            "gen_ai.operation.name": "execute_tool",
            "gen_ai.tool.name": "get_price_table",
            "gen_ai.tool.call.arguments": """{"sql_query": "SELECT item FROM data WHERE city = 'lisbon'"}""",
            "gen_ai.tool.call.result": "[]",
        }
        root = {"gen_ai.operation.name": "invoke_agent", "gen_ai.input.messages": request}
        with tracer.start_as_current_span("invoke_agent shop", attributes=root):
            tracer.start_span("execute_tool get_price_table", attributes=call).end()
            terminal.wait_for("✖ sql-case")
        terminal.wait_for(r"  Anything in lisbon\?")
        provider.shutdown()
        os.write(terminal.master, b"q")
        assert terminal.wait_for_exit() == 0


@pytest.mark.parametrize(
    ("command", "stop", "status"),
    [
        ("explore", lambda terminal: os.write(terminal.master, b"\x03"), 0),
        ("explore", lambda terminal: terminal.process.kill(), -9),
        ("check", lambda terminal: os.killpg(terminal.process.pid, signal.SIGINT), 130),
    ],
    ids=["Ctrl+C", "killed", "Ctrl+C in check"],
)
def test_stopping_in_mid_read_leaves_no_worker_behind(tmp_path, command, stop, status):
    line = chat_text(*[user("Order AB-1234?") + agent("It is AB-1234.")] * 300) + "\n"
    (tmp_path / "log.jsonl").write_text(line * 1500)
    with tracetui(command, tmp_path) as terminal:
        terminal.wait_for(r"(?i)reading[^%]* [1-9]\d?%")
        workers = psutil.Process(terminal.process.pid).children(recursive=True)
        assert workers
        stop(terminal)
        assert terminal.wait_for_exit() == status
        assert b"Traceback" not in terminal.output
        deadline = time.monotonic() + PATIENCE_SECONDS
        while any(map(_is_alive, workers)):
            assert time.monotonic() < deadline
            time.sleep(0.05)


def _is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


def test_the_explorer_carries_on_when_a_worker_dies(tmp_path):
    chat(tmp_path / "a.json", user("Before"))
    with tracetui(tmp_path) as terminal:
        terminal.wait_for("● live")
        for worker in psutil.Process(terminal.process.pid).children():
            if "spawn_main" in " ".join(worker.cmdline()):
                worker.kill()
        chat(tmp_path / "b.json", user("Afterwards"))
        terminal.wait_for("Afterwards")


def test_the_readmes_first_job(tmp_path):
    tour = shutil.copytree(SAMPLES, tmp_path / "tour")
    with tracetui(tour) as terminal:
        for keys, text in (
            ("", "● live"),
            ("/file:sql-case\r]", "Only the letter case differs"),
            ("t", "Pre-query"),
            ("\tl ", "Покровка"),
            ("\x13", "Saved"),
            ("\x1b", "fixed by the current settings"),
            ("\x1b", "Lisbon"),
            ("/file:golden\r", "lookup_order"),
            ("c", "A run passes if"),
            ("s", "Saved"),
        ):
            terminal.output = b""
            os.write(terminal.master, keys.encode())
            terminal.wait_for(text)
    verdicts = records("test", tour / "cases", tour / "refund")
    assert [verdict["passed"] for verdict in verdicts].count(False) == 4


def test_wrong_usage_is_explained_before_the_screen_opens(tmp_path):
    missing, piped = run(tmp_path / "chek"), run(tmp_path)
    assert (missing.exit_code, piped.exit_code) == (2, 2)
    assert "no such file, folder or command" in missing.stderr
    assert "needs a terminal" in piped.stderr


def test_a_table_opens_by_itself_and_a_csv_of_traces_does_not(tmp_path):
    (tmp_path / "price.csv").write_text("item;city\nTea;Lisbon\n")
    with tracetui(tmp_path / "price.csv") as terminal:
        terminal.wait_for(r"Tea +Lisbon")
    (tmp_path / "traces.csv").write_text(
        "id,timestamp,name,sessionId,input,output\nt1,2026-01-02T10:00:00Z,chat,s1,Any jam?,No jam.\n"
    )
    with tracetui(tmp_path / "traces.csv") as terminal:
        terminal.wait_for(r"1 dialogue\b")
