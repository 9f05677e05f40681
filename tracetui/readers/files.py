"""The way in: a file's bytes are unzipped, decoded and handed to the format that recognises them."""

import gzip
import io
import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from json import JSONDecoder
from typing import NamedTuple, TypeVar

from tracetui.locale import Phrase, phrase
from tracetui.model import Value, one_line
from tracetui.model.decoding import DAMAGED, UTF_8, decode
from tracetui.model.files import InputError, os_cause
from tracetui.readers.chat.messages import is_message
from tracetui.readers.format import (
    MAX_DOCUMENT_BYTES,
    MAX_MEGABYTES,
    BinaryFormat,
    Format,
    IncompleteError,
    Item,
    JsonFormat,
    LogFormat,
    NoTraceError,
    TextFormat,
)
from tracetui.readers.formats import FORMATS
from tracetui.readers.json_records import json_records
from tracetui.readers.values import DECODER, parse_container

UNKNOWN_RECORD = phrase("file.unknown-record")

_GZIP = b"\x1f\x8b"
_OTHER_ARCHIVES = (b"PK\x03\x04", b"\x28\xb5\x2f\xfd", b"BZh9", b"\xfd7zXZ")
_JSON_START = re.compile(r'\s*(\{|\[\s*([{\["\]]|$)|"\s*[{\[])')
_RECORD_LINE = re.compile(r'^\{\s*$|\s\{ ?"\w', re.MULTILINE)
_BINARY = [format for format in FORMATS if isinstance(format, BinaryFormat)]
_TEXT = [format for format in FORMATS if isinstance(format, TextFormat)]
_LOGS = [format for format in FORMATS if isinstance(format, LogFormat)]
_JSON = [format for format in FORMATS if isinstance(format, JsonFormat)]

Input = TypeVar("Input")


class Fault(NamedTuple):
    cause: str | Phrase
    line: int | None = None
    incomplete: bool = False
    is_no_trace: bool = False


@dataclass
class Reading:
    items: list[Item] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)
    recognised: bool = False
    needs_other_lines: bool = False
    """Whether it holds records that mean something only with those around them."""


def read_document(
    data: bytes, encoding: str = "", *, among_other_output: bool = False, decoder: JSONDecoder = DECODER
) -> Reading:
    """Whatever can be read, and why the rest cannot. `among_other_output` is for logs, where JSON is mixed in."""
    reading = Reading()
    try:
        if data.startswith(_GZIP):
            return _read_gzipped(data, among_other_output)
        if _offer(_BINARY, data, reading):
            return reading
        if data.startswith(_OTHER_ARCHIVES):
            raise InputError(phrase("file.archive"))
        text, damaged_line = decode(data, encoding)
        if not text or text.isspace():
            raise IncompleteError(phrase("file.empty"))
    except InputError as error:
        return Reading(faults=[_fault(error)])
    reading = _read_text(text, among_other_output, decoder)
    # A file that stops short often does so in mid-character.
    if damaged_line and reading.recognised and "\ufffd" in text[:-1]:
        reading.faults.insert(0, Fault(DAMAGED, damaged_line))
    return reading


def _read_text(text: str, among_other_output: bool, decoder: JSONDecoder) -> Reading:
    if not _JSON_START.match(text):
        reading = Reading()
        if _offer(_TEXT, text, reading):
            return reading
        if not _RECORD_LINE.search(text):
            return reading if among_other_output else Reading(faults=[Fault(phrase("file.not-json"))])
    return read_json(text, among_other_output=among_other_output, decoder=decoder)


def read_json(text: str, *, among_other_output: bool = False, decoder: JSONDecoder = DECODER) -> Reading:
    reading = Reading()
    records: list[tuple[int, Value]] = []
    for line, record in json_records(text, among_other_output=among_other_output, decoder=decoder):
        if isinstance(record, InputError):
            reading.faults.append(_fault(record, line))
        else:
            records.append((line, parse_container(record)))
    if (log := _as_log([record for _, record in records])) and _offer(_LOGS, log, reading):
        reading.needs_other_lines = True
        return reading
    unknown = [(line, record) for line, record in records if not _read_record(record, reading)]
    # Lines that mean nothing alone may be the messages of one dialogue.
    if unknown and _offer(_JSON, [record for _, record in unknown], reading):
        reading.needs_other_lines = any(is_message(record) for _, record in unknown)
        return reading
    if reading.recognised and not among_other_output:
        reading.faults += [Fault(UNKNOWN_RECORD, line) for line, _ in unknown]
    return reading


