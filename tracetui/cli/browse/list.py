"""`tracetui list`: print a line for each dialogue."""

from collections import Counter
from pathlib import Path

import click

from tracetui.cli.messages import tell
from tracetui.cli.options import config_option, json_option, paths_argument, where_option
from tracetui.cli.reading import read_paths, report_left_out
from tracetui.locale import phrase
from tracetui.report.json_lines import print_json
from tracetui.report.listing import listed_record, print_listed
from tracetui.workspace.batch import in_path_order
from tracetui.workspace.search.query import Query
from tracetui.workspace.search.search import found_among
from tracetui.workspace.stages import diagnose, judge, mask_always


@click.command("list")
@paths_argument
@where_option
@config_option
@json_option
def command(paths: tuple[Path, ...], where: str, config: Path | None, as_json: bool) -> int:
    """Print a line for each dialogue, with the id that `show` takes."""
    snapshot = read_paths(paths, config, (diagnose, judge, mask_always))
    is_incomplete = report_left_out(snapshot, needs_content=False)
    dialogues = in_path_order(snapshot)
    found = found_among(Query.parse(where), dialogues)
    holders = Counter(listed.id for listed in dialogues)
    for listed in found:
        if as_json:
            print_json(listed_record(listed, is_id_shared=holders[listed.id] > 1))
        else:
            print_listed(listed)
    if where and dialogues and not as_json:
        tell(phrase("list.found", found=len(found), count=len(dialogues)))
    return 2 if is_incomplete else 0
