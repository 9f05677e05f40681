"""A SQLite database that untrusted SQL can read, within limits, and nothing else."""

import atexit
import math
import re
import sqlite3
import sys
import threading
import time
from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from typing import NamedTuple, TypeAlias

from tracetui.analysis.sql_text import quoted_name
from tracetui.locale import Phrase, phrase
from tracetui.model import fleeting
from tracetui.model.files import InputError

Cell: TypeAlias = str | int | float | None
SqlRow: TypeAlias = tuple[Cell, ...]

MAX_SECONDS = 3.0
MAX_FILE_SECONDS = 10.0
MAX_QUERY_LENGTH = 20_000
MAX_VALUE_BYTES = 1_000_000
MAX_RESULT_BYTES = 100_000_000
MAX_HEAP_BYTES = 500_000_000
MAX_PATTERN_LENGTH = 1000
KEPT_ROWS = 10_000
FOLD, LIKE_WITH_CASE = "TRACETUI_LOWER", "TRACETUI_LIKE"
"""Functions for queries of our own: a `LOWER` that knows Unicode, and a `LIKE` in which letter case counts."""

_READING = {sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_FUNCTION, sqlite3.SQLITE_RECURSIVE}
_UNSAFE_FUNCTIONS = {"load_extension", "fts3_tokenizer"}
_HUGE_WIDTH = re.compile(r"%[-+ #!,.\d]{0,20}(?:\*|\d{4})")
# A date function that is given no moment takes the present.
_READS_CLOCK = re.compile(
    r"""['"](?:now|localtime|utc|subsec\w*)['"]|\bcurrent_(?:date|time)|\brandom(?:blob)?\s*\("""
    r"|(?:date|time|julianday|unixepoch)\s*\(\s*\)|strftime\s*\(\s*'[^']*'\s*\)",
    re.IGNORECASE,
)
_TOO_BIG = phrase("sql-refused.memory")


@dataclass(frozen=True, slots=True, kw_only=True)
class SqlResult:
    columns: tuple[str, ...] = ()
    rows: tuple[SqlRow, ...] = ()
    """The first `KEPT_ROWS` of them."""
    count: int = 0
    error: str = ""
    """SQLite's complaint about the query."""
    refusal: Phrase | None = None
    """Why it was not run, or not to its end."""

    @property
    def has_failed(self) -> bool:
        return bool(self.error or self.refusal)


class Stored(NamedTuple):
    name: str
    is_numeric: dict[str, bool]
    """By column."""
    rows: Iterable[Sequence[Cell]]


