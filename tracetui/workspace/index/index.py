"""The index of the opened folders: it notices what changed, hands out jobs and takes in their results."""

import gc
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from tracetui.locale import Phrase
from tracetui.workspace.index.jobs import (
    Assembled,
    AssemblyTask,
    Outcome,
    ReadTask,
    assemble_conversations,
    failed,
    read_tasks,
)
from tracetui.workspace.index.order.arrival import newest_first
from tracetui.workspace.index.setup import Setup, Setups, Stage
from tracetui.workspace.index.snapshot import Snapshot
from tracetui.workspace.index.state.conversations import Conversations
from tracetui.workspace.index.state.file_state import FileState
from tracetui.workspace.index.state.read_queue import Due, ReadQueue
from tracetui.workspace.problem import Problem
from tracetui.workspace.scan import Certainty, Listing, Stamp, without_overlap

if TYPE_CHECKING:
    from tracetui.workspace.index.cache.recall import Cache

# Of the time that spans take; the rest is the first pass over their files.
_SHARE_OF_ASSEMBLY = 0.75


class Job(NamedTuple):
    run: Callable[[], Any]
    """Can be pickled, to run in another process."""
    finish: Callable[[Any], None]
    fail: Callable[[str | Phrase], None]
    held_bytes: int = 0
    """How much of the files it has in memory at once, if that is known beforehand."""


