"""Giving an index what an earlier launch read, and keeping what this one reads."""

import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from operator import attrgetter
from pathlib import Path
from typing import Any

from tracetui.locale import language
from tracetui.model import Config
from tracetui.model.files import InputError
from tracetui.workspace.index.cache.keys import Key, digest, key_of, program_version
from tracetui.workspace.index.cache.pickling import pickled, unpickled
from tracetui.workspace.index.cache.store import Store, cache_file
from tracetui.workspace.index.cutting.pieces import read_place
from tracetui.workspace.index.dialogue_summary import DialogueSummary, FilePlace
from tracetui.workspace.index.jobs import AssemblyTask
from tracetui.workspace.index.setup import Setup
from tracetui.workspace.index.state.file_state import FileState
from tracetui.workspace.scan import Certainty, Stamp

_SAVE_SECONDS = 3
_BATCH_ENTRIES = 500
_NO_SETUP = Setup(Config(), (), ())

_Name = str | tuple[str, Stamp, int] | bytes
"""A file's path; that with its stamp and where a portion starts; or the digest of a conversation's sightings."""


@dataclass
class _Shelf:
    """What is kept under one setup."""

    setup: Setup
    key: Key | None
    stored: dict[_Name, Any] = field(default_factory=dict)
    count: int = 0
    """How many entries the store has, the outdated ones included."""
    in_use: dict[_Name, Any] = field(default_factory=dict)
    unsaved: dict[_Name, Any] = field(default_factory=dict)


def open_cache(roots: Sequence[Path]) -> "Cache | None":
    with suppress(OSError, RuntimeError):  # the latter if there is no home folder
        if (file := cache_file(roots)) and (program := program_version()):
            return Cache(Store(file), roots, program)
    return None


class Cache:
    def __init__(self, store: Store, roots: Sequence[Path], program: bytes) -> None:
        self._store, self._roots, self._program = store, roots, program
        self._language: str | None = language()
        self._shelves: dict[int, _Shelf] = {}
        self._read_files: set[FileState] = set()
        self._saved_at = time.monotonic()

    def recall_file(self, path: str, stamp: Stamp, certainty: Certainty, setup: Setup) -> FileState | None:
        shelf = self.shelf(setup)
        file: FileState | None = shelf.stored.pop(path, None)
        if file is None or file.stamp != stamp or file.certainty is not certainty:
            return None
        if file.awaited:
            portions = unpickled(shelf.stored.pop((path, stamp, piece.start), b"") for piece in file.awaited)
            if len(portions) < len(file.awaited):
                return None
            file.awaited = ()
            file.latest = file.shown = {portion.piece: portion for portion in portions}
        if not (stamp.shows_every_edit or _has_same_bytes(file)):
            return None
        file.setup, shelf.in_use[path] = setup, file
        return file

    def recall_conversation(self, task: AssemblyTask) -> list[DialogueSummary] | None:
        shelf = self.shelf(task.setup) if task.setup else None
        if not shelf or not shelf.stored or (name := digest(task.key, task.sightings)) not in shelf.stored:
            return None
        summaries: list[DialogueSummary] = shelf.stored.pop(name)
        shelf.in_use[name] = summaries
        return summaries

    def note_file(self, file: FileState) -> None:
        self._read_files.add(file)

    def note_conversation(self, task: AssemblyTask, summaries: list[DialogueSummary]) -> None:
        if task.setup and not any(summary.is_fleeting for summary in summaries):
            self.shelf(task.setup).unsaved[digest(task.key, task.sightings)] = summaries

    def save(self, unfinished: Iterable[FileState], *, is_done: bool) -> None:
        """Called after each job. It writes now and then, so that a first launch that is cut short still counts."""
        if self._language != language():  # readers word some text, and which of them ran before the switch is not known
            self._language = None
        if not is_done and time.monotonic() < self._saved_at + _SAVE_SECONDS:
            return
        finished = self._read_files.difference(unfinished)
        self._read_files -= finished
        # In the order of the list, so that going through it runs through memory and does not jump about.
        for file in sorted(filter(_is_lasting, finished), key=attrgetter("stamp"), reverse=True):
            self.shelf(file.setup).unsaved[file.path] = file
        for shelf in self._shelves.values():
            self._write(shelf, is_done)
        self._saved_at = time.monotonic()

    def _write(self, shelf: _Shelf, is_done: bool) -> None:
        entries, shelf.unsaved = shelf.unsaved, {}
        is_mostly_outdated = False
        if is_done:
            if is_mostly_outdated := shelf.count > 2 * _count(shelf.in_use):
                entries = {name: each for name, each in shelf.in_use.items() if _still_holds(each, shelf)} | entries
            shelf.stored, shelf.in_use, shelf.count = {}, {}, 0
        elif shelf.count:
            shelf.in_use |= entries
            shelf.count += _count(entries)
        if not (shelf.key and self._language and (entries or is_mostly_outdated)):
            return
        # A table that came in mid-reading may go again, and the key would then fit once more.
        if shelf.key == key_of(shelf.setup, self._roots, self._program):
            with suppress(MemoryError, RecursionError):
                self._store.write(shelf.key, _batches(entries), replaces=is_mostly_outdated)

    def shelf(self, setup: Setup) -> _Shelf:
        """It is loaded when first asked for."""
        if (shelf := self._shelves.get(id(setup))) is None:
            key = key_of(setup, self._roots, self._program) if self._language == language() else None
            shelf = self._shelves[id(setup)] = _Shelf(setup, key)
            for batch in unpickled(self._store.read(key)) if key else ():
                shelf.stored |= batch
                shelf.count += len(batch)
        return shelf


