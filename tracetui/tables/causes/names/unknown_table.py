"""The query names a table that the database does not have."""

from collections.abc import Iterator

from rapidfuzz import fuzz
from sqlglot import exp

from tracetui.locale import phrase, sentences
from tracetui.model import RuleDoc, Severity
from tracetui.tables.causes.clauses import syntax
from tracetui.tables.causes.fix import Correction, finding
from tracetui.tables.causes.names.unknown_column import likeness
from tracetui.tables.causes.quoting import names
from tracetui.tables.replay.foreign_keys import name_stems
from tracetui.tables.replay.replayer import Replay
from tracetui.tables.replay.view import ViewTable
from tracetui.tables.sql.parsing import Draft, SqlQuery, identifier, name_key, table_names
from tracetui.text.likeness import key_of

DOC = RuleDoc("sql-unknown-table", Severity.ERROR)
_LEAST_FIT = 50


def corrections(query: SqlQuery, replay: Replay) -> Iterator[Correction]:
    stored = {name.lower() for name in table_names(query.tree)}
    tables = [each for each in query.tree.find_all(exp.Table, bfs=False) if each.name.lower() in stored]
    unknown = [each for each in tables if not replay.view.table(each.name) and not each.name.startswith("sqlite_")]
    if unknown:
        yield _correction([each for each in unknown if each.name.lower() == unknown[0].name.lower()], stored, replay)


def _correction(uses: list[exp.Table], stored: set[str], replay: Replay) -> Correction:
    written = uses[0].name
    if replay.source.sheet and len(stored) == 1 and replay.platform.has_settings:
        [name] = replay.view.tables
        message = sentences(
            phrase("sql-syntax.cannot-run"), phrase("sql-syntax.table-name", table=name, written=written)
        )
        return Correction(finding(syntax.DOC, message), _renamed(uses, name, replay))
    columns = _columns_asked_of(uses, replay)
    fits = {table.name: _fit(written, columns, table, stored, replay) for table in replay.view.tables.values()}
    meant = max(fits, key=fits.__getitem__)
    message = phrase("sql-unknown-table.missing", name=written)
    listed = phrase("sql-unknown-table.tables", tables=names(list(fits), 30), count=len(fits))
    if fits[meant] < _LEAST_FIT:
        return Correction(finding(DOC, message, listed), None)
    message = sentences(message, phrase("sql-unknown-table.meant", table=meant))
    return Correction(finding(DOC, message, listed), _renamed(uses, meant, replay))


def _columns_asked_of(uses: list[exp.Table], replay: Replay) -> set[str]:
    scopes = replay.scopes(uses[0])
    own = {each for use in uses for each in scopes.relations(use.parent_select) if each.node is use}
    columns = (each for each in scopes.tree.find_all(exp.Column) if not each.is_star)
    return {c.name for c in columns if scopes.named(c) in own or (not c.table and scopes.owner(c) in own)}


def _fit(written: str, columns: set[str], table: ViewTable, taken: set[str], replay: Replay) -> float:
    """By its name and by the columns that the query wants of it."""
    ours, theirs = name_stems(written), name_stems(table.name)
    if ours == theirs:
        return 200
    if any(link.to == table.name and ours < name_stems(link.columns[0]) for link in replay.keys.links):
        return 150  # `student_id` in another table refers to it.
    whole = fuzz.ratio(key_of(written), key_of(table.name))
    by_name = max(
        whole if whole >= 70 else 0, 70 * len(ours & theirs) / max(len(ours | theirs), 1) + 20 * bool(ours & theirs)
    )
    best = [max(likeness(column, own, table, written) for own in table.columns) for column in columns]
    by_columns = sum(each for each in best if each >= 70) / max(len(best), 2)
    return by_name + 0.7 * by_columns - 15 * (table.name.lower() in taken)


def _renamed(uses: list[exp.Table], meant: str, replay: Replay) -> SqlQuery:
    scopes, draft = replay.scopes(uses[0]), Draft(uses[0].root())
    for use in uses:
        twin, beside = draft.twin(use), scopes.relations(use.parent_select)
        twin.set("this", identifier(meant))
        twin.set("db", None)
        if not use.alias and any(name_key(each.alias) == name_key(meant) for each in beside):
            twin.set("alias", exp.TableAlias(this=use.this.copy()))
        elif not use.alias:
            for column in scopes.tree.find_all(exp.Column):
                if column.table and (named := scopes.named(column)) and named.node is use:
                    draft.twin(column).set("table", identifier(meant))
    return draft.done()
