"""`tracetui test`: judge runs by cases."""

import signal
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import click

from tracetui.cli.messages import progress_bar, report_problems, tell
from tracetui.cli.options import config_option, confirm_replacing, force_option, json_option
from tracetui.locale import phrase, worded
from tracetui.model import Config
from tracetui.model.files import InputError, save_file
from tracetui.regression.casefile.case import Case
from tracetui.regression.compare.baseline import baseline_text, change, read_baseline
from tracetui.regression.judge.results import Results
from tracetui.regression.judge.suite import Suite
from tracetui.report.junit import junit_bytes
from tracetui.report.verdicts import print_records, print_report
from tracetui.workspace.index.setup import config_for
from tracetui.workspace.suites.cases import suite_at
from tracetui.workspace.suites.driving import DEFAULT_TIMEOUT, Driver, agent_command
from tracetui.workspace.suites.runs import judge_recorded, read_runs, unreadable

_FILE = click.Path(dir_okay=False, path_type=Path)


@click.command("test")
@click.argument("cases", type=click.Path(exists=True, path_type=Path))
@click.argument("runs", nargs=-1, type=click.Path(readable=False, path_type=Path), metavar="[RUN]...")
@click.option(
    "--agent",
    metavar="MODULE:NAME",
    help="Drive this Agents SDK, ADK, LangGraph or Pydantic AI agent, with its tools frozen.",
)
@click.option("--run", "program", metavar="COMMAND", help="Drive any other agent: it gets the case as JSON on stdin.")
@click.option("--live", metavar="TOOL", multiple=True, help="Let this tool of a driven agent run for real.")
@click.option("--repeat", type=click.IntRange(1, 10_000), help="How many times to drive each case.  [default: 1]")
@click.option("--jobs", "-j", type=click.IntRange(1, 64), help="How many runs to drive at once.  [default: 1]")
@click.option(
    "--timeout",
    type=click.FloatRange(0, min_open=True),
    metavar="SECONDS",
    help=f"The limit for one driven run.  [default: {DEFAULT_TIMEOUT}]",
)
@click.option(
    "--keep", type=click.Path(file_okay=False, path_type=Path), help="Save every driven run under this folder."
)
@click.option("--only", metavar="ID", multiple=True, help="Test just this case, or CASE/VARIANT.")
@click.option(
    "--skip-unrelated", is_flag=True, help="Pass over dialogues that match no case, and files that are no trace."
)
@click.option("--baseline", type=_FILE, help="Compare with the results saved in this file.")
@click.option("--save", "save_to", type=_FILE, help="Save the results as a baseline.")
@force_option
@click.option("--junit", type=_FILE, help="Write a JUnit XML report.")
@config_option
@json_option
def command(
    cases: Path,
    runs: tuple[Path, ...],
    agent: str | None,
    program: str | None,
    live: tuple[str, ...],
    repeat: int | None,
    jobs: int | None,
    timeout: float | None,
    keep: Path | None,
    only: tuple[str, ...],
    skip_unrelated: bool,
    baseline: Path | None,
    save_to: Path | None,
    force: bool,
    junit: Path | None,
    config: Path | None,
    as_json: bool,
) -> int:
    """Judge runs by regression cases.

    One case file judges every run. The cases in a folder or an ADK eval set are matched to runs by the name of the
    run's folder, then by their `match` pattern, then by their input. With no RUN, a folder's own traces are judged.

    Exits with 1 if a run fails, records too little or matches no one case, or a case has no run; with 2 if a file
    cannot be read as a run.
    """
    if (agent is not None) + (program is not None) + bool(runs) > 1:
        raise click.UsageError(str(phrase("test.one-source")))
    driven = program if agent is None else agent_command(agent)
    if driven is None and (live or repeat or jobs or timeout or keep):
        raise click.UsageError(str(phrase("test.needs-driving")))
    settings = config_for(cases, config)
    if settings.path is None and runs:
        settings = config_for(runs[0])
    suite, problems = suite_at(cases, settings)
    is_unreadable = report_problems(problems)
    chosen = _chosen(suite, only, cases, is_unreadable)
    before = read_baseline(baseline) if baseline else None
    _check_outputs(save_to, junit, force)
    if driven is not None:
        driver = Driver(driven, timeout or DEFAULT_TIMEOUT, keep, live)
        results = _drive(driver, [case for case in suite.cases if case.id in chosen], repeat or 1, jobs or 1, settings)
    else:
        results = _judge(suite, runs or ((cases,) if cases.is_dir() else ()), settings, skip_unrelated)
        results.cases = chosen if only else results.cases
        results.verdicts = [verdict for verdict in results.verdicts if verdict.case in chosen]
    results.unjudged += unreadable(problems)
    tallies = results.tallies()
    changes = {}
    if before is not None:
        changes = {c: change(before.get(c), tallies.get(c)) for c in (tallies if only else tallies | before)}
    (print_records if as_json else print_report)(results, changes)
    if junit:
        save_file(junit, junit_bytes(results))
    if save_to:
        _save_baseline(save_to, results)
    return 2 if results.has_unreadable else int(not results.passed)