def _is_lasting(file: FileState) -> bool:
    """Whether reading it again would give the same, for as long as its stamp stays."""
    is_whole = file.stamp == file.opened_stamp and file.shown is file.latest and not file.awaited
    return (
        is_whole
        and not (file.is_opening or file.is_glimpsed)
        and file.is_stamp_sure
        and not any(each.has_failed or any(one.is_fleeting for one in each.summaries) for each in file.latest.values())
    )


def _has_same_bytes(file: FileState) -> bool:
    """Whether all of the file was read, and is still what it was."""
    places = {FilePlace(file.path, piece.start, piece.end, each.checksum) for piece, each in file.latest.items()}
    places.update(place for piece in file.latest if piece.records for place in piece.records.around)
    with suppress(InputError, OSError):
        return sum(place.size for place in places) == file.stamp.size == sum(map(len, map(read_place, places)))
    return False


def _still_holds(entry: Any, shelf: _Shelf) -> bool:
    """A file that was recalled may have changed since."""
    return not isinstance(entry, FileState) or (entry.setup is shelf.setup and _is_lasting(entry))


def _is_large(entry: Any) -> bool:
    """Whether it is a file whose portions are stored one by one: all at once they would take twice their memory."""
    return isinstance(entry, FileState) and len(entry.latest) > 1


def _count(entries: dict[_Name, Any]) -> int:
    return len(entries) + sum(len(file.latest) for file in filter(_is_large, entries.values()))


def _batches(entries: dict[_Name, Any]) -> Iterator[bytes]:
    for file in filter(_is_large, entries.values()):
        for piece, portion in file.latest.items():
            yield pickled({(file.path, file.stamp, piece.start): pickled(portion)})
    items = list(entries.items())
    for start in range(0, len(items), _BATCH_ENTRIES):
        yield pickled({name: _packed(entry) for name, entry in items[start : start + _BATCH_ENTRIES]})


def _packed(entry: Any) -> Any:
    if _is_large(entry):
        return replace(entry, setup=_NO_SETUP, awaited=tuple(entry.latest), latest={}, shown={})
    return replace(entry, setup=_NO_SETUP) if isinstance(entry, FileState) else entry
