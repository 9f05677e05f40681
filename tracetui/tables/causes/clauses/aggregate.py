"""An aggregate stands where there are no groups yet, or where the groups leave it nothing to count."""

from dataclasses import replace

from sqlglot import exp

from tracetui.locale import phrase
from tracetui.model import Finding, RuleDoc, Severity
from tracetui.tables.causes.fix import Correction, finding
from tracetui.tables.causes.joins.routes import fixed_by
from tracetui.tables.causes.quoting import quoted
from tracetui.tables.replay.replayer import Replay, aggregates_of, group_keys, rows_of
from tracetui.tables.sql.parsing import Draft, SqlNode, SqlQuery, conjuncts
from tracetui.tables.sql.scopes import clause_of

DOC = RuleDoc("sql-aggregate", Severity.ERROR)


def correction(query: SqlQuery, replay: Replay) -> Correction | None:
    for select in replay.scopes(query.tree).selects if query.tree else ():
        totals, draft = aggregates_of(select), Draft(select.root())
        is_grouped = select.args.get("group") or any(clause_of(each) == "expressions" for each in totals)
        for total in totals:
            outer, clause = total.find_ancestor(exp.AggFunc, exp.Select), clause_of(total)
            if isinstance(outer, exp.AggFunc):
                key = "sql-aggregate.nested"
                _over_groups(draft, select, outer)
            elif clause == "where":
                key = "sql-aggregate.in-where"
                _out_of_where(draft, select, total)
            elif clause in ("order", "having") and not is_grouped:
                key = "sql-aggregate.no-groups"
                _group(draft.twin(select))
            else:
                continue
            return Correction(finding(DOC, phrase(key, total=quoted(total))), draft.done())
    return None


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
        draft = Draft(select.root())
        if isinstance(counted, exp.Column) and (scopes.owner(counted), counted.name.lower()) in grouped:
            draft.replace(count.this, counted)
        elif is_one_row:
            draft.twin(select.args["group"]).set("expressions", [key.copy() for key in keys[:-1] or keys])
        else:
            continue
        found = finding(
            DOC, phrase("sql-aggregate.always-one", total=quoted(count), groups=quoted(select.args["group"]))
        )
        return replace(found, repair=draft.done().sql) if replay.run(draft.done()).has_rows else found
    return None


def _wants_several(total: SqlNode) -> bool:
    test = total.parent
    if (
        not isinstance(total, exp.Count)
        or not isinstance(test, exp.GT | exp.GTE | exp.EQ)
        or not test.expression.is_int
    ):
        return False
    return clause_of(total) == "having" and int(test.expression.to_py()) + isinstance(test, exp.GT) > 1


def _over_groups(draft: Draft, select: exp.Select, outer: SqlNode) -> None:
    """`MAX(COUNT(*))` becomes the greatest of the groups' counts."""
    groups = rows_of(select).select(exp.alias_(outer.this.copy(), "n"), append=False).group_by(*group_keys(select))
    over = type(outer)(this=exp.column("n"))
    whole = exp.select(over).from_(groups.subquery("groups"))
    is_all = len(select.selects) == 1 and select.selects[0].unalias() is outer
    draft.replace(select if is_all else outer, whole if is_all else whole.subquery())


def _out_of_where(draft: Draft, select: exp.Select, total: SqlNode) -> None:
    """`price = MAX(price)` compares with all rows. Any other test is one of groups."""
    conditions = conjuncts(select.args["where"].this)
    misplaced = [
        each for each in conditions if any(node.parent_select is select for node in each.find_all(exp.AggFunc))
    ]
    rest = [each.copy() for each in conditions if not any(each is other for other in misplaced)]
    sides = total.parent.iter_expressions() if total.parent else ()
    if not isinstance(total, exp.Count) and any(isinstance(side, exp.Column) for side in sides):
        draft.replace(total, rows_of(select, "where").select(total.copy(), append=False).where(*rest).subquery())
        return
    twin = draft.twin(select)
    twin.set("where", exp.Where(this=exp.and_(*rest)) if rest else None)
    twin.having(*(each.copy() for each in misplaced), copy=False)
    if not select.args.get("group"):
        _group(twin)


def _group(select: exp.Select) -> None:
    plain = (each.unalias().copy() for each in select.selects if not each.find(exp.AggFunc) and not each.is_star)
    select.group_by(*plain, copy=False)
