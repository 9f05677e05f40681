"""The work that is handed to worker processes: read pieces of files, and assemble spans into dialogues."""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, TypeAlias

from tracetui.locale import Phrase, phrase
from tracetui.model import Dialogue
from tracetui.model.decoding import DAMAGED, decode
from tracetui.model.files import InputError
from tracetui.readers.files import (
    UNKNOWN_RECORD,
    Fault,
    Reading,
    cause_of,
    may_hold_traces,
    read_document,
    read_json,
)
from tracetui.readers.format import MAX_DOCUMENT_BYTES, MAX_MEGABYTES
from tracetui.readers.parts import Part
from tracetui.readers.span import Span, Thread
from tracetui.readers.spans import threads
from tracetui.workspace.index.dialogue_summary import DialogueSummary, FilePlace, summarise
from tracetui.workspace.index.loading import Loader
from tracetui.workspace.index.pieces import (
    PIECE_BYTES,
    Bookmark,
    Cut,
    Piece,
    cut_file,
    file_encoding,
    is_log,
    read_bytes,
)
from tracetui.workspace.index.setup import Setup
from tracetui.workspace.scan import Certainty

_HEAD_BYTES = 2**16
_FAMILY = "family "

Assembled: TypeAlias = list[DialogueSummary] | str | Phrase
"""The summaries of a conversation, or why it could not be assembled."""


class Sighting(NamedTuple):
    """Some spans of a trace, or a part of a conversation, were seen in a place."""

    trace: str
    thread: Thread
    place: FilePlace
    ordinal: int


@dataclass
class Portion:
    """What one piece of a file holds."""

    piece: Piece
    summaries: list[DialogueSummary] = field(default_factory=list)
    sightings: list[Sighting] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)
    """Their lines count from the start of the piece."""
    lines: int = 0
    checksum: int = 0
    needs_other_lines: bool = False
    encoding: str = ""
    """Of its file of lines. It is left open while all is ASCII."""
    recognised: bool = False
    was_unreadable: bool = False
    """A lock or a permission may change though the file does not, so it is worth trying again."""


class ReadTask(NamedTuple):
    path: str
    certainty: Certainty
    setup: Setup | None
    piece: Piece | None
    """None to open the file: cut it, and read its last piece."""
    bookmark: Bookmark | None
    encoding: str
    """Of the file, if an earlier piece has settled it."""
    keep_whole: bool = False


class Outcome(NamedTuple):
    cut: Cut | None
    portion: Portion | None


class AssemblyTask(NamedTuple):
    """The traces that share a thread key."""

    key: str
    sightings: tuple[Sighting, ...]
    setup: Setup | None


def read_tasks(tasks: list[ReadTask]) -> list[Outcome]:
    return [_attempt(task) for task in tasks]


def failed(task: ReadTask, cause: str | Phrase, *, may_pass: bool = False) -> Outcome:
    piece = task.piece or Piece(0, 0, by_line=False)
    portion = Portion(piece, faults=[Fault(cause)], recognised=True, was_unreadable=may_pass)
    return Outcome(None if task.piece else Cut([piece]), portion)


def assemble_conversations(conversations: list[AssemblyTask]) -> list[Assembled]:
    loader = Loader()
    results: list[Assembled] = []
    for conversation in conversations:
        try:
            places = sorted({sighting.place for sighting in conversation.sightings})
            traces = [sighting.trace for sighting in conversation.sightings]
            if conversation.key.startswith(_FAMILY):
                results.append([_examined(*joined, conversation.setup) for joined in loader.join(places, traces)])
            else:
                results.append(list(_span_summaries(loader.assemble(places, traces), conversation)))
        except Exception as error:  # one conversation's failure costs it alone
            results.append(cause_of(error))
    return results


def _attempt(task: ReadTask) -> Outcome:
    try:
        if task.piece:
            return Outcome(None, _read_piece(task, task.piece))
        if task.certainty is Certainty.POSSIBLE and not may_hold_traces(read_bytes(task.path, 0, _HEAD_BYTES)):
            return Outcome(Cut([]), None)
        cut = cut_file(task.path, task.bookmark, keep_whole=task.keep_whole)
        task = task if cut.is_append else task._replace(encoding="")
        return Outcome(cut, _read_piece(task, cut.pieces[0]) if cut.pieces else None)
    except Exception as error:  # one file's failure costs it alone
        return failed(task, cause_of(error), may_pass=isinstance(error, OSError))


