"""Finding the records of a JSON document's long list, without holding the document in memory.

Bytes are read as Latin-1, which keeps their offsets and is right about the punctuation of any encoding built on ASCII.
"""

import io
import re
from array import array
from contextlib import suppress
from dataclasses import dataclass, field
from typing import BinaryIO, NoReturn

from tracetui.locale import phrase
from tracetui.model.files import InputError
from tracetui.readers.format import IncompleteError
from tracetui.readers.values import DECODER, ITEMS_TO_SAMPLE

WINDOW_BYTES = 2**20

_BLANKS = re.compile(r"[ \t\r\n]*")
_OPENING = re.compile(r'(?:\xef\xbb\xbf)?[ \t\r\n]*(?=[\[{][ \t\r\n]*["\[{])')
_STRING_BODY = re.compile(r'(?:[^"\\]++|\\.)*+', re.DOTALL)
_BACKWARD_TOKEN = re.compile(rb'"(?:[^"]++|"(?=\\))*+"?|([\]}])|([\[{])')
# `-Infinity` is the longest word that a file may be cut in.
_LONGEST_WORD = 9


@dataclass
class LongList:
    depth: int
    """How many lists and objects are around its records, itself included."""
    starts: "array[int]" = field(default_factory=lambda: array("Q"))
    end: int = 0
    """Where its closing bracket is."""


def find_long_list(file: BinaryIO, size: int) -> LongList | None:
    """The outermost list of many records that is most of the file. Raises `InputError` if the JSON is broken."""
    scan = _Scan(file)
    if not scan.holds_one_value():
        return None
    long = (each for each in scan.lists if len(each.starts) > ITEMS_TO_SAMPLE and each.end - each.starts[0] > size / 2)
    return next(long, None)


def list_open_at_end(head: bytes) -> LongList | None:
    """The outermost list of several records that goes on beyond the beginning of a file."""
    scan = _Scan(io.BytesIO(head))
    with suppress(InputError):
        scan.holds_one_value()
    return next((each for each in scan.lists if not each.end and len(each.starts) > 3), None)


def list_open_at_start(tail: bytes, offset: int, depth: int) -> LongList | None:
    """The last records of the list at this depth that began before the end of a file, which is at `offset`."""
    found, level = LongList(depth), 0
    for token in _BACKWARD_TOKEN.finditer(tail[::-1]):
        position = offset + len(tail) - token.end()
        level += bool(token[1]) - bool(token[2])
        if level == depth and token[1]:
            found = LongList(depth, end=position)
        elif level == depth and token[2]:
            found.starts.append(position)
    found.starts.reverse()
    return found if found.starts and level >= depth else None


class _Scan:
    """Skips a value that fits in its window at the decoder's speed, and steps into one that does not."""

    def __init__(self, file: BinaryIO) -> None:
        file.seek(0)
        self.lists: list[LongList] = []
        """Those that it has stepped into, each before those inside it."""
        self._file = file
        self._text, self._at, self._offset, self._is_last_window = "", 0, 0, False

    def holds_one_value(self) -> bool:
        self._fill()
        if not (opening := _OPENING.match(self._text)):
            return False
        self._at = opening.end()
        try:
            self._step_in(1)
        except RecursionError:
            return False
        return not self._next()

    def _fill(self) -> None:
        if not self._is_last_window and len(self._text) - self._at < WINDOW_BYTES // 2:
            more = self._file.read(WINDOW_BYTES)
            self._is_last_window = len(more) < WINDOW_BYTES
            self._offset += self._at
            self._text, self._at = self._text[self._at :] + more.decode("latin-1"), 0

    def _skip(self, pattern: re.Pattern[str]) -> str:
        """The character after a run, however many windows long that is. Empty at the end of the file."""
        while True:
            self._fill()
            if not (run := pattern.match(self._text, self._at)) or run.end() == self._at:
                return self._text[self._at : self._at + 1]
            self._at = run.end()

    def _next(self) -> str:
        return self._skip(_BLANKS)

    def _take(self, allowed: str) -> str:
        if not (found := self._next()) or found not in allowed:
            self._fail()
        self._at += 1
        return found

    def _value(self, depth: int) -> None:
        first = self._next()
        with suppress(ValueError):
            self._at = DECODER.raw_decode(self._text, self._at)[1]
            return
        if first in ("[", "{"):
            self._step_in(depth + 1)
        else:
            self._string()

    def _string(self) -> None:
        self._take('"')
        self._skip(_STRING_BODY)
        self._take('"')

    def _step_in(self, depth: int) -> None:
        closing = "]" if self._take("[{") == "[" else "}"
        found = LongList(depth)
        if closing == "]":
            self.lists.append(found)
        while True:
            if closing == "}":
                self._string()
                self._take(":")
            self._next()
            found.starts.append(self._offset + self._at)
            self._value(depth)
            if self._take("," + closing) == closing:
                found.end = self._offset + self._at - 1
                return

    def _fail(self) -> NoReturn:
        if self._is_last_window and len(self._text[self._at :].rstrip()) < _LONGEST_WORD:
            raise IncompleteError(phrase("file.json-short"))
        raise InputError(phrase("file.invalid-json-at", byte=self._offset + self._at + 1))
