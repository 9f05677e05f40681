"""The JSON values in a text: one document, one to a line, run together, or mixed with other output."""

import json
import re
from collections.abc import Iterator

from tracetui.locale import phrase
from tracetui.model import Value
from tracetui.model.files import InputError
from tracetui.readers.format import IncompleteError
from tracetui.readers.values import DECODER, MAX_NESTING, is_too_deep

MAX_FAULTS = 1000
TOO_DEEP = phrase("file.json-too-deep", levels=MAX_NESTING)

_GAP = re.compile(r"[\s,\ufeff\x00\x1a\x1e]*")
_RECORD = re.compile(r'\{\s*["}]|"\{|"?\[\s*[{\["\]]')
_OBJECT_IN_LINE = re.compile(r'\{ ?"[^\n]*')
_NEXT_RECORD = re.compile(r'(?<=[\r\n])(?:\{|\[\s*[{"])')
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
            faults += 1
            resume = _next_record(text, position)
            yield (error.lineno if error.pos < resume else line), _explain(error, is_last=resume == len(text))
            position = resume
        except (RecursionError, ValueError) as error:
            faults += 1
            yield line, InputError(TOO_DEEP if isinstance(error, RecursionError) else phrase("file.long-number"))
            position = _next_record(text, position)
        else:
            yield line, InputError(TOO_DEEP) if is_too_deep(record) else record
        if faults == MAX_FAULTS:
            yield line, InputError(phrase("file.too-many-errors", errors=MAX_FAULTS))
            return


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
