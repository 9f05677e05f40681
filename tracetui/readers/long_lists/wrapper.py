"""Reading a few records of a long list as though they were all that their document held."""

import json
from typing import TypeAlias

from tracetui.locale import phrase
from tracetui.model import Value
from tracetui.model.files import InputError
from tracetui.model.text import MAX_NESTING, is_too_deep
from tracetui.readers.files import Reading, format_number, read_value, unknown_element
from tracetui.readers.format import Item
from tracetui.readers.json_records import TOO_DEEP
from tracetui.readers.span import HEADER_ID, Span
from tracetui.readers.values import DECODER

_Path: TypeAlias = tuple[str | int, ...]

_MARK = "\0the records\0"
_RECORDS_COMPARED = 3


class Wrapper:
    """A document without the records of its long list. That of a bare list is only the brackets."""

    def __init__(self, before: str, after: str) -> None:
        self._document = _parse(before + json.dumps(_MARK) + after, DECODER, MAX_NESTING)
        if (path := _path_to_mark(self._document)) is None:
            raise InputError(phrase("file.unknown"))
        self._path = path

    def parse(self, text: str, decoder: json.JSONDecoder = DECODER) -> list[Value]:
        """Records with commas between them, and perhaps one after. Raises `InputError`."""
        return list(_parse(f"[{text.rstrip().removesuffix(',')}]", decoder, MAX_NESTING - len(self._path)))

    def can_be_read_apart(self, first: list[Value]) -> bool:
        """Whether its first records give the same apart as together. The messages of one dialogue do not."""
        if not self._path:
            return self.format_of(first) is None and self.read(first[:_RECORDS_COMPARED]).recognised
        few = first[:_RECORDS_COMPARED]
        if not isinstance(self._document, dict) or self.format_of(first) != self.format_of(few):
            return False
        together, apart = self.read(few), [self.read([record]) for record in few]
        items = [*apart[0].items, *(item for each in apart[1:] for item in _without_header(each, apart[0]))]
        return all(each.items for each in apart) and items == together.items

    def format_of(self, records: list[Value]) -> int | None:
        return format_number(_replaced(self._document, self._path, records))

    def read(self, records: list[Value]) -> Reading:
        reading = Reading()
        for value in [_replaced(self._document, self._path, records)] if self._path else records:
            read_value(value, reading)
        return reading

    def read_one(self, record: Value, number: int, format: int | None) -> Reading:
        """`format` is that of the first records. What a wrapper's reader makes of an odd one takes the whole list."""
        is_odd = self._path and self.format_of([record]) != format
        reading = Reading() if is_odd else self.read([record])
        if not reading.recognised:
            reading.faults.append(unknown_element(number))
        reading.needs_other_lines = bool(self._path and reading.faults)
        return reading


def _without_header(reading: Reading, first: Reading) -> list[Item]:
    """A trace's own record may be in the wrapper. It then comes with each span, and counts once."""
    header = first.items[0] if first.items else None
    is_repeated = isinstance(header, Span) and header.id == HEADER_ID and reading.items[:1] == [header]
    return reading.items[is_repeated:]


def _parse(text: str, decoder: json.JSONDecoder, levels: int) -> Value:
    try:
        value = decoder.decode(text)
    except RecursionError:
        raise InputError(TOO_DEEP) from None
    except ValueError as error:
        raise InputError(phrase("file.invalid-record", reason=getattr(error, "msg", str(error)))) from None
    if is_too_deep(value, levels):
        raise InputError(TOO_DEEP)
    return value


def _path_to_mark(value: Value) -> _Path | None:
    if value == [_MARK]:
        return ()
    inner = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    return next(((key, *path) for key, item in inner if (path := _path_to_mark(item)) is not None), None)


def _replaced(value: Value, path: _Path, records: list[Value]) -> Value:
    if not path:
        return records
    copy = value.copy()
    copy[path[0]] = _replaced(value[path[0]], path[1:], records)
    return copy
