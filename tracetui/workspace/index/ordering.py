"""The list of dialogues: each counted once, numbered within its file, newest first or in another order."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from operator import itemgetter
from typing import Any, NamedTuple

from tracetui.analysis.cost import cost_of
from tracetui.model import Severity
from tracetui.workspace.index.dialogue_summary import DialogueSummary
from tracetui.workspace.index.file_state import FileState
from tracetui.workspace.index.snapshot import Folded, Listed
from tracetui.workspace.index.versions import later_versions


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
    totals, numbers = Counter(summary.path for summary in summaries), Counter[str]()
    listed = []
    for summary in summaries:
        file = files[summary.path]
        numbers[file.path] += 1
        number = numbers[file.path] if totals[file.path] > 1 else 0
        time = max([modified.get(place.path, 0) for place in summary.places])
        newer = later.get(summary.position) if later else None
        listed.append(Listed(summary, number, time, file.setup, newer.path if newer else "", file.is_stale))
    listed.sort(key=lambda each: (each.modified_ns, each.summary.places[-1], each.summary.ordinal), reverse=True)
    return tuple(listed), folded


def _cost(summary: DialogueSummary) -> float | None:
    return cost_of(summary.spending).dollars


def _trouble(summary: DialogueSummary) -> tuple[int, int]:
    """A failed case weighs as an error does, and a dialogue that could not be checked as a warning."""
    ranks = [finding.severity.rank for finding in summary.findings]
    outcome = summary.verdict.outcome if summary.verdict else ""
    ranks += [Severity.ERROR.rank] * (outcome == "fail")
    ranks += [Severity.WARNING.rank] * bool(summary.doubt or outcome == "unchecked")
    worst = min(ranks, default=len(Severity))
    return -worst, ranks.count(worst)


_MEASURES: dict[str, Callable[[DialogueSummary], Any]] = {
    "arrival": lambda _: 0,
    "time": lambda summary: summary.started,
    "severity": _trouble,
    "length": lambda summary: (summary.turns, len(summary.trail.said)),
    "duration": lambda summary: summary.duration,
    "cost": _cost,
}
SORTS = tuple(_MEASURES)


class Order(NamedTuple):
    by: str = "arrival"
    is_reversed: bool = False

    def sorted(self, dialogues: Sequence[Listed]) -> list[Listed]:
        """The greatest first, or if reversed the least. Those that lack the measure come last either way."""
        measured = [(_MEASURES[self.by](listed.summary), listed) for listed in dialogues]
        known = sorted((each for each in measured if each[0] is not None), key=itemgetter(0), reverse=True)
        unknown = [listed for measure, listed in measured if measure is None]
        return [listed for _, listed in known[:: -1 if self.is_reversed else 1]] + unknown
