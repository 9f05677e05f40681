"""The outcome of a whole test: each case's runs, and the runs that no one case would take."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Literal

from tracetui.locale import Phrase, phrase
from tracetui.regression.judge.tally import Tally
from tracetui.regression.judge.verdict import Difference, Verdict


@dataclass(frozen=True, slots=True)
class Unjudged:
    source: str
    dialogue: str
    reason: Phrase | str
    state: Literal["unmatched", "ambiguous", "error", "skipped"]
    """Only `skipped`, which the user asked for, leaves the test a pass."""

    def __str__(self) -> str:
        name = self.source if self.dialogue in self.source else f"{self.source} {self.dialogue}"
        return f"{name}: {self.reason}".replace("\n", "↵")


@dataclass(slots=True)
class Results:
    cases: list[str]
    verdicts: list[Verdict] = field(default_factory=list)
    unjudged: list[Unjudged] = field(default_factory=list)
    was_cut_short: bool = False

    def by_case(self) -> dict[str, list[Verdict]]:
        grouped = defaultdict(list)
        for verdict in self.verdicts:
            grouped[verdict.case].append(verdict)
        return {case: grouped[case] for case in self.cases}

    def tallies(self) -> dict[str, Tally]:
        return {case: Tally(len(runs), sum(run.passed for run in runs)) for case, runs in self.by_case().items()}

    def without_runs(self) -> list[Verdict]:
        """A case with no run does not pass."""
        cause = Difference("run", phrase("difference.stopped" if self.was_cut_short else "difference.no-run"))
        return [Verdict(case=case, differences=(cause,)) for case, runs in self.by_case().items() if not runs]

    def owed(self) -> list[Unjudged]:
        """The runs that should have been judged and were not."""
        return [run for run in self.unjudged if run.state != "skipped"]

    @property
    def has_unreadable(self) -> bool:
        return any(run.state == "error" for run in self.unjudged)

    @property
    def passed(self) -> bool:
        return all(verdict.passed for verdict in self.verdicts) and not self.without_runs() and not self.owed()
