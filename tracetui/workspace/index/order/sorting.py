"""The orders that the user can put the list in."""

from collections.abc import Callable, Sequence
from operator import itemgetter
from typing import Any, NamedTuple

from tracetui.analysis.summary.cost import cost_of
from tracetui.model import Severity
from tracetui.workspace.index.dialogue_summary import DialogueSummary
from tracetui.workspace.index.snapshot import Listed


def _trouble(summary: DialogueSummary) -> tuple[int, int]:
    """A failed case weighs as an error does, and a dialogue that could not be checked as a warning."""
    ranks = [finding.severity.rank for finding in summary.own_findings]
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
    "cost": lambda summary: cost_of(summary.spending).dollars,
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
