"""Keeping the workers busy with an index's jobs."""

from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

from tracetui.readers.files import cause_of
from tracetui.workspace.index.index import Index, Job
from tracetui.workspace.workers import Workers

_RENEWED_AFTER_BYTES = 32 * 2**20


class Dispatcher:
    def __init__(self, index: Index, workers: Workers, wake: Callable[[], None], *, eagerly: bool = False) -> None:
        self._index = index
        self._workers = workers
        self._wake = wake
        self._eagerly = eagerly
        self._running: dict[int, tuple[Job, Future[Any]]] = {}

    def advance(self) -> None:
        """Take in what is done and start what can start. `wake` is called when there is more to take in."""
        for worker, (job, future) in list(self._running.items()):
            if future.done():
                del self._running[worker]
                if job.held_bytes > _RENEWED_AFTER_BYTES:
                    self._workers.renew(worker)
                try:
                    result = future.result()
                except Exception as error:
                    job.fail(cause_of(error))
                else:
                    job.finish(result)
        for worker in range(self._workers.count):
            if worker not in self._running and (next_job := self._index.next_job(eagerly=self._eagerly)):
                future = self._workers.submit(worker, next_job.run)
                future.add_done_callback(lambda _: self._wake())
                self._running[worker] = (next_job, future)
