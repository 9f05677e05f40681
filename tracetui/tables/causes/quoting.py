"""How findings quote cells and conditions."""

import re
from collections.abc import Sequence

from tracetui.locale import Phrase, phrase
from tracetui.model import one_line
from tracetui.tables.load.cells import Cells
from tracetui.tables.sql.parsing import SqlNode, to_sql
from tracetui.tables.sql.scopes import StoredColumn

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


def listed(items: Sequence[Phrase | str], most: int = 5) -> list[Phrase | str]:
    """The first few, and how many more there are."""
    return [*items[:most], phrase("list.more", count=len(items) - most)] if len(items) > most + 1 else list(items)


def some_cells(cells: Sequence[str], most: int = 5) -> list[Phrase | str]:
    return listed([*map(shown, cells[: most + 1]), *cells[most + 1 :]], most)


def names(columns: Sequence[str], most: int = 12) -> list[Phrase | str]:
    return listed(["`" + name.replace("\n", "↵") + "`" for name in columns], most)


def named(origin: StoredColumn) -> str:
    return f"{origin.table}.{origin.column}"


def quoted(node: SqlNode) -> str:
    return f"`{one_line(to_sql(node), 90)}`"


def located(column: Cells, cells: Sequence[str]) -> dict[str, Phrase | str]:
    """The parameters `column`, `cell` and `place`: where the first cell is, and how many rows hold any."""
    row, count = column.row_of(cells[0]), column.rows_with(cells)
    if not row:
        place = phrase("table.place.at-least" if column.is_partial else "table.place.rows", count=count)
    elif count > 1:
        place = phrase("table.place.row-and-more", row=row, count=count - 1)
    else:
        place = phrase("table.place.row", row=row)
    return {"column": column.name, "cell": shown(cells[0]), "place": place}