def _as_log(records: list[Value]) -> list[Value]:
    """The lines of a log may have been saved as one list."""
    return records[0] if len(records) == 1 and isinstance(records[0], list) else records


def stands_alone(line: bytes) -> bool:
    """Whether this line of a file is a whole record, so that the file can be read a few lines at a time."""
    try:
        records = [record for _, record in json_records(decode(line, UTF_8).text)]
        is_sound = bool(records) and not any(isinstance(record, InputError) for record in records)
        return is_sound and not _format_of(_LOGS, records) and _format_of(_JSON, records[0]) is not None
    except Exception:  # reading the whole file will report it
        return False


def may_hold_traces(head: bytes) -> bool:
    """Whether a file that is usually something else, such as a `.txt` or `.csv`, starts like a trace."""
    if head.startswith(_GZIP) or _format_of(_BINARY, head):
        return True
    try:
        text = decode(head, UTF_8).text
    except InputError:
        return False
    return bool(_JSON_START.match(text) or _RECORD_LINE.search(text) or _format_of(_TEXT, text))


def read_value(value: Value, reading: Reading) -> bool:
    return _offer(_JSON, value, reading)


def unknown_element(number: int) -> Fault:
    return Fault(phrase("file.unknown-element", number=number))


def format_number(document: Value) -> int | None:
    """Which format takes a document as a whole, in a form that can be sent to another process."""
    format = _format_of(_LOGS, _as_log([document])) or _format_of(_JSON, document)
    return FORMATS.index(format) if format else None


def _read_record(record: Value, reading: Reading) -> bool:
    if read_value(record, reading):
        return True
    if not isinstance(record, list):
        return False
    elements = Reading(reading.items)
    for number, element in enumerate(record, 1):
        if not read_value(element, elements):
            elements.faults.append(unknown_element(number))
    if elements.recognised:
        reading.faults += elements.faults
        reading.recognised = True
    return elements.recognised


def _format_of(formats: Sequence[Format[Input]], given: Input) -> Format[Input] | None:
    return next((format for format in formats if format.recognises(given)), None)


def _offer(formats: Sequence[Format[Input]], given: Input, reading: Reading) -> bool:
    """Add what the first format that recognises the input reads from it. False if none does."""
    try:
        format = _format_of(formats, given)
        if format is None:
            return False
        for item in format.read(given):
            reading.items.append(item)
    except Exception as error:  # a reader's failure costs this input alone
        reading.faults.append(_fault(error))
    reading.recognised = True
    return True


def _fault(error: Exception, line: int | None = None) -> Fault:
    return Fault(cause_of(error), line, isinstance(error, IncompleteError), isinstance(error, NoTraceError))


def cause_of(error: Exception) -> str | Phrase:
    """Why reading failed, in the user's terms."""
    match error:
        case InputError():
            return error.cause
        case OSError() if error.strerror:
            return os_cause(error)
        case RecursionError():
            return phrase("file.too-deep")
        case MemoryError():
            return phrase("file.no-memory")
    return phrase("file.unexpected", kind=type(error).__name__, error=one_line(str(error), 200))


def _read_gzipped(data: bytes, among_other_output: bool) -> Reading:
    # Measure first, so that a bomb is refused without being held in memory.
    size, is_cut_short = 0, False
    try:
        with gzip.GzipFile(fileobj=io.BytesIO(data)) as file:
            while size <= MAX_DOCUMENT_BYTES and (block := file.read1(2**20)):
                size += len(block)
    except EOFError:
        is_cut_short = True
    except (OSError, zlib.error) as error:
        raise InputError(phrase("file.gzip-damaged", error=str(error))) from None
    if size > MAX_DOCUMENT_BYTES:
        raise InputError(phrase("file.too-large-unzipped", megabytes=MAX_MEGABYTES))
    with gzip.GzipFile(fileobj=io.BytesIO(data)) as file:
        content = bytearray()
        while len(content) < size:
            content += file.read1(2**20)
    if content.startswith(_GZIP):
        raise InputError(phrase("file.gzipped-twice"))
    reading = read_document(bytes(content), among_other_output=among_other_output)
    if is_cut_short:
        reading.faults = [fault for fault in reading.faults if not fault.incomplete]
        reading.faults.append(Fault(phrase("file.gzip-short"), incomplete=True))
    return reading
