"""Brings the folder up to date with a selection.

A pass lists the selection without its content, and downloads whole each trace that has something which its file
lacks. So the files are the only record of progress, and an interrupted pull resumes by being run again.
"""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from operator import itemgetter
from typing import NamedTuple

from tracetui.ingest.langfuse.client import Client, NotFoundError, Row
from tracetui.ingest.langfuse.settings import Selection
from tracetui.ingest.langfuse.store import Store, StoredTrace
from tracetui.locale import phrase
from tracetui.model.text import Value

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


class KnownTrace(NamedTuple):
    """What scores need to know of a trace, which spares reading its file again."""

    session: str
    first_activity: float
    scores: list[Row]


class Puller(ABC):
    """What the pulls from both generations of the server share."""

    def __init__(self, client: Client, store: Store, selection: Selection) -> None:
        self.tally = PullTally()
        self.growing = store.read_growing()
        """The unfinished traces, each with the time it began."""
        self._client = client
        self._store = store
        self._selection = selection
        self._since = selection.since
        self._known: dict[str, KnownTrace] = {}
        """The traces met in any pass."""
        self._last_pass = datetime.now(UTC)
        self._has_scores = True

    def pull(self, on_progress: Callable[[], object] = lambda: None) -> None:
        """One pass. If it covers the whole project, the next one lists only the latest part."""
        began = datetime.now(UTC)
        self.tally = PullTally()
        waiting = dict(self.growing)
        try:
            for _ in self._catch_up(waiting):
                on_progress()
            for trace in waiting.keys() - self.tally.listed:
                if waiting[trace] < time.time() - LONGEST_TRACE.total_seconds():
                    del self.growing[trace]
        finally:
            self._store.write_growing(self.growing)
        if self._has_scores:
            try:
                self._update_scores(self.tally.listed | self._newly_scored())
            except NotFoundError:
                self._has_scores = False
                self._client.on_notice(phrase("pull.no-scores"))
        self._last_pass = began
        if self._since and not self._selection.sessions and not self._selection.traces:
            self._since = max(self._since, began - INGESTION_DELAY)

    @abstractmethod
    def _catch_up(self, waiting: dict[str, float]) -> Iterator[None]:
        """Download the selected and the waiting traces that are missing or stale, and yield after each step."""

    @abstractmethod
    def _scores(self, traces: set[str], sessions: set[str]) -> Iterator[Row]:
        """Those of these traces and sessions, each with a `traceId` or else a `sessionId`."""

    @abstractmethod
    def _listed_scores(self, **query: Value) -> Iterator[Row]:
        """The same, for any filter of the API."""

    def _newly_scored(self) -> set[str]:
        """Of the traces that only earlier passes have listed."""
        if not (earlier := self._known.keys() - self.tally.listed):
            return set()
        recent = _by_subject(self._listed_scores(fromTimestamp=self._last_pass - INGESTION_DELAY))
        return {
            trace
            for trace in earlier
            if {score["id"] for score in self._own(trace, recent)}
            - {score["id"] for score in self._known[trace].scores}
        }

    def _update_scores(self, traces: set[str]) -> None:
        """Scores are given after a trace has ended, and do not show in its steps."""
        by_subject = _by_subject(self._scores(traces, {self._known[trace].session for trace in traces} - {""}))
        for trace in traces:
            if (scores := self._own(trace, by_subject)) != self._known[trace].scores:
                self._save(trace, StoredTrace(scores=scores))

    def _own(self, trace: str, by_subject: dict[tuple[str, str], list[Row]]) -> list[Row]:
        subjects = (("traceId", trace), ("sessionId", self._known[trace].session))
        return sorted((score for subject in subjects for score in by_subject.get(subject, ())), key=itemgetter("id"))

    def _save(self, trace: str, fetched: StoredTrace) -> None:
        before, after = self._store.merge(trace, fetched)
        if after != before and trace not in self.tally.new:
            (self.tally.updated if before.rows or before.header else self.tally.new).add(trace)
        self._note(trace, after)

    def _note(self, trace: str, stored: StoredTrace) -> None:
        self.tally.listed.add(trace)
        self._known[trace] = KnownTrace(stored.session, stored.first_activity, stored.scores or [])
        if stored.is_unfinished and stored.last_activity > time.time() - PATIENCE.total_seconds():
            self.growing[trace] = stored.first_activity
        else:
            self.growing.pop(trace, None)


def _by_subject(scores: Iterable[Row]) -> dict[tuple[str, str], list[Row]]:
    """Each score once, even from a server that predates a parameter and ignores it."""
    by_subject: dict[tuple[str, str], list[Row]] = {}
    for score in {score["id"]: score for score in scores}.values():
        if subject := score.get(kind := "traceId" if "traceId" in score else "sessionId"):
            by_subject.setdefault((kind, subject), []).append(score)
    return by_subject
