"""`tracetui explain`: a brief on one dialogue, for any assistant."""

from pathlib import Path

import click

from tracetui.cli.diagnose.asking import ask_and_print, ask_option
from tracetui.cli.options import config_option, json_option
from tracetui.cli.reading import read_paths, report_left_out
from tracetui.locale import phrase
from tracetui.model.files import InputError
from tracetui.report.brief import dialogue_brief
from tracetui.report.json_lines import print_json
from tracetui.report.terminal import print_indented
from tracetui.workspace.index.loading import Loader
from tracetui.workspace.search.ids import dialogue_named
from tracetui.workspace.stages import diagnose, judge


@click.command("explain")
@click.argument("path", type=click.Path(readable=False, path_type=Path))
@click.option("--dialogue", "name", metavar="ID", help="Which one, if there are several. `tracetui list` has the ids.")
@ask_option
@config_option
@json_option
def command(path: Path, name: str | None, ask: bool, config: Path | None, as_json: bool) -> int:
    """Print a masked brief on one dialogue, to paste into any assistant."""
    snapshot = read_paths([path], config, (diagnose, judge))
    is_incomplete = report_left_out(snapshot, needs_content=False)
    if not snapshot.current:
        return 2
    if name is None and len(snapshot.current) > 1:
        raise InputError(phrase("brief.which", path=str(path), count=len(snapshot.current)))
    listed = snapshot.current[0] if name is None else dialogue_named(snapshot.dialogues, name)
    brief = dialogue_brief(listed, Loader().load(listed.summary, listed.id))
    if not brief.steps:
        raise InputError(phrase("brief.empty", path=listed.summary.path))
    if ask:
        ask_and_print(brief, as_json)
    elif as_json:
        print_json({"dialogue": listed.id, "source": listed.summary.path, "brief": str(brief)})
    else:
        print_indented(str(brief), "")
    return 2 if is_incomplete else 0
