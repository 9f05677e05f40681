"""The pull from Langfuse 4 and Langfuse Cloud, which list observations and not traces."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from itertools import chain

from tracetui.ingest.langfuse.client import Client, NotFoundError, Row, in_groups
from tracetui.ingest.langfuse.pull import LONGEST_TRACE, Puller
from tracetui.ingest.langfuse.store import StoredTrace
from tracetui.model.text import Value
from tracetui.readers.spans.containers.langfuse import CUT_LENGTH
from tracetui.readers.times import parse_time
from tracetui.readers.values import fields_of, text_of

_PATH = "v2/observations"
_OUTLINE = "core,basic,time"
_EVERYTHING = "core,basic,time,io,metadata,model,usage,prompt,metrics,trace_context"


def is_offered(client: Client) -> bool:
    try:
        client.get(_PATH, fields="core", limit=1, fromStartTime=datetime.now(UTC))
    except NotFoundError:
        return False
    return True


class ObservationsPuller(Puller):
    def _catch_up(self, waiting: dict[str, float]) -> Iterator[None]:
        # A root is sent last but starts first, so it can turn up before the period that was just listed.
        revisited = self._outlines_of(waiting, _lookback(min(waiting.values()))) if waiting else ()
        for page in chain(self._selected(), revisited):
            stale = {}
            for trace, rows in _by_trace(page).items():
                stored = self._store.read(trace)
                if _revisions(rows) <= _revisions(stored.rows):
                    self._note(trace, stored)
                else:
                    stale[trace] = StoredTrace(rows).first_activity
            yield
            for group in in_groups(stale):
                fetched = self._observations_of(group, _lookback(min(stale[trace] for trace in group)))
                for trace, rows in _by_trace(fetched).items():
                    self._save(trace, StoredTrace(rows))
                yield

    def _scores(self, traces: set[str], sessions: set[str]) -> Iterator[Row]:
        for key, ids in (("traceId", traces), ("sessionId", sessions)):
            for group in in_groups(sorted(ids)):
                yield from self._listed_scores(**{key: ",".join(group)})

    def _listed_scores(self, **query: Value) -> Iterator[Row]:
        for page in self._client.pages_by_cursor("v3/scores", 100, fields="subject,details", **query):
            for score in page:
                key = "sessionId" if text_of(subject := score.get("subject"), "kind") == "session" else "traceId"
                yield score | {key: text_of(subject, "traceId", "id")}

    def _selected(self) -> Iterator[list[Row]]:
        """Pages of observations without their content, newest first."""
        sessions, traces = self._selection.sessions, self._selection.traces
        if not sessions and traces:
            yield from self._outlines_of(traces, self._since)
        elif not sessions:
            yield from self._pages(_OUTLINE, fromStartTime=self._since)
        for session in sessions:
            listed = chain.from_iterable(self._pages(_OUTLINE, fromStartTime=self._since, sessionId=session))
            # A server that predates a parameter ignores it.
            rows = [row for row in listed if row.get("sessionId") == session]
            # Often only a trace's root names the session, so the rest of it has to be listed by trace.
            if rows := [row for row in rows if not traces or row["traceId"] in traces]:
                yield from self._outlines_of(_by_trace(rows), _lookback(StoredTrace(rows).first_activity))

    def _outlines_of(self, traces: Iterable[str], since: datetime | None) -> Iterator[list[Row]]:
        for group in in_groups(traces):
            yield list(self._rows_of(group, _OUTLINE, fromStartTime=since))

    def _observations_of(self, traces: list[str], since: datetime) -> list[Row]:
        """With their whole content. The traces are one group from `in_groups`."""
        rows = {(row["traceId"], row["id"]): row for row in self._rows_of(traces, _EVERYTHING, fromStartTime=since)}
        # Tool arguments and prompts are often in the metadata, whose values may be cut unless asked for by name.
        cut = [(row["traceId"], key) for row in rows.values() for key in _cut_keys(row)]
        for keys in in_groups(sorted({key for _, key in cut})):
            holders = sorted({trace for trace, key in cut if key in keys})
            for whole in self._rows_of(holders, "metadata", fromStartTime=since, expandMetadata=",".join(keys)):
                metadata = rows.get((whole["traceId"], whole["id"]), {}).get("metadata", {})
                metadata.update({key: value for key, value in whole.get("metadata", {}).items() if key in keys})
        return list(rows.values())

    def _rows_of(self, traces: list[str], fields: str, **query: Value) -> Iterator[Row]:
        if len(traces) == 1:
            query["traceId"] = traces[0]
        else:
            condition = {"type": "stringOptions", "column": "traceId", "operator": "any of", "value": traces}
            query["filter"] = json.dumps([condition], separators=(",", ":"))
        wanted = set(traces)
        return (row for page in self._pages(fields, **query) for row in page if row["traceId"] in wanted)

    def _pages(self, fields: str, **query: Value) -> Iterator[list[Row]]:
        limit = 1000 if fields == _OUTLINE else 200
        for page in self._client.pages_by_cursor(_PATH, limit, "startTime", fields=fields, **query):
            yield [row for row in page if text_of(row, "traceId")]


def _by_trace(rows: list[Row]) -> dict[str, list[Row]]:
    traces = defaultdict(list)
    for row in rows:
        traces[row["traceId"]].append(row)
    return traces


def _revisions(rows: list[Row]) -> set[tuple[object, ...]]:
    """Times are compared as moments: files from earlier versions spell them differently."""
    return {(row["id"], parse_time(row.get("endTime")), parse_time(row.get("updatedAt"))) for row in rows}


def _cut_keys(row: Row) -> list[str]:
    pairs = fields_of(row.get("metadata")).items()
    return [key for key, value in pairs if isinstance(value, str) and len(value) == CUT_LENGTH]


def _lookback(start: float) -> datetime:
    return datetime.fromtimestamp(start, UTC) - LONGEST_TRACE
