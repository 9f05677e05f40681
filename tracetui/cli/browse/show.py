"""`tracetui show`: print the dialogues."""

from pathlib import Path

import click

from tracetui.cli.messages import report_problems
from tracetui.cli.options import config_option, json_option, paths_argument
from tracetui.cli.reading import read_paths, report_left_out
from tracetui.locale import phrase
from tracetui.model import walk
from tracetui.report.json_lines import dialogue_record, finding_record, print_json, step_record
from tracetui.report.terminal.dialogues import print_dialogue, print_steps
from tracetui.workspace.batch import in_path_order
from tracetui.workspace.index.loading import Loader
from tracetui.workspace.problem import Problem
from tracetui.workspace.search.ids import dialogue_named, short_id, step_named
from tracetui.workspace.stages import diagnose


@click.command("show")
@paths_argument
@click.option("--dialogue", "name", metavar="ID", help="Only this one. `tracetui list` prints the ids.")
@click.option("--step", metavar="ID", help="Only this step of that dialogue, in full.")
@click.option("--full", is_flag=True, help="Print model and speech steps too, and cut no prompt or result short.")
@click.option("--findings", is_flag=True, help="Print what `check` finds, each under its step.")
@config_option
@json_option
def command(
    paths: tuple[Path, ...],
    name: str | None,
    step: str | None,
    full: bool,
    findings: bool,
    config: Path | None,
    as_json: bool,
) -> int:
    """Print the dialogues in files and folders, or one dialogue, or one step."""
    if step is not None and name is None:
        raise click.UsageError(str(phrase("show.step-needs-dialogue")))
    snapshot = read_paths(paths, config, (diagnose,) if findings else ())
    is_incomplete = name is not None and report_left_out(snapshot, needs_content=False)
    wanted = in_path_order(snapshot) if name is None else [dialogue_named(snapshot.dialogues, name)]
    vanished: list[Problem] = []
    for listed, dialogue in Loader().load_each(wanted, vanished.append):
        found, only = listed.summary.findings, None if step is None else step_named(dialogue, step)
        if as_json:
            record = step_record(only) if only else dialogue_record(dialogue)
            if findings:
                inside = {each.id for each in walk([only])} if only else None
                record["findings"] = [finding_record(each) for each in found if inside is None or each.step in inside]
            print_json(record)
        elif only:
            print_steps([only], "", True, found)
        else:
            print_dialogue(dialogue, short_id(listed), full, found)
    if name is None:
        is_incomplete = report_left_out(snapshot, needs_content=False)
    return 2 if report_problems(vanished) or is_incomplete else 0
