"""A program in a pseudo-terminal, timed by what it draws."""

import fcntl
import os
import pty
import re
import select
import struct
import subprocess
import tempfile
import termios
import time
from contextlib import suppress
from typing import Self

import psutil

COLUMNS, ROWS = 180, 45
_STYLES = re.compile(rb"\x1b\[[0-9;]*m")


class Terminal:
    def __init__(self, *command: object, cache: str = "") -> None:
        self._master, child = pty.openpty()
        fcntl.ioctl(child, termios.TIOCSWINSZ, struct.pack("HHHH", ROWS, COLUMNS, 0, 0))
        environment = os.environ | {"TERM": "xterm-256color", "COLORTERM": "truecolor", "LANG": "C.UTF-8"}
        environment |= {"COLUMNS": str(COLUMNS), "LINES": str(ROWS)}
        self._cache = tempfile.TemporaryDirectory()  # a launch is a cold one, unless it is given a cache
        environment |= {"TRACETUI_CACHE": cache or self._cache.name, "TRACETUI_LANG": "en", "TZ": "UTC"}
        self._seen = b""
        self.peak_megabytes = self._sampled = 0.0
        self.started = time.perf_counter()
        self._process = subprocess.Popen(
            list(map(str, command)), stdin=child, stdout=child, stderr=child, env=environment, start_new_session=True
        )
        os.close(child)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for process in self._family():
            with suppress(psutil.NoSuchProcess):
                process.kill()
        self._process.wait()
        os.close(self._master)
        self._cache.cleanup()

    def wait_for(self, text: str, *, timeout: float = 20, sample_memory: bool = False) -> float:
        """The moment at which the text was drawn."""
        deadline = time.perf_counter() + timeout
        while text.encode() not in _STYLES.sub(b"", self._seen):
            if time.perf_counter() > deadline:
                raise TimeoutError(f"{text!r} was never drawn")
            self._seen = self._seen[-2000:] + self._read(0.2)
            if sample_memory:
                self.sample_memory()
        return time.perf_counter()

    def wait_for_exit(self) -> float:
        """Seconds since it started. Its memory is sampled meanwhile. Raises if it could not do its work."""
        with suppress(OSError):  # reading fails once it has closed the terminal
            while self._process.poll() is None:
                self._read(0.05)
                self.sample_memory()
        if self._process.wait() not in (0, 1):
            raise ChildProcessError(f"exit status {self._process.returncode}")
        return time.perf_counter() - self.started

    def settle(self, seconds: float) -> None:
        """Let it run, and forget what it has drawn."""
        deadline = time.perf_counter() + seconds
        while (left := deadline - time.perf_counter()) > 0:
            self._read(left)
        self._seen = b""

    def press(self, keys: str, expected: str) -> float:
        """Seconds from the keys to the text."""
        self._seen = b""
        sent = time.perf_counter()
        os.write(self._master, keys.encode())
        return self.wait_for(expected) - sent

    def sample_memory(self) -> None:
        """Not too often, since it takes the processor from what is being timed."""
        if time.perf_counter() < self._sampled + 0.1:
            return
        self._sampled = time.perf_counter()
        with suppress(psutil.NoSuchProcess):
            resident = sum(process.memory_info().rss for process in self._family()) / 1e6
            self.peak_megabytes = max(self.peak_megabytes, resident)

    def _family(self) -> list[psutil.Process]:
        if self._process.poll() is not None:
            return []
        parent = psutil.Process(self._process.pid)
        return [parent, *parent.children(recursive=True)]

    def _read(self, timeout: float) -> bytes:
        return os.read(self._master, 2**20) if select.select([self._master], [], [], timeout)[0] else b""
