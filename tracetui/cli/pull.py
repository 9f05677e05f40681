"""`tracetui pull`: download traces from a server into a folder."""

import importlib.util
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from time import sleep
from typing import TYPE_CHECKING

import click

from tracetui.cli.messages import tell
from tracetui.ingest.langfuse.settings import Selection, account_from_environment, parse_since
from tracetui.model.files import InputError
from tracetui.model.text import counted

if TYPE_CHECKING:
    from tracetui.ingest.langfuse.pull import Puller

DEFAULT_PERIOD = "24h"
LOG_SECONDS = 10


@click.group("pull")
def command() -> None:
    """Download traces from Langfuse into a folder."""


@command.command("langfuse")
@click.argument("folder", type=click.Path(path_type=Path))
@click.option("--since", metavar="WHEN", help="Traces active since then: 30m, 12h, 7d, 2026-12-30, 2026-12-30T14:00.")
@click.option("--session", "sessions", metavar="ID", multiple=True, help="This session. May be repeated.")
@click.option("--trace", "traces", metavar="ID", multiple=True, help="This trace. May be repeated.")
@click.option("--follow", is_flag=True, help="Keep fetching what is new, until Ctrl+C.")
@click.option(
    "--interval",
    metavar="SECONDS",
    type=click.IntRange(1, 86400),
    default=10,
    show_default=True,
    help="The pause between checks with --follow.",
)
def langfuse(
    folder: Path, since: str | None, sessions: tuple[str, ...], traces: tuple[str, ...], follow: bool, interval: int
) -> None:
    """Download traces from a Langfuse project; with no filter, those of the last 24 hours.

    Reads LANGFUSE_PUBLIC_KEY, LANGFUSE_SECRET_KEY and LANGFUSE_BASE_URL (or LANGFUSE_HOST). Run it again to resume,
    or to fetch what has changed.
    """
    if since is None and not sessions and not traces:
        since = DEFAULT_PERIOD
    selection = Selection(None if since is None else parse_since(since), _ids(sessions), _ids(traces))
    account = account_from_environment()
    if not importlib.util.find_spec("langfuse"):
        raise InputError("this needs the Langfuse SDK: pip install 'langfuse>=5.4,<6'")
    from tracetui.ingest.langfuse.client import Client
    from tracetui.ingest.langfuse.pull import Puller
    from tracetui.ingest.langfuse.store import Store

    store = Store(folder, account, selection)
    tell(account.without_keys(f"Pulling {_describe(selection)} from {account.url} into {store.folder}"))
    with closing(Client(account, on_wait=tell)) as client:
        puller = Puller(client, store, selection)
        try:
            with _progress() as show:
                puller.pull(on_progress=lambda: show(_summary(puller)))
        except KeyboardInterrupt:
            tell(f"Interrupted at {_summary(puller)}. Run the command again to resume.")
            raise
        tell(_summary(puller))
        if follow:
            _follow(puller, interval)
        else:
            _require_named(selection, puller.tally.listed)


def _follow(puller: "Puller", interval: int) -> None:
    from tracetui.ingest.langfuse.client import UnavailableError

    tell(f"Checking every {interval} s. Press Ctrl+C to stop.")
    try:
        while True:
            sleep(interval)
            try:
                puller.pull()
            except UnavailableError as error:
                tell(f"{time.strftime('%H:%M:%S')}  {error}")
            if puller.tally.new or puller.tally.updated:
                tell(f"{time.strftime('%H:%M:%S')}  {_summary(puller)}")
    except KeyboardInterrupt:
        tell("Stopped.")


def _ids(given: tuple[str, ...]) -> tuple[str, ...]:
    ids = tuple(dict.fromkeys(text.strip() for text in given))
    if "" in ids:  # an unset shell variable; the server would take it for no filter at all
        raise InputError("--session and --trace need an id, and one is empty")
    return ids


def _require_named(selection: Selection, found: set[str]) -> None:
    if missing := tuple(trace for trace in selection.traces if trace not in found):
        raise InputError(f"the project has no {_describe(Selection(selection.since, selection.sessions, missing))}")
    if selection.sessions and not found:
        raise InputError(f"the project has no {_describe(selection)}")


def _describe(selection: Selection) -> str:
    named = [
        f"{noun} {', '.join(ids)}"
        for noun, ids in (("trace", selection.traces), ("session", selection.sessions))
        if ids
    ]
    period = f" since {selection.since.astimezone():%Y-%m-%d %H:%M %Z}" if selection.since else ""
    return (" in ".join(named) or "traces") + period


def _summary(puller: "Puller") -> str:
    tally = puller.tally
    counts = {
        "new": len(tally.new),
        "updated": len(tally.updated),
        "already here": len(tally.listed) - len(tally.new) - len(tally.updated),
        "still growing": len(tally.listed & puller.growing.keys()),
    }
    details = ", ".join(f"{count:,} {label}" for label, count in counts.items() if count)
    return counted(len(tally.listed), "trace") + (f": {details}" if details else "")


@contextmanager
def _progress() -> Iterator[Callable[[str], None]]:
    """The API gives no total, so there is no bar: a running count on a terminal, and in a log a line now and then."""
    from rich.console import Console

    console = Console(stderr=True)
    if console.is_terminal:
        with console.status("Asking the server") as status:
            yield status.update
        return
    logged = time.monotonic()

    def log(line: str) -> None:
        nonlocal logged
        if time.monotonic() - logged >= LOG_SECONDS:
            tell(f"So far {line}")
            logged = time.monotonic()

    yield log
