"""The review file: a line of JSON for each mark, only ever added to. Lines may stand in any order, or twice."""

import hashlib
import json
import os
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple, get_args

from platformdirs import user_data_path

from tracetui.locale import phrase
from tracetui.model import Value
from tracetui.model.files import os_cause
from tracetui.model.review import VERDICTS, Kind, Mark
from tracetui.workspace.problem import Problem
from tracetui.workspace.review.identity import Fingerprint

FILE_NAME = "tracetui.reviews"

_VERSION = 1
_MERGE_RULE = f"{FILE_NAME} merge=union"
_CONFLICT_MARKERS = (b"<<<<<<<", b"|||||||", b"=======", b">>>>>>>")


class Entry(NamedTuple):
    at: datetime
    review: str
    """A random id that the marks of one dialogue share."""
    mark: Mark
    dialogue: Fingerprint


def spare_file(folder: Path) -> Path:
    """Where a read-only folder's reviews go."""
    name = hashlib.sha256(os.fsencode(folder)).hexdigest()[:16]
    return user_data_path("tracetui", appauthor=False) / f"{name}.reviews"


def read_entries(file: Path, folder: Path) -> tuple[list[Entry], list[Problem]]:
    try:
        lines = file.read_bytes().splitlines()
    except OSError as error:
        return [], [Problem(str(file), os_cause(error))]
    entries, damaged, newer = [], [], []
    for number, line in enumerate(lines, 1):
        if line.strip() and not line.startswith(_CONFLICT_MARKERS):
            try:
                if (record := json.loads(line))["version"] > _VERSION:
                    newer.append(number)
                else:
                    entries.append(_entry(record, folder))
            except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
                damaged.append(number)
    causes = [phrase("review.damaged", lines=damaged, count=len(damaged))] if damaged else []
    causes += [phrase("review.newer", lines=newer, count=len(newer))] if newer else []
    return entries, [Problem(str(file), cause, "skipped") for cause in causes]


def append_entries(file: Path, folder: Path, entries: Sequence[Entry]) -> None:
    """Raises `OSError`."""
    _append(file, "\n".join(as_line(entry, folder) for entry in entries))


def let_git_merge(folder: Path) -> None:
    """Without this rule, git sees a conflict wherever two branches add to the end of a file."""
    rules = folder / ".gitattributes"
    with suppress(OSError):  # a conflict's markers are passed over in reading
        if not rules.is_file() or FILE_NAME.encode() not in rules.read_bytes():
            _append(rules, _MERGE_RULE)


def _append(path: Path, text: str) -> None:
    """In one write, so that two programs' lines never mix."""
    if path.is_symlink():  # a folder from someone else must not steer a write to another file
        raise OSError(0, str(phrase("review.link")))
    with path.open("a+b", buffering=0) as file:
        file.seek(max(0, file.seek(0, os.SEEK_END) - 1))
        after_torn_line = b"" if file.read(1) in (b"", b"\n") else b"\n"
        data = after_torn_line + text.encode(errors="backslashreplace") + b"\n"
        while data:  # a full disk takes a part, and refuses only the rest
            data = data[file.write(data) :]
        os.fsync(file.fileno())


def as_line(entry: Entry, folder: Path) -> str:
    def relative(file: str) -> str:
        return Path(os.path.relpath(file, folder)).as_posix()

    mark, known = entry.mark, entry.dialogue
    known = known._replace(file=relative(known.file), lookalikes=tuple(map(relative, known.lookalikes)))
    record = {
        "version": _VERSION,
        "at": entry.at.isoformat(),
        mark.kind: mark.text,
        "step": mark.step,
        "removed": mark.is_removed,
        "review": entry.review,
        "dialogue": {name: value for name, value in known._asdict().items() if value},
    }
    return json.dumps({name: value for name, value in record.items() if value}, ensure_ascii=False)


def _entry(record: dict[str, Value], folder: Path) -> Entry:
    def absolute(file: str) -> str:
        return os.path.normpath(folder / file)

    def field(source: dict[str, Value], name: str, default: Value) -> Value:
        value: Value = source.get(name, default)
        if isinstance(default, tuple):
            return tuple(map(str, value))
        if not isinstance(value, type(default)):
            raise TypeError(name)
        return value

    (kind,) = (kind for kind in get_args(Kind) if kind in record)
    mark = Mark(kind, field(record, kind, ""), field(record, "step", ""), field(record, "removed", False))
    if kind == "verdict" and mark.text not in VERDICTS:
        raise ValueError(kind)
    known = Fingerprint(*(field(record["dialogue"], *default) for default in Fingerprint("")._asdict().items()))
    known = known._replace(file=absolute(known.file), lookalikes=tuple(map(absolute, known.lookalikes)))
    if (at := datetime.fromisoformat(record["at"])).tzinfo is None:
        raise ValueError("at")
    return Entry(at, str(record["review"]), mark, known)
