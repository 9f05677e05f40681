"""Formats of one record per span, which people save alone, in a list or under a key of their own choosing."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from tracetui.locale import phrase
from tracetui.model import Value
from tracetui.model.files import InputError
from tracetui.readers.format import JsonFormat
from tracetui.readers.span import Span
from tracetui.readers.values import Record, first_of, objects_in

_WRAPPER_KEYS = {"spans", "data", "traces", "observations", "items", "rows", "records", "span", "trace", "payload"}
_MAX_WRAPPERS = 4


def rows_format(is_row: Callable[[Record], bool], read_row: Callable[[Record], Iterable[Span]]) -> JsonFormat:
    """Bare lists are left to the caller, which offers their elements one by one."""
    rows = _Rows(is_row, read_row)
    return JsonFormat(rows.are_in, rows.read)


def read_tree(
    read_span: Callable[[Record, Span | None], Span], child_keys: tuple[str, ...], root: Record
) -> Iterator[Span]:
    """For a row that may hold its children. Each is read without its own, and with the span around it."""
    pending: list[tuple[Record, Span | None]] = [(root, None)]
    while pending:
        row, outer = pending.pop()
        yield (span := read_span({key: value for key, value in row.items() if key not in child_keys}, outer))
        pending += [(child, span) for child in reversed(objects_in(first_of(row, *child_keys)))]


@dataclass(frozen=True, slots=True)
class _Rows:
    is_row: Callable[[Record], bool]
    read_row: Callable[[Record], Iterable[Span]]

    def are_in(self, value: Value, depth: int = 0) -> bool:
        if isinstance(value, list):
            return 0 < depth < _MAX_WRAPPERS and bool(value) and self.are_in(value[0], depth + 1)
        if not isinstance(value, dict) or depth > _MAX_WRAPPERS:
            return False
        return self.is_row(value) or bool(self._wrapped(value, depth))

    def read(self, value: Value) -> Iterator[Span]:
        if isinstance(value, list):
            strays = []
            for number, item in enumerate(value, 1):
                if self.are_in(item, 1):
                    yield from self.read(item)
                else:
                    strays.append(number)
            if strays:
                key = "file.not-spans" if len(strays) > 1 else "file.not-a-span"
                raise InputError(phrase(key, number=strays[0], more=len(strays) - 1))
        elif self.is_row(value):
            yield from self.read_row(value)
        else:
            for inner in self._wrapped(value, 0):
                yield from self.read(inner)

    def _wrapped(self, value: Record, depth: int) -> list[Value]:
        usual, of_rows, has_other_list = [], [], False
        for key, item in value.items():
            if key in _WRAPPER_KEYS and self.are_in(item, depth + 1):
                usual.append(item)
            elif isinstance(item, list) and item:
                if isinstance(item[0], dict) and self.is_row(item[0]):
                    of_rows.append(item)
                else:
                    has_other_list = True
        # Under other keys alone only if it has no other list, which could be a chat log's messages.
        return usual + of_rows if usual or not has_other_list else []
