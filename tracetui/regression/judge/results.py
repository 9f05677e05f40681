"""The outcome of a whole test: each case's runs, and the runs that no one case would take."""

from collections import defaultdict
from dataclasses import dataclass, field

from tracetui.model import Dialogue
from tracetui.regression.compare.stats import Tally
from tracetui.regression.judge.verdict import Difference, Verdict


@dataclass(frozen=True, slots=True)
class Unjudged:
    source: str
    dialogue: str
    cases: tuple[str, ...]
    """Empty if the run matches no case."""

    @property
    def reason(self) -> str:
        if not self.cases:
            return "matches no case"
        return f"matches {' and '.join(self.cases)}; put it in a folder named after one, or give them `match` patterns"


@dataclass(slots=True)
class Report:
    cases: list[str]
    verdicts: list[Verdict] = field(default_factory=list)
    unjudged: list[Unjudged] = field(default_factory=list)
    was_cut_short: bool = False

    def leave_unjudged(self, dialogue: Dialogue, cases: tuple[str, ...]) -> None:
        self.unjudged.append(Unjudged(dialogue.source, dialogue.id, cases))

    def by_case(self) -> dict[str, list[Verdict]]:
        grouped = defaultdict(list)
        for verdict in self.verdicts:
            grouped[verdict.case].append(verdict)
        return {case: grouped[case] for case in self.cases}

    def tallies(self) -> dict[str, Tally]:
        return {case: Tally(len(runs), sum(run.passed for run in runs)) for case, runs in self.by_case().items()}

    def without_runs(self) -> list[Verdict]:
        """A case with no run does not pass."""
        cause = Difference(
            "run", "the test was stopped before this case" if self.was_cut_short else "no run matches this case"
        )
        return [Verdict(case=case, differences=(cause,)) for case, runs in self.by_case().items() if not runs]

    @property
    def passed(self) -> bool:
        is_ambiguous = any(run.cases for run in self.unjudged)
        return all(verdict.passed for verdict in self.verdicts) and not self.without_runs() and not is_ambiguous
