"""What the trace says that a query returned."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from typing import Literal
from xml.etree import ElementTree

from tracetui.analysis.outcomes import error_of, is_empty
from tracetui.model import ToolCall, Value, as_text, one_line
from tracetui.text.dates import read_date
from tracetui.text.numbers import number_in
from tracetui.text.words import wording

COMPARED_ROWS = 200
_LONGEST_TEXT = 1_000_000
_ROW_KEYS = ("rows", "data", "result", "results", "records", "items", "values", "output", "response", "content")
_COMPLAINT = wording("SQL_COMPLAINT")
_TALLY = wording("TALLY_NAME")
_SHORT = 200
_KEPT_TEXT = 2000


@dataclass(frozen=True, slots=True, kw_only=True)
class Recorded:
    kind: Literal["rows", "error", "text", "missing", "trial"] = "missing"
    """`text` is an answer in which no rows can be made out; `trial` is for a query that is in no trace."""
    columns: tuple[str, ...] = ()
    rows: tuple[tuple[Hashable, ...], ...] = ()
    """The first `COMPARED_ROWS` of them."""
    count: int = 0
    text: str = ""

    @property
    def is_blank(self) -> bool:
        return self.kind == "rows" and (not self.count or is_blank_row(self.rows))

    @property
    def has_rows(self) -> bool:
        return self.kind == "rows" and not self.is_blank

    @property
    def accepts_sql(self) -> bool:
        """A platform got the query, and is not known to have complained of its SQL."""
        return self.kind != "trial" and not (self.kind == "error" and _COMPLAINT.search(self.text))

    def with_columns(self, columns: Sequence[str]) -> "Recorded":
        """Without what the tool put around the query's own columns: a header row, a row number, an envelope."""
        wanted, own = [name.lower() for name in columns], [name.lower() for name in self.columns]
        if not wanted or not self.rows:
            return self
        if not own and [str(cell).lower() for cell in self.rows[0]] == wanted:
            return replace(self, columns=tuple(columns), rows=self.rows[1:], count=self.count - 1)
        if set(own) > set(wanted):
            rows = tuple(tuple(dict(zip(own, row, strict=False)).get(name) for name in wanted) for row in self.rows)
            return replace(self, columns=tuple(columns), rows=rows)
        is_unlike = len(own) != len(wanted) or bool in map(type, self.rows[0])
        if self.count == 1 and own and is_unlike and set(own).isdisjoint(wanted):
            fields = dict(zip(own, self.rows[0], strict=False))
            is_nothing = any(_TALLY.search(name) and cell == 0 for name, cell in fields.items())
            return Recorded(kind="rows") if is_nothing else _prose(str(fields))
        return self


def recorded_of(call: ToolCall) -> Recorded:
    if call.status == "error":
        return Recorded(kind="error", text=one_line(error_of(call), _SHORT))
    if call.status == "unanswered" or not call.result_recorded or call.result is None:
        return Recorded()
    recorded = _read(call.result)
    in_words = (call, replace(call, result=recorded.text)) if recorded.kind == "text" else ()
    return Recorded(kind="rows") if any(is_empty(each, "lookup") for each in in_words) else recorded


def is_blank_row(rows: Sequence[Sequence[object]]) -> bool:
    """One row of nothing but 0 and NULL, as an aggregate over no rows gives."""
    return len(rows) == 1 and all(cell in (0, None, "", "0") for cell in rows[0])


def _read(value: Value, columns: tuple[str, ...] = ()) -> Recorded:
    if isinstance(value, str):
        return _read_text(value.strip())
    if isinstance(value, list | tuple):
        return _read_rows(value, columns)
    if not isinstance(value, dict):
        return _read_rows([value] if value is not None else [], columns)
    fields = {str(key).lower(): item for key, item in value.items()}
    if isinstance(names := fields.get("columns"), list):
        columns = tuple(map(as_text, names))
    lists = [item for key, item in fields.items() if isinstance(item, list) and key != "columns"]
    inner = [fields[key] for key in _ROW_KEYS if isinstance(fields.get(key), list | dict)] or lists
    if inner is lists and len(lists) == len(fields) > 1 and len(set(map(len, lists))) == 1:
        return _read_rows(list(zip(*lists, strict=True)), tuple(map(str, value)))
    if inner is lists and lists:
        return _read(max(lists, key=len), columns)
    if inner:
        return _read(inner[0], columns)
    if fields.keys() & {*_ROW_KEYS, "message", "status", "text"} and len(fields) <= 3:
        texts = (_read_text(item) for item in fields.values() if isinstance(item, str))
        return next((text for text in texts if text.kind == "rows"), _prose(as_text(value)))
    return _read_rows([value] if value else [], columns)


