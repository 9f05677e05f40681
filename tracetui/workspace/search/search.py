"""Searching every dialogue in the workers, newest first, with hits reported as they come."""

import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from itertools import cycle
from typing import Any

from tracetui.locale import Phrase
from tracetui.model.files import InputError
from tracetui.workspace.index.dialogue_summary import DialogueSummary, FilePlace
from tracetui.workspace.index.loading import Loader
from tracetui.workspace.index.snapshot import Listed, Snapshot
from tracetui.workspace.search.ids import is_id_of
from tracetui.workspace.search.query import Query
from tracetui.workspace.search.sieve import clue_in, sift
from tracetui.workspace.workers import Workers

_FIRST_BATCH_BYTES = 2**18
_BATCH_BYTES = 2**22
_BATCH_DIALOGUES = 200


class Search:
    """Runs until cancelled, taking in dialogues that arrive meanwhile. `on_change` is called on its thread."""

    def __init__(self, query: Query, workers: Workers, on_change: Callable[[], object]) -> None:
        self.query = query
        self.is_done = False
        self.hint: Phrase | None = query.mistake
        self._workers = workers
        self._turns = cycle(range(workers.count))
        self._running: deque[tuple[Future[Any], Callable[[Any], None]]] = deque()
        self._on_change = on_change
        self._answers: dict[int, tuple[DialogueSummary, bool]] = {}
        self._found_before: set[tuple[str, int, int]] = set()
        self._snapshot = Snapshot()
        self._wake = threading.Event()
        self._is_cancelled = False
        threading.Thread(target=self._run, name="search", daemon=True).start()

    def cover(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self.is_done = False
        self._wake.set()

    def cancel(self) -> None:
        self._is_cancelled = True
        self._wake.set()

    def found(self, snapshot: Snapshot) -> list[Listed]:
        """A dialogue that has changed stays found until it has been searched again."""
        answers, before = self._answers, self._found_before
        found = [
            listed
            for listed in snapshot.dialogues
            if (
                answer[1]
                if (answer := answers.get(id(listed.summary)))
                else before and listed.summary.position in before
            )
            or is_id_of(listed, self.query.text)
        ]
        self._found_before = {listed.summary.position for listed in found}
        return found

    def _run(self) -> None:
        # Closing the workers fails whatever is being searched.
        with suppress(RuntimeError):
            while self._wake.wait() and not self._is_cancelled:
                self._wake.clear()
                snapshot = self._snapshot
                listed = {id(each.summary) for each in snapshot.dialogues}
                self._answers = {key: answer for key, answer in self._answers.items() if key in listed}
                if snapshot.progress is None:  # or the field may be in a file that is still to be read
                    self.hint = self.query.hint(each.summary for each in snapshot.dialogues)
                self._search(snapshot)
                self.is_done = not self._wake.is_set()
                self._on_change()

    def _search(self, snapshot: Snapshot) -> None:
        for batch in self._batches(snapshot):
            self._start(partial(sift, clue_in(self.query.words), _places_of(batch)), partial(self._take_sifted, batch))
            self._finish_down_to(self._workers.count)
            if self._is_cancelled:
                return
        self._finish_down_to(0)

    def _start(self, work: Callable[[], Any], take: Callable[[Any], None]) -> None:
        self._running.append((self._workers.submit(next(self._turns), work), take))

    def _finish_down_to(self, count: int) -> None:
        while len(self._running) > count and not self._is_cancelled:
            future, take = self._running.popleft()
            with suppress(InputError):  # the worker died; these are searched again at the next change
                take(future.result())

    def _take_sifted(self, batch: list[DialogueSummary], places: set[FilePlace]) -> None:
        """Only these summaries go to a worker: sending them all would take longer than sifting does."""
        candidates = _lying_in(places, batch)
        undecided = set(map(id, candidates))
        self._answers.update((id(summary), (summary, False)) for summary in batch if id(summary) not in undecided)
        if candidates:
            self._start(partial(_read_and_search, self.query, candidates), partial(self._take_answers, candidates))

    def _take_answers(self, batch: list[DialogueSummary], answers: list[bool]) -> None:
        self._answers.update((id(summary), (summary, answer)) for summary, answer in zip(batch, answers, strict=True))
        if any(answers):
            self._on_change()

    def _batches(self, snapshot: Snapshot) -> Iterator[list[DialogueSummary]]:
        batch: list[DialogueSummary] = []
        size, limit = 0, _FIRST_BATCH_BYTES
        for summary in (listed.summary for listed in snapshot.dialogues if id(listed.summary) not in self._answers):
            if (answer := self.query.quick_answer(summary)) is not None:
                self._answers[id(summary)] = (summary, answer)
                continue
            if not batch or batch[-1].places != summary.places:
                if size > limit or len(batch) >= _BATCH_DIALOGUES:
                    yield batch
                    batch, size, limit = [], 0, min(limit * 2, _BATCH_BYTES)
                size += sum(place.size for place in summary.places)
            batch.append(summary)
        if batch:
            yield batch


def covered_by(search: Search | None, snapshot: Snapshot) -> list[Listed]:
    """The dialogues that an overview or a report is about."""
    return [listed for listed in search.found(snapshot) if not listed.replaced_by] if search else snapshot.current


def found_among(query: Query, dialogues: Sequence[Listed]) -> list[Listed]:
    """For the commands, which search once. Raises `InputError` for a search that has a mistake."""
    summaries = [listed.summary for listed in dialogues]
    if summaries and (hint := query.hint(summaries)):
        raise InputError(hint)
    answers = {id(summary): query.quick_answer(summary) for summary in summaries}
    unknown = [summary for summary in summaries if answers[id(summary)] is None]
    candidates = _lying_in(sift(clue_in(query.words), _places_of(unknown)), unknown)
    answers.update(zip(map(id, candidates), _read_and_search(query, candidates), strict=True))
    return [listed for listed in dialogues if answers[id(listed.summary)] or is_id_of(listed, query.text)]


def _places_of(summaries: list[DialogueSummary]) -> set[FilePlace]:
    return {place for summary in summaries for place in summary.places}


def _lying_in(places: set[FilePlace], summaries: list[DialogueSummary]) -> list[DialogueSummary]:
    return [summary for summary in summaries if not places.isdisjoint(summary.places)] if places else []


def _read_and_search(query: Query, summaries: list[DialogueSummary]) -> list[bool]:
    """One whose file has changed is not found: its new summary will be searched in turn."""
    loader, answers = Loader(), []
    for summary in summaries:
        try:
            answers.append(query.finds(summary, loader.load(summary, summary.id)))
        except InputError:
            answers.append(False)
    return answers
