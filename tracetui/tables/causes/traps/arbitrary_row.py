"""The database picks one of several rows, and the query does not say which."""

from collections.abc import Iterator

from sqlglot import exp

from tracetui.locale import phrase
from tracetui.model import Finding, RuleDoc, Severity
from tracetui.tables.causes.fix import Correction, finding
from tracetui.tables.causes.quoting import quoted, shown_row
from tracetui.tables.replay.replayer import Replay
from tracetui.tables.sql.parsing import SqlNode, SqlQuery, replaced
from tracetui.tables.sql.selects import aggregates_of, group_keys, rows_of, spelt_out, standalone

BARE = RuleDoc("sql-bare-column", Severity.WARNING)
FIRST_ROW = RuleDoc("sql-first-row", Severity.WARNING)
TIE = RuleDoc("sql-tie", Severity.NOTE)
_MOST_TIED = 20


def bare_columns(query: SqlQuery, replay: Replay) -> Iterator[Correction]:
    for select in replay.scopes(query.tree).selects:
        totals, keys = aggregates_of(select), group_keys(select)
        # Beside one MIN or MAX, SQLite takes the row that has it. With no aggregate, any row of a group may do.
        if not totals or len({each for each in totals if isinstance(each, exp.Min | exp.Max)}) == 1:
            continue
        scopes = replay.scopes(select)
        grouped = {key.name.lower() for key in keys}
        written = select.args["group"].expressions if keys else ()
        by_key = {scopes.owner(key) for key in written if _is_own_key(key, replay)}
        for column in (each.unalias() for each in select.selects):
            if not isinstance(column, exp.Column) or column.is_star or column.name.lower() in grouped:
                continue
            if scopes.owner(column) in by_key:
                continue
            mixed = rows_of(select).select("COUNT(*)", append=False).group_by(*keys)
            mixed = mixed.having(exp.NEQ(this=exp.Min(this=column.copy()), expression=exp.Max(this=column.copy())))
            if count := replay.count(mixed):
                repaired = replaced(select, select.group_by(column.copy()))
                message = phrase("sql-bare-column.found", column=quoted(column), count=count)
                message = message if keys else phrase("sql-bare-column.no-groups", column=quoted(column))
                yield Correction(finding(BARE, message, column=column.name), repaired)


def _is_own_key(key: SqlNode, replay: Replay) -> bool:
    origin = replay.origin(key)
    return origin is not None and replay.view.tables[origin.table].outline.key == (origin.column,)


def first_rows(query: SqlQuery, replay: Replay) -> Iterator[Correction]:
    """Other databases refuse `x = (subquery of many rows)`. SQLite takes the first."""
    for node in query.nodes():
        if isinstance(node, exp.EQ | exp.NEQ) and isinstance(node.expression, exp.Subquery):
            rows = node.expression.unnest()
            is_single = rows.args.get("limit") or (rows.find(exp.AggFunc) and not rows.args.get("group"))
            if not is_single and (count := replay.count(standalone(rows)) or 0) > 1:
                within = exp.In(this=node.this.copy(), query=node.expression.copy())
                repaired = query.edit([(node, within if isinstance(node, exp.EQ) else exp.Not(this=within))])
                message = phrase("sql-first-row.found", value=quoted(node.this), count=count)
                yield Correction(finding(FIRST_ROW, message), repaired)


def ties(query: SqlQuery, replay: Replay) -> Iterator[Finding]:
    select = query.tree
    if not isinstance(select, exp.Select) or not select.args.get("order") or select.args.get("offset"):
        return
    if not (limit := select.args.get("limit")) or limit.text("expression") != "1":
        return
    keys = [spelt_out(each.this, select) for each in select.args["order"].expressions]
    rows = replay.probe(standalone(select).select(*keys).limit(_MOST_TIED)).rows
    tied = list(dict.fromkeys(row[: -len(keys)] for row in rows if row[-len(keys) :] == rows[0][-len(keys) :]))
    if len(tied) > 1:
        yield finding(TIE, phrase("sql-tie.found", first=shown_row(tied[0]), second=shown_row(tied[1])))