class Database:
    def __init__(self, db: sqlite3.Connection, is_file: bool) -> None:
        """The connection must cache no statements: a cached one would skip the authorizer."""
        self.is_file = is_file
        self._seconds = MAX_FILE_SECONDS if is_file else MAX_SECONDS
        self._db = db
        self._lock = threading.Lock()
        self._deadline = math.inf
        db.create_function(FOLD, 1, _lower, deterministic=True)
        db.create_function(LIKE_WITH_CASE, -1, partial(_like, ignores_case=False), deterministic=True)
        db.create_function("printf", -1, _printf, deterministic=True)
        db.create_function("format", -1, _printf, deterministic=True)
        db.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, MAX_VALUE_BYTES)
        db.setlimit(sqlite3.SQLITE_LIMIT_ATTACHED, 0)
        db.set_authorizer(_authorize)
        db.set_progress_handler(lambda: time.thread_time() > self._deadline, 1000 if is_file else 100)

    @classmethod
    def of_file(cls, db: sqlite3.Connection) -> "Database":
        """`LIKE` and `LOWER` stay SQLite's own, which fold Latin letters only, as they did for the agent."""
        db.execute(f"PRAGMA hard_heap_limit = {MAX_HEAP_BYTES}")
        db.setlimit(sqlite3.SQLITE_LIMIT_LIKE_PATTERN_LENGTH, MAX_PATTERN_LENGTH)
        views = db.execute("SELECT sql FROM sqlite_master WHERE type = 'view'").fetchall()
        if any(_READS_CLOCK.search(str(sql)) for (sql,) in views):
            fleeting.note()
        return cls(db, is_file=True)

    @classmethod
    def in_memory(cls, tables: Iterable[Stored]) -> "Database":
        db = sqlite3.connect(":memory:", check_same_thread=False, cached_statements=0)
        db.execute("PRAGMA temp_store = MEMORY")
        db.execute(f"PRAGMA hard_heap_limit = {MAX_HEAP_BYTES}")
        try:
            with db:
                for name, is_numeric, rows in tables:
                    columns = (f"{quoted_name(c)} {'NUMERIC' if each else 'TEXT'}" for c, each in is_numeric.items())
                    db.execute(f"CREATE TABLE {quoted_name(name)} ({', '.join(columns)})")
                    db.executemany(f"INSERT INTO {quoted_name(name)} VALUES ({', '.join('?' * len(is_numeric))})", rows)
        except MemoryError:
            raise InputError(phrase("table.file.memory")) from None
        except sqlite3.Error as error:
            raise InputError(phrase("table.file.not-loaded", error=str(error))) from None
        db.create_function("lower", 1, _lower, deterministic=True)
        db.create_function("upper", 1, _upper, deterministic=True)
        db.create_function("like", 2, _like, deterministic=True)
        db.create_function("like", 3, _like, deterministic=True)
        return cls(db, is_file=False)

    def __del__(self) -> None:
        self._db.close()

    def run(self, sql: str, keep: int = KEPT_ROWS, until: float = math.inf) -> SqlResult:
        """It is stopped at the CPU time `until`, if not at the limit for any query."""
        if len(sql) > MAX_QUERY_LENGTH:
            return SqlResult(refusal=phrase("sql-refused.length", limit=MAX_QUERY_LENGTH))
        if _READS_CLOCK.search(sql):
            fleeting.note()
        with self._lock:
            self._deadline = min(time.thread_time() + self._seconds, until)
            try:
                with closing(self._db.execute(sql)) as cursor:
                    return _fetch(cursor, keep) if cursor.description else SqlResult(error="no SELECT")
            except (sqlite3.Error, MemoryError, ValueError) as error:
                return _failure(error, self._seconds)

    def error_in(self, sql: str) -> str:
        """What SQLite has against the query, without running it."""
        return self.run(f"EXPLAIN {sql}", keep=0).error

    def narrow(self, table: str, sql: str) -> SqlResult:
        """Replace the table by the query's result, unless the query fails."""
        result = self.run(sql, keep=0)
        if result.has_failed:
            return result
        with self._lock:
            # It has just run under the authorizer, so it is one statement that only reads.
            self._db.set_authorizer(None)
            try:
                self._deadline = time.thread_time() + MAX_SECONDS
                self._db.execute(f'CREATE TABLE "pre-query" AS {sql}')
                self._db.execute(f"DROP TABLE {quoted_name(table)}")
                self._db.execute(f'ALTER TABLE "pre-query" RENAME TO {quoted_name(table)}')
            except (sqlite3.Error, MemoryError) as error:
                return _failure(error, self._seconds)
            finally:
                self._db.set_authorizer(_authorize)
        return result


def _fetch(cursor: sqlite3.Cursor, keep: int) -> SqlResult:
    rows: list[SqlRow] = []
    size = 0
    while len(rows) < keep and (row := cursor.fetchone()) is not None:
        is_plain = math.inf not in row and -math.inf not in row and bytes not in map(type, row)
        rows.append(row if is_plain else tuple(map(_showable, row)))
        size += sum(map(sys.getsizeof, row))
        if size > MAX_RESULT_BYTES:
            return SqlResult(refusal=_TOO_BIG)
    columns = tuple(column[0] for column in cursor.description)
    return SqlResult(columns=columns, rows=tuple(rows), count=len(rows) + sum(1 for _ in cursor))


