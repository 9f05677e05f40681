"""The list of dialogues: each counted once, numbered within its file, newest first."""

import os
from collections import Counter
from collections.abc import Collection, Mapping

from tracetui.workspace.index.dialogue_summary import DialogueSummary
from tracetui.workspace.index.order.versions import later_versions
from tracetui.workspace.index.snapshot import Folded, Listed
from tracetui.workspace.index.state.file_state import FileState


def newest_first(files: Mapping[str, FileState], assembled: list[DialogueSummary]) -> tuple[tuple[Listed, ...], Folded]:
    modified = {path: file.stamp.modified_ns for path, file in files.items()}
    summaries = [summary for file in files.values() if file.shown for summary in file.summaries()]
    summaries += sorted(
        (summary for summary in assembled if summary.path in files), key=lambda summary: summary.position
    )
    later = later_versions(summaries, modified)
    folded = Counter((path, newer.path) for (path, _, _), newer in later.items())
    if later:
        # A line that a later line continues is the same dialogue written again, not a version worth listing.
        summaries = [each for each in summaries if each.position not in later or later[each.position].path != each.path]
    paths = [summary.places[0].path for summary in summaries]
    totals, numbers = Counter(paths), Counter[str]()
    short_paths = _namesakes_apart(totals)
    listed = []
    for summary, path in zip(summaries, paths, strict=True):
        file, number = files[path], 0
        if totals[path] > 1:
            numbers[path] = number = numbers[path] + 1
        time = file.stamp.modified_ns
        if len(summary.places) > 1:
            time = max([modified.get(place.path, 0) for place in summary.places])
        newer = later.get(summary.position) if later else None
        replaced_by = newer.path if newer else ""
        listed.append(Listed(summary, number, time, file.setup, replaced_by, file.is_stale, short_paths.get(path, "")))
    listed.sort(key=lambda each: (each.modified_ns, each.summary.places[-1], each.summary.ordinal), reverse=True)
    return tuple(listed), folded


def _namesakes_apart(paths: Collection[str]) -> dict[str, str]:
    """For the files that share a name, their paths from the folder that they have in common."""
    names = [path.rpartition(os.sep)[2] for path in paths]
    if len(set(names)) == len(names):
        return {}
    namesakes: dict[str, list[str]] = {}
    for name, path in zip(names, paths, strict=True):
        namesakes.setdefault(name, []).append(path)
    starts = ((group, _shared_length(group)) for group in namesakes.values() if len(group) > 1)
    return {path: path[start:] for group, start in starts for path in group}


def _shared_length(paths: list[str]) -> int:
    return os.path.commonprefix(paths).rfind(os.sep) + 1  # noqa: RUF071 - `commonpath` refuses two drives
