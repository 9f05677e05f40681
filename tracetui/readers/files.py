"""The way in: a file's bytes are unzipped, decoded and handed to the format that recognises them."""

import gzip
import io
import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from tracetui.model import Value, one_line
from tracetui.model.decoding import DAMAGED, UTF_8, decode
from tracetui.model.files import InputError, os_cause
from tracetui.readers.format import BinaryFormat, Format, IncompleteError, Item, JsonFormat, TextFormat
from tracetui.readers.formats import FORMATS
from tracetui.readers.json_records import json_records
from tracetui.readers.values import parse_container

MAX_DOCUMENT_BYTES = 500 * 10**6
TOO_LARGE = f"larger than the limit of {MAX_DOCUMENT_BYTES // 10**6} MB"
UNKNOWN_RECORD = "this record is in no known trace format"

_GZIP = b"\x1f\x8b"
_OTHER_ARCHIVES = (b"PK\x03\x04", b"\x28\xb5\x2f\xfd", b"BZh9", b"\xfd7zXZ")
_JSON_START = re.compile(r'\s*(\{|\[\s*([{\["\]]|$)|"\s*[{\[])')
_RECORD_LINE = re.compile(r'^\{\s*$|\s\{ ?"\w', re.MULTILINE)
_BINARY = [format for format in FORMATS if isinstance(format, BinaryFormat)]
_TEXT = [format for format in FORMATS if isinstance(format, TextFormat)]
_JSON = [format for format in FORMATS if isinstance(format, JsonFormat)]

Input = TypeVar("Input")


class Fault(NamedTuple):
    cause: str
    line: int | None = None
    incomplete: bool = False


@dataclass
class Reading:
    items: list[Item] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)
    recognised: bool = False


def read_document(data: bytes, encoding: str = "", *, among_other_output: bool = False) -> Reading:
    """Whatever can be read, and why the rest cannot. `among_other_output` is for logs, where JSON is mixed in."""
    reading = Reading()
    try:
        if data.startswith(_GZIP):
            return _read_gzipped(data, among_other_output)
        if data.startswith(_OTHER_ARCHIVES):
            raise InputError("it is an archive: unpack it first")
        if _offer(_BINARY, data, reading):
            return reading
        text, damaged_line = decode(data, encoding)
        if not text or text.isspace():
            raise IncompleteError("the file is empty")
    except InputError as error:
        return Reading(faults=[_fault(error)])
    reading = _read_text(text, among_other_output)
    # A file that stops short often does so in mid-character.
    if damaged_line and reading.recognised and "\ufffd" in text[:-1]:
        reading.faults.insert(0, Fault(DAMAGED, damaged_line))
    return reading


def _read_text(text: str, among_other_output: bool) -> Reading:
    if not _JSON_START.match(text):
        reading = Reading()
        if _offer(_TEXT, text, reading):
            return reading
        if not _RECORD_LINE.search(text):
            return reading if among_other_output else Reading(faults=[Fault("it is not JSON")])
    return read_json(text, among_other_output=among_other_output)


def read_json(text: str, *, among_other_output: bool = False) -> Reading:
    reading = Reading()
    unknown: list[tuple[int, Value]] = []
    for line, record in json_records(text, among_other_output=among_other_output):
        if isinstance(record, InputError):
            reading.faults.append(_fault(record, line))
        elif not _read_record(parse_container(record), reading):
            unknown.append((line, record))
    # Lines that mean nothing alone may be the messages of one dialogue.
    if unknown and _offer(_JSON, [record for _, record in unknown], reading):
        return reading
    if reading.recognised and not among_other_output:
        reading.faults += [Fault(UNKNOWN_RECORD, line) for line, _ in unknown]
    return reading


def stands_alone(line: bytes) -> bool:
    """Whether this line of a file is a whole record, so that the file can be read a few lines at a time."""
    try:
        records = [record for _, record in json_records(decode(line, UTF_8).text)]
        is_sound = bool(records) and not any(isinstance(record, InputError) for record in records)
        return is_sound and _format_of(_JSON, records[0]) is not None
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


def _read_record(record: Value, reading: Reading) -> bool:
    if _offer(_JSON, record, reading):
        return True
    if not isinstance(record, list):
        return False
    missed = [number for number, element in enumerate(record, 1) if not _offer(_JSON, element, reading)]
    if len(missed) == len(record):
        return False
    reading.faults += [Fault(f"element {number} of the list is in no known trace format") for number in missed]
    return True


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
    return Fault(cause_of(error), line, isinstance(error, IncompleteError))


def cause_of(error: Exception) -> str:
    """Why reading failed, in the user's terms."""
    match error:
        case InputError():
            return str(error)
        case OSError() if error.strerror:
            return os_cause(error)
        case RecursionError():
            return "its content is nested too deeply"
        case MemoryError():
            return "there is not enough memory to read it"
    return f"its content is not what its format promises ({type(error).__name__}: {one_line(str(error), 200)})"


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
        raise InputError(f"the gzip data is damaged ({error})") from None
    if size > MAX_DOCUMENT_BYTES:
        raise InputError(f"unzipped, it is {TOO_LARGE}")
    with gzip.GzipFile(fileobj=io.BytesIO(data)) as file:
        content = bytearray()
        while len(content) < size:
            content += file.read1(2**20)
    if content.startswith(_GZIP):
        raise InputError("it is gzipped twice")
    reading = read_document(bytes(content), among_other_output=among_other_output)
    if is_cut_short:
        reading.faults = [fault for fault in reading.faults if not fault.incomplete]
        reading.faults.append(Fault("the gzip data stops short", incomplete=True))
    return reading
