"""The pulled traces on disk. A file is a page of Langfuse's observations that holds one whole trace."""

import hashlib
import itertools
import json
import os
import time
from pathlib import Path

from tracetui.ingest.credentials import is_credential_header, without_credential_headers
from tracetui.ingest.langfuse.client import Observation
from tracetui.ingest.langfuse.settings import Account, Selection
from tracetui.ingest.receiver import prepare_folder
from tracetui.model.files import InputError, write_atomically
from tracetui.model.text import Value
from tracetui.readers.times import parse_time

# The version of the format, and the sign that a file is ours to replace.
_MARK = {"tracetui": 1}


class Store:
    def __init__(self, folder: Path, account: Account, selection: Selection) -> None:
        prepare_folder(folder)
        self.folder = folder / "langfuse"
        self._account = account
        filters = json.dumps([account.url, sorted(selection.sessions), sorted(selection.traces)])
        self._growing_path = folder / ".tracetui" / f"langfuse-growing-v1-{_name_for(filters)}.json"

    def read(self, trace: str) -> list[Observation]:
        return self._find(trace)[1]

    def merge(self, trace: str, fetched: list[Observation]) -> list[Observation]:
        """Store the observations, and return all that the trace now has. What the server has dropped since stays."""
        path, stored = self._find(trace)
        latest = {row["id"]: row for row in [*stored, *map(self._without_credentials, fetched)]}
        rows = sorted(latest.values(), key=lambda row: (row["startTime"], row["id"]))
        if rows != stored:
            # The explorer lists dialogues by file time, and the server sends the newest first.
            self._write(path, {"data": rows, "meta": _MARK}, modified=min(last_activity(rows), time.time()))
        return rows

    def read_growing(self) -> dict[str, float]:
        """The traces that the last pull with these filters left unfinished, each with the time it began."""
        match _load(self._growing_path):
            case {"growing": dict(growing)} if all(isinstance(start, float) for start in growing.values()):
                return growing
        return {}

    def write_growing(self, growing: dict[str, float]) -> None:
        if growing != self.read_growing():
            self._write(self._growing_path, {"growing": growing}, modified=time.time())

    def _find(self, trace: str) -> tuple[Path, list[Observation]]:
        """The trace's file and what it holds, passing over names that someone else's files have taken."""
        for attempt in itertools.count(1):
            path = self.folder / f"{_name_for(trace)}{f'-{attempt}' if attempt > 1 else ''}.json"
            if not os.path.lexists(path):
                break
            match None if path.is_symlink() else _load(path):
                case {"data": list(rows), "meta": meta} if meta == _MARK and all(map(_is_observation, rows)):
                    return path, rows
        return path, []

    def _without_credentials(self, row: Observation) -> Observation:
        clean: Observation = json.loads(self._account.without_keys(json.dumps(_cleaned(row, ""))))
        return clean

    def _write(self, path: Path, document: Value, modified: float) -> None:
        prepare_folder(path.parent)
        try:
            write_atomically(
                path, json.dumps(document, ensure_ascii=False).encode(errors="backslashreplace"), private=True
            )
            os.utime(path, (modified, modified))
        except OSError as error:
            raise InputError(f"cannot write to {path.parent}: {error.strerror}") from None


def first_activity(rows: list[Observation]) -> float:
    return min(parse_time(row["startTime"]) or 0.0 for row in rows)


def last_activity(rows: list[Observation]) -> float:
    return max(parse_time(row.get("endTime") or row["startTime"]) or 0.0 for row in rows)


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