def _showable(cell: Cell | bytes) -> Cell:
    """JSON has neither bytes nor infinity."""
    if isinstance(cell, bytes):
        return cell.hex()
    return str(cell) if isinstance(cell, float) and math.isinf(cell) else cell


def _failure(error: Exception, seconds: float) -> SqlResult:
    code = getattr(error, "sqlite_errorcode", None)
    if code not in (sqlite3.SQLITE_ERROR, sqlite3.SQLITE_AUTH):  # only these are surely the query's own fault
        fleeting.note()
    if code == sqlite3.SQLITE_INTERRUPT:
        return SqlResult(refusal=phrase("sql-refused.time", seconds=seconds))
    if code == sqlite3.SQLITE_TOOBIG or isinstance(error, MemoryError):
        return SqlResult(refusal=_TOO_BIG)
    if re.match("not authorized|authorization denied", str(error)):
        return SqlResult(refusal=phrase("sql-refused.not-reading"))
    return SqlResult(error=str(error))


def _authorize(action: int, first: str | None, second: str | None, *_: str | None) -> int:
    if action == sqlite3.SQLITE_PRAGMA and first == "data_version":  # A full-text table asks for it.
        return sqlite3.SQLITE_OK
    is_unsafe = action == sqlite3.SQLITE_FUNCTION and second in _UNSAFE_FUNCTIONS
    return sqlite3.SQLITE_OK if action in _READING and not is_unsafe else sqlite3.SQLITE_DENY


def _lower(cell: Cell) -> str | None:
    return None if cell is None else str(cell).lower()


def _upper(cell: Cell) -> str | None:
    return None if cell is None else str(cell).upper()


def _printf(pattern: Cell, *cells: Cell) -> Cell:
    """SQLite's own spends seconds on a huge width, and cannot be interrupted meanwhile."""
    if _HUGE_WIDTH.search(str(pattern)) or len(str(pattern)) > MAX_PATTERN_LENGTH:
        raise OverflowError
    marks = ", ?" * len(cells)
    text: Cell = _formatter().execute(f"SELECT printf(?{marks})", (pattern, *cells)).fetchone()[0]
    return text


@cache
def _formatter() -> sqlite3.Connection:
    db = sqlite3.connect(":memory:", check_same_thread=False, cached_statements=0)
    atexit.register(db.close)
    return db


def _like(pattern: Cell, cell: Cell, escape: Cell = None, ignores_case: bool = True) -> bool | None:
    if pattern is None or cell is None:
        return None
    text = str(cell).lower() if ignores_case else str(cell)
    return _like_regex(pattern, escape, ignores_case).match(text) is not None


@lru_cache(maxsize=256, typed=True)
def _like_regex(pattern: Cell, escape: Cell, ignores_case: bool) -> re.Pattern[str]:
    if len(str(pattern)) > MAX_PATTERN_LENGTH:
        raise OverflowError  # sqlite3 reports it as SQLITE_TOOBIG
    pieces = [""]
    characters = iter(str(pattern).lower() if ignores_case else str(pattern))
    for character in characters:
        if character.lower() == _lower(escape):
            pieces[-1] += re.escape(next(characters, ""))
        elif character == "%":
            pieces.append("")
        else:
            pieces[-1] += "." if character == "_" else re.escape(character)
    pieces[-1] += r"\Z"
    # Atomic groups take each piece at its first place, so a pattern with many `%` cannot backtrack.
    return re.compile(pieces[0] + "".join(f"(?>.*?{piece})" for piece in pieces[1:] if piece != r"\Z"), re.DOTALL)


@lru_cache(maxsize=4096)
def is_bare_name(name: str) -> bool:
    """Whether a column of that name can be written without quotes."""
    if not re.fullmatch(r"[^\W\d]\w*", name):
        return False
    with closing(sqlite3.connect(":memory:")) as db:
        try:
            return bool(db.execute(f"SELECT {name} FROM (SELECT 'it' AS {quoted_name(name)})").fetchone() == ("it",))
        except sqlite3.Error:
            return False
