"""Results as text for a person, on stdout. A module here prints each kind of result."""

import os
import sys

import click

from tracetui.model import Severity, printable

COLOURS = {Severity.ERROR: "red", Severity.WARNING: "yellow", Severity.NOTE: "blue"}


def styled(text: str, colour: str | None = None, *, bold: bool = False, dim: bool = False) -> str:
    """Text that is safe to print, in colour if stdout is a terminal and NO_COLOR is not set."""
    text = printable(text)
    if not (colour or bold or dim) or os.environ.get("NO_COLOR") or not sys.stdout.isatty():
        return text
    return click.style(text, fg=colour, bold=bold or None, dim=dim or None)


def fitted(text: str, width: int) -> str:
    """Padded or cut to so many columns."""
    from rich.text import Text

    cell = Text(printable(text))
    cell.truncate(width, overflow="ellipsis", pad=True)
    return cell.plain


def say(line: str = "") -> None:
    """Print a line of the result. Users' text in it must have gone through `styled`."""
    sys.stdout.write(line + "\n")


def print_indented(text: str, indent: str, colour: str | None = None, *, dim: bool = False) -> None:
    for line in text.replace("\r\n", "\n").split("\n"):
        say(indent + styled(line, colour, dim=dim))
