"""Reading runs and having them judged: recorded ones, and those that the user's agent makes on demand."""

import re
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

from tracetui.model import Config, Dialogue, Step
from tracetui.regression.casefile.case import Case
from tracetui.regression.compare.baseline import is_baseline
from tracetui.regression.drive.agent_process import STDOUT, TRACE, run_agent
from tracetui.regression.judge.fixtures import strays
from tracetui.regression.judge.judging import judge, without_secrets
from tracetui.regression.judge.results import Report
from tracetui.regression.judge.suite import Suite
from tracetui.regression.judge.verdict import Difference, Verdict
from tracetui.workspace.batch import read_dialogues
from tracetui.workspace.problem import Problem
from tracetui.workspace.scan import Certainty, Listing, scan
from tracetui.workspace.suites.cases import is_eval_set


def read_runs(paths: Sequence[Path]) -> Iterator[Dialogue | Problem]:
    """Each file on its own, so that runs which reuse a session id never merge."""
    seen = set()
    for root in paths:
        listing = scan(root)
        yield from listing.problems
        for name, (stamp, certainty) in sorted(listing.traces.items()):
            path = Path(name)
            # An eval set in a folder is what was expected, not what happened.
            is_expectation = is_eval_set(path) and certainty is not Certainty.NAMED
            if not (is_expectation or path.resolve() in seen or is_baseline(path)):
                seen.add(path.resolve())
                dialogues, problems = read_dialogues([Listing(listing.folder, {name: (stamp, certainty)})])
                yield from dialogues
                yield from problems


def judge_recorded(suite: Suite, paths: Sequence[Path], config: Config) -> tuple[Report, list[Problem]]:
    report, problems = Report([case.id for case in suite.cases]), []
    for run in read_runs(paths):
        if isinstance(run, Problem):
            problems.append(run)
        elif len(cases := suite.cases_for(run)) == 1:
            report.verdicts.append(judge(cases[0], run, config))
        else:
            report.leave_unjudged(run, tuple(case.id for case in cases))
    return report, problems


@dataclass(frozen=True, slots=True)
class Driver:
    """The user's agent."""

    command: str
    timeout: float
    keep: Path | None = None
    """The folder that the traces are saved under."""

    def try_case(self, case: Case, number: int, config: Config) -> tuple[Verdict, bool]:
        """The verdict on one new run, and whether the agent reached a real system."""
        with tempfile.TemporaryDirectory(prefix="tracetui-", ignore_cleanup_errors=True) as scratch:
            folder = Path(scratch)
            fault = run_agent(self.command, case, folder, self.timeout)
            trace = folder / (TRACE if (folder / TRACE).exists() else STDOUT)
            dialogues, problems = read_dialogues([trace]) if trace.stat().st_size else ([], [])
            source = self._kept(trace, case) if self.keep and dialogues else f"run {number}"
        real = without_secrets(tuple(stray for run in dialogues for stray in strays(case, run, config))[:1], dialogues)
        if fault := fault or _trace_fault(dialogues, problems):
            crash = without_secrets((Difference("run", fault),), dialogues)
            return Verdict(case=case.id, source=source, differences=real + crash), bool(real)
        verdict = judge(case, _joined(dialogues), config)
        return replace(verdict, source=source, dialogue="", differences=real + verdict.differences), bool(real)

    def _kept(self, trace: Path, case: Case) -> str:
        """In a folder named after the case, where `tracetui test` matches it again. Nothing is replaced."""
        folder = (self.keep or Path()).joinpath(*(re.sub(r"^\.|[^\w. -]", "_", part) for part in case.id.split("/")))
        folder.mkdir(parents=True, exist_ok=True)
        path = next(path for number in count(1) if not (path := folder / f"run-{number}.json").exists())
        shutil.copyfile(trace, path)
        return str(path)


def _trace_fault(dialogues: list[Dialogue], problems: list[Problem]) -> str:
    if broken := [problem for problem in problems if problem.state != "skipped" or not dialogues]:
        return f"the agent's trace cannot be read: {broken[0].cause}"
    return "" if dialogues else "the agent wrote no trace, neither to stdout nor to `trace_file`"


def _joined(dialogues: list[Dialogue]) -> Dialogue:
    """An SDK that is given no session id writes a trace for each turn."""
    if len(dialogues) == 1:
        return dialogues[0]
    steps = tuple(step for number, dialogue in enumerate(dialogues) for step in _renamed(dialogue.steps, f"{number}."))
    return replace(dialogues[0], steps=steps)


def _renamed(steps: tuple[Step, ...], prefix: str) -> tuple[Step, ...]:
    return tuple(replace(step, id=prefix + step.id, steps=_renamed(step.steps, prefix)) for step in steps)
