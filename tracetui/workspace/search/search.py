"""Searching every dialogue in the workers, newest first, with hits reported as they come."""

import re
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import suppress
from functools import lru_cache, partial

from tracetui.locale import Phrase
from tracetui.model.files import InputError
from tracetui.text.likeness import folded
from tracetui.workspace.index.cutting.pieces import read_bytes, read_place
from tracetui.workspace.index.dialogue_summary import DialogueSummary, FilePlace
from tracetui.workspace.index.loading import Loader
from tracetui.workspace.index.snapshot import Listed, Snapshot
from tracetui.workspace.search.query import Query
from tracetui.workspace.workers import Workers

_FIRST_BATCH_BYTES = 2**18
_BATCH_BYTES = 2**21
_BATCH_DIALOGUES = 200
_JSON_START = re.compile(rb'\s*[\[{]\s*["{\[]')


class Search:
    """Runs until cancelled, taking in dialogues that arrive meanwhile. `on_change` is called on its thread."""

    def __init__(self, query: Query, workers: Workers, on_change: Callable[[], object]) -> None:
        self.query = query
        self.is_done = False
        self.hint: Phrase | None = query.mistake
        self._workers = workers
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
        running: list[tuple[list[DialogueSummary], Future[list[bool]]]] = []
        for number, batch in enumerate(self._batches(snapshot)):
            if self._is_cancelled:
                return
            work = partial(search_summaries, self.query, batch)
            running.append((batch, self._workers.submit(number % self._workers.count, work)))
            if len(running) > self._workers.count:
                self._take(*running.pop(0))
        for batch, future in running:
            self._take(batch, future)

    def _take(self, batch: list[DialogueSummary], future: Future[list[bool]]) -> None:
        try:
            answers = future.result()
        except InputError:  # the worker died; these are searched again at the next change
            return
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
    answers = list(map(query.quick_answer, summaries))
    read = iter(
        search_summaries(query, [each for each, answer in zip(summaries, answers, strict=True) if answer is None])
    )
    return [
        listed for listed, answer in zip(dialogues, answers, strict=True) if (next(read) if answer is None else answer)
    ]


def search_summaries(query: Query, summaries: list[DialogueSummary]) -> list[bool]:
    loader = Loader()
    # Letters and digits are the part of a word that JSON stores as it is.
    clue = max((run for word in query.words for run in re.findall(r"[^\W_]+", word)), key=len, default="")
    may_hold: dict[FilePlace, bool] = {}
    answers = []
    for summary in summaries:
        try:
            may_hold.update((place, _may_hold(place, clue)) for place in summary.places if place not in may_hold)
            is_candidate = any(may_hold[place] for place in summary.places)
            answers.append(is_candidate and query.finds(summary, loader.load(summary, summary.id)))
        except (InputError, OSError):  # the file has changed, and its new summaries will be searched in turn
            answers.append(False)
    return answers


def _may_hold(place: FilePlace, clue: str) -> bool:
    """False only if the bytes certainly lack the clue, which is many times quicker to tell than parsing them."""
    if not clue:
        return True
    data = read_bytes(place.path, place.start, place.end)
    if place.around:
        return _wrapper_may_hold(place.around, clue) or _json_may_hold(data, clue)
    return not _JSON_START.match(data) or b"\0" in data or _json_may_hold(data, clue)


@lru_cache(maxsize=4)
def _wrapper_may_hold(around: tuple[FilePlace, ...], clue: str) -> bool:
    return any(_json_may_hold(read_place(place), clue) for place in around)


def _json_may_hold(data: bytes, clue: str) -> bool:
    if clue.isascii() and "ss" not in clue:  # ß folds to ss
        return clue.encode() in data.lower()
    try:
        unescaped = re.sub(rb"\\\\+u", rb"\\u", data).decode("raw_unicode_escape") if b"\\u" in data else ""
        return clue in folded(data.decode()) or clue in folded(unescaped)
    except UnicodeDecodeError:
        return True
