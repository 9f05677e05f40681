"""Calls, tokens, cost and latency, added up."""

import math
import statistics
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from tracetui.analysis.summary.cost import cost_of, dollars_label, tokens_in
from tracetui.locale import Phrase, numeral, phrase
from tracetui.model.outline import duration_label
from tracetui.workspace.index.dialogue_summary import DialogueSummary
from tracetui.workspace.search.terms import exact_filter

_BINS = 12
_HEIGHTS = "▁▂▃▄▅▆▇█"
_NOTHING = "–"


class Spread(NamedTuple):
    median: str = _NOTHING
    high: str = _NOTHING
    """The 95th percentile."""
    bins: tuple[int, ...] = ()
    """How many values lie in each equal step from zero to that percentile. The last also has those above it."""

    @property
    def chart(self) -> str:
        most = max(self.bins, default=0)
        return "".join(_HEIGHTS[math.ceil(count / most * len(_HEIGHTS)) - 1] if count else " " for count in self.bins)


@dataclass
class ToolTotals:
    name: str
    calls: int = 0
    failures: int = 0
    empties: int = 0
    latency: Spread = field(default_factory=Spread)

    @property
    def cells(self) -> list[str]:
        """To stand under `tool_headings`."""
        return [*map(numeral, (self.calls, self.failures, self.empties)), self.latency.median, self.latency.high]

    @property
    def search(self) -> str:
        return exact_filter("tool", self.name)


class Usage(NamedTuple):
    totals: list[Phrase]
    spreads: list[tuple[Phrase, Spread]]
    """Only of what was recorded."""


def tool_headings() -> list[str]:
    return [str(phrase(f"overview.column.{name}")) for name in ("calls", "failed", "empty", "median", "high")]


def in_columns(cells: Sequence[str]) -> str:
    """Right-aligned, for a terminal. Two cells stand under the last two of the tools' headings."""
    widths = [max(least, len(heading) + 1) for least, heading in zip((6, 6, 6, 9, 9), tool_headings(), strict=True)]
    return "".join(f" {cell}".rjust(width) for cell, width in zip(cells, widths[-len(cells) :], strict=True))


def tool_totals(summaries: Sequence[DialogueSummary]) -> list[ToolTotals]:
    tools: dict[str, ToolTotals] = {}
    durations: dict[str, list[float]] = {}
    for use in (use for summary in summaries for use in summary.tools):
        totals = tools.get(use.name) or tools.setdefault(use.name, ToolTotals(use.name))
        totals.calls += use.calls
        totals.failures += use.failures
        totals.empties += use.empties
        durations.setdefault(use.name, []).extend(use.durations)
    for name, totals in tools.items():
        totals.latency = spread_of(durations[name], duration_label)
    return sorted(tools.values(), key=lambda totals: (-totals.failures, -totals.empties, -totals.calls, totals.name))


def usage_of(summaries: Sequence[DialogueSummary]) -> Usage:
    """It loads the price list, if any tokens were counted."""
    spendings = [summary.spending for summary in summaries if summary.spending]
    costs = [cost.dollars for cost in map(cost_of, spendings) if cost.dollars is not None and not cost.unpriced]
    spreads = {
        "tokens": spread_of(
            [tokens_in(spending).total for spending in spendings], lambda count: numeral(count, ",.0f")
        ),
        "cost": spread_of(costs, dollars_label),
        "reply": spread_of([wait for each in summaries for wait in each.latency.replies], duration_label),
        "model": spread_of([wait for each in summaries for wait in each.latency.model_calls], duration_label),
        "dialogue": spread_of([each.duration for each in summaries if each.duration], duration_label),
    }
    recorded = [(phrase(f"overview.spread.{name}"), spread) for name, spread in spreads.items() if spread.bins]
    totals = _totals(summaries) if spendings else [phrase("overview.no-tokens")]
    if 0 < len(spendings) < len(summaries):
        totals.append(phrase("overview.some-without-tokens", count=len(summaries) - len(spendings)))
    if not any(spreads[name].bins for name in ("reply", "model", "dialogue")):
        totals.append(phrase("overview.no-times"))
    return Usage(totals, recorded)


def spread_of(values: Iterable[float], label: Callable[[float], str]) -> Spread:
    ordered = sorted(value for value in values if value >= 0)
    if not ordered:
        return Spread()
    high = ordered[math.ceil(len(ordered) * 0.95) - 1]
    bins = [0] * _BINS
    for value in ordered:
        bins[min(_BINS - 1, int(value / high * _BINS)) if high else 0] += 1
    return Spread(label(statistics.median(ordered)), label(high), tuple(bins))


def _totals(summaries: Sequence[DialogueSummary]) -> list[Phrase]:
    spending = [each for summary in summaries for each in summary.spending]
    tokens, cost = tokens_in(spending), cost_of(spending)
    unpriced = [model or phrase("overview.unnamed-model") for model in cost.unpriced]
    return [
        phrase("overview.input", tokens=tokens.input, cached=tokens.cache_read),
        phrase("overview.output", tokens=tokens.output, reasoning=tokens.reasoning),
        phrase("overview.cost", cost=str(cost)),
        *([phrase("overview.unpriced", models=unpriced)] if unpriced else []),
    ]