class Index:
    def __init__(
        self,
        named_config: Path | None = None,
        stages: tuple[Stage, ...] = (),
        check_cases: Callable[[Setup], list[Problem]] | None = None,
    ) -> None:
        self._runs_stages = bool(stages)
        self._check_cases = check_cases
        self._heeds_config = bool(stages) or named_config is not None
        self._setups = Setups(named_config, stages)
        self._case_setups: dict[Path, Setup] = {}
        self._unchecked_cases: list[Path] = []
        self._case_problems: dict[Path, list[Problem]] = {}
        self._files: dict[str, FileState] = {}
        self._conversations = Conversations()
        self._scan_problems: list[Problem] = []
        self._queue = ReadQueue()
        self._span_bytes = 0
        self._cache: Cache | None = None
        self.has_changed = True
        self.favourite = ""
        """The file that the user is looking at: it is judged again first."""

    def preview(self, listings: Sequence[Listing]) -> None:
        """Read the newest bit here and without stages, so that the first content waits for no table or queue."""
        self.refresh(listings)
        if not self._queue:
            return
        runs_stages, self._runs_stages = self._runs_stages, False
        for make_job in (partial(self._reading_job, is_hurried=True), self._assembly_job):
            if job := make_job():
                job.finish(job.run())
        self._runs_stages = runs_stages
        self._queue.put_in_front([each for file in self._files.values() for each in self._judge_again(file)])

    @contextmanager
    def recalling(self, roots: Sequence[Path]) -> Iterator[None]:
        """Opens the cache for the first refresh. The collector never sees what is recalled, which has no cycles."""
        from tracetui.workspace.index.cache.recall import open_cache

        gc.disable()
        try:
            self._cache = cache = open_cache(roots)
            # What it has for the files that were previewed, and so for their neighbours, is loaded at once.
            for file in self._files.values():
                if cache:
                    cache.shelf(file.setup)
            yield
        finally:
            gc.freeze()
            gc.enable()

    def refresh(self, listings: Sequence[Listing]) -> None:
        """Take in what is on disk, and queue whatever is new or has to be judged again."""
        self._setups.expire()
        listings = without_overlap(listings)
        gone = set(self._files).difference(*(listing.traces for listing in listings))
        due = [each for listing in listings for each in self._take_listing(listing)]
        for path in gone:
            self._conversations.update(removed=self._files.pop(path).sightings())
            self.has_changed = True
        due.sort(key=lambda each: (each.file.path == self.favourite, each.file.stamp.modified_ns))
        self._queue.put_in_front(due)
        problems = [problem for listing in listings for problem in listing.problems]
        problems += self._setups.problems if self._heeds_config else []
        self.has_changed |= problems != self._scan_problems
        self._scan_problems = problems
        self._save()

    def next_job(self, *, eagerly: bool = False) -> Job | None:
        """`eagerly` assembles spans before all files have been read, at the price of doing some twice."""
        if self._check_cases and self._unchecked_cases and not self._queue:
            return self._cases_job(self._check_cases, self._unchecked_cases.pop())
        may_assemble = not self._queue.is_busy or (eagerly and not self._conversations.is_assembling)
        if may_assemble and (job := self._assembly_job()):
            return job
        return self._reading_job() if self._queue else None

    @property
    def is_busy(self) -> bool:
        return self._queue.is_busy or bool(self._conversations.waiting)

    @property
    def progress(self) -> float | None:
        if not self.is_busy:
            return None
        unassembled = self._span_bytes * self._conversations.share_waiting * _SHARE_OF_ASSEMBLY
        return max(0, self._queue.bytes_done - unassembled) / (self._queue.bytes_in_all + 1)

    @property
    def bytes_waiting(self) -> int:
        return self._queue.bytes_waiting

    def snapshot(self) -> Snapshot:
        self.has_changed = False
        if not self.is_busy:
            self._queue.bytes_done = self._span_bytes = 0
        files = self._files
        problems = [*self._scan_problems, *self._conversations.problems()]
        problems += [problem for found in self._case_problems.values() for problem in found]
        problems += [file.problem for file in files.values() if file.problem]
        dialogues, folded = newest_first(files, self._conversations.summaries())
        return Snapshot(
            dialogues=dialogues,
            count=sum(not listed.replaced_by for listed in dialogues),
            folded=folded,
            problems=tuple(sorted(set(problems), key=str)),
            file_times={each.path: files[each.path].stamp.modified_ns for each in problems if each.path in files},
            progress=self.progress,
        )

    def _take_listing(self, listing: Listing) -> list[Due]:
        due: list[Due] = []
        own = self._setups.for_folder(listing.folder, listing)
        if own is not self._case_setups.get(listing.folder) and (own.cases or listing.folder in self._case_setups):
            self._case_setups[listing.folder] = own
            self._unchecked_cases.append(listing.folder)
        setups: dict[str, Setup] = {}
        traces: Iterable[tuple[str, tuple[Stamp, Certainty]]] = listing.traces.items()
        if self._cache and len(self._files) < len(listing.traces) / 2:
            traces = sorted(traces, key=lambda item: item[1][0].modified_ns, reverse=True)  # as the cache has them
        for path, (stamp, certainty) in traces:
            folder = path[: path.rfind(os.sep) + 1]
            if folder not in setups:
                setups[folder] = self._setups.for_folder(Path(folder), listing)
            if self._cache and (recalled := self._cache.recall_file(path, stamp, certainty, setups[folder])):
                self._put_recalled(recalled)
                continue
            file = self._files.get(path) or self._files.setdefault(
                path, FileState(path, certainty, stamp, setups[folder])
            )
            file.stamp = stamp
            if file.setup is not setups[folder]:
                file.setup = setups[folder]
                due += self._judge_again(file)
            if file.claim_opening():
                due.append(Due(file, None))
        return due

    def _put_recalled(self, file: FileState) -> None:
        if previewed := self._files.get(file.path):
            self._queue.drop(previewed)
            self._conversations.update(removed=previewed.sightings())
        self._files[file.path], self.has_changed = file, True
        for portion in file.shown.values():
            if portion.sightings:
                self._conversations.update(added=portion.sightings)

    def _save(self) -> None:
        if self._cache:
            self._cache.save(self._queue.files(), is_done=not self.is_busy)

    def _judge_again(self, file: FileState) -> list[Due]:
        self._conversations.update(added=file.sightings())
        return [Due(file, piece) for piece, portion in sorted(file.latest.items()) if portion.summaries]

    def _reading_job(self, *, is_hurried: bool = False) -> Job:
        batch = self._queue.take()
        tasks = [self._task(each)._replace(is_hurried=is_hurried) for each in batch]
        return Job(partial(read_tasks, tasks), partial(self._take_in, batch, tasks), partial(self._retry, batch, tasks))

    def _task(self, due: Due) -> ReadTask:
        file = due.file
        bookmark = None if due.piece else file.start_opening()
        is_whole = file.keep_whole or file.whole_at == file.stamp
        return ReadTask(
            file.path, file.certainty, self._setup_to_run(file), due.piece, bookmark, file.encoding, is_whole
        )

    def _setup_to_run(self, file: FileState) -> Setup | None:
        return file.setup if self._runs_stages else None

    def _take_in(self, batch: list[Due], tasks: list[ReadTask], outcomes: list[Outcome]) -> None:
        self.has_changed = True
        due: list[Due] = []
        for each, task, outcome in zip(batch, tasks, outcomes, strict=True):
            if self._files.get(task.path) is each.file:
                due[:0] = self._take_outcome(each.file, task, outcome)
                if self._cache:
                    self._cache.note_file(each.file)
        self._queue.finish(batch, due)
        self._save()

    def _take_outcome(self, file: FileState, task: ReadTask, outcome: Outcome) -> list[Due]:
        cut, portion = outcome
        due: list[Due] = []
        shown = file.shown
        if cut:
            file.begin(cut)
            due += [Due(file, piece) for piece in reversed(cut.pieces[1:])]
        if portion and (portion.piece in file.awaited or portion.piece in file.latest):
            replaced = file.latest.get(portion.piece)
            file.add(portion)
            self._span_bytes += portion.piece.end - portion.piece.start if portion.sightings else 0
            if file.shown is file.latest:
                self._conversations.update(added=portion.sightings, removed=replaced.sightings if replaced else ())
            if portion.summaries and task.setup is not self._setup_to_run(file):
                due.append(Due(file, portion.piece))
        file.settle()
        if file.shown is not shown:
            gone = [sighting for old in shown.values() for sighting in old.sightings]
            self._conversations.update(added=file.sightings(), removed=gone)
        if file.claim_opening():
            due.append(Due(file, None))
        return due

    def _retry(self, batch: list[Due], tasks: list[ReadTask], cause: str | Phrase) -> None:
        """A worker died. Find the file that killed it by reading each one alone."""
        if batch[0].alone:
            self._take_in(batch, tasks, [failed(tasks[0], cause)])
        else:
            self._queue.finish(batch, (each._replace(alone=True) for each in batch))

    def _cases_job(self, check_cases: Callable[[Setup], list[Problem]], folder: Path) -> Job:
        def finish(problems: list[Problem]) -> None:
            self._case_problems[folder], self.has_changed = problems, True

        return Job(
            partial(check_cases, self._case_setups[folder]), finish, lambda why: finish([Problem(str(folder), why)])
        )

    def _assembly_job(self) -> Job | None:
        conversations: list[AssemblyTask] = []
        while not conversations and (taken := self._conversations.take(is_early=self._queue.is_busy)):
            for key, sightings in taken:
                file = self._files[min(sighting.place.path for sighting in sightings)] if sightings else None
                task = AssemblyTask(key, sightings, self._setup_to_run(file) if file else None)
                if self._cache and (recalled := self._cache.recall_conversation(task)):
                    self._finish_conversation(task, recalled)
                else:
                    conversations.append(task)
        if not conversations:
            return None
        finish = partial(self._take_assembled, conversations)
        size = sum(place.size for place in {seen.place for each in conversations for seen in each.sightings})
        run = partial(assemble_conversations, conversations)
        return Job(run, finish, lambda why: finish([why] * len(conversations)), size)

    def _take_assembled(self, conversations: list[AssemblyTask], results: list[Assembled]) -> None:
        for task, result in zip(conversations, results, strict=True):
            self._finish_conversation(task, result)
            if self._cache and isinstance(result, list):
                self._cache.note_conversation(task, result)
        self._save()

    def _finish_conversation(self, task: AssemblyTask, result: Assembled) -> None:
        self.has_changed = True
        key, sightings, _ = task
        if isinstance(result, list):
            # These have copies of the places, and there may be one for every span.
            known = {seen.place: seen.place for seen in sightings}
            summaries = [each._replace(places=tuple(map(known.__getitem__, each.places))) for each in result]
            self._conversations.finish(key, summaries)
        else:
            self._conversations.finish(key, Problem(sightings[0].place.path if sightings else "", result))
