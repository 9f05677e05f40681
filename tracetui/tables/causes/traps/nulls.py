"""Empty cells change the answer."""

from collections.abc import Iterator

from sqlglot import exp

from tracetui.locale import phrase
from tracetui.model import RuleDoc, Severity
from tracetui.tables.causes.fix import Correction, finding
from tracetui.tables.causes.quoting import quoted
from tracetui.tables.replay.replayer import Replay, spelt_out, standalone
from tracetui.tables.sql.parsing import Draft, SqlNode, SqlQuery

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
        if count := replay.count(_keeping(standalone(select), _is_null(value))):
            draft = Draft(node.root())
            _keeping(draft.twin(select), exp.Not(this=_is_null(value)))
            message = phrase("sql-not-in-null.found", value=quoted(value), count=count)
            yield Correction(finding(NOT_IN, message, column=value.name or None), draft.done(), is_certain=True)


def sorted_first(query: SqlQuery, replay: Replay) -> Iterator[Correction]:
    for select in replay.scopes(query.tree).selects if query.tree else ():
        order = select.args.get("order")
        if not order or not select.args.get("limit") or not order.expressions[0].args.get("nulls_first"):
            continue
        value = spelt_out(order.expressions[0].this, select)
        if count := replay.count(_keeping(standalone(select, "order", "limit", "offset"), _is_null(value))):
            draft = Draft(select.root())
            _keeping(draft.twin(select), exp.Not(this=_is_null(value)))
            message = phrase("sql-null-first.found", value=quoted(value), count=count)
            yield Correction(finding(FIRST, message, column=value.name or None), draft.done())


def _is_null(value: SqlNode) -> SqlNode:
    return exp.Is(this=exp.paren(value) if isinstance(value, exp.Binary) else value.copy(), expression=exp.Null())


def _keeping(select: exp.Select, condition: SqlNode) -> exp.Select:
    """Changes it in place."""
    return select.having(condition, copy=False) if condition.find(exp.AggFunc) else select.where(condition, copy=False)
