"""An OTLP request as it is sent over the wire."""

import re
from collections.abc import Iterator

from tracetui.locale import phrase
from tracetui.model.files import InputError
from tracetui.readers.format import BinaryFormat
from tracetui.readers.span import Span
from tracetui.readers.spans.containers.otlp import read_request

# A batch, its length, then its resource or its spans. The first byte is also a newline, so text can start this way.
_OPENING = re.compile(rb"\n[\x80-\xff]{0,4}[\x01-\x7f][\n\x12]")
# A span opens with a trace id of 16 bytes and its own id of 8.
_SPAN_IDS = re.compile(rb"\n\x10.{16}\x12\x08", re.DOTALL)
_HEAD_LENGTH = 65_536


def _recognises(data: bytes) -> bool:
    return bool(_OPENING.match(data) and _SPAN_IDS.search(data, 0, _HEAD_LENGTH))


def _read(data: bytes) -> Iterator[Span]:
    from google.protobuf.json_format import MessageToDict
    from google.protobuf.message import DecodeError
    from opentelemetry.proto.trace.v1.trace_pb2 import TracesData

    try:
        request = TracesData.FromString(data)
    except DecodeError as error:
        raise InputError(phrase("spans.damaged-protobuf")) from error
    return read_request(MessageToDict(request))


FORMAT = BinaryFormat(_recognises, _read)
