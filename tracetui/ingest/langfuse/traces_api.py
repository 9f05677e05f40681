"""The pull from a self-hosted Langfuse 3, which lists traces and gives each one whole."""

from collections.abc import Iterator
from datetime import UTC, datetime
from urllib.parse import quote

from tracetui.ingest.langfuse.client import NotFoundError, Row, TooLargeError
from tracetui.ingest.langfuse.pull import INGESTION_DELAY, Puller
from tracetui.ingest.langfuse.store import StoredTrace
from tracetui.model.text import Value
from tracetui.readers.times import parse_time


class TracesPuller(Puller):
    def _catch_up(self, waiting: dict[str, float]) -> Iterator[None]:
        for outline in self._selected():
            trace = outline["id"]
            stored = self._store.read(trace)
            # The list names a trace's steps, but does not say whether they have ended.
            if trace in waiting or _has_more(outline, stored):
                self._download(trace, outline)
            else:
                self._note(trace, stored)
            yield
        for trace in waiting.keys() - self.tally.listed:
            self._download(trace)
            yield

    def _scores(self, traces: set[str], sessions: set[str]) -> Iterator[Row]:
        """The list takes one trace or one session, so for a whole project it is asked by time."""
        if traces and not self._selection.traces and not self._selection.sessions:
            began = min(self._known[trace].first_activity for trace in traces)
            yield from self._listed_scores(fromTimestamp=datetime.fromtimestamp(began, UTC) - INGESTION_DELAY)
            return
        for key, ids in (("traceId", traces), ("sessionId", sessions)):
            for each in sorted(ids):
                yield from self._listed_scores(**{key: each})

    def _listed_scores(self, **query: Value) -> Iterator[Row]:
        return self._client.rows_by_page("v2/scores", **query)

    def _selected(self) -> Iterator[Row]:
        """Traces without their content, newest first."""
        sessions, traces = self._selection.sessions, self._selection.traces
        if traces and not sessions:
            # The list cannot be asked for ids. Asking for it all the same tells a wrong address from a missing trace.
            self._client.get("traces", limit=1, fields="core")
            for trace in traces:
                self._download(trace, is_named=True)
            return
        for session in sessions or (None,):
            query = {"fromTimestamp": self._since, "sessionId": session, "fields": "core,observations"}
            for outline in self._client.rows_by_page("traces", "timestamp", **query):
                if session in (None, outline.get("sessionId")) and (not traces or outline["id"] in traces):
                    yield outline

    def _download(self, trace: str, outline: Row | None = None, *, is_named: bool = False) -> None:
        try:
            # Dots are quoted too, or an id of `..` would name another path.
            whole = self._client.get(f"traces/{quote(trace, safe='').replace('.', '%2E')}")
        except NotFoundError:
            return
        except TooLargeError:
            if outline is None and not (outline := self._store.read(trace).header):
                raise
            whole = outline | {"observations": list(self._client.rows_by_page("observations", traceId=trace))}
        [header] = self._client.rows_in([whole], "timestamp")
        rows = self._client.rows_in(header.pop("observations", []), "startTime")
        header.pop("scores", None)
        fetched = StoredTrace(rows, header)
        if not (is_named and self._since and fetched.last_activity < self._since.timestamp()):
            self._save(trace, fetched)


def _has_more(outline: Row, stored: StoredTrace) -> bool:
    if not stored.header or parse_time(outline.get("updatedAt")) != parse_time(stored.header.get("updatedAt")):
        return True
    steps = {row["id"] for row in stored.rows}
    return any(step not in steps for step in outline.get("observations", ()) if isinstance(step, str))
