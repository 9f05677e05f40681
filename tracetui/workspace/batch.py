"""Reading files and folders once, for the commands that print."""

import os
import threading
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from pathlib import Path

from tracetui.model import Dialogue
from tracetui.workspace.index.index import Index
from tracetui.workspace.index.loading import Loader
from tracetui.workspace.index.setup import Stage
from tracetui.workspace.index.snapshot import Listed, Snapshot
from tracetui.workspace.problem import Problem
from tracetui.workspace.review.store import Reviews
from tracetui.workspace.scan import Listing, scan
from tracetui.workspace.trials.comparison import Comparison

# Below this, starting processes takes longer than the reading that they would share.
_PARALLEL_FROM_BYTES = 6 * 2**20
_MOST_WORKERS = 8


def read_all(
    paths: Sequence[Path | Listing],
    named_config: Path | None = None,
    stages: tuple[Stage, ...] = (),
    *,
    may_start_workers: bool = False,
    uses_cache: bool = False,
    on_progress: Callable[[float], None] = lambda _: None,
) -> Snapshot:
    """A worker imports the main script anew, so none is started inside a user's program."""
    roots = [path.folder if isinstance(path, Listing) else path for path in paths]
    index = Index(named_config, stages)
    listings = [path if isinstance(path, Listing) else scan(path) for path in paths]
    with index.recalling(roots) if uses_cache else nullcontext():
        index.refresh(listings)
    if may_start_workers and index.bytes_waiting > _PARALLEL_FROM_BYTES:
        _read_in_parallel(index, on_progress)
    while job := index.next_job():
        job.finish(job.run())
        on_progress(index.progress or 1)
    return Comparison(is_shared=True).attach(Reviews(roots).attach(index.snapshot()))


def in_path_order(snapshot: Snapshot) -> list[Listed]:
    """The dialogues that count, by path and then by their place in the file."""
    return sorted(snapshot.current, key=lambda listed: listed.summary.position)


def read_dialogues(
    paths: Sequence[Path | Listing], *, needs_content: bool = True
) -> tuple[list[Dialogue], list[Problem]]:
    """Every dialogue, in path order, and what was left out. The config plays no part."""
    snapshot = read_all(paths)
    problems = snapshot.left_out(needs_content=needs_content)
    return [dialogue for _, dialogue in Loader().load_each(in_path_order(snapshot), problems.append)], problems


def _read_in_parallel(index: Index, on_progress: Callable[[float], None]) -> None:
    from tracetui.workspace.index.dispatch import Dispatcher
    from tracetui.workspace.workers import Workers

    done = threading.Event()
    with Workers(min(os.cpu_count() or 1, _MOST_WORKERS)) as workers:
        workers.fork(workers.count)
        dispatcher = Dispatcher(index, workers, done.set)
        while True:
            done.clear()
            dispatcher.advance()
            if index.progress is None:
                return
            on_progress(index.progress)
            done.wait(0.2)
