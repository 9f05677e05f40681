"""Having the user's agent make runs, and judging them."""

import sys
import tempfile
import threading
from collections.abc import Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from datetime import date
from itertools import islice
from pathlib import Path

from tracetui.ingest.receiver import Receiver
from tracetui.locale import Phrase, phrase, sentences
from tracetui.model import Config, Dialogue, Step
from tracetui.model.files import InputError
from tracetui.regression.casefile.case import Case
from tracetui.regression.drive.agent_process import STDERR, STDOUT, run_agent
from tracetui.regression.drive.protocol import TRACE, FreezerReport, read_report, request_for
from tracetui.regression.expectations.relative_dates import date_of, moved_to
from tracetui.regression.expectations.run import Run
from tracetui.regression.judge.fixtures import strays
from tracetui.regression.judge.judging import judge
from tracetui.regression.judge.verdict import Difference, Verdict
from tracetui.regression.record.environment import exporting_to, unrecorded_frameworks
from tracetui.text.masking import Masker
from tracetui.workspace.batch import read_dialogues
from tracetui.workspace.problem import Problem
from tracetui.workspace.suites.keeping import Keeper, how_to_open

DEFAULT_TIMEOUT = 120

_SPANS, _NOTES = "spans.json", "notes"


def agent_command(target: str, paths: Sequence[str] = ()) -> list[str]:
    """What drives the agent `MODULE:NAME`. Its module is looked for in the current folder, and then in `paths`."""
    if not all(target.rpartition(":")):
        raise InputError(phrase("refusal.no-name", name=target))
    return [sys.executable, "-m", "tracetui.regression.drive.child", target, *paths]


@dataclass
class Driver:
    """The user's agent. Its methods raise `InputError` if it cannot be driven safely."""

    command: str | list[str]
    """A line for the shell, or an `agent_command`."""
    timeout: float = DEFAULT_TIMEOUT
    keep: Path | None = None
    """The folder that all traces are saved under. Without it, only failing runs are kept."""
    live: Sequence[str] = ()
    has_leaked: bool = field(default=False, init=False)
    """Whether the agent has reached a real system, after which nothing more is run."""

    def __post_init__(self) -> None:
        self._keeper, self._stop = Keeper(self.keep), threading.Event()

    def try_all(self, plan: Sequence[tuple[Case, int]], config: Config, jobs: int) -> Generator[Verdict, None, None]:
        """A verdict for each case and number of its run, in that order. Close it to stop the runs."""
        with ThreadPoolExecutor(jobs) as pool:
            try:
                yield from filter(None, pool.map(lambda trial: self.try_case(trial[0], trial[1], config), plan))
            finally:
                self._stop.set()

    def try_case(self, case: Case, number: int, config: Config) -> Verdict | None:
        """The verdict on one new run; None once the runs have been stopped."""
        if self._stop.is_set():
            return None
        today = date.today()
        # The agent may go by the clock, or by a date that is fixed in its prompt.
        moved = moved_to(today, case)
        as_written = tuple(fixture for fixture in case.fixtures if fixture not in moved.fixtures)
        served = replace(case, fixtures=moved.fixtures + as_written, overrides=moved.overrides + case.overrides)
        with tempfile.TemporaryDirectory(prefix="tracetui-", ignore_cleanup_errors=True) as scratch:
            folder = Path(scratch)
            fault, report = self._run(served, folder)
            path, dialogues, problems = self._trace_in(folder)
            fault = fault or _trace_fault(dialogues, problems, unrecorded_frameworks(folder / _NOTES))
            trace, stderr = path.read_bytes(), (folder / STDERR).read_bytes()
        if fault == phrase("difference.stopped"):
            return None
        if real := self._leaks(served, dialogues, report, config):
            self.has_leaked = True
            self._stop.set()
        if fault:
            verdict = Verdict(case=case.id, differences=(Difference("run", fault),))
        else:
            run = _joined(dialogues)
            verdict = judge(moved_to(date_of(Run(run, config)) or today, case), run, config)
        unseen = (*real, *(Difference("tools", call) for call in report.blocked))
        verdict = replace(verdict, source=f"run {number}", dialogue="", differences=unseen + verdict.differences)
        if self.keep or not verdict.passed:
            kept, (opened, log) = self._keeper.keep(case, trace, stderr, unseen[0].text if unseen else fault)
            hints = () if verdict.passed else how_to_open(case, opened if dialogues else None, log)
            verdict = replace(verdict, source=str(kept) if self.keep else verdict.source, kept=str(opened), hints=hints)
        return verdict.masked(dialogues)

    def _run(self, case: Case, folder: Path) -> tuple[Phrase | None, FreezerReport]:
        request = request_for(case, folder, self.live)
        with Receiver(folder / "received", port=0) as receiver:
            environment = exporting_to(receiver.endpoint, folder / _NOTES)
            fault = run_agent(self.command, request, environment, folder, self.timeout, self._stop)
        (folder / _SPANS).write_bytes(b"".join(map(Path.read_bytes, sorted(folder.glob("received/*.jsonl")))))
        report = read_report(folder)
        if report.refusal:
            self._stop.set()
            raise InputError(Masker().text(str(sentences(report.refusal, *unrecorded_frameworks(folder / _NOTES)))))
        return fault, report

    def _trace_in(self, folder: Path) -> tuple[Path, list[Dialogue], list[Problem]]:
        """The trace file if the agent wrote one; else what it printed, unless that is no trace and it sent spans."""
        names = (
            [TRACE] if (folder / TRACE).exists() else [STDOUT, _SPANS] if isinstance(self.command, str) else [_SPANS]
        )
        found: tuple[Path, list[Dialogue], list[Problem]] = folder / names[0], [], []
        for path in (folder / name for name in names):
            if path.stat().st_size and not found[1]:
                found = path, *read_dialogues([path])
        return found

    def _leaks(self, case: Case, dialogues: list[Dialogue], report: FreezerReport, config: Config) -> list[Difference]:
        """A tool that the freezer answered is known not to have run, whatever a callback then made of its result."""
        watched = (fixture for fixture in case.fixtures if fixture.tool not in {*report.answered, *self.live})
        case = replace(case, fixtures=tuple(watched))
        return list(islice((stray for run in dialogues for stray in strays(case, run, config)), 1))


def _trace_fault(dialogues: list[Dialogue], problems: list[Problem], advice: list[Phrase]) -> Phrase | None:
    if advice and not dialogues:
        return sentences(*advice)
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
