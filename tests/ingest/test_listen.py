import itertools
import re
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager, suppress
from http.client import HTTPException

import pytest

from tests.ingest.otlp_sender import as_json, post, span, stored_numbers
from tests.support import run


@contextmanager
def listening(folder):
    command = [sys.executable, "-c", "from tracetui.cli import main; main()", "listen", folder, "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        watchdog = threading.Timer(60, process.kill)
        watchdog.start()
        try:
            yield process, re.search(r"http://127\.0\.0\.1:\d+", process.stderr.readline()).group()
        finally:
            watchdog.cancel()
            process.kill()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGTERM")
def test_it_receives_reports_and_stops_cleanly(tmp_path):
    with listening(tmp_path / "new") as (process, address):
        assert post(address, as_json(span(1), span(2))).status == 200
        assert [post(address, b"junk").status for _ in range(2)] == [400, 400]
        process.terminate()
        said = process.stderr.read()
        assert process.wait() == 0
    assert "refused a request (400)" in said
    assert said.endswith("Received 2 spans.\n")
    assert stored_numbers(tmp_path / "new") == [1, 2]


def test_a_kill_in_full_flow_loses_nothing_that_was_acknowledged(tmp_path):
    batches = [as_json(span(number, output="x" * 200_000)) for number in range(1, 201)]
    acknowledged = 0
    with listening(tmp_path) as (process, address), suppress(OSError, HTTPException):
        for batch in batches:
            assert post(address, batch).status == 200
            acknowledged += 1
            if acknowledged == 5:
                threading.Timer(0.02, process.kill).start()
    with listening(tmp_path) as (_, address):
        for batch in itertools.islice(batches, acknowledged, acknowledged + 2):
            assert post(address, batch).status == 200
    assert acknowledged >= 5
    assert stored_numbers(tmp_path) == list(range(1, min(acknowledged + 2, 200) + 1))


def test_a_busy_port_is_an_error_and_creates_nothing(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = run("listen", tmp_path / "new", "--port", port)
    assert result.exit_code == 2
    assert f"port {port} is already in use" in result.stderr
    assert not list(tmp_path.iterdir())


def test_a_file_in_place_of_the_folder_is_an_error(tmp_path):
    (tmp_path / "run.json").write_text("{}")
    result = run("listen", tmp_path / "run.json", "--port", 0)
    assert result.exit_code == 2
    assert "run.json is a file" in result.stderr
