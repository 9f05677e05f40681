"""What the workbook reader does not tell: how far the cells reach, which hold errors, and an ODS's merged ones."""

import html
import re
import zipfile
from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

_CHUNK = 4_000_000
_FILLED = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]{1,3})(\d{1,7})"[^>]*(?<!/)>(?!</)')
_ERROR = re.compile(rb'<(?:\w+:)?c (?=[^>]*\bt="e")[^>]*?\br="([A-Z]{1,3})(\d{1,7})".{0,2000}?v>(#[^<]{1,20})<', re.S)
_ODS_TAG = re.compile(rb"<table:(table|table-row|table-cell|covered-table-cell)(?=[ />])([^>]*)>(?:<text:p>(#[^<]*))?")
_ODS_NAME = re.compile(rb'table:name="([^"]*)"')

Area: TypeAlias = tuple[tuple[int, int], tuple[int, int]]
"""The first and the last cell, by row and column from 0."""


class _OdsCell(NamedTuple):
    sheet: str
    row: int
    column: int
    """Both from 1. Of the last copy, if it is repeated."""
    attributes: bytes
    error: bytes


def extents(archive: zipfile.ZipFile) -> Iterator[tuple[int, int]]:
    """The rows and columns up to the last filled cell of each sheet. A cell that only has a format does not count."""
    for name in archive.namelist():
        if name == "content.xml":
            reach: dict[str, tuple[int, int]] = {}
            for sheet, row, column, *_ in _ods_cells(archive):
                height, width = reach.get(sheet, (0, 0))
                reach[sheet] = max(height, row), max(width, column)
            yield from reach.values()
        elif name.startswith("xl/worksheets/") and name.endswith(".xml"):
            height = width = 0
            for chunk in _chunks(archive, name):
                if cells := _FILLED.findall(chunk):
                    letters, rows = map(set, zip(*cells, strict=True))
                    height, width = max(height, *map(int, rows)), max(width, *map(_column_number, letters))
            yield height, width


def error_cells(archive: zipfile.ZipFile, sheet: str) -> dict[tuple[int, int], str]:
    """Such as `#DIV/0!`, by row from 1 and column from 0. The reader gives them as empty."""
    if "content.xml" in archive.namelist():
        failed = (cell for cell in _ods_cells(archive, b'type="error"') if cell.sheet == sheet and cell.error)
        return {(cell.row, cell.column - 1): cell.error.decode(errors="replace") for cell in failed}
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


def ods_merged(archive: zipfile.ZipFile, sheet: str) -> Iterator[Area]:
    for name, row, column, attributes, _ in _ods_cells(archive, b"-spanned="):
        height, width = _times(b"rows-spanned", attributes), _times(b"columns-spanned", attributes)
        if name == sheet and height * width > 1:
            yield (row - 1, column - 1), (row + height - 2, column + width - 2)


def _ods_cells(archive: zipfile.ZipFile, having: bytes = b"value-type") -> Iterator[_OdsCell]:
    """Those with that among their attributes: by default, the filled ones."""
    if not any(having in chunk for chunk in _chunks(archive, "content.xml")):
        return
    sheet, row, column = "", 0, 0
    for chunk in _chunks(archive, "content.xml"):
        for tag, attributes, error in _ODS_TAG.findall(chunk):
            if tag == b"table":
                sheet, row = html.unescape(b"".join(_ODS_NAME.findall(attributes)).decode(errors="replace")), 0
            elif tag == b"table-row":
                row, column = row + _times(b"-repeated", attributes), 0
            else:
                column += _times(b"-repeated", attributes)
                if having in attributes:
                    yield _OdsCell(sheet, row, column, attributes, error)


def _times(name: bytes, attributes: bytes) -> int:
    found = re.search(name + rb'="(\d{1,10})"', attributes) if name in attributes else None
    return int(found[1]) if found else 1


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("@")) * int(26**place) for place, letter in enumerate(reversed(letters)))
