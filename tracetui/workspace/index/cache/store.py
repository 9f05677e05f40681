"""Batches of bytes in a private SQLite file. Whatever goes wrong with it costs only time."""

import os
import sqlite3
import sys
import time
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from platformdirs import user_cache_path

from tracetui.workspace.index.cache.keys import Key

MOST_BYTES = 500 * 10**6
MOST_DAYS = 30
# The number is the format's version. The ending is none that is taken for a trace or a table.
_NAME = "index-1.cache"
_WAIT_SECONDS = 1
_SET_UP = """
PRAGMA auto_vacuum = FULL;
PRAGMA synchronous = OFF;
CREATE TABLE IF NOT EXISTS batches (
    id INTEGER PRIMARY KEY, subject BLOB, version BLOB, day INTEGER, checksum INTEGER, data BLOB
);
CREATE INDEX IF NOT EXISTS by_subject ON batches (subject);
"""
_SELECT = "SELECT checksum, data FROM batches WHERE subject = ? AND version = ? ORDER BY id"
_EVICT = """
DELETE FROM batches WHERE day < ? OR id IN (
    SELECT id FROM (SELECT id, sum(length(data)) OVER (ORDER BY day DESC, id DESC) AS total FROM batches)
    WHERE total > ?
)
"""


def cache_file(opened: Sequence[Path]) -> Path | None:
    """None if it is switched off, or if its place could hold a file that came with the traces."""
    named = os.environ.get("TRACETUI_CACHE", "").strip()
    folder = (Path(named).expanduser() if named else user_cache_path("tracetui", appauthor=False)) / "index"
    if not folder.is_absolute() or any(folder.resolve().is_relative_to(root.resolve()) for root in opened):
        return None
    return folder / _NAME


class Store:
    def __init__(self, file: Path) -> None:
        self._file = file

    def read(self, key: Key) -> Iterator[bytes]:
        """Oldest first. A damaged batch is left out. They are not compressed: that would slow a launch by a tenth."""
        with suppress(OSError, sqlite3.Error), self._connected() as db:
            for checksum, data in db.execute(_SELECT, key):
                if isinstance(data, bytes) and zlib.crc32(data) == checksum:
                    yield data
            db.execute("UPDATE batches SET day = ?2 WHERE subject = ?1 AND day != ?2", (key.subject, _today()))
            db.execute("DELETE FROM batches WHERE day < ?", (_today() - MOST_DAYS,))

    def write(self, key: Key, batches: Iterable[bytes], *, replaces: bool) -> None:
        rows = ((*key, _today(), zlib.crc32(batch), batch) for batch in batches)
        with suppress(OSError, sqlite3.Error), self._connected() as db:
            db.execute("DELETE FROM batches WHERE subject = ? AND (version != ? OR ?)", (*key, replaces))
            db.executemany("INSERT INTO batches VALUES (NULL, ?, ?, ?, ?, ?)", rows)
            db.execute(_EVICT, (_today() - MOST_DAYS, MOST_BYTES))

    @contextmanager
    def _connected(self) -> Iterator[sqlite3.Connection]:
        """One transaction. Nothing stays open, so the file can be deleted at any time."""
        self._file.parent.mkdir(0o700, parents=True, exist_ok=True)
        _require_private(self._file.parent)
        with suppress(FileExistsError):  # closing an existing one would drop another thread's lock on it
            self._file.touch(0o600, exist_ok=False)
        _require_private(self._file)
        try:
            with closing(sqlite3.connect(self._file, timeout=_WAIT_SECONDS)) as db, db:
                db.executescript(_SET_UP)
                yield db
        except sqlite3.Error as error:
            if getattr(error, "sqlite_errorcode", 0) & 0xFF not in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
                self._file.unlink()
            raise


def _require_private(path: Path) -> None:
    """It holds users' text, and pickles, which can run code. On Windows the user's profile is private."""
    status = path.stat()
    if sys.platform != "win32" and (status.st_uid != os.getuid() or status.st_mode & 0o077):
        raise PermissionError(path)


def _today() -> int:
    return int(time.time() // 86_400)
