"""Bytes become text. A file has one encoding, and a byte that is invalid in it costs one character."""

import codecs
import logging
import re
from collections.abc import Iterable
from contextlib import suppress
from io import BytesIO
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from tracetui.locale import phrase
from tracetui.model import fleeting
from tracetui.model.files import InputError

UTF_8 = "utf-8"
CODE_PAGES = ["cp1251", "cp1252"]
DAMAGED = phrase("file.damaged-byte")

_UTF_16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_PROSE_BEYOND_ASCII = re.compile(rb"[\w ,;.]{0,20}+[\x80-\xff][\w ,;.\x80-\xff]*")
_RUNS_SAMPLED = 200
_MOST_MESS = 0.15  # at its own 0.2, the library takes a short damaged line of Russian for a code page
_SHORTEST_SAMPLE = 40  # in a shorter one, the library takes any two code pages to fit equally well
_MARKUP = re.compile(rb"\s*<")


class Decoded(NamedTuple):
    text: str
    damaged_line: int | None = None
    """The first one."""


def decode(data: bytes, encoding: str = "") -> Decoded:
    """`data` is a whole file, or a part of one that is in `encoding`. Raises `InputError` if it is not text."""
    if data.startswith(_UTF_16_MARKS):
        encoding = "utf-16"
    try:
        decoded = Decoded(data.decode(encoding or UTF_8))
    except UnicodeDecodeError as error:
        if not encoding:
            return decode(data, _declared_by_page(data) or encoding_of(BytesIO(data)))
        decoded = Decoded(data.decode(encoding, "replace"), data.count(b"\n", 0, error.start) + 1)
    if decoded.text.count("\0", 0, 1024) > 2:
        raise InputError(phrase("file.not-text"))
    return decoded._replace(text=decoded.text.removeprefix("\ufeff"))


def decode_file(data: bytes, path: Path) -> str:
    """The text of a table, a case or a config. Damage is logged as a warning."""
    text, damaged_line = decode(data)
    if damaged_line:
        fleeting.note()
        logging.getLogger(__name__).warning("%s: %s", path, phrase("file.at-line", line=damaged_line, cause=DAMAGED))
    return text


def encoding_of(lines: Iterable[bytes]) -> str:
    """Judged by a file's first prose beyond ASCII: among JSON keys and markup, the library would overlook it."""
    runs = (run[0] for line in lines if not line.isascii() for run in _PROSE_BEYOND_ASCII.finditer(line))
    sample = b" ".join(islice(runs, _RUNS_SAMPLED))
    with suppress(UnicodeDecodeError):
        sample.decode()
        return UTF_8
    from charset_normalizer import from_bytes  # plain UTF-8 does not pay for it

    best = from_bytes(sample.center(_SHORTEST_SAMPLE), cp_isolation=CODE_PAGES, threshold=_MOST_MESS).best()
    return best.encoding if best else UTF_8


def _declared_by_page(data: bytes) -> str:
    if not _MARKUP.match(data):
        return ""
    from bs4.dammit import EncodingDetector  # as slow to import as the screen

    declared = EncodingDetector.find_declared_encoding(data, is_html=True) or ""
    # The declaration itself was read as ASCII, so one that says otherwise is wrong.
    with suppress(LookupError, ValueError):
        return declared if b"<a>".decode(declared, "replace") == "<a>" else ""
    return ""
