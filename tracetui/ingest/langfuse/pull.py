"""Brings the folder up to date with a selection.

A pass lists the selection without its content, and downloads whole each trace that has something which its file
lacks. So the files are the only record of progress, and an interrupted pull resumes by being run again.
"""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

from tracetui.ingest.langfuse.client import Client, NotFoundError, Row
from tracetui.ingest.langfuse.settings import Selection
from tracetui.ingest.langfuse.store import Store, StoredTrace
from tracetui.locale import phrase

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
        self._sessions: dict[str, str] = {}
        """Of the traces met in this pass."""
        self._has_scores = True

    def pull(self, on_progress: Callable[[], object] = lambda: None) -> None:
        """One pass. If it covers the whole project, the next one lists only the latest part."""
        began = datetime.now(UTC)
        self.tally, self._sessions = PullTally(), {}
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
            self._update_scores()
        if self._since and not self._selection.sessions and not self._selection.traces:
            self._since = max(self._since, began - INGESTION_DELAY)

    @abstractmethod
    def _catch_up(self, waiting: dict[str, float]) -> Iterator[None]:
        """Download the selected and the waiting traces that are missing or stale, and yield after each step."""

    @abstractmethod
    def _scores(self, sessions: dict[str, str]) -> Iterator[Row]:
        """Those of these traces and their sessions, each with a `traceId` or else a `sessionId`."""

    def _update_scores(self) -> None:
        """Scores are given after a trace has ended, and do not show in its steps."""
        by_subject: dict[tuple[str, str], list[Row]] = {}
        try:
            for score in self._scores(self._sessions):
                kind = "traceId" if "traceId" in score else "sessionId"
                by_subject.setdefault((kind, score.get(kind, "")), []).append(score)
        except NotFoundError:
            self._has_scores = False
            self._client.on_notice(phrase("pull.no-scores"))
            return
        for trace, session in self._sessions.items():
            shared = by_subject.get(("sessionId", session), []) if session else []
            self._save(trace, StoredTrace(scores=[*by_subject.get(("traceId", trace), []), *shared]))

    def _save(self, trace: str, fetched: StoredTrace) -> None:
        before, after = self._store.merge(trace, fetched)
        if after != before and trace not in self.tally.new:
            (self.tally.updated if before.rows or before.header else self.tally.new).add(trace)
        self._note(trace, after)

    def _note(self, trace: str, stored: StoredTrace) -> None:
        self.tally.listed.add(trace)
        self._sessions[trace] = stored.session
        if stored.is_unfinished and stored.last_activity > time.time() - PATIENCE.total_seconds():
            self.growing[trace] = stored.first_activity
        else:
            self.growing.pop(trace, None)
