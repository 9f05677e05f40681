"""Reading the paths that `show` and `check` are given, and saying what was left out."""

from collections.abc import Sequence
from pathlib import Path

from tracetui.cli.messages import progress_bar, report_problems, tell
from tracetui.locale import phrase, worded
from tracetui.workspace.batch import read_all
from tracetui.workspace.index.setup import Stage
from tracetui.workspace.index.snapshot import Snapshot


def read_paths(paths: Sequence[Path], config: Path | None, stages: tuple[Stage, ...] = ()) -> Snapshot:
    with progress_bar(worded("cli.reading")) as on_progress:
        return read_all(paths, config, stages, may_start_workers=True, uses_cache=bool(stages), on_progress=on_progress)


def report_left_out(snapshot: Snapshot, *, needs_content: bool) -> bool:
    """True if an input could not be read."""
    unreadable = report_problems(snapshot.left_out(needs_content=needs_content))
    if not snapshot.dialogues and not unreadable:
        tell(phrase("cli.no-dialogues"))
    return unreadable or (not snapshot.dialogues and bool(snapshot.problems))
