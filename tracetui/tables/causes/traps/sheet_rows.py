"""An aggregate or a ranking takes in a row of totals, or passes over a formula that failed."""

import re
from collections.abc import Iterator

from sqlglot import exp

from tracetui.locale import phrase
from tracetui.model import RuleDoc, Severity
from tracetui.tables.causes.fix import Correction, finding
from tracetui.tables.causes.matches import literal_for
from tracetui.tables.causes.quoting import located, quoted, shown
from tracetui.tables.load.cells import Cells
from tracetui.tables.load.totals import totals_in
from tracetui.tables.replay.replayer import Replay
from tracetui.tables.sql.parsing import SqlNode, SqlQuery, column_node, is_null, replaced
from tracetui.tables.sql.scopes import Relation
from tracetui.tables.sql.selects import aggregates_of, group_keys, joins_in, rows_of

TOTAL = RuleDoc("sql-total-row", Severity.ERROR, fixed_in="table")
ERROR_CELL = RuleDoc("sql-error-cell", Severity.ERROR, fixed_in="table")
_ERROR = re.compile(r"#(?:N/A|Н/Д|[A-ZА-Я/0]{3,}[!?])")


def totals_taken_in(query: SqlQuery, replay: Replay) -> Iterator[Correction]:
    for select in replay.scopes(query.tree).selects:
        takers = [each for each in aggregates_of(select) if not isinstance(each, exp.Min)] or _ranking(select, replay)
        for relation in replay.scopes(select).relations(select) if takers else ():
            table = replay.view.table(relation.table or "")
            totals = totals_in(table.sheet) if table and table.sheet else None
            cells = table.cells(totals.column) if table and totals else None
            if totals is None or cells is None or cells.name in (key.name for key in group_keys(select)):
                continue
            subject = relation.column(cells.name) if joins_in(select) else column_node(cells.name)
            is_total = subject.isin(*(literal_for(mark, cells) for mark in totals.marks))
            taken = replay.count(rows_of(select).where(is_total.copy()))
            # A query that takes nothing else asks for the total on purpose.
            if taken and taken != replay.count(rows_of(select)):
                if cells.empty_count:
                    is_total.set("this", exp.Coalesce(this=subject.copy(), expressions=[exp.Literal.string("")]))
                repaired = replaced(select, select.where(exp.Not(this=is_total)))
                message = phrase("sql-total-row.found", total=quoted(takers[0]), **located(cells, totals.marks))
                yield Correction(finding(TOTAL, message, column=cells.name), repaired)


def _ranking(select: exp.Select, replay: Replay) -> list[SqlNode]:
    """Its ORDER BY, if that keeps only the rows with the largest amounts."""
    order = select.args.get("order")
    first = order.expressions[0] if order and select.args.get("limit") else None
    cells = replay.cells(first.this) if first and first.args.get("desc") else None
    return [order] if order and cells and cells.holds_amounts else []


def errors_skipped(query: SqlQuery, replay: Replay) -> Iterator[Correction]:
    for select in replay.scopes(query.tree).selects:
        totals = (each for each in aggregates_of(select) if not isinstance(each, exp.Count))
        for total, column in ((each, used) for each in totals for used in each.find_all(exp.Column)):
            cells, owner = replay.cells(column), replay.scopes(column).owner(column)
            if cells is None or cells.source is None or owner is None:
                continue
            for row, text, condition in _failed(cells, column, owner, replay):
                if replay.count(rows_of(select).where(condition)):
                    facts = {"total": quoted(total), "cell": shown(text), "row": row, "column": cells.name}
                    found = finding(ERROR_CELL, phrase("sql-error-cell.found", **facts), column=cells.name)
                    yield Correction(found, None)


def _failed(cells: Cells, column: exp.Column, owner: Relation, replay: Replay) -> Iterator[tuple[int, str, SqlNode]]:
    """The first few: each with its row, what it shows, and a condition that finds it."""
    texts = [] if cells.is_numeric else [cell for cell in cells.distinct if cell[0] == "#" and _ERROR.fullmatch(cell)]
    for text in texts[:5]:
        yield cells.row_of(text), text, exp.EQ(this=column.copy(), expression=exp.Literal.string(text))
    table = replay.view.tables[cells.table]
    for row, text in cells.source.errors[:20] if cells.source and table.sheet else ():
        condition: SqlNode = is_null(column)
        if table.sheet and owner.table and not table.is_narrowed and row in table.sheet.row_numbers:
            place = exp.Literal.number(table.sheet.row_numbers.index(row) + 1)
            condition = exp.EQ(this=owner.column("rowid"), expression=place)
        yield row, text, condition
