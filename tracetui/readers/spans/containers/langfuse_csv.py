"""Langfuse's tables of traces and observations, exported as CSV."""

import csv
import io
import json
from collections.abc import Iterator

from tracetui.locale import phrase
from tracetui.model import Value
from tracetui.model.files import InputError
from tracetui.readers.format import TextFormat
from tracetui.readers.span import Span
from tracetui.readers.spans.containers.langfuse import is_observation, is_trace, read_row

_SEPARATORS = ",;\t|"
_HEAD_LENGTH = 16_384
_MAX_LINES_ABOVE = 10
_MAX_CELL_LENGTH = 2**31 - 1
_COLUMNS = (
    *("id", "name", "type", "timestamp", "input", "output", "metadata", "level", "model", "tags", "environment"),
    *("traceId", "startTime", "endTime", "parentObservationId", "sessionId", "userId", "projectId", "statusMessage"),
    *("usageDetails", "modelParameters", "completionStartTime", "traceName", "providedModelName", "toolDefinitions"),
)
_SPELLINGS = {column.lower(): column for column in _COLUMNS}


def _recognises(head: str) -> bool:
    """By its header alone, which tells it from a table that an agent queries."""
    return _find_header(head) is not None


def _find_header(text: str) -> tuple[int, str, list[str]] | None:
    """Where the rows begin, their separator and the columns."""
    offset = 0
    for line in text[:_HEAD_LENGTH].splitlines(keepends=True)[:_MAX_LINES_ABOVE]:
        offset += len(line)
        separator = max(_SEPARATORS, key=line.count)
        names = [name.strip('\ufeff\xa0\r\n "') for name in line.split(separator)]
        row = dict.fromkeys(
            columns := [_SPELLINGS.get(name.lower().replace(" ", "").replace("_", ""), name) for name in names]
        )
        if "input" in row and "output" in row and (is_observation(row) or is_trace(row)):
            return offset, separator, columns
    return None


def _read(text: str) -> Iterator[Span]:
    offset, separator, columns = _find_header(text) or (0, ",", [])
    usual_limit = csv.field_size_limit(_MAX_CELL_LENGTH)
    rows = csv.reader(io.StringIO(text[offset:], newline=""), delimiter=separator, skipinitialspace=True)
    strays = []
    try:
        for cells in rows:
            if not any(cell.strip() for cell in cells):
                continue
            row = dict.fromkeys(columns) | dict(zip(columns, map(_decoded, cells), strict=False))
            if row["id"] and (row.get("startTime") or row.get("timestamp")):
                yield from read_row(row)
            else:
                strays.append(rows.line_num)
    except csv.Error as error:
        raise InputError(phrase("langfuse.broken-csv", line=rows.line_num, error=str(error))) from error
    finally:
        # The limit is the whole process's, and tables rely on the usual one.
        csv.field_size_limit(usual_limit)
    if strays:
        raise InputError(phrase("langfuse.stray-rows", count=len(strays), line=strays[0]))


def _decoded(cell: str) -> Value:
    """Older exports write every cell as JSON, so a text has quotes of its own."""
    cell = cell.strip()
    if cell.startswith('"') or cell == "null":
        try:
            return json.loads(cell)
        except ValueError:
            return cell
    return cell or None


FORMAT = TextFormat(_recognises, _read)
