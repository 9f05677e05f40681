"""Judging dialogues by the cases that lie in the opened folder."""

from functools import lru_cache
from pathlib import Path

from tracetui.locale import phrase
from tracetui.model import Dialogue, fleeting
from tracetui.regression.casefile.case import Case
from tracetui.regression.judge.judging import judge
from tracetui.regression.judge.suite import Suite
from tracetui.regression.judge.verdict import Difference, Verdict
from tracetui.workspace.index.setup import Setup, Stamps
from tracetui.workspace.problem import Problem
from tracetui.workspace.suites.cases import load_suite


def verdict_on(dialogue: Dialogue, setup: Setup, matched: tuple[str, ...] | None) -> Verdict | None:
    try:
        cases = cases_of(dialogue, setup, matched)
        # Where several cases fit, a failure of any is worth seeing.
        return min((judge(case, dialogue, setup.config) for case in cases), key=lambda each: each.passed, default=None)
    except Exception as error:  # it costs this verdict alone
        fleeting.note()
        return Verdict(
            case="cases",
            differences=(Difference("run", phrase("difference.not-judged", cause=str(error) or repr(error))),),
        )


def cases_of(dialogue: Dialogue, setup: Setup, matched: tuple[str, ...] | None = None) -> list[Case]:
    """`matched` has their ids, if an earlier stage has worked them out."""
    fleeting.inherit()
    suite = _suite(setup.cases, setup.stamps)[0]
    return suite.cases_for(dialogue) if matched is None else [case for case in suite.cases if case.id in matched]


def case_problems(setup: Setup) -> list[Problem]:
    return _suite(setup.cases, setup.stamps)[1]


@lru_cache(maxsize=4)
def _suite(cases: tuple[Path, ...], _stamps: Stamps) -> tuple[Suite, list[Problem]]:
    return load_suite(cases)
