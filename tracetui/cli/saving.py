"""Writing a file that the user may already have."""

import sys
from pathlib import Path

import click

from tracetui.locale import phrase, worded
from tracetui.model import printable
from tracetui.model.files import InputError, write_atomically

force_option = click.option("--force", is_flag=True, help="Replace the file if it exists.")


def confirm_replacing(path: Path, force: bool) -> None:
    """Raises `InputError` unless the file is new or the user agrees."""
    if force or not path.exists():
        return
    if not (sys.stdin.isatty() and click.confirm(printable(worded("cli.replace", path=str(path))), err=True)):
        raise InputError(phrase("cli.exists", path=str(path)))


def save(path: Path, data: bytes) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, data)
    except OSError as error:
        raise InputError(phrase("cli.cannot-write", path=str(path), cause=error.strerror)) from None
