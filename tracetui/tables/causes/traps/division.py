"""Whole numbers are divided, and the fraction is lost."""

from collections.abc import Iterator

from sqlglot import exp

from tracetui.locale import phrase
from tracetui.model import RuleDoc, Severity
from tracetui.tables.causes.fix import Correction, finding
from tracetui.tables.causes.quoting import quoted
from tracetui.tables.replay.replayer import Replay
from tracetui.tables.sql.parsing import SqlNode, SqlQuery

DOC = RuleDoc("sql-integer-division", Severity.WARNING)


def corrections(query: SqlQuery, replay: Replay) -> Iterator[Correction]:
    for node in query.nodes():
        if isinstance(node, exp.Div) and not _has_fraction(node) and not _is_meant(node, query):
            repaired = query.edit([(node.this, exp.cast(node.this.unnest().copy(), "FLOAT"))])
            yield Correction(finding(DOC, phrase("sql-integer-division.found", division=quoted(node))), repaired)


def _has_fraction(node: SqlNode) -> bool:
    numbers = (each for each in node.find_all(exp.Literal) if each.is_number and not each.is_int)
    casts = (each for each in node.find_all(exp.Cast) if each.to.is_type(exp.DataType.Type.FLOAT))
    return any(each.parent_select is node.parent_select for each in (*numbers, *casts, *node.find_all(exp.Avg)))


def _is_meant(node: exp.Div, query: SqlQuery) -> bool:
    """`year / 10 * 10`, `minutes / 60` beside `minutes % 60`, and a division by a number that makes the groups."""
    outer = node.parent
    while isinstance(outer, exp.Paren):
        outer = outer.parent
    if isinstance(outer, exp.Mul) and node.expression in (outer.this, outer.expression):
        return True
    has_remainder = any(isinstance(each, exp.Mod) and each.expression == node.expression for each in query.nodes())
    is_grouped = node.parent_select is not None and bool(node.parent_select.args.get("group"))
    return has_remainder or (is_grouped and node.expression.is_int and not node.find(exp.AggFunc))
