"""The work that is handed to worker processes: read pieces of files, and assemble spans into dialogues."""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path
from typing import NamedTuple, TypeAlias

from tracetui.analysis.summary import shared
from tracetui.locale import Phrase, phrase
from tracetui.model import Dialogue, fleeting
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
from tracetui.readers.format import MAX_DOCUMENT_BYTES, MAX_MEGABYTES, IncompleteError
from tracetui.readers.parts import Part, full_path
from tracetui.readers.span import Span, Thread
from tracetui.readers.spans import threads
from tracetui.workspace.index.cutting.list_pieces import cut_list, glimpse_list, read_records
from tracetui.workspace.index.cutting.pieces import (
    PIECE_BYTES,
    Bookmark,
    Cut,
    Piece,
    Records,
    cut_file,
    file_encoding,
    is_log,
    is_quick_to_open,
    read_bytes,
)
from tracetui.workspace.index.dialogue_summary import DialogueSummary, FilePlace, summarise
from tracetui.workspace.index.loading import Loader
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

    @property
    def part_file(self) -> str:
        """For a part, its file, by which another part may claim it."""
        return full_path(self.place.path) if self.thread.key.startswith(_FAMILY) and self.thread.rank[0] else ""

    @property
    def head(self) -> str:
        """For a part, the name of its family, which may be that of a part of a larger one."""
        return self.thread.key.removeprefix(_FAMILY) if self.thread.key.startswith(_FAMILY) else ""


@dataclass(slots=True)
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
    has_failed: bool = False
    """Reading it raised an error or killed a worker, which it may not do another time."""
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
    is_hurried: bool = False
    """The first frame is waiting."""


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


def failed(task: ReadTask, cause: str | Phrase, error: Exception | None = None) -> Outcome:
    piece = task.piece or Piece(0, 0, by_line=False)
    fault = Fault(cause, incomplete=isinstance(error, IncompleteError))
    portion = Portion(
        piece, faults=[fault], recognised=True, has_failed=True, was_unreadable=isinstance(error, OSError)
    )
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
        if task.certainty is Certainty.POSSIBLE and not starts_like_a_trace(task.path):
            return Outcome(Cut([]), None)
        cut = _cut(task)
        task = task if cut.is_append else task._replace(encoding="")
        return Outcome(cut, _read_piece(task, cut.pieces[0]) if cut.pieces else None)
    except Exception as error:  # one file's failure costs it alone
        return failed(task, cause_of(error), error)


def _cut(task: ReadTask) -> Cut:
    if task.is_hurried and not is_quick_to_open(task.path, size := Path(task.path).stat().st_size):
        return glimpse_list(task.path, size)
    cut = cut_file(task.path, task.bookmark, keep_whole=task.keep_whole)
    if cut.bookmark or task.keep_whole or (size := cut.pieces[0].end) <= PIECE_BYTES:
        return cut
    return cut_list(task.path, size) or cut


def _read_piece(task: ReadTask, piece: Piece) -> Portion:
    if piece.end - piece.start > MAX_DOCUMENT_BYTES + PIECE_BYTES * piece.by_line:
        part = "file.line-too-large" if piece.by_line else "file.record-too-large" if piece.records else ""
        cause = phrase(part or "file.too-large", megabytes=MAX_MEGABYTES)
        return Portion(piece, faults=[Fault(cause)], recognised=True)
    data = read_bytes(task.path, piece.start, piece.end)
    portion = Portion(piece, checksum=zlib.crc32(data))
    if piece.records:
        return _read_list(task, portion, data, piece.records)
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
                if _can_be_read_whole(task.path):
                    return Portion(piece, needs_other_lines=True)
                reading = Reading(faults=[Fault(phrase("file.lone-line", megabytes=MAX_MEGABYTES))])
            portion.faults += [Fault(fault.cause, number) for fault in reading.faults]
            place = FilePlace(
                task.path, start, start + len(line), zlib.crc32(line), "" if line.isascii() else portion.encoding
            )
            _add(portion, reading, place, task.setup)
        start += len(line) + 1
    return portion


def _read_list(task: ReadTask, portion: Portion, data: bytes, records: Records) -> Portion:
    """Each record is a place, but neighbours with spans of one trace share theirs, which saves memory."""
    piece, portion.recognised = portion.piece, True
    for _, group in groupby(read_records(data, piece, records), lambda each: _only_trace(each[2]) or each[0]):
        starts, ends, readings = zip(*group, strict=True)
        if any(each.needs_other_lines for each in readings) and _can_be_read_whole(task.path):
            return Portion(piece, needs_other_lines=True)
        portion.faults += [fault for each in readings for fault in each.faults]
        start, end, encoding = starts[0], ends[-1], records.around[0].encoding
        checksum = zlib.crc32(data[start:end])
        place = FilePlace(task.path, piece.start + start, piece.start + end, checksum, encoding, records.around)
        _add(portion, Reading([item for each in readings for item in each.items]), place, task.setup)
    portion.sightings = _with_one_thread_each(portion.sightings)
    return portion


def _with_one_thread_each(sightings: list[Sighting]) -> list[Sighting]:
    """Only the smallest thread of a trace counts, and one copy of it takes less memory."""
    least = {each.trace: each for each in sorted(sightings, reverse=True)}
    return [least[each.trace]._replace(place=each.place, ordinal=each.ordinal) for each in sightings]


def _only_trace(reading: Reading) -> str:
    traces = {item.trace_id if isinstance(item, Span) else "" for item in reading.items}
    return traces.pop() if len(traces) == 1 else ""


def _can_be_read_whole(path: str) -> bool:
    return Path(path).stat().st_size <= MAX_DOCUMENT_BYTES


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
        members = (*part.members, *(full_path(place.path, "..", file) for file in part.member_files))
        portion.sightings += [Sighting(member, Thread((0,), family), place, 0) for member in members]


def _examined(dialogue: Dialogue, places: tuple[FilePlace, ...], ordinal: int, setup: Setup | None) -> DialogueSummary:
    summary = summarise(dialogue, places, ordinal)
    fleeting.take()
    if setup:
        for stage in setup.stages:
            summary = stage(summary, dialogue, setup)
    return summary._replace(
        is_fleeting=fleeting.take(),
        tools=tuple(map(shared, summary.tools)),
        latency=shared(summary.latency),
        settings=shared(summary.settings),
    )


def _span_summaries(dialogues: list[Dialogue], conversation: AssemblyTask) -> Iterator[DialogueSummary]:
    by_trace: dict[str, list[Sighting]] = {}
    for sighting in conversation.sightings:
        by_trace.setdefault(sighting.trace, []).append(sighting)
    for dialogue in dialogues:
        seen = sorted((sighting.place, sighting.ordinal) for trace in dialogue.traces for sighting in by_trace[trace])
        yield _examined(dialogue, tuple(dict.fromkeys(place for place, _ in seen)), seen[0][1], conversation.setup)


def starts_like_a_trace(path: str) -> bool:
    return may_hold_traces(read_bytes(path, 0, _HEAD_BYTES))
