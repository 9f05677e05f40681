"""What the workbook reader does not tell: how far the cells reach before it allocates them, and which hold errors."""

import html
import re
import zipfile
from collections.abc import Iterator

_CHUNK = 4_000_000
_FILLED = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]{1,3})(\d{1,7})"[^>]*(?<!/)>(?!</)')
_ERROR = re.compile(rb'<(?:\w+:)?c (?=[^>]*\bt="e")[^>]*?\br="([A-Z]{1,3})(\d{1,7})".{0,2000}?v>(#[^<]{1,20})<', re.S)
_ODS_TAG = re.compile(rb"<table:(table|table-row|table-cell|covered-table-cell)[ />]([^>]*)")
_ODS_REPEAT = re.compile(rb'-repeated="(\d{1,10})"')


def extents(archive: zipfile.ZipFile) -> Iterator[tuple[int, int]]:
    """The rows and columns up to the last filled cell of each sheet. A cell that only has a format does not count."""
    for name in archive.namelist():
        if name == "content.xml":
            yield from _ods_extents(archive)
        elif name.startswith("xl/worksheets/") and name.endswith(".xml"):
            height = width = 0
            for chunk in _chunks(archive, name):
                if cells := _FILLED.findall(chunk):
                    letters, rows = map(set, zip(*cells, strict=True))
                    height, width = max(height, *map(int, rows)), max(width, *map(_column_number, letters))
            yield height, width


def error_cells(archive: zipfile.ZipFile, sheet: str) -> dict[tuple[int, int], str]:
    """Such as `#DIV/0!`, by row from 1 and column from 0. The reader gives them as empty."""
    found = (
        cell
        for chunk in _chunks(archive, _member(archive, sheet))
        if b't="e"' in chunk
        for cell in _ERROR.findall(chunk)
    )
    return {(int(row), _column_number(letters) - 1): text.decode(errors="replace") for letters, row, text in found}


def _member(archive: zipfile.ZipFile, sheet: str) -> str:
    sheets = _tags(archive, "xl/workbook.xml", "sheet")
    link = next((tag.get("id") for tag in sheets if tag.get("name") == sheet), None)
    links = _tags(archive, "xl/_rels/workbook.xml.rels", "Relationship")
    target = next((tag.get("Target", "") for tag in links if tag.get("Id") == link), "")
    return target[1:] if target.startswith("/") else f"xl/{target}"


def _tags(archive: zipfile.ZipFile, member: str, name: str) -> Iterator[dict[str, str]]:
    for chunk in _chunks(archive, member):
        for tag in re.findall(rf"<(?:\w+:)?{name} [^>]*", chunk.decode(errors="replace")):
            yield {key: html.unescape(text) for key, text in re.findall(r'(\w+)="([^"]*)"', tag)}


def _chunks(archive: zipfile.ZipFile, name: str) -> Iterator[bytes]:
    """Cut between rows."""
    if name not in archive.namelist():
        return
    with archive.open(name) as member:
        rest = b""
        while data := member.read(_CHUNK):
            data = rest + data
            end = data.rfind(b"row>") + 4 if b"row>" in data else len(data)
            yield data[:end]
            rest = data[end:]
        yield rest


def _ods_extents(archive: zipfile.ZipFile) -> Iterator[tuple[int, int]]:
    row = column = height = width = 0
    for chunk in _chunks(archive, "content.xml"):
        for tag, attributes in _ODS_TAG.findall(chunk):
            times = int(repeat[1]) if (repeat := _ODS_REPEAT.search(attributes)) else 1
            if tag == b"table":
                yield height, width
                row = height = width = 0
            elif tag == b"table-row":
                row, column = row + times, 0
            else:
                column += times
                if b"value-type" in attributes:
                    height, width = row, max(width, column)
    yield height, width


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("@")) * int(26**place) for place, letter in enumerate(reversed(letters)))
