"""Running the user's own agent once."""

import json
import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

from tracetui.locale import Phrase, phrase
from tracetui.model import Value, one_line

MAX_OUTPUT_BYTES = 200 * 2**20
STDOUT, STDERR = "stdout.log", "stderr.log"
_POLL_SECONDS = 0.2


def run_agent(
    command: str | list[str],
    request: dict[str, Value],
    environment: dict[str, str],
    folder: Path,
    timeout: float,
    stop: threading.Event,
) -> Phrase | None:
    """Leaves its output in the folder, and returns what went wrong, if anything.

    The shell gets the user's command and nothing of the case. Files stand in for pipes, which a grandchild
    could hold open.
    """
    given = folder / "request"
    given.write_text(json.dumps(request) + "\n", "ascii")
    with given.open("rb") as stdin, (folder / STDOUT).open("wb") as stdout, (folder / STDERR).open("wb") as stderr:
        process = subprocess.Popen(
            command,
            shell=isinstance(command, str),
            stdin=stdin,
            stdout=stdout,
            stderr=stderr,
            # On Windows, Python would print to a file in the ANSI code page, and crash on a letter that it lacks.
            env={**environment, "PYTHONIOENCODING": "utf-8"},
            start_new_session=True,
        )
        try:
            fault = _wait(process, folder, timeout, stop)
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


def _wait(process: "subprocess.Popen[bytes]", folder: Path, timeout: float, stop: threading.Event) -> Phrase | None:
    deadline = time.monotonic() + timeout
    while (left := deadline - time.monotonic()) > 0:
        with suppress(subprocess.TimeoutExpired):
            process.wait(min(left, _POLL_SECONDS))
            return None
        if stop.is_set():
            return phrase("difference.stopped")
        with suppress(FileNotFoundError):
            if sum(path.stat().st_size for path in folder.rglob("*")) > MAX_OUTPUT_BYTES:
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
