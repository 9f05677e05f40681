"""Empty cells change the answer."""

from collections.abc import Iterator

from sqlglot import exp

from tracetui.locale import phrase
from tracetui.model import RuleDoc, Severity
from tracetui.tables.causes.fix import Correction, finding
from tracetui.tables.causes.quoting import quoted
from tracetui.tables.replay.replayer import Replay
from tracetui.tables.sql.parsing import SqlNode, SqlQuery, is_null, replaced
from tracetui.tables.sql.selects import spelt_out, standalone

NOT_IN = RuleDoc("sql-not-in-null", Severity.ERROR)
FIRST = RuleDoc("sql-null-first", Severity.WARNING)


def in_not_in(query: SqlQuery, replay: Replay) -> Iterator[Correction]:
    for node in query.nodes():
        within = node.this.unnest() if isinstance(node, exp.Not) else None
        rows = within.args.get("query") if isinstance(within, exp.In) else None
        select = rows.unnest() if rows else None
        if not isinstance(select, exp.Select) or len(select.selects) != 1 or select.is_star:
            continue
        value = select.selects[0].unalias()
        if count := replay.count(_keeping(standalone(select), is_null(value))):
            message = phrase("sql-not-in-null.found", value=quoted(value), count=count)
            found = finding(NOT_IN, message, column=value.name or None)
            yield Correction(found, _without_nulls(select, value), is_certain=True)


def sorted_first(query: SqlQuery, replay: Replay) -> Iterator[Correction]:
    for select in replay.scopes(query.tree).selects:
        order = select.args.get("order")
        if not order or not select.args.get("limit") or not order.expressions[0].args.get("nulls_first"):
            continue
        value = spelt_out(order.expressions[0].this, select)
        if count := replay.count(_keeping(standalone(select, "order", "limit", "offset"), is_null(value))):
            message = phrase("sql-null-first.found", value=quoted(value), count=count)
            yield Correction(finding(FIRST, message, column=value.name or None), _without_nulls(select, value))


def _keeping(select: exp.Select, condition: SqlNode) -> exp.Select:
    return select.having(condition) if condition.find(exp.AggFunc) else select.where(condition)


def _without_nulls(select: exp.Select, value: SqlNode) -> SqlQuery:
    return replaced(select, _keeping(select, exp.Not(this=is_null(value))))
