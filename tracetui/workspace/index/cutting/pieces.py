"""Cutting a file into pieces that can be read apart, so that its newest lines show first and an append costs little."""

import itertools
import os
import zlib
from pathlib import Path
from typing import BinaryIO, NamedTuple

from tracetui.locale import phrase
from tracetui.model.decoding import UTF_8, decode, encoding_of
from tracetui.model.files import InputError
from tracetui.workspace.index.dialogue_summary import FilePlace

PIECE_BYTES = 2**20
FIRST_PIECE_BYTES = 2**17

_LINE_ENDINGS = (".jsonl", ".ndjson")
_LONGEST_SAMPLE = 32 * 2**20
# A very long dialogue is read in a fraction of the time that its rules take, and should not wait for them.
_LARGEST_PREVIEWED = 8 * 2**20
_GUARD_BYTES = 4096


class Records(NamedTuple):
    """Those of a long JSON list that are in one piece."""

    around: tuple[FilePlace, ...]
    format: int | None
    """That of the list's wrapper."""
    first: int = 0
    """How many come before them."""
    starts: bytes = b""
    """Their offsets, packed: there may be millions in a file."""


class Piece(NamedTuple):
    start: int
    end: int
    by_line: bool
    records: Records | None = None


class Bookmark(NamedTuple):
    """How far a file of lines has been read, and checksums that tell an append from a rewrite."""

    offset: int
    guard: int
    """Of both ends: it is quick, but misses an edit in between that keeps the length."""
    checksums: tuple[tuple[Piece, int], ...] = ()


class Cut(NamedTuple):
    pieces: list[Piece]
    """The end of the file comes first."""
    bookmark: Bookmark | None = None
    is_append: bool = False
    has_unfinished_line: bool = False
    is_glimpse: bool = False
    """It is only the end of the file, which is still to be cut."""


def cut_file(path: str, bookmark: Bookmark | None, *, keep_whole: bool = False) -> Cut:
    with Path(path).open("rb") as file:
        size = os.fstat(file.fileno()).st_size
        is_append = bookmark is not None and bookmark.offset <= size and _is_unchanged(file, bookmark)
        if not is_append and (keep_whole or not _holds_lines(file, path, size)):
            return Cut([Piece(0, size, by_line=False)])
        floor = bookmark.offset if bookmark and is_append else 0
        last_line = _line_start(file, size, floor)
        end = size if _is_finished(file, last_line, size) else last_line
        edges = [end]
        while edges[-1] > floor:
            length = PIECE_BYTES if len(edges) > 1 else FIRST_PIECE_BYTES
            edges.append(_line_start(file, max(floor, edges[-1] - length), floor))
        pieces = [Piece(start, stop, by_line=True) for stop, start in itertools.pairwise(edges)]
        return Cut(pieces, Bookmark(end, _guard(file, end)), is_append, end < size)


def is_log(path: str) -> bool:
    """Whether other output may be mixed in with its JSON."""
    return not path.lower().removesuffix(".gz").endswith((".json", *_LINE_ENDINGS))


def is_quick_to_open(path: str, size: int) -> bool:
    """Whether the first piece of a file is likely to be small."""
    name = path.lower()
    return name.endswith(_LINE_ENDINGS) or (size < _LARGEST_PREVIEWED and not name.endswith(".gz"))


def file_encoding(path: str) -> str:
    with Path(path).open("rb") as file:
        return encoding_of(iter(lambda: file.readline(_LONGEST_SAMPLE), b""))


def read_bytes(path: str, start: int, end: int) -> bytes:
    with open(path, "rb") as file:  # noqa: PTH123 - making a `Path` takes as long as reading a line
        return _read(file, start, end)


def read_place(place: FilePlace) -> bytes:
    data = read_bytes(place.path, place.start, place.end)
    if zlib.crc32(data) != place.checksum:
        raise InputError(phrase("file.changed"))
    return data


def _holds_lines(file: BinaryIO, path: str, size: int) -> bool:
    from tracetui.readers.files import stands_alone  # late, like the others here: the first frame needs no reader

    file.seek(0)
    if path.lower().endswith(_LINE_ENDINGS):
        # A broken line or a header at the top must not cost a big file its speed.
        sample = [file.readline(_LONGEST_SAMPLE) for _ in range(3)]
        is_indented = any(line.strip() in (b"{", b"[") for line in sample)
        return b"\0" not in sample[0][:4] and not is_indented and any(map(stands_alone, sample))
    first = file.readline(_LONGEST_SAMPLE)
    is_one_of_several = size > len(first) + 2 and first.endswith(b"\n")
    return path.lower().endswith(".json") and is_one_of_several and first.startswith(b'{"') and stands_alone(first)


def _is_finished(file: BinaryIO, start: int, end: int) -> bool:
    """Whether a last line that has no line break is whole."""
    from tracetui.readers.format import MAX_DOCUMENT_BYTES
    from tracetui.readers.json_records import json_records

    if end - start > MAX_DOCUMENT_BYTES:
        return True  # reading it will refuse it
    try:
        records = json_records(decode(_read(file, start, end), UTF_8).text)
    except InputError:
        return False
    return not any(isinstance(record, InputError) for _, record in records)


def _line_start(file: BinaryIO, position: int, floor: int) -> int:
    block = 2**13
    while position > floor:
        start = max(floor, position - block)
        if (found := _read(file, start, position).rfind(b"\n")) >= 0:
            return start + found + 1
        position, block = start, min(block * 2, PIECE_BYTES)
    return floor


def _is_unchanged(file: BinaryIO, bookmark: Bookmark) -> bool:
    return bookmark.guard == _guard(file, bookmark.offset) and all(
        zlib.crc32(_read(file, piece.start, piece.end)) == checksum for piece, checksum in bookmark.checksums
    )


def _guard(file: BinaryIO, offset: int) -> int:
    head = _read(file, 0, min(offset, _GUARD_BYTES))
    return zlib.crc32(head + _read(file, max(0, offset - _GUARD_BYTES), offset))


def _read(file: BinaryIO, start: int, end: int) -> bytes:
    file.seek(start)
    return file.read(end - start)
