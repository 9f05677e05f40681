"""Counts a body's fields without building them: parsed, each can take a hundred times the room that it took to send."""

import re
from collections.abc import Iterator
from itertools import islice

from google.protobuf.descriptor import Descriptor
from google.protobuf.message import DecodeError

# Up to the next mark that a value follows. Both it and a closing quote are optional, so no match fails and is retried.
_JSON_FIELD = re.compile(rb'(?:[^"{\[,]++|"(?:[^"\\]++|\\.)*+"?)*+([{\[,]?)', re.DOTALL)
_VARINT, _DELIMITED = 0, 2
_FIXED_LENGTHS = {1: 8, 5: 4}
_MAX_VARINT_BYTES = 10


def json_exceeds(body: bytes, limit: int) -> bool:
    return len(body) > limit and _is_longer((match for match in _JSON_FIELD.finditer(body) if match[1]), limit)


def protobuf_exceeds(body: bytes, message_type: Descriptor, limit: int) -> bool:
    """May raise `DecodeError`."""
    return len(body) > 2 * limit and _is_longer(_protobuf_fields(body, message_type), limit)


def _is_longer(fields: Iterator[object], limit: int) -> bool:
    return next(islice(fields, limit, None), None) is not None


def _protobuf_fields(body: bytes, root: Descriptor) -> Iterator[int]:
    position, open_messages = 0, [(root, len(body))]
    while open_messages:
        message_type, end = open_messages[-1]
        if position >= end:
            open_messages.pop()
            continue
        tag, position = _varint(body, position)
        yield tag
        wire_type = tag & 7
        if wire_type == _DELIMITED:
            length, position = _varint(body, position)
            field = message_type.fields_by_number.get(tag >> 3)
            if field and field.message_type:
                open_messages.append((field.message_type, position + length))
            else:
                position += length
        elif wire_type == _VARINT:
            _, position = _varint(body, position)
        elif wire_type in _FIXED_LENGTHS:
            position += _FIXED_LENGTHS[wire_type]
        else:
            raise DecodeError


def _varint(body: bytes, position: int) -> tuple[int, int]:
    """The number, and where it ends."""
    value = 0
    for place, byte in enumerate(body[position : position + _MAX_VARINT_BYTES]):
        value |= (byte & 0x7F) << 7 * place
        if byte < 0x80:
            return value, position + place + 1
    raise DecodeError
