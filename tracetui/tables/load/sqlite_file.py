"""A SQLite file, read in place and never changed."""

import shutil
import sqlite3
import tempfile
import weakref
from collections.abc import Iterator
from contextlib import closing, suppress
from functools import lru_cache
from itertools import groupby
from pathlib import Path

from tracetui.locale import phrase
from tracetui.model.files import os_cause
from tracetui.tables.load.table import JOURNALS, TableVersion, unreadable
from tracetui.tables.sql.schema import Link, Outline

ENDINGS = (".sqlite", ".sqlite3", ".db", ".db3")
_SIGNATURE = b"SQLite format 3\0"


def is_sqlite(path: Path) -> bool:
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return file.read(len(_SIGNATURE)) == _SIGNATURE or path.suffix.lower() in ENDINGS
    return False


class SqliteFile:
    def __init__(self, version: TableVersion) -> None:
        """Raises InputError, naming the file."""
        path = version.path
        try:
            self._path = self._settled(path.resolve())
            with closing(self.connect()) as db:
                self.outlines = tuple(_outlines(db))
        except OSError as error:
            raise unreadable(path, os_cause(error)) from None
        except sqlite3.Error as error:
            raise unreadable(path, phrase("table.file.no-database", error=str(error))) from None
        if not self.outlines:
            raise unreadable(path, phrase("table.file.no-tables"))

    def connect(self) -> sqlite3.Connection:
        # Even a read-only connection makes and writes files beside a database in WAL mode. An immutable one does not.
        uri = f"{self._path.as_uri()}?mode=ro&immutable=1"
        db = sqlite3.connect(uri, uri=True, check_same_thread=False, cached_statements=0)
        db.text_factory = lambda data: data.decode(errors="replace")
        return db

    def _settled(self, path: Path) -> Path:
        """The file itself or, if a journal holds a part of its content, a copy into which SQLite has played that."""
        journals = [each for ending in JOURNALS if (each := Path(f"{path}{ending}")).is_file() and each.stat().st_size]
        if not journals:
            return path
        folder = Path(tempfile.mkdtemp(prefix="tracetui-"))
        weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
        for each in (path, *journals):
            shutil.copyfile(each, folder / each.name)
        with closing(sqlite3.connect(folder / path.name)) as db:
            db.execute("PRAGMA journal_mode = DELETE")
        return folder / path.name


open_sqlite = lru_cache(maxsize=16)(SqliteFile)


def _outlines(db: sqlite3.Connection) -> Iterator[Outline]:
    listed = "SELECT name FROM sqlite_master WHERE type IN ('table', 'view') AND name NOT LIKE 'sqlite!_%' ESCAPE '!'"
    for (name,) in db.execute(listed).fetchall():
        # A broken view, or a virtual table of an extension. A query on it gets SQLite's own complaint.
        with suppress(sqlite3.OperationalError):
            columns = db.execute("SELECT name, pk FROM pragma_table_xinfo(?) WHERE hidden != 1", (name,)).fetchall()
            key = tuple(column for column, place in sorted(columns, key=lambda each: each[1]) if place)
            rows = db.execute('SELECT id, "table", "from", "to" FROM pragma_foreign_key_list(?)', (name,)).fetchall()
            parts = (list(group) for _, group in groupby(rows, key=lambda row: row[0]))
            links = [Link(name, tuple(r[2] for r in p), p[0][1], tuple(r[3] for r in p if r[3])) for p in parts]
            yield Outline(name, tuple(column for column, _ in columns), key, tuple(reversed(links)))
