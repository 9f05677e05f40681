"""Two sets of runs side by side."""

import difflib
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from operator import attrgetter
from statistics import fmean
from typing import Literal, TypeAlias

from tracetui.locale import Phrase
from tracetui.regression.compare.contrast import Contrast, of_means, of_rates
from tracetui.regression.compare.observation import MEASURES, Observation
from tracetui.regression.judge.tally import Tally

Section: TypeAlias = Literal["passed", "cases", "failures", "findings", "measures", "tools"]
Runs: TypeAlias = Sequence[Observation]
Sides: TypeAlias = tuple[Runs, Runs]

_PASSED = attrgetter("passed")
_PROMPT_PIECE = re.compile(r"\n|(?<=[.!?]) +")


@dataclass(frozen=True, slots=True)
class Row:
    section: Section
    name: str
    values: tuple[Tally, Tally] | tuple[float | None, float | None]
    """In how many runs it held, or its mean for a run."""
    contrast: Contrast
    concerned: Sides
    """The runs that failed, that had the cause, or else all; the largest first for a mean."""

    @property
    def outcome(self) -> str:
        """`better` and `worse` where there is such a thing; otherwise the contrast's standing."""
        standing = self.contrast.standing
        if standing not in ("higher", "lower") or self.section in ("measures", "tools"):
            return standing
        return "better" if (standing == "higher") == (self.section in ("passed", "cases")) else "worse"


@dataclass(frozen=True, slots=True)
class Comparison:
    names: tuple[str, str]
    sides: Sides
    notes: tuple[Phrase, ...]
    """What a pass means here, and what was left out."""
    rows: tuple[Row, ...]
    prompts: dict[str, list[str]]
    """The lines of a diff, for each agent whose usual prompt changed."""

    @property
    def is_worse(self) -> bool:
        """A new cause does not outweigh a better pass rate, but a case that broke does."""
        is_outweighed = self.rows[0].outcome == "better"
        return any(row.outcome == "worse" and (row.section == "cases" or not is_outweighed) for row in self.rows)


def compare(names: tuple[str, str], sides: Sides, notes: Sequence[Phrase]) -> Comparison:
    cases = list(dict.fromkeys(run.case for side in sides for run in side if run.case))
    tools = sorted({tool for side in sides for run in side for tool in run.calls})
    measures = [name for name in MEASURES if any(name in run.measures for side in sides for run in side)]
    rows = (
        _rate("passed", "", sides, 1, _PASSED),
        *(_rate("cases", case, _of_case(case, sides), len(cases), _PASSED) for case in cases if len(cases) > 1),
        *_causes("failures", sides, lambda run: run.failures),
        *_causes("findings", sides, lambda run: run.findings),
        *(_mean("measures", name, sides, len(measures)) for name in measures),
        *(_mean("tools", tool, sides, len(tools)) for tool in tools),
    )
    return Comparison(names, sides, tuple(notes), rows, dict(_prompt_changes(sides)))


def _where(sides: Sides, holds: Callable[[Observation], object]) -> Sides:
    return [run for run in sides[0] if holds(run)], [run for run in sides[1] if holds(run)]


def _of_case(case: str, sides: Sides) -> Sides:
    return _where(sides, lambda run: run.case == case)


def _rate(section: Section, name: str, sides: Sides, rivals: int, holds: Callable[[Observation], bool]) -> Row:
    # A run that matches no case has failed one of them, and must still count.
    [(commonest, _)] = Counter(run.case for side in sides for run in side if run.case).most_common(1) or [("", 0)]
    outcomes: dict[str, tuple[list[bool], list[bool]]] = defaultdict(lambda: ([], []))
    for number, side in enumerate(sides):
        for run in side:
            outcomes[run.case or commonest][number].append(holds(run))
    cases = [(Tally(len(a), sum(a)), Tally(len(b), sum(b))) for a, b in outcomes.values()]
    before, after = (Tally.of_all(side) for side in zip(*cases, strict=True))
    concerned = _where(sides, lambda run: holds(run) != (section in ("passed", "cases")))
    return Row(section, name, (before, after), of_rates(cases, rivals), concerned)


def _causes(section: Section, sides: Sides, causes_of: Callable[[Observation], dict[Hashable, str]]) -> list[Row]:
    labels = {cause: label for side in sides for run in side for cause, label in causes_of(run).items()}

    def row(cause: Hashable) -> Row:
        return _rate(section, labels[cause], sides, len(labels), lambda run: cause in causes_of(run))

    return sorted(map(row, labels), key=lambda row: (row.contrast.chance or 1, -sum(map(len, row.concerned))))


def _mean(section: Section, name: str, sides: Sides, rivals: int) -> Row:
    def value(run: Observation) -> float:
        return run.calls[name] if section == "tools" else run.measures[name]

    recorded = _where(sides, lambda run: section == "tools" or name in run.measures)
    first, second = (sorted(side, key=value, reverse=True) for side in recorded)
    before, after = list(map(value, first)), list(map(value, second))
    means = fmean(before) if before else None, fmean(after) if after else None
    return Row(section, name, means, of_means(before, after, rivals), (first, second))


def _prompt_changes(sides: Sides) -> Iterator[tuple[str, list[str]]]:
    for agent in dict.fromkeys(agent for side in sides for run in side for agent in run.prompts):
        used = (Counter(run.prompts[agent] for run in side if agent in run.prompts) for side in sides)
        before, after = (_PROMPT_PIECE.split(texts.most_common(1)[0][0]) if texts else [] for texts in used)
        if before != after:
            yield agent, list(difflib.unified_diff(before, after, lineterm="", n=1))[3:]
