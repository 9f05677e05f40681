"""One table in an in-memory SQLite database that untrusted SQL can read, within limits, and nothing else."""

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
from functools import cache, lru_cache
from typing import TypeAlias

from tracetui.analysis.sql_text import quoted_name
from tracetui.locale import Phrase, phrase
from tracetui.model.files import InputError

Cell: TypeAlias = str | int | float | None
SqlRow: TypeAlias = tuple[Cell, ...]

MAX_SECONDS = 3.0
MAX_QUERY_LENGTH = 20_000
MAX_VALUE_BYTES = 1_000_000
MAX_RESULT_BYTES = 100_000_000
MAX_HEAP_BYTES = 500_000_000
MAX_PATTERN_LENGTH = 1000
KEPT_ROWS = 10_000

_READING = {sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_FUNCTION, sqlite3.SQLITE_RECURSIVE}
_UNSAFE_FUNCTIONS = {"load_extension", "fts3_tokenizer"}
_HUGE_WIDTH = re.compile(r"%[-+ #!,.\d]{0,20}(?:\*|\d{4})")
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


class Database:
    def __init__(self, name: str, is_numeric: dict[str, bool], rows: Iterable[Sequence[Cell]]) -> None:
        self._name = quoted_name(name)
        self._lock = threading.Lock()
        self._deadline = math.inf
        # A cached statement would skip the authorizer.
        self._db = db = sqlite3.connect(":memory:", check_same_thread=False, cached_statements=0)
        db.execute("PRAGMA temp_store = MEMORY")
        db.execute(f"PRAGMA hard_heap_limit = {MAX_HEAP_BYTES}")
        columns = ", ".join(f"{quoted_name(c)} {'NUMERIC' if numeric else 'TEXT'}" for c, numeric in is_numeric.items())
        try:
            with db:
                db.execute(f"CREATE TABLE {self._name} ({columns})")
                db.executemany(f"INSERT INTO {self._name} VALUES ({', '.join('?' * len(is_numeric))})", rows)
        except MemoryError:
            raise InputError(phrase("table.file.memory")) from None
        db.create_function("lower", 1, _lower, deterministic=True)
        db.create_function("upper", 1, _upper, deterministic=True)
        db.create_function("like", 2, _like, deterministic=True)
        db.create_function("like", 3, _like, deterministic=True)
        db.create_function("printf", -1, _printf, deterministic=True)
        db.create_function("format", -1, _printf, deterministic=True)
        db.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, MAX_VALUE_BYTES)
        db.setlimit(sqlite3.SQLITE_LIMIT_ATTACHED, 0)
        db.set_authorizer(_authorize)
        db.set_progress_handler(lambda: time.thread_time() > self._deadline, 100)

    def __del__(self) -> None:
        self._db.close()

    def run(self, sql: str, keep: int = KEPT_ROWS) -> SqlResult:
        if len(sql) > MAX_QUERY_LENGTH:
            return SqlResult(refusal=phrase("sql-refused.length", limit=MAX_QUERY_LENGTH))
        with self._lock:
            self._deadline = time.thread_time() + MAX_SECONDS
            try:
                with closing(self._db.execute(sql)) as cursor:
                    return _fetch(cursor, keep) if cursor.description else SqlResult(error="no SELECT")
            except (sqlite3.Error, MemoryError, ValueError) as error:
                return _failure(error)

    def error_in(self, sql: str) -> str:
        """What SQLite has against the query, without running it."""
        return self.run(f"EXPLAIN {sql}", keep=0).error

    def column(self, name: str) -> list[Cell]:
        with self._lock:
            self._deadline = math.inf
            return [row[0] for row in self._db.execute(f"SELECT {quoted_name(name)} FROM {self._name}")]

    def narrow(self, sql: str) -> SqlResult:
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
                self._db.execute(f"DROP TABLE {self._name}")
                self._db.execute(f'ALTER TABLE "pre-query" RENAME TO {self._name}')
            except (sqlite3.Error, MemoryError) as error:
                return _failure(error)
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


def _failure(error: Exception) -> SqlResult:
    code = getattr(error, "sqlite_errorcode", None)
    if code == sqlite3.SQLITE_INTERRUPT:
        return SqlResult(refusal=phrase("sql-refused.time", seconds=MAX_SECONDS))
    if code == sqlite3.SQLITE_TOOBIG or isinstance(error, MemoryError):
        return SqlResult(refusal=_TOO_BIG)
    if re.match("not authorized|authorization denied", str(error)):
        return SqlResult(refusal=phrase("sql-refused.not-reading"))
    return SqlResult(error=str(error))


def _authorize(action: int, _first: str | None, second: str | None, *_: str | None) -> int:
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


def _like(pattern: Cell, cell: Cell, escape: Cell = None) -> bool | None:
    if pattern is None or cell is None:
        return None
    return _like_regex(pattern, escape).match(str(cell).lower()) is not None


@lru_cache(maxsize=256, typed=True)
def _like_regex(pattern: Cell, escape: Cell) -> re.Pattern[str]:
    if len(str(pattern)) > MAX_PATTERN_LENGTH:
        raise OverflowError  # sqlite3 reports it as SQLITE_TOOBIG
    pieces = [""]
    characters = iter(str(pattern).lower())
    for character in characters:
        if character == _lower(escape):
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
