"""The opened folders, kept up to date on a background thread."""

import os
import pickle
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import ExitStack, suppress
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Self, TypeVar

from tracetui.model.files import InputError
from tracetui.workspace.first_look import first_look, new_index
from tracetui.workspace.scan import Listing, folder_of, scan
from tracetui.workspace.workers import Workers

if TYPE_CHECKING:
    from tracetui.locale import Phrase
    from tracetui.model.review import Mark
    from tracetui.workspace.index.index import Index
    from tracetui.workspace.index.loading import ReadAhead
    from tracetui.workspace.index.snapshot import Listed, Snapshot
    from tracetui.workspace.review.store import Reviews

Result = TypeVar("Result")

# Each worker costs some 40 MB.
_MOST_WORKERS = 2


def _scan_all(roots: Sequence[Path]) -> list[Listing]:
    return [scan(root) for root in roots]


class _Pace:
    """Spaces out a recurring task, so that in a huge folder it takes only a share of the time."""

    def __init__(self) -> None:
        self._finished = self._cost = 0.0

    def run(self, task: Callable[[], object]) -> None:
        started = time.thread_time(), time.monotonic()
        task()
        self._finished = time.monotonic()
        # Waiting for a slow mount counts, but not in full: waiting for the interpreter looks the same.
        self._cost = max(time.thread_time() - started[0], (self._finished - started[1]) / 4)

    def wait(self, least: float, times_cost: float) -> float:
        """Seconds until it is due again."""
        return self._finished + max(least, self._cost * times_cost) - time.monotonic()


class LiveWorkspace:
    def __init__(self, roots: Sequence[Path], named_config: Path | None = None) -> None:
        self.roots = roots
        self.favourite = ""
        """The file that the user is looking at."""
        self.read_ahead: ReadAhead = {}
        self.named_config = named_config
        self._wake, self._go_on, self._stop = threading.Event(), threading.Event(), threading.Event()
        self._is_hinted = False
        self._watched_trees: set[Path] = set()
        self._publishing = threading.Lock()
        self._exit = ExitStack()
        self.workers = Workers(min(os.cpu_count() or 1, _MOST_WORKERS))

    @cached_property
    def reviews(self) -> "Reviews":
        from tracetui.workspace.review.store import Reviews

        return Reviews(self.roots)

    def __enter__(self) -> Self:
        self._exit.enter_context(self.workers)
        for event in (self._wake, self._go_on, self._stop):
            self._exit.callback(event.set)
        # A worker reads the newest files while this process is still importing the screen. It has to start
        # now in any case: the first process needs the real stderr, which the screen takes over.
        self._first_look = self.compute(partial(first_look, self.roots, self.named_config))
        return self

    def __exit__(self, *_: object) -> None:
        self._exit.close()

    def start(self, on_snapshot: Callable[["Snapshot"], object], on_failure: Callable[[Exception], object]) -> None:
        """Give a first snapshot, of the newest file. The callbacks are called on the background thread."""

        from tracetui.workspace.trials.comparison import Comparison

        comparison = Comparison()
        self._on_snapshot: Callable[[Snapshot], object] = lambda snapshot: on_snapshot(comparison.attach(snapshot))

        def run() -> None:
            try:
                self._keep_up()
            except Exception as error:
                if not self._stop.is_set():
                    on_failure(error)

        threading.Thread(target=run, name="index", daemon=True).start()

    def go_on(self) -> None:
        """The first snapshot is on the screen: read the rest, and keep watching."""
        self._go_on.set()

    def compute(self, work: Callable[[], Result]) -> Future[Result]:
        """Run picklable work in a worker. Always the same one, which keeps its tables loaded."""
        return self.workers.submit(0, work)

    def look_again(self) -> None:
        self._is_hinted = True
        self._wake.set()

    def add_marks(self, listed: "Listed", marks: Sequence["Mark"]) -> "Phrase | None":
        """As `Reviews.add`. A snapshot that has them is given before this returns."""
        with self._publishing:
            try:
                return self.reviews.add(listed, marks)
            finally:
                self._on_snapshot(self.reviews.attach_again())

    def _publish(self, snapshot: "Snapshot") -> None:
        with self._publishing:
            self._on_snapshot(self.reviews.attach(snapshot))

    def _take_others_marks(self) -> None:
        with self._publishing:
            if self.reviews.refresh():
                self._on_snapshot(self.reviews.attach_again())

    def _show_first_look(self) -> bytes:
        try:
            look = self._first_look.result()
        except InputError:  # the worker died; the index finds out on which file
            return b""
        self.read_ahead |= look.newest
        self._publish(look.snapshot)
        self._go_on.wait()
        return look.pickled_index

    def _first_index(self, scanning: _Pace, publishing: _Pace) -> "Index":
        """A worker scans the folders while this process loads the cache."""
        pickled_index = self._show_first_look()
        listings = self.compute(partial(_scan_all, self.roots))
        # A watch on a file ends at its first atomic replace, so watch its folder.
        self._watch({folder_of(root) for root in self.roots}, recursive=False)
        index = pickle.loads(pickled_index) if pickled_index else new_index(self.named_config)
        index.has_changed = True
        with index.recalling(self.roots), suppress(InputError):  # if the worker died, the scan is done here
            scanning.run(lambda: self._refresh(index, listings.result()))
            if not index.is_busy:
                publishing.run(lambda: self._publish(index.snapshot()))
        return index

    def _keep_up(self) -> None:
        scanning, publishing = _Pace(), _Pace()
        index = self._first_index(scanning, publishing)
        from tracetui.workspace.index.dispatch import Dispatcher

        self.workers.lower_priority()
        dispatcher = Dispatcher(index, self.workers, self._wake.set, eagerly=True)
        while not self._stop.is_set():
            self._wake.clear()
            # The timer alone serves network and WSL mounts, which send no events.
            # Workers get no new jobs during a scan, which in a huge folder takes longer than a job does.
            scan_pace = (0.05, 3) if self._is_hinted else (0.5, 60 if index.is_busy else 30)
            if scanning.wait(*scan_pace) <= 0:
                self._is_hinted = False
                index.favourite = self.favourite
                scanning.run(lambda: self._refresh(index, _scan_all(self.roots)))
                self._take_others_marks()
            dispatcher.advance()
            publish_pace = (0.15, 25) if index.is_busy else (0.02, 1)
            if index.has_changed and publishing.wait(*publish_pace) <= 0:
                publishing.run(lambda: self._publish(index.snapshot()))
            next_scan = scanning.wait(*scan_pace)
            self._wake.wait(min(next_scan, publishing.wait(*publish_pace)) if index.has_changed else next_scan)

    def _refresh(self, index: "Index", listings: list[Listing]) -> None:
        index.refresh(listings)
        # Only where it is needed: a recursive watch begins by visiting every file, and the screen stands still.
        if trees := {listing.folder for listing in listings if listing.has_subfolders} - self._watched_trees:
            self._watched_trees |= trees
            self._watch(trees, recursive=True)

    def _watch(self, folders: set[Path], *, recursive: bool) -> None:
        from tracetui.workspace.watch import watch

        if self._stop.is_set():
            return
        watcher = threading.Thread(target=watch, args=(folders, self.look_again, self._stop, recursive), daemon=True)
        watcher.start()
        # Its native code must not be running while the interpreter shuts down.
        self._exit.callback(watcher.join, 1)
        self._exit.callback(self._stop.set)
