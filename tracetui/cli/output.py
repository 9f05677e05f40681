"""The options and the printing that commands share. Results go to stdout, all else to stderr."""

import json
import logging
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import click

from tracetui.model import Finding, Severity, Value, printable
from tracetui.workspace.problem import Problem

COLOURS = {Severity.ERROR: "red", Severity.WARNING: "yellow", Severity.NOTE: "blue"}

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object per line.")
config_option = click.option(
    "--config",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Use this file instead of the nearest tracetui.toml.",
)
paths_argument = click.argument("paths", nargs=-1, required=True, type=click.Path(readable=False, path_type=Path))

# JSON allows these raw, but a terminal acts on them and some line readers split at them.
_UNSAFE_IN_JSON = re.compile("[\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def styled(text: str, colour: str | None = None, *, bold: bool = False, dim: bool = False) -> str:
    """Text that is safe to print, in colour if stdout is a terminal and NO_COLOR is not set."""
    text = printable(text)
    if not (colour or bold or dim) or os.environ.get("NO_COLOR") or not sys.stdout.isatty():
        return text
    return click.style(text, fg=colour, bold=bold or None, dim=dim or None)


def say(line: str = "") -> None:
    """Print a line of the result. Users' text in it must have gone through `styled`."""
    sys.stdout.write(line + "\n")


def tell(message: str) -> None:
    """Print something that is not the result."""
    click.echo(printable(message), err=True)


class _EachOnce(logging.Handler):
    def __init__(self, show: Callable[[str], object]) -> None:
        super().__init__()
        self._show = cache(show)

    def emit(self, record: logging.LogRecord) -> None:
        self._show(f"warning: {record.getMessage()}")


def send_warnings_to(show: Callable[[str], object]) -> None:
    """Those about damaged tables, cases and configs, which are read far from where anything is printed."""
    logging.getLogger("tracetui").handlers = [_EachOnce(show)]


def print_json(record: Value) -> None:
    try:
        line = json.dumps(record, ensure_ascii=False, default=str, allow_nan=False)
    except ValueError:  # NaN and Infinity are not JSON
        line = json.dumps(json.loads(json.dumps(record, default=str), parse_constant=str), ensure_ascii=False)
    say(_UNSAFE_IN_JSON.sub(lambda match: f"\\u{ord(match.group()):04x}", line))


def finding_record(finding: Finding) -> dict[str, Value]:
    return {
        "rule": finding.rule,
        "severity": finding.severity,
        "message": str(finding.message),
        "advice": str(finding.advice or ""),
        "step": finding.step,
        "tool": finding.tool or None,
        "evidence": list(map(str, finding.evidence)),
        "column": finding.column,
        "value": finding.value,
        "repair": finding.repair,
    }


def print_finding(finding: Finding, indent: str = "") -> None:
    heading = styled(f"{finding.severity.symbol} {finding.rule}", COLOURS[finding.severity], bold=True)
    say(f"{indent}{heading}  {styled(finding.tool, dim=True)}".rstrip())
    print_indented(str(finding.message), indent + "  ")
    for fact in finding.evidence:
        print_indented(str(fact), indent + "  ", dim=True)
    if finding.advice:
        print_indented(f"→ {finding.advice}", indent + "  ", "green")
    if finding.repair:
        print_indented(f"Repair: {finding.repair}", indent + "  ", "cyan")


def print_indented(text: str, indent: str, colour: str | None = None, *, dim: bool = False) -> None:
    for line in text.replace("\r\n", "\n").split("\n"):
        say(indent + styled(line, colour, dim=dim))


def report_problems(problems: Iterable[Problem]) -> bool:
    """Name each one. True if an input could not be read, which makes the exit status 2."""
    unreadable = False
    for problem in problems:
        tell(f"{'skipped' if problem.state == 'skipped' else 'error'}: {problem}")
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
