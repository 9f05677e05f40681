"""The query spells a time of day one way and the table another, or times lack the zero that keeps them in order."""

import re
from collections.abc import Iterator

import sqlglot
from sqlglot import exp

from tracetui.locale import phrase
from tracetui.tables.causes.fix import Cost, Fix, match_fix, missed
from tracetui.tables.causes.formats.date_format import DOC
from tracetui.tables.causes.matches import Match
from tracetui.tables.causes.quoting import located, shown
from tracetui.tables.load.cells import Cells
from tracetui.tables.replay.replayer import Replay
from tracetui.tables.sql.parsing import RANGES, Edit, SqlQuery, to_sql

_CELL = re.compile(r"(?:[01]?\d|2[0-3]):[0-5]\d")
_WRITTEN = re.compile(r"(\d\d?)[:.-](\d\d)(?::00)?")


def _padded(text: str) -> str | None:
    """`9.30` and `09:30:00` as `09:30`."""
    match = _WRITTEN.fullmatch(text)
    return f"{match[1]:0>2}:{match[2]}" if match else None


def _holds_times(column: Cells) -> bool:
    return not column.is_numeric and bool(column.distinct) and all(map(_CELL.fullmatch, column.distinct))


def fixes(match: Match) -> Iterator[Fix]:
    wanted, column = _padded(match.text), match.column
    if wanted is None or not match.is_dead or not _holds_times(column):
        return
    if cells := [cell for cell in column.distinct if _padded(cell) == wanted]:
        message = missed(match, cells, phrase("sql-date-format.time"))
        advice = phrase("sql-date-format.describe-times", column=column.name, cell=shown(cells[0]))
        yield match_fix(DOC, match, cells, Cost.DATE, message, advice=advice)


def column_fixes(query: SqlQuery, replay: Replay) -> Iterator[Fix]:
    """Ranges and ordering, which need HH:MM on both sides."""
    for column in replay.columns_in(query):
        uses = [node for node in replay.uses_of(column, query) if isinstance(node.parent, (*RANGES, exp.Ordered))]
        if not uses or not _holds_times(column):
            continue
        sides = [side for use in uses if use.parent for side in use.parent.iter_expressions() if side is not use]
        if not all(side.is_string and _padded(side.name) for side in sides):
            continue
        bounds = [side for side in sides if _padded(side.name) != side.name]
        edits: list[Edit] = [(bound, exp.Literal.string(_padded(bound.name))) for bound in bounds]
        if short := [cell for cell in column.distinct if _padded(cell) != cell]:
            edits += [(use, sqlglot.parse_one(f"SUBSTR('0' || {to_sql(use)}, -5)", "sqlite")) for use in uses]
            message = phrase("sql-date-format.short-cell", **located(column, short))
        elif bounds:
            message = phrase("sql-date-format.short-bound", column=column.name, bound=shown(bounds[0].name))
        else:
            continue
        advice = phrase("sql-date-format.write-times")
        yield Fix(doc=DOC, cost=Cost.DATE, edits=tuple(edits), message=message, advice=advice, column=column.name)
