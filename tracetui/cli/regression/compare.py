"""`tracetui compare`: two sets of runs side by side."""

import sys
from pathlib import Path

import click

from tracetui.cli.messages import report_problems, tell
from tracetui.cli.options import config_option, json_option
from tracetui.locale import phrase, worded
from tracetui.model.files import InputError
from tracetui.regression.compare.sets import Comparison
from tracetui.report.comparison import print_comparison, print_comparison_records
from tracetui.workspace.index.setup import config_for
from tracetui.workspace.suites.cases import suite_at
from tracetui.workspace.suites.comparing import comparison_of, split_by
from tracetui.workspace.suites.runs import read_runs

_PATH = click.Path(exists=True, path_type=Path)


@click.command("compare")
@click.argument("before", type=_PATH)
@click.argument("after", type=_PATH, required=False)
@click.option("--by", "field", metavar="FIELD", help="Split one folder's dialogues by this field of theirs.")
@click.option("--values", nargs=2, metavar="BEFORE AFTER", help="With --by: the two values to compare.")
@click.option("--cases", type=_PATH, help="Judge the runs by this case, or folder of cases.")
@click.option("--screen", is_flag=True, help="Browse the comparison and its runs on a screen.")
@config_option
@json_option
def command(
    before: Path,
    after: Path | None,
    field: str | None,
    values: tuple[str, str] | None,
    cases: Path | None,
    screen: bool,
    config: Path | None,
    as_json: bool,
) -> int:
    """Compare two sets of runs: pass rate, causes of failure, tokens, cost, latency, tools and prompts.

    Exits with 1 if the second set is worse beyond chance, and with 2 if a file cannot be read.
    """
    if bool(after) == bool(field) or (values and not field):
        raise click.UsageError(worded("compare.usage"))
    paths = [before, after] if after else [before]
    settings = config_for(cases or paths[-1], config)
    settings = settings if settings.path else config_for(paths[-1])
    recorded = [read_runs([path]) for path in paths]
    is_damaged = report_problems(problem for each in recorded for problem in (*each.problems, *each.strangers))
    if field:
        first, second, others = split_by(field, values or (), recorded[0].runs, before)
        if others:
            tell(worded("compare.left-out", count=others, field=field))
    else:
        first, second = ((str(path), each.runs) for path, each in zip(paths, recorded, strict=True))
    suite, problems = suite_at(cases, settings) if cases else (None, [])
    if suite and (report_problems(problems) or not suite.cases):
        raise InputError(phrase("compare.no-cases", path=str(cases)))
    comparison = comparison_of(first, second, suite, settings)
    if screen:
        _browse(comparison, paths, config)
    else:
        (print_comparison_records if as_json else print_comparison)(comparison)
    # A file in no known format may be a run that failed.
    is_damaged |= any(each.strangers for each in recorded)
    return 2 if is_damaged else int(comparison.is_worse)


def _browse(comparison: Comparison, paths: list[Path], config: Path | None) -> None:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise InputError(phrase("compare.no-terminal"))
    from tracetui.ui.app import Explorer
    from tracetui.ui.screens.regression.run_sets import RunSetsScreen
    from tracetui.workspace.live import LiveWorkspace

    with LiveWorkspace(paths, config) as workspace:
        app = Explorer(workspace)
        app.call_later(lambda: app.push_screen(RunSetsScreen(app.session, comparison)))
        app.run()
