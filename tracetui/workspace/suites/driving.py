"""Having the user's agent make a run, and judging it."""

import json
import re
import tempfile
from dataclasses import dataclass, replace
from datetime import date
from itertools import count, islice
from pathlib import Path

from tracetui.locale import Phrase, phrase
from tracetui.model import Config, Dialogue, Step
from tracetui.model.files import write_atomically
from tracetui.regression.casefile.case import Case
from tracetui.regression.drive.agent_process import STDOUT, TRACE, run_agent
from tracetui.regression.expectations.relative_dates import date_of, moved_to
from tracetui.regression.expectations.run import Run
from tracetui.regression.judge.fixtures import strays
from tracetui.regression.judge.judging import judge
from tracetui.regression.judge.verdict import Difference, Verdict
from tracetui.workspace.batch import read_dialogues
from tracetui.workspace.problem import Problem


@dataclass(frozen=True, slots=True)
class Driver:
    """The user's agent."""

    command: str
    timeout: float
    keep: Path | None = None
    """The folder that the traces are saved under."""

    def try_case(self, case: Case, number: int, config: Config) -> tuple[Verdict, bool]:
        """The verdict on one new run, and whether the agent reached a real system."""
        today = date.today()
        # The agent may go by the clock, or by a date that is fixed in its prompt.
        fresh = moved_to(today, case).fixtures
        served = replace(case, fixtures=fresh + tuple(fixture for fixture in case.fixtures if fixture not in fresh))
        with tempfile.TemporaryDirectory(prefix="tracetui-", ignore_cleanup_errors=True) as scratch:
            folder = Path(scratch)
            fault = run_agent(self.command, served, folder, self.timeout)
            trace = folder / (TRACE if (folder / TRACE).exists() else STDOUT)
            dialogues, problems = read_dialogues([trace]) if trace.stat().st_size else ([], [])
            fault = fault or _trace_fault(dialogues, problems)
            source = _kept(trace, case, self.keep, fault) if self.keep else f"run {number}"
        real = tuple(islice((stray for run in dialogues for stray in strays(served, run, config)), 1))
        if fault:
            verdict = Verdict(case=case.id, differences=(Difference("run", fault),))
        else:
            run = _joined(dialogues)
            verdict = judge(moved_to(date_of(Run(run, config)) or today, case), run, config)
        verdict = replace(verdict, source=source, dialogue="", differences=real + verdict.differences)
        return verdict.masked(dialogues), bool(real)


def _kept(trace: Path, case: Case, folder: Path, fault: Phrase | None) -> str:
    """In a folder named after the case, where `tracetui test` matches it again. It is unmasked, and so private."""
    folder.mkdir(0o700, parents=True, exist_ok=True)
    for part in case.id.split("/"):
        folder /= re.sub(r"^\.|[^\w. -]", "_", part)
        folder.mkdir(0o700, exist_ok=True)
    path = next(path for number in count(1) if not (path := folder / f"run-{number}.json").exists())
    if fault:
        # What a crashed agent left may look like a good run, or like none, so the crash takes the run's place.
        asked = [{"role": "user", "content": text} for text in case.input[:1]]
        write_atomically(path, json.dumps({"messages": asked, "error": str(fault)}).encode(), private=True)
    write_atomically(path.with_suffix(".output") if fault else path, trace.read_bytes(), private=True)
    return str(path)


def _trace_fault(dialogues: list[Dialogue], problems: list[Problem]) -> Phrase | None:
    if broken := [problem for problem in problems if problem.state != "skipped" or not dialogues]:
        return phrase("difference.trace-unreadable", cause=broken[0].cause)
    return None if dialogues else phrase("difference.no-trace")


def _joined(dialogues: list[Dialogue]) -> Dialogue:
    """An SDK that is given no session id writes a trace for each turn."""
    if len(dialogues) == 1:
        return dialogues[0]
    steps = tuple(step for number, dialogue in enumerate(dialogues) for step in _renamed(dialogue.steps, f"{number}."))
    return replace(dialogues[0], steps=steps)


def _renamed(steps: tuple[Step, ...], prefix: str) -> tuple[Step, ...]:
    return tuple(replace(step, id=prefix + step.id, steps=_renamed(step.steps, prefix)) for step in steps)
