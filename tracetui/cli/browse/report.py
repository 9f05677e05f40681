"""`tracetui report`: write the top problems, the reviews and their dialogues to one file."""

from pathlib import Path

import click

from tracetui.cli.messages import tell
from tracetui.cli.options import config_option, confirm_replacing, force_option, paths_argument, where_option
from tracetui.cli.reading import read_paths, report_left_out
from tracetui.locale import phrase
from tracetui.model.files import save_file
from tracetui.report.document import check_destination, report_for
from tracetui.workspace.batch import in_path_order
from tracetui.workspace.search.query import Query
from tracetui.workspace.search.search import found_among
from tracetui.workspace.stages import diagnose, judge


@click.command("report")
@paths_argument
@click.option(
    "-o", "--output", required=True, type=click.Path(dir_okay=False, path_type=Path), help="FILE.html or FILE.md."
)
@where_option
@force_option
@config_option
def command(paths: tuple[Path, ...], output: Path, where: str, force: bool, config: Path | None) -> int:
    """Write the top problems and their dialogues to one file, with secrets masked.

    Exits with 2 if an input could not be read or understood, or if there is no dialogue to report on.
    """
    snapshot = read_paths(paths, config, (diagnose, judge))
    check_destination(output, snapshot)
    is_incomplete = report_left_out(snapshot, needs_content=True)
    if not snapshot.dialogues:
        return 2
    found = found_among(Query.parse(where), in_path_order(snapshot))
    confirm_replacing(output, force)
    save_file(output, report_for(output, snapshot, found, where.strip()))
    tell(phrase("report.written", path=str(output), count=len(found)))
    return 2 if is_incomplete else 0
