"""Worker processes. Reading there keeps the interpreter free for key presses, and survives a reader's crash.

`ProcessPoolExecutor` will not do: it cannot stop a running job, and killing its process in mid-reply hangs it.
"""

import gc
import logging
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from multiprocessing import resource_tracker
from multiprocessing.process import BaseProcess
from typing import Any, Literal, Self, TypeVar

from tracetui.locale import language, phrase, set_language
from tracetui.model.files import InputError

Result = TypeVar("Result")

_LOG = logging.getLogger("tracetui")


class _Worker:
    """A process that is started when first needed, and again after it dies."""

    def __init__(self) -> None:
        self._jobs = ThreadPoolExecutor(1)
        self._lock = threading.Lock()
        self._process: BaseProcess | None = None
        self._is_closed = False
        self.niceness = 0

    def submit(self, work: Callable[[], Result]) -> Future[Result]:
        if self._process is None:
            self.start()
        return self._jobs.submit(self._run, work)

    def renew(self) -> None:
        self._jobs.submit(self._end_process)

    def _end_process(self) -> None:
        with self._lock:
            if self._process:
                self._process.kill()
                self._process.join()

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            if self._process:
                self._process.kill()
        self._jobs.shutdown()

    def start(self, method: Literal["spawn", "fork"] = "spawn") -> None:
        with self._lock, _without_interrupts():
            if self._is_closed:
                raise RuntimeError("the workers have been closed")
            if self._process is None or not self._process.is_alive():
                self._pipe, theirs = multiprocessing.Pipe()
                context: Any = multiprocessing.get_context(method)
                process = context.Process(target=_serve, args=(theirs,), daemon=True)
                process.start()
                self._process = process
                theirs.close()

    def _run(self, work: Callable[[], Any]) -> Any:
        self.start()
        try:
            self._pipe.send((work, self.niceness, language()))
            result, error, warnings = self._pipe.recv()
        except (EOFError, OSError):
            raise InputError(phrase("worker.died")) from None
        for warning in warnings:
            _LOG.warning("%s", warning)
        if error:
            raise error
        return result


class Workers:
    """Each has its own queue, so that a crash fails only the job that caused it."""

    def __init__(self, count: int) -> None:
        self.count = count
        self._workers = [_Worker() for _ in range(count)]

    def submit(self, worker: int, work: Callable[[], Result]) -> Future[Result]:
        return self._workers[worker].submit(work)

    def fork(self, count: int) -> None:
        """A copy of this process need not import again what this one has. Only Linux copies safely, and one thread."""
        if sys.platform == "linux" and threading.active_count() == 1:
            for worker in self._workers[:count]:
                worker.start("fork")

    def renew(self, worker: int) -> None:
        """After a very large job: a process keeps much of the memory that it has freed."""
        self._workers[worker].renew()

    def lower_priority(self) -> None:
        """So that on a busy machine key presses come first."""
        if sys.platform != "win32":
            for worker in self._workers:
                worker.niceness = 10

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for worker in self._workers:
            worker.close()


@contextmanager
def _without_interrupts() -> Iterator[None]:
    """A process started in here inherits the mask, so Ctrl+C cannot reach it before it is ready to ignore it."""
    if sys.platform == "win32":
        yield
        return
    resource_tracker.ensure_running()  # starting it would lift the mask
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _serve(pipe: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # A library's warning would be drawn over the screen.
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
    gc.set_threshold(10_000, 5, 10)  # as in the main process
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    from logging.handlers import BufferingHandler  # the first screen need not wait for it

    _LOG.handlers = [log := BufferingHandler(capacity=sys.maxsize)]
    lowered = 0
    while True:
        try:
            work, niceness, code = pipe.recv()
            set_language(code)
            if niceness > lowered:
                os.nice(niceness)
                lowered = niceness
            pipe.send((work(), None, [record.getMessage() for record in log.buffer]))
        except Exception as error:
            pipe.send((None, error, []))
        log.flush()
        gc.enable()  # a copy of the explorer starts without it


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