def _chosen(suite: Suite, only: tuple[str, ...], cases: Path, is_unreadable: bool) -> list[str]:
    ids = [case.id for case in suite.cases]
    if not ids and is_unreadable:
        click.get_current_context().exit(2)
    if not ids:
        raise InputError(phrase("test.no-cases", path=str(cases)))
    if unknown := set(only) - set(ids):
        raise InputError(phrase("test.unknown-case", id=min(unknown), ids=", ".join(ids)))
    return [case for case in ids if not only or case in only]


def _judge(suite: Suite, runs: tuple[Path, ...], config: Config, skip_unrelated: bool) -> Results:
    recorded = read_runs(runs)
    report_problems(problem for problem in recorded.problems if problem.state == "skipped")
    results = judge_recorded(suite, recorded, config, skip_unrelated=skip_unrelated)
    for run in results.unjudged:
        tell(phrase(f"cli.{run.state}", message=str(run)))
    if not skip_unrelated and (recorded.strangers or any(run.state == "unmatched" for run in results.unjudged)):
        tell(phrase("test.unjudged-hint"))
    return results


def _check_outputs(baseline: Path | None, junit: Path | None, force: bool) -> None:
    """Before the runs, which may be slow and cost money. An earlier report is the one file replaced unasked."""
    if baseline:
        confirm_replacing(baseline, force)
    if junit and junit.is_file():
        with junit.open("rb") as file:
            head = file.read(500)
        confirm_replacing(junit, force or not head or b"<testsuite" in head)


def _save_baseline(path: Path, results: Results) -> None:
    is_whole = bool(results.verdicts) and not (results.owed() or results.was_cut_short)
    if is_whole:
        save_file(path, baseline_text(results.tallies()).encode())
    tell(worded("baseline.saved", path=str(path)) if is_whole else worded("baseline.not-saved", path=str(path)))


def _drive(driver: Driver, cases: list[Case], repeat: int, jobs: int, config: Config) -> Results:
    results = Results([case.id for case in cases])
    # Each case runs once before any runs again, so a leak to a real system is seen early.
    plan = [(case, number) for number in range(1, repeat + 1) for case in cases]
    with (
        _signals_as_interrupts(),
        progress_bar(worded("test.running")) as show_progress,
        closing(driver.try_all(plan, config, jobs)) as verdicts,
    ):
        for done, verdict in enumerate(verdicts, 1):
            results.verdicts.append(verdict)
            show_progress(done / len(plan))
            if not sys.stderr.isatty():
                outcome = phrase("test.case-passed" if verdict.passed else "test.case-failed", case=verdict.case)
                tell(f"[{done}/{len(plan)}] {outcome}")
    results.was_cut_short = driver.has_leaked
    if results.was_cut_short:
        tell(phrase("test.stopped"))
    return results


@contextmanager
def _signals_as_interrupts() -> Iterator[None]:
    """The agent has a session of its own, so it would outlive a cancelled CI job or a closed terminal."""
    numbers = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    fatal = [number for number in numbers if signal.getsignal(number) is signal.SIG_DFL]
    for number in fatal:
        signal.signal(number, signal.default_int_handler)
    try:
        yield
    finally:
        for number in fatal:
            signal.signal(number, signal.SIG_DFL)
