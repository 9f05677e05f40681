"""The options that commands share."""

from pathlib import Path

import click

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object per line.")
config_option = click.option(
    "--config",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Use this file instead of the nearest tracetui.toml.",
)
where_option = click.option(
    "--where", metavar="SEARCH", default="", help="Only those that the explorer's search finds: 'is:error -tag:known'."
)
paths_argument = click.argument("paths", nargs=-1, required=True, type=click.Path(readable=False, path_type=Path))
