import json
import sqlite3
from contextlib import closing

import pytest

from tests.readers.documents import kinds, read_one
from tests.support import records, run
from tests.ui.driver import explore

SCHEMA = """
    CREATE TABLE app_states (app_name TEXT PRIMARY KEY, state TEXT);
    CREATE TABLE sessions (app_name TEXT, user_id TEXT, id TEXT, state TEXT, create_time REAL);
    CREATE TABLE events (app_name TEXT, user_id TEXT, session_id TEXT, timestamp REAL, event_data TEXT);
"""


def event(author, text, **fields):
    return {"id": text, "author": author, "invocation_id": "i1", "content": {"parts": [{"text": text}]}, **fields}


@pytest.fixture
def store(tmp_path):
    (tmp_path / ".adk").mkdir()
    with closing(sqlite3.connect(tmp_path / ".adk" / "session.db", isolation_level=None)) as connection:
        connection.executescript(SCHEMA)
        for user in ("ann", "bob", "idle"):
            connection.execute("INSERT INTO sessions VALUES ('shop', ?, 's1', '{\"vip\": true}', 0)", (user,))
        for user, time, said in (
            ("ann", 2, event("desk", "Hello")),
            ("ann", 1, event("user", "Hi")),
            ("bob", 1, event("user", "Привет")),
        ):
            connection.execute("INSERT INTO events VALUES ('shop', ?, 's1', ?, ?)", (user, time, json.dumps(said)))
        yield connection


def test_each_session_is_a_dialogue_and_a_busy_store_is_left_alone(tmp_path, store):
    path = tmp_path / ".adk" / "session.db"
    before = path.read_bytes()
    store.execute("BEGIN EXCLUSIVE")
    dialogues = records("show", tmp_path)
    said = {dialogue["meta"]["user"]: [step["text"] for step in dialogue["steps"]] for dialogue in dialogues}
    assert said == {"ann": ["Hi", "Hello"], "bob": ["Привет"]}
    assert dialogues[0]["meta"]["state"] == {"vip": True}
    assert path.read_bytes() == before


async def test_the_explorer_follows_the_store(tmp_path, store):
    async with explore(tmp_path) as ui:
        await ui.until("2 dialogues")
        store.execute("INSERT INTO events VALUES ('shop', 'idle', 's1', 3, ?)", (json.dumps(event("user", "At last")),))
        await ui.until("At last")


def test_a_listed_session_says_where_its_events_are():
    assert "by its id" in read_one([{"id": "s1", "appName": "shop", "events": []}]).gaps[0]


def test_a_store_with_a_write_ahead_log_says_that_it_may_lag(tmp_path, store):
    store.execute("PRAGMA journal_mode=WAL")
    assert "-wal" in records("show", tmp_path)[0]["gaps"][-1]


def test_an_older_or_torn_store_names_the_cause(tmp_path, store):
    torn = tmp_path / "torn.db"
    torn.write_bytes((tmp_path / ".adk" / "session.db").read_bytes()[:5000])
    assert "still being written" in run("show", torn).stderr
    store.execute("ALTER TABLE events RENAME event_data TO content")
    assert "adk migrate session" in run("show", tmp_path / ".adk").stderr


@pytest.mark.parametrize(("code", "is_error"), [("STOP", False), ("FinishReason.STOP", False), ("SAFETY", True)])
def test_an_ordinary_stop_is_no_error(code, is_error):
    dialogue = read_one({"events": [event("user", "Hi"), event("desk", "Bye", errorCode=code)]})
    assert ("event" in kinds(dialogue)) == is_error
