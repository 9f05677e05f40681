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
from tracetui.locale import Phrase, phrase, worded
from tracetui.model.files import InputError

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
    if not importlib.util.find_spec("httpx"):
        raise InputError(phrase("pull.no-extra"))
    from tracetui.ingest.langfuse.client import Client
    from tracetui.ingest.langfuse.observations_api import ObservationsPuller, is_offered
    from tracetui.ingest.langfuse.store import Store
    from tracetui.ingest.langfuse.traces_api import TracesPuller

    store = Store(folder, account, selection)
    start = worded("pull.start", traces=_describe(selection), url=account.url, folder=str(store.folder))
    tell(account.without_keys(start))
    with closing(Client(account, on_notice=tell)) as client:
        puller = (ObservationsPuller if is_offered(client) else TracesPuller)(client, store, selection)
        try:
            with _progress() as show:
                puller.pull(on_progress=lambda: show(_summary(puller)))
        except KeyboardInterrupt:
            tell(phrase("pull.interrupted", summary=_summary(puller)))
            raise
        tell(_summary(puller))
        if follow:
            _follow(puller, interval)
        else:
            _require_named(selection, puller.tally.listed)


def _follow(puller: "Puller", interval: int) -> None:
    from tracetui.ingest.langfuse.client import UnavailableError

    tell(phrase("pull.following", seconds=interval))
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
        tell(phrase("pull.stopped"))


def _ids(given: tuple[str, ...]) -> tuple[str, ...]:
    ids = tuple(dict.fromkeys(text.strip() for text in given))
    if "" in ids:  # an unset shell variable; the server would take it for no filter at all
        raise InputError(phrase("pull.empty-id"))
    return ids


def _require_named(selection: Selection, found: set[str]) -> None:
    missing = tuple(trace for trace in selection.traces if trace not in found)
    if missing or (selection.sessions and not found):
        absent = Selection(selection.since, selection.sessions, missing)
        raise InputError(phrase("pull.missing", traces=_describe(absent)))


def _describe(selection: Selection) -> Phrase:
    traces, sessions = selection.traces, selection.sessions
    what = phrase("pull.traces", ids=", ".join(traces)) if traces else phrase("pull.any-traces")
    if sessions:
        what = phrase("pull.in-sessions" if traces else "pull.sessions", traces=what, ids=", ".join(sessions))
    if selection.since:
        what = phrase("pull.since", traces=what, time=f"{selection.since.astimezone():%Y-%m-%d %H:%M %Z}")
    return what


def _summary(puller: "Puller") -> str:
    tally = puller.tally
    counts = (
        phrase("pull.new", number=len(tally.new)),
        phrase("pull.updated", number=len(tally.updated)),
        phrase("pull.unchanged", number=len(tally.listed) - len(tally.new) - len(tally.updated)),
        phrase("pull.growing", number=len(tally.listed & puller.growing.keys())),
    )
    details = [count for count in counts if dict(count.parameters)["number"]]
    return str(phrase("pull.summary" if details else "pull.total", count=len(tally.listed), details=details))


@contextmanager
def _progress() -> Iterator[Callable[[str], None]]:
    """The API gives no total, so there is no bar: a running count on a terminal, and in a log a line now and then."""
    from rich.console import Console

    console = Console(stderr=True)
    if console.is_terminal:
        with console.status(str(phrase("pull.asking"))) as status:
            yield status.update
        return
    logged = time.monotonic()

    def log(line: str) -> None:
        nonlocal logged
        if time.monotonic() - logged >= LOG_SECONDS:
            tell(phrase("pull.so-far", summary=line))
            logged = time.monotonic()

    yield log
