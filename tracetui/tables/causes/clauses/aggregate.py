"""An aggregate stands where there are no groups yet, or where the groups leave it nothing to count."""

from collections.abc import Iterator

from sqlglot import exp

from tracetui.locale import phrase
from tracetui.model import Finding, RuleDoc, Severity
from tracetui.tables.causes.fix import Correction, finding, with_repair
from tracetui.tables.causes.joins.routes import fixed_by
from tracetui.tables.causes.quoting import quoted
from tracetui.tables.replay.replayer import Replay
from tracetui.tables.sql.parsing import SqlNode, SqlQuery, copied, other_than, replaced
from tracetui.tables.sql.scopes import clause_of
from tracetui.tables.sql.selects import aggregates_of, filters_of, group_keys, rows_of, set_filters

DOC = RuleDoc("sql-aggregate", Severity.ERROR)


def corrections(query: SqlQuery, replay: Replay) -> Iterator[Correction]:
    for select in replay.scopes(query.tree).selects:
        totals = aggregates_of(select)
        is_grouped = select.args.get("group") or any(clause_of(each) == "expressions" for each in totals)
        for total in totals:
            outer, clause = total.find_ancestor(exp.AggFunc, exp.Select), clause_of(total)
            if isinstance(outer, exp.AggFunc):
                key, repaired = "sql-aggregate.nested", _over_groups(select, outer)
            elif clause == "where":
                key, repaired = "sql-aggregate.in-where", _out_of_where(select, total)
            elif clause in ("order", "having") and not is_grouped:
                key, repaired = "sql-aggregate.no-groups", replaced(select, _grouped(select))
            else:
                continue
            yield Correction(finding(DOC, phrase(key, total=quoted(total))), repaired)


def always_one(replay: Replay, select: exp.Select) -> Finding | None:
    """A HAVING that waits for a count of several, from groups that by their keys can hold only one."""
    scopes, keys = replay.scopes(select), select.args["group"].expressions if select.args.get("group") else []
    grouped = {(scopes.owner(key), key.name.lower()) for key in keys if isinstance(key, exp.Column)}
    relations = scopes.relations(select)
    whole = (each for each in relations if each.table and fixed_by(replay, each) >= set(relations))
    own_keys = ({(each, name.lower()) for name in replay.keys.key_of(each.table or "")} for each in whole)
    is_one_row = any(key and key <= grouped for key in own_keys)
    for count in filter(_wants_several, aggregates_of(select)):
        counted = count.this.expressions[0] if isinstance(count.this, exp.Distinct) else None
        if isinstance(counted, exp.Column) and (scopes.owner(counted), counted.name.lower()) in grouped:
            repaired = replaced(count.this, counted)
        elif is_one_row:
            repaired = replaced(select, select.group_by(*copied(keys[:-1] or keys), append=False))
        else:
            continue
        message = phrase("sql-aggregate.always-one", total=quoted(count), groups=quoted(select.args["group"]))
        return with_repair(finding(DOC, message), repaired, replay)
    return None


def _wants_several(total: SqlNode) -> bool:
    test = total.parent
    if not (isinstance(total, exp.Count) and isinstance(test, exp.GT | exp.GTE | exp.EQ) and test.expression.is_int):
        return False
    return clause_of(total) == "having" and int(test.expression.to_py()) + isinstance(test, exp.GT) > 1


def _over_groups(select: exp.Select, outer: SqlNode) -> SqlQuery:
    """`MAX(COUNT(*))` becomes the greatest of the groups' counts."""
    groups = rows_of(select).select(exp.alias_(outer.this.copy(), "n"), append=False).group_by(*group_keys(select))
    over = type(outer)(this=exp.column("n"))
    whole = exp.select(over).from_(groups.subquery("groups"))
    is_all = len(select.selects) == 1 and select.selects[0].unalias() is outer
    return replaced(select, whole) if is_all else replaced(outer, whole.subquery())


def _out_of_where(select: exp.Select, total: SqlNode) -> SqlQuery:
    """`price = MAX(price)` compares with all rows. Any other test is one of groups."""
    conditions = filters_of(select)
    misplaced = [c for c in conditions if any(node.parent_select is select for node in c.find_all(exp.AggFunc))]
    rest = copied(other_than(conditions, misplaced))
    sides = total.parent.iter_expressions() if total.parent else ()
    if not isinstance(total, exp.Count) and any(isinstance(side, exp.Column) for side in sides):
        return replaced(total, rows_of(select, "where").select(total.copy(), append=False).where(*rest).subquery())
    moved = select.having(*copied(misplaced))
    set_filters(moved, rest)
    return replaced(select, moved if select.args.get("group") else _grouped(moved))


def _grouped(select: exp.Select) -> exp.Select:
    plain = (each.unalias() for each in select.selects if not each.find(exp.AggFunc) and not each.is_star)
    return select.group_by(*copied(plain))
