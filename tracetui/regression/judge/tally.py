"""What several runs of one case say about it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import comb, sqrt

SIGNIFICANCE = 0.05
_Z = 1.96


@dataclass(frozen=True, slots=True)
class Tally:
    runs: int
    passed: int

    @staticmethod
    def of_all(tallies: Sequence["Tally"]) -> "Tally":
        return Tally(sum(tally.runs for tally in tallies), sum(tally.passed for tally in tallies))

    @property
    def rate(self) -> float:
        return self.passed / self.runs if self.runs else 0.0

    @property
    def interval(self) -> tuple[float, float]:
        """Where the true rate lies, with 95% confidence: Wilson's interval."""
        if not self.runs:
            return 0.0, 1.0
        middle, reach = self.passed + _Z**2 / 2, _Z * sqrt(self.passed * (1 - self.rate) + _Z**2 / 4)
        return max(0.0, (middle - reach) / (self.runs + _Z**2)), min(1.0, (middle + reach) / (self.runs + _Z**2))

    @property
    def state(self) -> str:
        if not self.runs:
            return "no run"
        if self.passed == self.runs:
            return "passing"
        if self.passed:
            return "flaky"
        return "consistently broken" if self.runs > 1 else "failing"

    def pass_k(self, k: int) -> float:
        """The chance that k runs all pass, as tau-bench estimates it: C(passed, k) / C(runs, k)."""
        return comb(self.passed, k) / comb(self.runs, k)

    def __str__(self) -> str:
        return f"{self.passed}/{self.runs}"


def mean_pass_k(tallies: list[Tally], k: int) -> float:
    """pass^k of a suite: the mean over its cases."""
    return sum(tally.pass_k(k) for tally in tallies) / len(tallies)


def is_worse(now: Tally, before: Tally) -> bool:
    """Whether chance alone is unlikely to explain the drop."""
    return chance_of_drop([(now, before)]) <= SIGNIFICANCE


def chance_of_drop(cases: Iterable[tuple[Tally, Tally]]) -> float:
    """Fisher's exact test, one-sided, on each case's runs now and before. Runs are shuffled only within their case."""
    chances, seen = [1.0], 0
    for now, before in cases:
        passed, runs = now.passed + before.passed, now.runs + before.runs
        ways, total = comb(runs, now.runs), [0.0] * (len(chances) + now.runs)
        for more in range(now.runs + 1):
            chance = comb(passed, more) * comb(runs - passed, now.runs - more) / ways
            for so_far, earlier in enumerate(chances if chance else ()):
                total[so_far + more] += earlier * chance
        chances, seen = total, seen + now.passed
    return min(1.0, sum(chances[: seen + 1]))
