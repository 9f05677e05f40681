"""The options that commands share."""

import sys
from pathlib import Path

import click

from tracetui.locale import phrase, worded
from tracetui.model import printable
from tracetui.model.files import InputError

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
force_option = click.option("--force", is_flag=True, help="Replace the file if it exists.")


def confirm_replacing(path: Path, force: bool) -> None:
    """Raises `InputError` unless the file is new or the user agrees."""
    if force or not path.exists():
        return
    if not (sys.stdin.isatty() and click.confirm(printable(worded("cli.replace", path=str(path))), err=True)):
        raise InputError(phrase("cli.exists", path=str(path)))
