"""How findings quote cells and conditions."""

import re
from collections.abc import Sequence

from tracetui.model import counted
from tracetui.tables.load.cells import Cells

_WIDTH = 70
_ODD_SPACES = re.compile(r"^ +| +$| {2,}|[^\S ]|[\u00ad\u200b-\u200f\u2060\ufeff]")


def shown(text: str) -> str:
    """In quotes and on one line."""
    line = re.sub(r"[\r\n\t]", " ", text[: _WIDTH + 1])
    return f"'{line}'" if len(line) <= _WIDTH else f"'{line[: _WIDTH - 1]}…'"


def shown_value(cell: object) -> str:
    """A cell of a result."""
    if isinstance(cell, str):
        return shown(cell)
    return "NULL" if cell is None else f"{cell:.15g}" if isinstance(cell, float) else str(cell)


def shown_row(row: Sequence[object]) -> str:
    return ", ".join(map(shown_value, row[:6])) + ", …" * (len(row) > 6)


def with_spaces(text: str) -> str:
    """Like `shown`, with a mark for each space that the eye would miss."""
    return shown(
        _ODD_SPACES.sub(lambda odd: "␣" * len(odd[0]) if " " in odd[0] else "↵" if odd[0] == "\n" else "⍽", text)
    )


def listed(items: Sequence[str], most: int = 5) -> str:
    """`a, b and c`, or `a, b and 7 more`."""
    items = [*items[:most], f"{len(items) - most:,} more"] if len(items) > most + 1 else items
    return " and ".join(filter(None, (", ".join(items[:-1]), *items[-1:])))


def some_cells(cells: Sequence[str], most: int = 5) -> str:
    return listed([*map(shown, cells[: most + 1]), *cells[most + 1 :]], most)


def names(columns: Sequence[str], most: int = 12) -> str:
    return listed(["`" + name.replace("\n", "↵") + "`" for name in columns], most)


def place(column: Cells, cells: Sequence[str]) -> str:
    """Where the first cell is and how many rows hold any, as in ` (row 4 and 2 more rows)`."""
    row, count = column.row_of(cells[0]), column.rows_with(cells)
    if not row:
        return f" ({counted(count, 'row')})"
    return f" (row {row}{f' and {count - 1:,} more' if count > 1 else ''})"
