"""Cutting a file that is one long JSON list, bare or in a wrapper, into pieces of whole records."""

import codecs
import zlib
from array import array
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from itertools import pairwise
from pathlib import Path

from tracetui.locale import phrase
from tracetui.model.decoding import DAMAGED, UTF_8, decode, encoding_of
from tracetui.model.files import InputError
from tracetui.readers.files import Fault, Reading
from tracetui.readers.format import MAX_DOCUMENT_BYTES
from tracetui.readers.long_lists.scanning import LongList, find_long_list, list_open_at_end, list_open_at_start
from tracetui.readers.long_lists.wrapper import Wrapper
from tracetui.readers.values import ITEMS_TO_SAMPLE
from tracetui.workspace.index.cutting.pieces import (
    FIRST_PIECE_BYTES,
    PIECE_BYTES,
    Cut,
    Piece,
    Records,
    file_encoding,
    read_bytes,
    read_place,
)
from tracetui.workspace.index.dialogue_summary import FilePlace

_GLIMPSE_BYTES = (2**18, 2**22)


def cut_list(path: str, size: int) -> Cut | None:
    """None if the file has to be read whole. That also says best what is wrong with a broken one, if it fits."""
    try:
        with Path(path).open("rb") as file:
            found = find_long_list(file, size)
    except InputError:
        if size > MAX_DOCUMENT_BYTES:
            raise
        return None
    if not found or size - (found.end - found.starts[0]) > MAX_DOCUMENT_BYTES:
        return None
    records = _records_of(path, size, found.starts, found.end, UTF_8 if _is_utf_8(path) else file_encoding(path))
    return Cut(list(_pieces(found, records))) if records else None


def glimpse_list(path: str, size: int) -> Cut:
    """The last records, found from the two ends of the file alone: they are shown while the rest is being cut."""
    for length in _GLIMPSE_BYTES:
        offset = max(0, size - length)
        head, tail = read_bytes(path, 0, min(length, size // 2)), read_bytes(path, offset, size)
        if (first := list_open_at_end(head)) and (last := list_open_at_start(tail, offset, first.depth)):
            encoding = encoding_of([tail[last.starts[0] - offset :]])
            records = _records_of(path, size, first.starts, last.end, encoding)
            return Cut([next(_pieces(last, records))] if records else [], is_glimpse=True)
    return Cut([], is_glimpse=True)


def read_records(data: bytes, piece: Piece, records: Records) -> Iterator[tuple[int, int, Reading]]:
    """Each record of a piece, with where it starts and ends in `data`."""
    wrapper = wrapper_of(records.around)
    edges = [*(start - piece.start for start in array("Q", records.starts)), len(data)]
    for number, (start, end) in enumerate(pairwise(edges), records.first + 1):
        record = data[start:end].rstrip(b", \t\r\n")
        try:
            text, damaged_line = decode(record, records.around[0].encoding)
            reading = wrapper.read_one(next(iter(wrapper.parse(text)), None), number, records.format)
        except InputError as error:
            reading = Reading(faults=[_in_element(number, error.cause)], needs_other_lines=True)
        else:
            if damaged_line:
                reading.faults.append(_in_element(number, DAMAGED))
                reading.needs_other_lines = True
        yield start, start + len(record), reading


@lru_cache(maxsize=4)
def wrapper_of(around: tuple[FilePlace, ...]) -> Wrapper:
    before, after = (decode(read_place(place), place.encoding) for place in around)
    if before.damaged_line or after.damaged_line:
        raise InputError(DAMAGED)
    return Wrapper(before.text, after.text)


def _in_element(number: int, cause: object) -> Fault:
    return Fault(phrase("file.in-element", number=number, cause=cause))


def _records_of(path: str, size: int, first_starts: Sequence[int], end: int, encoding: str) -> Records | None:
    """What all the pieces share, if the records can be read apart."""
    around = tuple(
        FilePlace(path, start, stop, zlib.crc32(read_bytes(path, start, stop)), encoding)
        for start, stop in ((0, first_starts[0]), (end, size))
    )
    sample = first_starts[: ITEMS_TO_SAMPLE + 1]
    # Reading the whole file will report whatever is wrong.
    with suppress(Exception):
        wrapper = wrapper_of(around)
        first = wrapper.parse(decode(read_bytes(path, sample[0], sample[-1]), encoding).text)
        if wrapper.can_be_read_apart(first):
            return Records(around, wrapper.format_of(first))
    return None


def _pieces(found: LongList, records: Records) -> Iterator[Piece]:
    """From the end of the list."""
    stop, end, length = len(found.starts), found.end, FIRST_PIECE_BYTES
    while stop:
        first = min(bisect_left(found.starts, end - length), stop - 1)
        own = records._replace(first=first, starts=found.starts[first:stop].tobytes())
        yield Piece(found.starts[first], end, by_line=False, records=own)
        stop, end, length = first, found.starts[first], PIECE_BYTES


def _is_utf_8(path: str) -> bool:
    with Path(path).open("rb") as file, suppress(UnicodeDecodeError):
        for _ in codecs.iterdecode(iter(partial(file.read, PIECE_BYTES), b""), UTF_8):
            pass
        return True
    return False
