"""A name could stand for a column of more than one table of the query."""

from collections.abc import Iterator

from sqlglot import exp

from tracetui.locale import phrase
from tracetui.model import RuleDoc, Severity
from tracetui.tables.causes.fix import Correction, finding
from tracetui.tables.causes.quoting import names
from tracetui.tables.replay.replayer import Replay
from tracetui.tables.sql.parsing import Draft, SqlQuery, identifier, name_key
from tracetui.tables.sql.scopes import Relation
from tracetui.tables.sql.selects import conditions_of

DOC = RuleDoc("sql-ambiguous-column", Severity.ERROR)


def corrections(query: SqlQuery, replay: Replay) -> Iterator[Correction]:
    scopes = replay.scopes(query.tree)
    doubtful = [each for each in query.tree.find_all(exp.Column, bfs=False) if len(scopes.owners(each)) > 1]
    for column in doubtful[:1]:
        yield _same_alias(column, replay) if column.table else _qualified(column, doubtful, replay)


def _qualified(column: exp.Column, doubtful: list[exp.Column], replay: Replay) -> Correction:
    scopes, draft = replay.scopes(column), Draft(column.root())
    owners = scopes.owners(column)
    meant = max(owners, key=lambda owner: _fit(column, owner, replay))
    for each in doubtful:
        if name_key(each.name) == name_key(column.name) and meant in scopes.owners(each):
            draft.twin(each).set("table", identifier(meant.alias))
    tables = names([owner.alias for owner in owners])
    message = phrase("sql-ambiguous-column.found", name=column.name, tables=tables, count=len(owners))
    key = "sql-ambiguous-column.same" if _are_equal(column, owners, replay) else "sql-ambiguous-column.chosen"
    return Correction(finding(DOC, message, phrase(key, table=meant.alias), column=column.name), draft.done())


def _fit(column: exp.Column, owner: Relation, replay: Replay) -> tuple[bool, bool, bool, int]:
    """In turn: it has the value looked for, no outer join empties it, it is no mere reference, it is most listed."""
    scopes, origin = replay.scopes(column), owner.columns.get(name_key(column.name))
    values = [side.name.lower() for side in column.parent.iter_expressions() if side.is_string] if column.parent else []
    cells = replay.cells_at(origin) if values else None
    has_value = cells is not None and any(cell.lower() in values for cell in cells.distinct)
    listed = sum(scopes.owner(each) is owner for item in owner.select.selects for each in item.find_all(exp.Column))
    is_reference = origin is not None and replay.keys.is_key(origin) and not replay.keys.is_unique(origin)
    return has_value, not (owner.join and owner.join.side), not is_reference, listed


def _are_equal(column: exp.Column, owners: list[Relation], replay: Replay) -> bool:
    equalities = (each for each in conditions_of(owners[0].select) if isinstance(each, exp.EQ))
    named = (each for each in equalities if each.left.name.lower() == each.right.name.lower() == column.name.lower())
    return any(replay.scopes(column).used_by(each) == set(owners) for each in named)


def _same_alias(column: exp.Column, replay: Replay) -> Correction:
    """Each gets a name of its own. A use belongs to the join that it stands in, or else to the next in turn."""
    scopes, draft = replay.scopes(column), Draft(column.root())
    select = scopes.owners(column)[0].select
    owners = [each for each in scopes.relations(select) if name_key(each.alias) == name_key(column.table)]
    aliases = {owner: f"{owner.alias}{number}" for number, owner in enumerate(owners, 1)}
    for owner, alias in aliases.items():
        draft.twin(owner.node).set("alias", exp.TableAlias(this=identifier(alias)))
    turns: dict[tuple[int, str], int] = {}
    for use in select.find_all(exp.Column, bfs=False):
        able = [each for each in scopes.owners(use) if each in aliases] if use.table else []
        join = use.find_ancestor(exp.Join)
        able.sort(key=lambda each: join is None or each.join is not join)
        place = id(use.find_ancestor(exp.Join, exp.Where, exp.Select)), use.name.lower()
        turns[place] = turns.get(place, -1) + 1
        if able:
            draft.twin(use).set("table", identifier(aliases[able[turns[place] % len(able)]]))
    message = phrase("sql-ambiguous-column.alias", alias=column.table, count=len(owners))
    return Correction(finding(DOC, message, advice=phrase("sql-ambiguous-column.use-aliases")), draft.done())
