"""Running the user's own agent once."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

from tracetui.locale import Phrase, phrase
from tracetui.model import Value, one_line
from tracetui.regression.casefile.case import Case, Fixture

PROTOCOL_VERSION = 1
MAX_OUTPUT_BYTES = 200 * 2**20
STDOUT, STDERR, TRACE = "stdout.log", "stderr.log", "trace.json"
_POLL_SECONDS = 0.2


def request_for(case: Case, trace_file: Path) -> dict[str, Value]:
    """What the agent reads on stdin. The expectations stay out of it."""
    return {
        "version": PROTOCOL_VERSION,
        "case": case.id,
        "input": case.input,
        "tools": [{"name": t.name, "description": t.description, "parameters": t.schema} for t in case.tools],
        "fixtures": [_fixture(fixture) for fixture in case.fixtures],
        "trace_file": str(trace_file),
    }


def run_agent(command: str, case: Case, folder: Path, timeout: float) -> Phrase | None:
    """Leaves its output in the folder, and returns what went wrong, if anything.

    The shell gets the user's command and nothing of the case. Files stand in for pipes, which a grandchild
    could hold open.
    """
    request = folder / "request"
    request.write_text(json.dumps(request_for(case, folder / TRACE)) + "\n", "ascii")
    # On Windows, Python would print to a file in the ANSI code page, and crash on a letter that it lacks.
    environment = {**os.environ, "PYTHONIOENCODING": "utf-8"}
    with request.open("rb") as stdin, (folder / STDOUT).open("wb") as stdout, (folder / STDERR).open("wb") as stderr:
        process = subprocess.Popen(
            command, shell=True, stdin=stdin, stdout=stdout, stderr=stderr, env=environment, start_new_session=True
        )
        try:
            fault = _wait(process, folder, timeout)
        finally:
            if process.returncode is None:
                _kill_tree(process)
    if fault or not process.returncode:
        return fault
    with (folder / STDERR).open("rb") as file:
        file.seek(max(0, (folder / STDERR).stat().st_size - 2000))
        last_words = file.read().decode(errors="replace").strip().rpartition("\n")[2]
    key = "difference.exited-saying" if last_words else "difference.exited"
    return phrase(key, status=process.returncode, words=one_line(last_words, 300))


def _fixture(fixture: Fixture) -> dict[str, Value]:
    return {
        "tool": fixture.tool,
        "arguments": fixture.arguments,
        "result": fixture.result,
        "error": fixture.error or None,
    }


def _wait(process: "subprocess.Popen[bytes]", folder: Path, timeout: float) -> Phrase | None:
    deadline = time.monotonic() + timeout
    while (left := deadline - time.monotonic()) > 0:
        with suppress(subprocess.TimeoutExpired):
            process.wait(min(left, _POLL_SECONDS))
            return None
        if (
            sum(path.stat().st_size for name in (STDOUT, STDERR, TRACE) if (path := folder / name).exists())
            > MAX_OUTPUT_BYTES
        ):
            return phrase("difference.too-much-output", megabytes=MAX_OUTPUT_BYTES // 2**20)
    return phrase("difference.timed-out", seconds=timeout)


def _kill_tree(process: "subprocess.Popen[bytes]") -> None:
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True, check=False)
    else:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    process.kill()
    process.wait()
