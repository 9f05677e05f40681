"""One quantity in two sets of runs: whether chance could explain the difference, and how many runs would tell."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, count
from math import ceil, sqrt
from statistics import NormalDist, fmean, pvariance
from typing import Literal, TypeAlias

from tracetui.regression.judge.tally import SIGNIFICANCE, Tally, chance_of_drop

Trend: TypeAlias = Literal["higher", "lower", "unsettled", "same", "unrecorded"]

_POWER = 0.8
_MOST_FOR_EXACT_TEST = 14
_NORMAL = NormalDist()


@dataclass(frozen=True, slots=True)
class Contrast:
    standing: Trend
    """Of the second set. `higher` and `lower` are beyond chance."""
    chance: float | None = None
    """The p-value."""
    more_runs: int | None = None
    """On each side, for an 80% chance to settle a difference of the size that was seen."""


def of_rates(cases: Sequence[tuple[Tally, Tally]], rivals: int = 1) -> Contrast:
    """Each case is compared with itself, before and after, so that more runs of a hard one make no side worse.

    `rivals` is how many such questions are asked together: among many, one would stand out by chance.
    """
    if not (shared := [(before, after) for before, after in cases if before.runs and after.runs]):
        return Contrast("unrecorded")
    weights = [before.runs * after.runs / (before.runs + after.runs) for before, after in shared]
    level, gap = SIGNIFICANCE / rivals, fmean([after.rate - before.rate for before, after in shared], weights)
    if abs(gap) < 1e-12:
        return Contrast("same")
    if (chance := chance_of_drop(pair if gap > 0 else pair[::-1] for pair in shared)) <= level:
        return Contrast("higher" if gap > 0 else "lower", chance)
    sides = [Tally.of_all(side) for side in zip(*shared, strict=True)]
    # The second term allows for the exact test, which needs more runs than the normal curve suggests.
    needed = _runs_needed(sum(side.rate * (1 - side.rate) for side in sides), abs(gap), level) + 2 / abs(gap)
    return Contrast("unsettled", chance, _more(max(needed, _fewest_runs(level)), *(side.runs for side in sides)))


def of_means(before: Sequence[float], after: Sequence[float], rivals: int = 1) -> Contrast:
    """A two-sided permutation test: exact for a few runs, and by the normal curve for more."""
    if not (before and after):
        return Contrast("unrecorded")
    level, pooled, gap = SIGNIFICANCE / rivals, [*before, *after], fmean(after) - fmean(before)
    if abs(gap) <= 1e-9 * max(map(abs, pooled)):
        return Contrast("same")
    if len(pooled) <= _MOST_FOR_EXACT_TEST:
        middle = fmean(pooled)
        seen = abs(fmean(after) - middle) * (1 - 1e-9)
        chance = fmean(abs(fmean(drawn) - middle) >= seen for drawn in combinations(pooled, len(after)))
    else:
        spread = sqrt(pvariance(pooled) * len(pooled) / (len(pooled) - 1) * (1 / len(before) + 1 / len(after)))
        chance = 2 * _NORMAL.cdf(-abs(gap) / spread)
    if chance <= level:
        return Contrast("higher" if gap > 0 else "lower", chance)
    needed = _runs_needed(pvariance(before) + pvariance(after), abs(gap), level / 2) + _NORMAL.inv_cdf(level / 2) ** 2
    return Contrast("unsettled", chance, _more(needed, len(before), len(after)))


def _runs_needed(variance: float, gap: float, level: float) -> float:
    return (_NORMAL.inv_cdf(1 - level) + _NORMAL.inv_cdf(_POWER)) ** 2 * variance / gap**2


def _fewest_runs(level: float) -> int:
    """With fewer, not even all against none is beyond chance."""
    return next(runs for runs in count(1) if chance_of_drop([(Tally(runs, 0), Tally(runs, runs))]) <= level)


def _more(needed: float, *runs: int) -> int:
    return max(1, ceil(needed) - min(runs))
