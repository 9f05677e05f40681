"""The JSON values in a text: one document, one to a line, run together, or mixed with other output."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress

from tracetui.locale import phrase
from tracetui.model import Value
from tracetui.model.files import InputError
from tracetui.model.text import MAX_NESTING, is_too_deep
from tracetui.readers.chat.messages import is_message
from tracetui.readers.format import IncompleteError
from tracetui.readers.values import DECODER

MAX_FAULTS = 1000
TOO_DEEP = phrase("file.json-too-deep", levels=MAX_NESTING)

_GAP = re.compile(r"[\s,\ufeff\x00\x1a\x1e]*")
_RECORD = re.compile(r'\{\s*["}]|"\{|"?\[\s*[{\["\]]')
_OBJECT_IN_LINE = re.compile(r'\{ ?"[^\n]*')
_NEXT_RECORD = re.compile(r'(?<=[\r\n])(?:\{|\[\s*[{"])')
_LIST_OF_OBJECTS = re.compile(r"\[\s*(?=\{)")
_AFTER_ELEMENT = re.compile(r"\s*([,\]]?)\s*")
_NEXT_OBJECT = re.compile(r',\s*(?=\{\s*")')
_UNFINISHED_TOKEN = re.compile(r"[\w.+\\-]{0,12}[\s\x00]*")


def json_records(
    text: str, *, among_other_output: bool = False, decoder: json.JSONDecoder = DECODER
) -> Iterator[tuple[int, Value | InputError]]:
    """Each value, or the reason why one is unreadable, with its line number."""
    position = counted_to = faults = 0
    line = 1
    while (position := _skip_gap(text, position)) < len(text):
        line += text.count("\n", counted_to, position)
        counted_to = position
        if among_other_output and not _RECORD.match(text, position):
            end = text.find("\n", position) + 1 or len(text)
            yield from ((line, record) for record in _after_prefix(text, position, end))
            position = end
            continue
        try:
            record, position = decoder.raw_decode(text, position)
        except json.JSONDecodeError as error:
            salvaged = _salvage(text, position, decoder, MAX_FAULTS - faults)
            elements, errors, position = salvaged or ([], [error], _next_record(text, position))
            faults += len(errors)
            for each in errors:
                is_last = position == len(text) and each is errors[-1]
                yield (each.lineno if each.pos < position or elements else line), _explain(each, is_last=is_last)
            if elements:
                yield line, InputError(TOO_DEEP) if is_too_deep(elements) else elements
        except (RecursionError, ValueError) as error:
            faults += 1
            yield line, InputError(TOO_DEEP if isinstance(error, RecursionError) else phrase("file.long-number"))
            position = _next_record(text, position)
        else:
            yield line, InputError(TOO_DEEP) if is_too_deep(record) else record
        if faults == MAX_FAULTS:
            yield line, InputError(phrase("file.too-many-errors", errors=MAX_FAULTS))
            return


def _salvage(
    text: str, start: int, decoder: json.JSONDecoder, most_errors: int
) -> tuple[list[Value], list[json.JSONDecodeError], int] | None:
    """The whole records of a broken list, its errors, and where to go on. A part of one dialogue would be misjudged."""
    if not (opening := _LIST_OF_OBJECTS.match(text, start)):
        return None
    position = limit = opening.end()
    elements: list[Value] = []
    errors: list[json.JSONDecodeError] = []
    shared_keys: set[str] = set()
    while len(errors) < most_errors:
        try:
            element, end = decoder.raw_decode(text, position)
            if is_message(element):
                return None
            if isinstance(element, dict):
                shared_keys = shared_keys & element.keys() or shared_keys or set(element)
            elements.append(element)
            after = _AFTER_ELEMENT.match(text, end)
            if not after or not after[1]:
                position = end - 1
                raise json.JSONDecodeError("Expecting ',' delimiter", text, end)
            position = after.end()
            if after[1] == "]":
                break
        except json.JSONDecodeError as error:
            errors.append(error)
            limit = limit if limit > position else _next_record(text, position)
            if not (found := _next_element(text, position, limit, shared_keys)):
                position = limit
                break
            position = found
        except (RecursionError, ValueError):
            return None
    return (elements, errors, position) if elements and errors else None


def _next_element(text: str, start: int, limit: int, keys: set[str]) -> int | None:
    """Its keys tell it from an object inside the broken one."""
    for comma in _NEXT_OBJECT.finditer(text, start):
        if not keys or comma.end() > limit:
            break
        with suppress(ValueError, RecursionError):
            if DECODER.raw_decode(text, comma.end())[0].keys() >= keys:
                return comma.end()
    return None


def _after_prefix(text: str, start: int, end: int) -> list[Value]:
    """The object in a line such as `12:00:01 INFO {"messages": …}`, if there is one."""
    found = _OBJECT_IN_LINE.search(text, start, end)
    try:
        return [record] if found and not is_too_deep(record := DECODER.raw_decode(found.group())[0]) else []
    except (ValueError, RecursionError):
        return []


def _skip_gap(text: str, position: int) -> int:
    gap = _GAP.match(text, position)
    return gap.end() if gap else position


def _next_record(text: str, position: int) -> int:
    found = _NEXT_RECORD.search(text, position + 1)
    return found.start() if found else len(text)


def _explain(error: json.JSONDecodeError, *, is_last: bool) -> InputError:
    ran_out = error.msg.startswith("Unterminated") or _UNFINISHED_TOKEN.fullmatch(error.doc, error.pos)
    if ran_out and is_last:
        return IncompleteError(phrase("file.json-short"))
    reason = error.msg.removesuffix(" at").removesuffix(" starting")
    return InputError(phrase("file.invalid-json", reason=reason[0].lower() + reason[1:], column=error.colno))