def _read_piece(task: ReadTask, piece: Piece) -> Portion:
    if piece.end - piece.start > MAX_DOCUMENT_BYTES + PIECE_BYTES * piece.by_line:
        cause = phrase("file.line-too-large" if piece.by_line else "file.too-large", megabytes=MAX_MEGABYTES)
        return Portion(piece, faults=[Fault(cause)], recognised=True)
    data = read_bytes(task.path, piece.start, piece.end)
    portion = Portion(piece, checksum=zlib.crc32(data))
    if not piece.by_line:
        reading = read_document(data, among_other_output=is_log(task.path))
        portion.faults, portion.recognised = reading.faults, reading.recognised
        _add(portion, reading, FilePlace(task.path, 0, len(data), portion.checksum), task.setup)
        return portion
    lines = data.split(b"\n")
    portion.lines, portion.recognised = len(lines) - 1, True
    portion.encoding = task.encoding or ("" if data.isascii() else file_encoding(task.path))
    start = piece.start
    for number, line in enumerate(lines, 1):
        if line.strip():
            reading = _read_line(line, portion.encoding)
            if reading.needs_other_lines:
                if Path(task.path).stat().st_size <= MAX_DOCUMENT_BYTES:
                    return Portion(piece, needs_other_lines=True)
                reading = Reading(faults=[Fault(phrase("file.lone-line", megabytes=MAX_MEGABYTES))])
            portion.faults += [Fault(fault.cause, number) for fault in reading.faults]
            place = FilePlace(
                task.path, start, start + len(line), zlib.crc32(line), "" if line.isascii() else portion.encoding
            )
            _add(portion, reading, place, task.setup)
        start += len(line) + 1
    return portion


def _read_line(line: bytes, encoding: str) -> Reading:
    try:
        text, damaged_line = decode(line, encoding)
    except InputError:
        return Reading(faults=[Fault(phrase("file.line-not-text"))])
    reading = read_json(text)
    if not reading.faults and (damaged_line or not reading.recognised):
        reading.faults.append(Fault(DAMAGED if reading.recognised else UNKNOWN_RECORD))
    return reading


def _add(portion: Portion, reading: Reading, place: FilePlace, setup: Setup | None) -> None:
    dialogues = [item for item in reading.items if isinstance(item, Dialogue)]
    portion.summaries += [_examined(dialogue, (place,), ordinal, setup) for ordinal, dialogue in enumerate(dialogues)]
    if spans := [item for item in reading.items if isinstance(item, Span)]:
        found = enumerate(threads(spans).items(), len(dialogues))
        portion.sightings += [Sighting(trace, thread, place, ordinal) for ordinal, (trace, thread) in found]
    for part in (item for item in reading.items if isinstance(item, Part)):
        family = _FAMILY + (part.family or Path(place.path).absolute().parent.name)
        portion.sightings.append(Sighting(part.name, Thread((1,), family), place, 0))
        portion.sightings += [Sighting(member, Thread((0,), family), place, 0) for member in part.members]


def _examined(dialogue: Dialogue, places: tuple[FilePlace, ...], ordinal: int, setup: Setup | None) -> DialogueSummary:
    summary = summarise(dialogue, places, ordinal)
    if setup:
        for stage in setup.stages:
            summary = stage(summary, dialogue, setup)
    return summary


def _span_summaries(dialogues: list[Dialogue], conversation: AssemblyTask) -> Iterator[DialogueSummary]:
    by_trace: dict[str, list[Sighting]] = {}
    for sighting in conversation.sightings:
        by_trace.setdefault(sighting.trace, []).append(sighting)
    for dialogue in dialogues:
        seen = sorted((sighting.place, sighting.ordinal) for trace in dialogue.traces for sighting in by_trace[trace])
        yield _examined(dialogue, tuple(dict.fromkeys(place for place, _ in seen)), seen[0][1], conversation.setup)
