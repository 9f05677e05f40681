"""The list of dialogues: each counted once, numbered within its file, newest first."""

from collections import Counter
from collections.abc import Mapping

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
    listed = []
    for summary, path in zip(summaries, paths, strict=True):
        file, number = files[path], 0
        if totals[path] > 1:
            numbers[path] = number = numbers[path] + 1
        time = file.stamp.modified_ns
        if len(summary.places) > 1:
            time = max([modified.get(place.path, 0) for place in summary.places])
        newer = later.get(summary.position) if later else None
        listed.append(Listed(summary, number, time, file.setup, newer.path if newer else "", file.is_stale))
    listed.sort(key=lambda each: (each.modified_ns, each.summary.places[-1], each.summary.ordinal), reverse=True)
    return tuple(listed), folded