def _read_rows(items: Sequence[Value], columns: tuple[str, ...]) -> Recorded:
    head = items[:COMPARED_ROWS]
    if len(head) == 1 and isinstance(head[0], dict) and head[0].get("type") == "text" and "text" in head[0]:
        return _read(head[0]["text"])
    if head and all(isinstance(item, dict) for item in head):
        # n8n and others put each row under a key of their own.
        if all(len(item) == 1 and isinstance(next(iter(item.values())), dict) for item in head):
            head = [next(iter(item.values())) for item in head]
        keys = list(dict.fromkeys(key for item in head for key in item))
        columns, head = tuple(map(str, keys)), [[item.get(key) for key in keys] for item in head]
    rows = (item if isinstance(item, list | tuple) else [item] for item in head)
    cells = tuple(tuple(as_text(c) if isinstance(c, list | dict) else c for c in row) for row in rows)
    return Recorded(kind="rows", columns=columns, rows=cells, count=len(items))


def _read_text(text: str) -> Recorded:
    if text.startswith("<") and len(text) < _LONGEST_TEXT and "<!" not in text.replace("<![CDATA[", ""):
        return _read_xml(text)
    lines = [line for line in text[:_LONGEST_TEXT].splitlines() if line.startswith("|")]
    if len(lines) > 1 and not lines[1].strip("|-: ") and len(text) < _LONGEST_TEXT:
        header, _, *rows = ([cell.strip() for cell in line.strip().strip("|").split("|")] for line in lines)
        return _read_rows(rows, tuple(header))
    return _prose(text)


def _prose(text: str) -> Recorded:
    return Recorded(kind="text", text=text[:_KEPT_TEXT])


def _read_xml(text: str) -> Recorded:
    try:
        element = ElementTree.fromstring(text)
    except (ElementTree.ParseError, ValueError):
        return _prose(text)
    while len(element) == 1 and len(element[0]) and len(element[0][0]):
        element = element[0]
    if rows := [[cell.text for cell in row] for row in element.iter("tr")]:
        return _read_rows(rows, ())
    if all(len(row) or row.attrib for row in element) and not (element.text or "").strip():
        return _read_rows([row.attrib | {cell.tag: cell.text for cell in row} for row in element], ())
    return _read_text(" ".join(element.itertext()).strip().lstrip("<"))


def same_rows(a: Sequence[Sequence[Hashable]], b: Sequence[Sequence[Hashable]], is_ordered: bool = True) -> bool:
    """Whether they hold the same values, however these are spelt and whatever the order of the columns."""
    if len(a) != len(b):
        return False
    if all(x == y or _same_row(x, y) for x, y in zip(a, b, strict=True)):
        return True
    return not is_ordered and Counter(_values(row, ".") for row in a) == Counter(_values(row, ".") for row in b)


def _same_row(a: Sequence[Hashable], b: Sequence[Hashable]) -> bool:
    return any(_values(a, mine) == _values(b, theirs) for mine in ".," for theirs in ".,")


def _values(row: Sequence[Hashable], mark: str) -> frozenset[Hashable]:
    return frozenset(_value(cell, mark) for cell in row) - {""}


def _value(cell: Hashable, mark: str) -> Hashable:
    if isinstance(cell, int | float):
        return round(cell, 4)
    text = "" if cell is None else str(cell).strip()
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    if date := read_date(text):
        return date
    readings = (number_in(text, each) for each in (mark, ".", ",") if not any(map(str.isalpha, text)))
    return next((round(number, 4) for number in readings if number is not None), text)
