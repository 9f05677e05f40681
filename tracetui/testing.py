"""Regression cases in pytest, or any other Python code."""

import os
from pathlib import Path

from tracetui.locale import phrase
from tracetui.model.files import InputError
from tracetui.regression.drive.child import freeze
from tracetui.regression.drive.freezer import Freezer, ToolError
from tracetui.regression.judge.verdict import Difference, Verdict
from tracetui.workspace.index.setup import config_for
from tracetui.workspace.suites.cases import suite_at
from tracetui.workspace.suites.runs import judge_recorded, read_runs, unreadable

__all__ = ["Difference", "Freezer", "InputError", "ToolError", "Verdict", "assert_passes", "freeze", "judge"]


def judge(cases: str | os.PathLike[str], *runs: str | os.PathLike[str], skip_unrelated: bool = False) -> list[Verdict]:
    """A verdict for each run in these files or folders.

    `cases` is a case file, a folder of them or an ADK eval set. Raises `InputError` if a file cannot be read, if there
    is no run, or if a run does not match exactly one case: a test that judges nothing must not pass.
    `skip_unrelated` passes over dialogues that match no case, and files that are no trace.
    """
    config = config_for(Path(cases))
    suite, problems = suite_at(Path(cases), config)
    results = judge_recorded(suite, read_runs([Path(run) for run in runs]), config, skip_unrelated=skip_unrelated)
    if faults := [*unreadable(problems), *results.owed()]:
        raise InputError("\n".join(map(str, faults)))
    if not results.verdicts:
        raise InputError(phrase("test.no-run-given"))
    return results.verdicts


def assert_passes(cases: str | os.PathLike[str], *runs: str | os.PathLike[str], skip_unrelated: bool = False) -> None:
    """Like `judge`, but raises `AssertionError` with every difference if a run fails."""
    __tracebackhide__ = True
    if failed := [verdict for verdict in judge(cases, *runs, skip_unrelated=skip_unrelated) if not verdict.passed]:
        raise AssertionError("\n".join(map(str, failed)))
