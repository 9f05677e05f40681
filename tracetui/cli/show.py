"""`tracetui show`: print the dialogues."""

from pathlib import Path

import click

from tracetui.cli.messages import report_problems
from tracetui.cli.options import config_option, json_option, paths_argument
from tracetui.cli.reading import read_paths, report_left_out
from tracetui.locale import phrase
from tracetui.report.json_lines import dialogue_record, print_json, step_record
from tracetui.report.terminal.dialogues import print_dialogue, print_steps
from tracetui.workspace.batch import load_each
from tracetui.workspace.index.loading import Loader
from tracetui.workspace.problem import Problem
from tracetui.workspace.search.ids import dialogue_named, short_id, step_named


@click.command("show")
@paths_argument
@click.option("--dialogue", "name", metavar="ID", help="Only this one. `tracetui list` prints the ids.")
@click.option("--step", metavar="ID", help="Only this step of that dialogue, in full.")
@click.option("--full", is_flag=True, help="Print model and speech steps too, and cut no prompt or result short.")
@config_option
@json_option
def command(
    paths: tuple[Path, ...], name: str | None, step: str | None, full: bool, config: Path | None, as_json: bool
) -> None:
    """Print the dialogues in files and folders, or one dialogue, or one step."""
    if step is not None and name is None:
        raise click.UsageError(str(phrase("show.step-needs-dialogue")))
    snapshot = read_paths(paths, config)
    is_incomplete = name is not None and report_left_out(snapshot, needs_content=False)
    one = None if name is None else dialogue_named(snapshot.dialogues, name)
    vanished = []
    for loaded in [(one, Loader().load(one.summary, one.id))] if one else load_each(snapshot):
        if isinstance(loaded, Problem):
            vanished.append(loaded)
        elif step is not None and as_json:
            print_json(step_record(step_named(loaded[1], step)))
        elif step is not None:
            print_steps([step_named(loaded[1], step)], "", full=True)
        elif as_json:
            print_json(dialogue_record(loaded[1]))
        else:
            print_dialogue(loaded[1], short_id(loaded[0]), full)
    if name is None:
        is_incomplete = report_left_out(snapshot, needs_content=False) | report_problems(vanished)
    click.get_current_context().exit(2 if is_incomplete else 0)
