"""What a worker process makes while a pane goes on without it."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar, cast

from textual.widget import Widget

from tracetui.locale import language
from tracetui.model.files import InputError
from tracetui.ui.state.session import Session

Result = TypeVar("Result")

# A held key passes over steps and dialogues without starting the work for each.
_DELAY_SECONDS = 0.03


@dataclass(eq=False)
class _Job:
    subject: object
    result: object = None


class Deferred:
    def __init__(self, pane: Widget, session: Session, on_ready: Callable[[], object], *, remembered: int = 1) -> None:
        self._pane, self._session, self._on_ready, self._remembered = pane, session, on_ready, remembered
        self._jobs: list[_Job] = []

    def get(self, subject: object, make_work: Callable[[], Callable[[], Result]]) -> Result | InputError | None:
        """None until it is ready. The work is made and done once for equal subjects."""
        subject = (subject, language())
        if not (job := next((job for job in self._jobs if job.subject == subject), None)):
            job = _Job(subject)
            self._jobs = [job, *self._jobs][: self._remembered]
            self._pane.run_worker(self._run(job, make_work(), self._session.place))
        return cast(Result, job.result)

    async def _run(self, job: _Job, work: Callable[[], object], place: object) -> None:
        await asyncio.sleep(_DELAY_SECONDS)
        if job not in self._jobs:
            return
        if place is not self._session.place:
            self._jobs.remove(job)
        else:
            try:
                job.result = await self._session.compute(work)
            except InputError as error:
                job.result = error
        self._on_ready()
