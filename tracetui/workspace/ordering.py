"""The list of dialogues: each counted once, numbered within its file, newest first."""

from collections import Counter
from collections.abc import Mapping

from tracetui.workspace.entry import Entry
from tracetui.workspace.file_state import FileState
from tracetui.workspace.snapshot import Folded, Listed
from tracetui.workspace.versions import later_versions


def newest_first(files: Mapping[str, FileState], assembled: list[Entry]) -> tuple[tuple[Listed, ...], Folded]:
    modified = {path: file.stamp.modified_ns for path, file in files.items()}
    entries = [entry for file in files.values() if file.shown for entry in file.entries()]
    entries += sorted((entry for entry in assembled if entry.path in files), key=lambda entry: entry.position)
    later = later_versions(entries, modified)
    folded = Counter((path, newer.path) for (path, _, _), newer in later.items())
    if later:
        # A line that a later line continues is the same dialogue written again, not a version worth listing.
        entries = [each for each in entries if each.position not in later or later[each.position].path != each.path]
    totals, numbers = Counter(entry.path for entry in entries), Counter[str]()
    listed = []
    for entry in entries:
        file = files[entry.path]
        numbers[file.path] += 1
        number = numbers[file.path] if totals[file.path] > 1 else 0
        time = max([modified.get(place.path, 0) for place in entry.places])
        newer = later.get(entry.position) if later else None
        listed.append(Listed(entry, number, time, file.setup, newer.path if newer else "", file.is_stale))
    listed.sort(key=lambda each: (each.modified_ns, each.entry.places[-1], each.entry.ordinal), reverse=True)
    return tuple(listed), folded
