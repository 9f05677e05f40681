"""Appends batches to OTLP JSON Lines files: durably, and each span once.

The files are the record. Beside them a ledger lists the files that we wrote, how long each was after its last
finished write, and a digest of every span. Its write lock also keeps two receivers in one folder apart.
"""

import hashlib
import json
import os
import sqlite3
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from itertools import compress
from pathlib import Path

from tracetui.ingest.credentials import without_langfuse_keys
from tracetui.ingest.receiver.signals import LOGS, TRACES, Signal, signal_of
from tracetui.locale import phrase
from tracetui.model.text import Value

LEDGER = Path(".tracetui", "received-v1.sqlite")
MAX_FILE_BYTES = 64 * 2**20

_ABSENT = -1
_SCHEMA = """
    BEGIN IMMEDIATE;
    CREATE TABLE IF NOT EXISTS files (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT UNIQUE, size INTEGER);
    CREATE TABLE IF NOT EXISTS spans (digest BLOB PRIMARY KEY, file INTEGER) WITHOUT ROWID;
"""
_as_text = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


class StorageError(Exception):
    """Nothing was stored, and the same batch may succeed later."""


class Journal:
    """For one thread at a time."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._name = ""
        self._is_settled = True
        """False after a failure, which may have come between writing a line and noting it in the ledger."""

    def append(self, request: Value) -> int:
        """Put on disk the request's spans or log records that are not there yet, and say how many they were."""
        if not self._is_settled:
            self.recover()
        self._is_settled = False
        with self._ledger() as ledger:
            file_id, size = self._current_file(ledger)
            resources, count = self._unseen(ledger, request, file_id)
            if count:
                line = f"{without_langfuse_keys(_as_text({signal_of(request).resources: resources}))}\n".encode()
                ledger.execute("UPDATE files SET size = ? WHERE id = ?", (size + len(line), file_id))
                _append_line(self._folder / self._name, size, line)
        self._is_settled = True
        return count

    def recover(self) -> None:
        """Finish what an interrupted write left: note the last whole lines, and cut off a torn one."""
        if not os.path.lexists(self._folder / LEDGER):
            return
        with self._ledger() as ledger:
            for file_id, name, size in ledger.execute("SELECT id, name, size FROM files").fetchall():
                if self._size(name) > size or self._size(name) == size == 0:
                    self._recover_file(ledger, file_id, name, size)
                # A file of size 0 may be one that another receiver is about to create.
                if size and self._size(name) == _ABSENT:
                    ledger.execute("DELETE FROM files WHERE id = ?", (file_id,))
            if ledger.total_changes:
                ledger.execute("DELETE FROM spans WHERE file NOT IN (SELECT id FROM files)")

    @contextmanager
    def _ledger(self) -> Iterator[sqlite3.Connection]:
        """Opened afresh each time, because the user may empty the folder between two runs of the agent."""
        path = self._folder / LEDGER
        try:
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            path.parent.mkdir(mode=0o700, exist_ok=True)
            if not path.exists():
                path.touch(mode=0o600)
            with closing(sqlite3.connect(path, isolation_level=None)) as ledger:
                ledger.executescript(_SCHEMA)
                yield ledger
                ledger.commit()
        except OSError as error:
            raise StorageError(phrase("ingest.cannot-write", path=str(self._folder), cause=error.strerror)) from error
        except sqlite3.OperationalError as error:
            raise StorageError(phrase("ingest.cannot-write", path=str(path), cause=str(error))) from error
        except sqlite3.DatabaseError as error:
            raise StorageError(phrase("receiver.damaged-ledger", path=str(path))) from error

    def _current_file(self, ledger: sqlite3.Connection) -> tuple[int, int]:
        """Its id and size. One that is full, gone or changed by someone else gives way to a new one."""
        row = ledger.execute("SELECT id, size FROM files WHERE name = ?", (self._name,)).fetchone()
        if row and row[1] < MAX_FILE_BYTES and self._size(self._name) == (row[1] or _ABSENT):
            return row[0], row[1]
        self._name = f"received-{time.strftime('%Y%m%d-%H%M%S')}-{os.urandom(4).hex()}.otlp.jsonl"
        ledger.execute("INSERT INTO files (name, size) VALUES (?, 0)", (self._name,))
        # The ledger must know the file before it exists, or a tear in its first line could never be mended.
        ledger.commit()
        ledger.execute("BEGIN IMMEDIATE")
        return self._current_file(ledger)

    def _unseen(self, ledger: sqlite3.Connection, request: Value, file_id: int) -> tuple[list[Value], int]:
        """The request's resources with only their new spans, which are entered in the ledger, and their number."""
        intact = {file_id: True}

        def is_new(digest: bytes) -> bool:
            query = "SELECT id, name, size FROM spans JOIN files ON id = file WHERE digest = ?"
            for holder, name, size in ledger.execute(query, (digest,)).fetchall():
                if holder not in intact:
                    intact[holder] = self._size(name) == size
                if intact[holder]:
                    return False
            ledger.execute("REPLACE INTO spans VALUES (?, ?)", (digest, file_id))
            return True

        resources, count, signal = [], 0, signal_of(request)
        for resource in request.get(signal.resources, ()):
            scopes = []
            for scope in resource.get(signal.scopes, ()):
                given = scope[signal.items]
                if items := list(compress(given, map(is_new, _digests(given, signal)))):
                    scopes.append(scope | {signal.items: items})
                    count += len(items)
            if scopes:
                resources.append(resource | {signal.scopes: scopes})
        return resources, count

    def _recover_file(self, ledger: sqlite3.Connection, file_id: int, name: str, size: int) -> None:
        path = self._folder / name
        with path.open("r+b") as file:
            # Our writes start on a new line. If this one does not, the file has been edited and is no longer ours.
            file.seek(max(size - 1, 0))
            if size and file.read(1) != b"\n":
                return
            for line in file:
                digests = _digests_in(line)
                if not digests and _is_torn(line):
                    file.truncate(size)
                    break
                if digests and _is_torn(line):  # it lacks only its newline
                    size += file.write(b"\n")
                ledger.executemany("REPLACE INTO spans VALUES (?, ?)", ((digest, file_id) for digest in digests))
                size += len(line)
            file.flush()
            os.fsync(file.fileno())
        ledger.execute("UPDATE files SET size = ? WHERE id = ?", (size, file_id))
        if not size:
            path.unlink()

    def _size(self, name: str) -> int:
        """Only a plain file directly in the folder counts, whatever a ledger that came with the folder says."""
        path = self._folder / name
        is_ours = name == path.name and name.startswith("received-") and path.is_file() and not path.is_symlink()
        return path.stat().st_size if is_ours else _ABSENT


