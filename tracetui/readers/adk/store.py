"""`.adk/session.db`, where `adk web` and `adk api_server` keep their sessions.

It is read from a copy in memory, so the server's file is never locked or written to.
"""

import json
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace

from tracetui.locale import phrase
from tracetui.model import Dialogue, Value
from tracetui.model.files import InputError
from tracetui.readers.adk.session import read_session
from tracetui.readers.format import BinaryFormat, IncompleteError

_SQLITE = b"SQLite format 3\0"
_JOURNAL_MODE, _ROLLBACK = slice(18, 20), b"\1\1"
_SESSIONS = "SELECT app_name, user_id, id, state FROM sessions ORDER BY create_time"
_EVENTS = "SELECT app_name, user_id, session_id, event_data FROM events ORDER BY timestamp, rowid"


def _recognises(data: bytes) -> bool:
    return data.startswith(_SQLITE) and b"CREATE TABLE app_states" in data and b"CREATE TABLE events" in data


def _read(data: bytes) -> Iterator[Dialogue]:
    import sqlite3

    # A database in memory cannot have a write-ahead log.
    image = bytearray(data)
    image[_JOURNAL_MODE] = _ROLLBACK
    gaps = () if data[_JOURNAL_MODE] == _ROLLBACK else (str(phrase("adk.write-ahead-log")),)
    events: dict[tuple[str, ...], list[Value]] = {}
    try:
        with closing(sqlite3.connect(":memory:")) as store:
            store.deserialize(image)
            tables = {name for (name,) in store.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}
            columns = {column[1] for column in store.execute("PRAGMA table_info(events)")}
            if not {"sessions", "events"} <= tables or "event_data" not in columns:
                raise InputError(phrase("adk.old-store"))
            sessions = store.execute(_SESSIONS).fetchall()
            for *session, event in store.execute(_EVENTS):
                events.setdefault(tuple(session), []).append(json.loads(event))
    except (sqlite3.DatabaseError, ValueError) as error:
        # The copy may have been taken in mid-write, and then the file is about to change again.
        raise IncompleteError(phrase("adk.torn-store", error=str(error))) from None
    for app, user, session_id, state in sessions:
        if own := events.get((app, user, session_id)):
            details = {"id": session_id, "app_name": app, "user_id": user, "state": json.loads(state or "{}")}
            for dialogue in read_session({**details, "events": own}):
                yield replace(dialogue, gaps=(*dialogue.gaps, *gaps))


FORMAT = BinaryFormat(_recognises, _read)
