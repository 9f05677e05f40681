"""The pulled traces on disk. A file is a page of Langfuse's observations: one whole trace, with its scores."""

import hashlib
import itertools
import json
import os
import time
from dataclasses import dataclass, field
from pathlib import Path

from tracetui.ingest.credentials import is_credential_header, without_credential_headers
from tracetui.ingest.langfuse.client import Row
from tracetui.ingest.langfuse.settings import Account, Selection
from tracetui.ingest.receiver import prepare_folder
from tracetui.locale import phrase
from tracetui.model.files import InputError, write_atomically
from tracetui.model.text import Value
from tracetui.readers.times import parse_time
from tracetui.readers.values import objects_in, text_of

# The version of the format, and the sign that a file is ours to replace.
_MARK = {"tracetui": 1}


@dataclass(frozen=True)
class StoredTrace:
    rows: list[Row] = field(default_factory=list)
    header: Row | None = None
    """Langfuse 3 keeps a trace's session, tags, input and output apart from its observations."""
    scores: list[Row] | None = None
    """In what was fetched, None leaves the stored ones as they are."""

    @property
    def session(self) -> str:
        return next(filter(None, (text_of(row, "sessionId") for row in (self.header, *self.rows))), "")

    @property
    def first_activity(self) -> float:
        return min(self._times("startTime"))

    @property
    def last_activity(self) -> float:
        return max(self._times("endTime", "startTime"))

    @property
    def is_unfinished(self) -> bool:
        has_root = any(row.get("isRootObservation") or not row.get("parentObservationId") for row in self.rows)
        return not has_root or any("endTime" not in row and row.get("type") != "EVENT" for row in self.rows)

    def _times(self, *keys: str) -> list[float]:
        return [parse_time(text_of(row, *keys, "timestamp")) or 0.0 for row in self.rows or [self.header or {}]]


class Store:
    def __init__(self, folder: Path, account: Account, selection: Selection) -> None:
        prepare_folder(folder)
        self.folder = folder / "langfuse"
        self._account = account
        filters = json.dumps([account.url, sorted(selection.sessions), sorted(selection.traces)])
        self._growing_path = folder / ".tracetui" / f"langfuse-growing-v1-{_name_for(filters)}.json"

    def read(self, trace: str) -> StoredTrace:
        return self._find(trace)[1]

    def merge(self, trace: str, fetched: StoredTrace) -> tuple[StoredTrace, StoredTrace]:
        """Returns what the file held, and what it holds now. Steps that the server has dropped since stay."""
        path, before = self._find(trace)
        latest = {row["id"]: row for row in [*before.rows, *map(self._without_credentials, fetched.rows)]}
        scores = before.scores if fetched.scores is None else map(self._without_credentials, fetched.scores)
        after = StoredTrace(
            sorted(latest.values(), key=lambda row: (row["startTime"], row["id"])),
            self._without_credentials(fetched.header) if fetched.header else before.header,
            sorted(scores or (), key=lambda score: score["id"]) or None,
        )
        if after != before:
            more = {"trace": after.header, "scores": after.scores}
            document = {"data": after.rows, "meta": _MARK} | {key: value for key, value in more.items() if value}
            # The explorer lists dialogues by file time, and the server sends the newest first.
            self._write(path, document, modified=min(after.last_activity, time.time()))
        return before, after

    def read_growing(self) -> dict[str, float]:
        """The traces that the last pull with these filters left unfinished, each with the time it began."""
        match _load(self._growing_path):
            case {"growing": dict(growing)} if all(isinstance(start, float) for start in growing.values()):
                return growing
        return {}

    def write_growing(self, growing: dict[str, float]) -> None:
        if growing != self.read_growing():
            self._write(self._growing_path, {"growing": growing}, modified=time.time())

    def _find(self, trace: str) -> tuple[Path, StoredTrace]:
        """The trace's file and what it holds, passing over names that someone else's files have taken."""
        for attempt in itertools.count(1):
            path = self.folder / f"{_name_for(trace)}{f'-{attempt}' if attempt > 1 else ''}.json"
            if not os.path.lexists(path):
                break
            match None if path.is_symlink() else _load(path):
                case {"data": list(rows), "meta": meta, **more} if meta == _MARK and all(map(_is_observation, rows)):
                    header = next(iter(objects_in([more.get("trace")])), None)
                    scores = [score for score in objects_in(more.get("scores")) if isinstance(score.get("id"), str)]
                    return path, StoredTrace(rows, header, scores or None)
        return path, StoredTrace()

    def _without_credentials(self, row: Row) -> Row:
        clean: Row = json.loads(self._account.without_keys(json.dumps(_cleaned(row, ""))))
        return clean

    def _write(self, path: Path, document: Value, modified: float) -> None:
        prepare_folder(path.parent)
        try:
            write_atomically(
                path, json.dumps(document, ensure_ascii=False).encode(errors="backslashreplace"), private=True
            )
            os.utime(path, (modified, modified))
        except OSError as error:
            raise InputError(phrase("ingest.cannot-write", path=str(path.parent), cause=error.strerror)) from None


def _name_for(text: str) -> str:
    """Hashed, so that no id from the server can choose a path."""
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()[:20]


def _load(path: Path) -> Value:
    try:
        return json.loads(path.read_bytes())
    except (OSError, ValueError, RecursionError):
        return None


def _is_observation(row: Value) -> bool:
    return isinstance(row, dict) and all(isinstance(row.get(key), str) for key in ("id", "startTime"))


def _cleaned(value: Value, prefix: str) -> Value:
    """Span attributes arrive nested or under dotted names. The SDK's scope names the project by its key."""
    if isinstance(value, dict):
        return {
            key: _cleaned(item, f"{prefix}{key}.")
            for key, item in value.items()
            if prefix + key != "metadata.scope.attributes.public_key"
            and (isinstance(item, dict) or not is_credential_header(prefix + key, item))
        }
    if isinstance(value, list):
        return [_cleaned(item, prefix) for item in value]
    return without_credential_headers(value) if isinstance(value, str) else value
