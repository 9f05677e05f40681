"""`tracetui show`: print the dialogues."""

from pathlib import Path

import click

from tracetui.cli.messages import report_problems
from tracetui.cli.options import config_option, json_option, paths_argument
from tracetui.cli.reading import read_paths, report_left_out
from tracetui.report.json_lines import dialogue_record, print_json
from tracetui.report.terminal.dialogues import print_dialogue
from tracetui.workspace.batch import load_each
from tracetui.workspace.problem import Problem


@click.command("show")
@paths_argument
@click.option("--full", is_flag=True, help="Print model and speech steps too, and cut no prompt or result short.")
@config_option
@json_option
def command(paths: tuple[Path, ...], full: bool, config: Path | None, as_json: bool) -> None:
    """Print the dialogues in files and folders."""
    snapshot = read_paths(paths, config)
    vanished = []
    for loaded in load_each(snapshot):
        if isinstance(loaded, Problem):
            vanished.append(loaded)
        elif as_json:
            print_json(dialogue_record(loaded[1]))
        else:
            print_dialogue(loaded[1], full)
    if report_left_out(snapshot, needs_content=False) | report_problems(vanished):
        click.get_current_context().exit(2)
