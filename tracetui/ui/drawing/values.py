"""A decoded value in the form that reads best: a table, fields, XML, JSON or text."""

import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence

from rich.cells import cell_len

from tracetui.locale import worded
from tracetui.model import Value, as_text
from tracetui.ui.drawing.code import json_lines, looks_like_xml, sql_lines, text_lines, xml_lines
from tracetui.ui.drawing.lines import BLANK, Line, Part, flat, line

INDENT = 2

_SAMPLED_ROWS = 40
_WIDEST_CELL = 60
_MOST_COLUMNS = 60
_FEW_ROWS = 3


def section(title: str, remark: str = "", *, is_recorded: bool = True) -> Iterator[Line]:
    remark = remark if is_recorded else worded("ui.not-recorded")
    yield BLANK
    yield line((title, "bold"), (f"  {remark}" if remark else "", "muted"))


def value_lines(value: Value, width: int, indent: int = INDENT) -> Iterator[Line]:
    if value == "":
        yield line((worded("ui.empty"), "muted"), indent=indent)
    elif isinstance(value, str):
        yield from xml_lines(value, indent) if looks_like_xml(value) else text_lines(value, indent)
    elif columns := _columns_of(value):
        yield from _row_set(columns, value, width, indent)
    elif isinstance(value, dict) and len(value) <= _MOST_COLUMNS and any(map(_columns_of, value.values())):
        yield from field_lines(value, width, indent)
    else:
        yield from json_lines(value, indent)


def field_lines(
    fields: Mapping[str, Value], width: int, indent: int = INDENT, sql: str | None = None
) -> Iterator[Line]:
    """One field to a line where it fits, or else under its name. The field that holds `sql` is highlighted."""
    name_width = min(24, max((cell_len(str(name)) for name in fields), default=0))
    for name, value in fields.items():
        if sql is not None and value == sql:
            yield line((str(name), "key"), indent=indent)
            yield from sql_lines(sql, indent + INDENT)
        elif _is_cell(value):
            yield line((str(name).ljust(name_width) + "  ", "key"), _shown(value), indent=indent)
        else:
            yield line((str(name), "key"), indent=indent)
            is_group = isinstance(value, dict)
            yield from (field_lines if is_group else value_lines)(value, width, indent + INDENT)


def fact_lines(facts: Mapping[str, Value], width: int) -> Iterator[Line]:
    """Fields of our own, each named by the catalogue's `ui.fact.NAME`. Empty ones are left out."""
    named = {worded(f"ui.fact.{name}"): fact for name, fact in facts.items() if fact not in (None, "")}
    return field_lines(named, width, 0)


def table_lines(columns: Sequence[str], rows: Iterable[Value], indent: int) -> Iterator[Line]:
    """Each row is a tuple of cells. Anything else among them is shown as JSON."""
    rows = iter(rows)
    header = [(str(name), "key") for name in columns]
    sample = [list(map(_shown, row)) for row in itertools.islice(rows, _SAMPLED_ROWS)]
    widths = [
        min(_WIDEST_CELL, max(_width(text) for text, _ in column)) for column in zip(header, *sample, strict=True)
    ]
    for cells in (header, [("─" * width, "faint") for width in widths], *sample):
        yield _row_line(cells, widths, indent)
    for row in rows:
        if isinstance(row, tuple):
            yield _row_line(list(map(_shown, row)), widths, indent)
        else:
            yield from json_lines(row, indent)


def _row_line(cells: Sequence[Part], widths: Sequence[int], indent: int) -> Line:
    """A cell that is longer than the sampled ones pushes its row out of line, rather than lose its end."""
    parts = []
    for (text, ink), width in zip(cells, widths, strict=True):
        gap = " " * (width - _width(text))
        parts.append((f"{gap}{text}  " if ink == "number" else f"{text}{gap}  ", ink))
    parts[-1] = (parts[-1][0].rstrip(), parts[-1][1])
    return Line(parts, indent, rigid=True)


def _width(text: str) -> int:
    return len(text) if text.isascii() else cell_len(flat(text[:200]))


def _row_set(columns: list[str], rows: list[Value], width: int, indent: int) -> Iterator[Line]:
    known = set(columns)
    cells = (
        tuple(row.get(name, ...) for name in columns) if isinstance(row, dict) and row.keys() <= known else row
        for row in rows
    )
    table = table_lines(columns, cells, indent)
    if len(rows) > _FEW_ROWS:
        yield from table
        return
    lines = list(table)
    if all(indent + sum(cell_len(text) for text, _ in each.parts) <= width for each in lines):
        yield from lines
        return
    for number, row in enumerate(rows):
        yield from [BLANK] * bool(number)
        yield from field_lines(row, width, indent)


def _columns_of(value: Value) -> list[str]:
    """The columns, if the value is a list of flat records."""
    sample = value[:_SAMPLED_ROWS] if isinstance(value, list) else []
    if not all(isinstance(row, dict) for row in sample):
        return []
    columns = list(dict.fromkeys(name for row in sample for name in row))
    is_flat = len(columns) <= _MOST_COLUMNS and all(_is_cell(cell) for row in sample for cell in row.values())
    return columns if is_flat else []


def _is_cell(value: Value) -> bool:
    if isinstance(value, str):
        return len(value) <= _WIDEST_CELL and "\n" not in value
    if type(value) in (list, tuple):
        return len(value) <= 8 and all(map(_is_cell, value)) and len(as_text(value)) <= _WIDEST_CELL
    return not isinstance(value, dict) or not value


def _shown(value: Value) -> Part:
    if value is None or value is ...:  # the row lacks this column
        return "null" if value is None else "", "muted"
    if isinstance(value, str):
        # Quotes make an empty value, or stray spaces around one, visible.
        return (value, "") if value and value == value.strip() else (f'"{value}"', "")
    return (str(value), "number") if type(value) in (int, float) else (as_text(value), "")
