"""What the commands say beside their results. It all goes to stderr."""

import logging
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache

import click

from tracetui.locale import Phrase, phrase, worded
from tracetui.model import printable
from tracetui.workspace.problem import Problem


def tell(message: str | Phrase) -> None:
    """Print something that is not the result."""
    click.echo(printable(str(message)), err=True)


def warn(message: Phrase) -> None:
    tell(phrase("cli.warning", message=message))


class _EachOnce(logging.Handler):
    def __init__(self, show: Callable[[str], object]) -> None:
        super().__init__()
        self._show = cache(show)

    def emit(self, record: logging.LogRecord) -> None:
        self._show(worded("cli.warning", message=record.getMessage()))


def send_warnings_to(show: Callable[[str], object]) -> None:
    """Those about damaged tables, cases and configs, which are read far from where anything is printed."""
    logging.getLogger("tracetui").handlers = [_EachOnce(show)]


def report_problems(problems: Iterable[Problem]) -> bool:
    """Name each one. True if an input could not be read, which makes the exit status 2."""
    unreadable = False
    for problem in problems:
        key = "cli.remark" if problem.is_remark else "cli.skipped" if problem.state == "skipped" else "cli.error"
        tell(phrase(key, message=str(problem)))
        unreadable |= problem.state != "skipped"
    return unreadable


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[float], None]]:
    """A function that takes the share done. The bar shows only on a terminal, and goes when the work is over."""
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as progress:
        task = progress.add_task(label, total=1)
        yield lambda share: progress.update(task, completed=share)