def _digests(items: list[Value], signal: Signal) -> Iterator[bytes]:
    """Of each whole item as it is stored: a span that comes again with other content is no retry, and is kept.

    A log record has no id, and with a coarse clock a second "yes" in one prompt equals the first. So they are counted.
    """
    seen: Counter[str] = Counter()
    for item in items:
        seen[text := without_langfuse_keys(_as_text(item))] += 1
        counted = f"{text}{seen[text]}" if signal == LOGS else text
        yield hashlib.blake2b(counted.encode(errors="replace"), digest_size=16).digest()


def _digests_in(line: bytes) -> list[bytes]:
    try:
        signal = signal_of(request := json.loads(line))
        scopes = (scope for resource in request[signal.resources] for scope in resource[signal.scopes])
        return [digest for scope in scopes for digest in _digests(scope[signal.items], signal)]
    except (ValueError, LookupError, TypeError):
        return []


def _is_torn(line: bytes) -> bool:
    """The start of one of our lines. After a power cut, the part that never reached the disk may read as zeros."""
    openings = (f'{{"{signal.resources}":'.encode() for signal in (TRACES, LOGS))
    return not line.endswith(b"\n") and any(each.startswith(line[: len(each)].rstrip(b"\0")) for each in openings)


def _append_line(path: Path, size: int, line: bytes) -> None:
    """All of the line is on disk afterwards, or none of it."""
    with open(path, "r+b" if size else "xb", buffering=0, opener=partial(os.open, mode=0o600)) as file:
        try:
            file.seek(size)
            rest = memoryview(line)
            while rest:
                rest = rest[file.write(rest) :]
            os.fsync(file.fileno())
        except OSError:
            file.truncate(size)
            if not size:
                file.close()
                path.unlink()
            raise
    if not size:
        _sync_folder(path.parent)


def _sync_folder(folder: Path) -> None:
    """Makes a new file's name durable. Windows and some network drives cannot."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
