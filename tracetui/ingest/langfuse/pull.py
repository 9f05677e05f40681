"""Brings the folder up to date with a selection.

A pass lists the selection without its content, and downloads whole each trace that has something which its file
lacks. So the files are the only record of progress, and an interrupted pull resumes by being run again.
"""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from itertools import chain

from tracetui.ingest.langfuse.client import Client, Observation, in_groups
from tracetui.ingest.langfuse.settings import Selection
from tracetui.ingest.langfuse.store import Store, first_activity, last_activity

# Langfuse can take this long to show an observation, so each pass goes over the end of the one before.
INGESTION_DELAY = timedelta(minutes=15)
# How far back the start of a trace is looked for. Without a bound, the server would search years of data.
LONGEST_TRACE = timedelta(days=7)
# Some traces never get a root. One that has been quiet for this long is no longer asked about.
PATIENCE = timedelta(hours=1)


@dataclass
class PullTally:
    """The ids of the traces met in one pass."""

    listed: set[str] = field(default_factory=set)
    new: set[str] = field(default_factory=set)
    updated: set[str] = field(default_factory=set)


class Puller:
    def __init__(self, client: Client, store: Store, selection: Selection) -> None:
        self.tally = PullTally()
        self.growing = store.read_growing()
        """The unfinished traces, each with the time it began."""
        self._client = client
        self._store = store
        self._selection = selection
        self._since = selection.since

    def pull(self, on_progress: Callable[[], object] = lambda: None) -> None:
        """One pass. If it covers the whole project, the next one lists only the latest part."""
        began = datetime.now(UTC)
        self.tally = PullTally()
        waiting = dict(self.growing)
        try:
            for page in chain(self._selected(), self._revisited(waiting)):
                self._catch_up(page, on_progress)
        finally:
            self._store.write_growing(self.growing)
        if self._since and not self._selection.sessions and not self._selection.traces:
            self._since = max(self._since, began - INGESTION_DELAY)

    def _selected(self) -> Iterator[list[Observation]]:
        sessions, traces = self._selection.sessions, self._selection.traces
        if not sessions:
            yield from self._client.outlines_of(traces, self._since) if traces else self._client.outlines(self._since)
        for session in sessions:
            # Often only a trace's root names the session, so the rest of it has to be listed by trace.
            pages = self._client.outlines(self._since, session)
            if rows := [row for page in pages for row in page if not traces or row["traceId"] in traces]:
                yield from self._client.outlines_of(_by_trace(rows), _lookback(first_activity(rows)))

    def _revisited(self, waiting: dict[str, float]) -> Iterator[list[Observation]]:
        """A root is sent last but starts first, so it can turn up before the period that was just listed."""
        if not waiting:
            return
        yield from self._client.outlines_of(waiting, _lookback(min(waiting.values())))
        for trace in waiting.keys() - self.tally.listed:
            if waiting[trace] < time.time() - LONGEST_TRACE.total_seconds():
                del self.growing[trace]

    def _catch_up(self, page: list[Observation], on_progress: Callable[[], object]) -> None:
        """Download the page's traces that are missing or stale."""
        listed = _by_trace(page)
        stale = {}
        for trace, rows in listed.items():
            stored = self._store.read(trace)
            if _revisions(rows) <= _revisions(stored):
                self._note(trace, stored)
            else:
                stale[trace] = self.tally.updated if stored and trace not in self.tally.new else self.tally.new
        on_progress()
        for group in in_groups(stale):
            since = _lookback(min(first_activity(listed[trace]) for trace in group))
            for trace, fetched in _by_trace(self._client.observations_of(group, since)).items():
                self._note(trace, self._store.merge(trace, fetched))
                stale[trace].add(trace)
            on_progress()

    def _note(self, trace: str, rows: list[Observation]) -> None:
        self.tally.listed.add(trace)
        if _is_unfinished(rows) and last_activity(rows) > time.time() - PATIENCE.total_seconds():
            self.growing[trace] = first_activity(rows)
        else:
            self.growing.pop(trace, None)


def _by_trace(rows: list[Observation]) -> dict[str, list[Observation]]:
    traces = defaultdict(list)
    for row in rows:
        traces[row["traceId"]].append(row)
    return traces


def _revisions(rows: list[Observation]) -> set[tuple[str, ...]]:
    return {(row["id"], row.get("endTime", ""), row.get("updatedAt", "")) for row in rows}


def _is_unfinished(rows: list[Observation]) -> bool:
    has_root = any(row.get("isRootObservation") or not row.get("parentObservationId") for row in rows)
    return not has_root or any("endTime" not in row and row.get("type") != "EVENT" for row in rows)


def _lookback(start: float) -> datetime:
    return datetime.fromtimestamp(start, UTC) - LONGEST_TRACE
