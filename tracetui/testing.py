"""Regression cases in pytest, or any other Python code."""

import os
from pathlib import Path

from tracetui.model.files import InputError
from tracetui.regression.judge.verdict import Difference, Verdict
from tracetui.workspace.index.setup import config_for
from tracetui.workspace.suites.cases import suite_at
from tracetui.workspace.suites.runs import judge_recorded

__all__ = ["Difference", "InputError", "Verdict", "assert_passes", "judge"]


def judge(cases: str | os.PathLike[str], *runs: str | os.PathLike[str]) -> list[Verdict]:
    """A verdict for each run in these files or folders.

    `cases` is a case file, a folder of them or an ADK eval set. Raises `InputError` if a file cannot be read, if there
    is no run, or if a run does not match exactly one case: a test that judges nothing must not pass.
    """
    config = config_for(Path(cases))
    suite, problems = suite_at(Path(cases), config)
    report, run_problems = judge_recorded(suite, [Path(run) for run in runs], config)
    faults = [str(problem) for problem in (*problems, *run_problems) if problem.state != "skipped"]
    if faults := faults or [f"{run.source} {run.reason}" for run in report.unjudged]:
        raise InputError("\n".join(faults))
    if not report.verdicts:
        raise InputError("there is no run to judge")
    return report.verdicts


def assert_passes(cases: str | os.PathLike[str], *runs: str | os.PathLike[str]) -> None:
    """Like `judge`, but raises `AssertionError` with every difference if a run fails."""
    __tracebackhide__ = True
    if failed := [verdict for verdict in judge(cases, *runs) if not verdict.passed]:
        raise AssertionError("\n".join(map(str, failed)))
