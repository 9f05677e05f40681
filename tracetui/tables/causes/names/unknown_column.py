"""The query names a column that its table does not have."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from rapidfuzz import fuzz
from sqlglot import exp

from tracetui.locale import Phrase, phrase, sentences
from tracetui.model import Finding, RuleDoc, Severity
from tracetui.tables.causes.clauses import pre_query, syntax
from tracetui.tables.causes.fix import Correction, finding
from tracetui.tables.causes.joins import routes
from tracetui.tables.causes.quoting import named, names, shown
from tracetui.tables.replay.foreign_keys import name_stems
from tracetui.tables.replay.replayer import Replay
from tracetui.tables.replay.view import ViewTable
from tracetui.tables.sql.parsing import Draft, SqlQuery, column_node, name_key
from tracetui.tables.sql.scopes import Relation, StoredColumn
from tracetui.text.likeness import Ignoring, respell
from tracetui.text.words import words

DOC = RuleDoc("sql-unknown-column", Severity.ERROR, fixed_in="table")
OTHER_TABLE = RuleDoc("sql-other-table", Severity.ERROR)
_LEAST_LIKENESS = 70
_FILLERS = words("COLUMN_FILLERS")
_KEY_WORDS = words("KEY_WORDS")
_NAME_WORDS = words("USUAL_COLUMNS") - _KEY_WORDS


class Meant(NamedTuple):
    query: SqlQuery
    why: Phrase
    doc: RuleDoc = DOC


class _Candidate(NamedTuple):
    fit: float
    origin: StoredColumn
    start: Relation
    route: routes.Route = ()


def corrections(query: SqlQuery, replay: Replay) -> Iterator[Correction]:
    """One for each unknown name. Those in joins come first, since a mended join may bring the table of another."""
    scopes, paired = replay.scopes(query.tree), {id(c) for each in routes.pairings(query) for c in each[1:]}
    uses: dict[tuple[str, str, int], list[exp.Column]] = {}
    for node in sorted(scopes.unknown(), key=lambda node: id(node) not in paired):
        place = 0 if replay.source.sheet else id(node.parent_select)
        uses.setdefault((node.table.lower(), node.name.lower(), place), []).append(node)
    for same in uses.values():
        found, repaired = _by_settings(same, query, replay) or _explain(same, query, replay)
        yield Correction(replace(found, column=same[0].name), repaired)


def _by_settings(uses: list[exp.Column], query: SqlQuery, replay: Replay) -> tuple[Finding, SqlQuery | None] | None:
    name = uses[0].name
    for own_name, column in replay.settings.columns.items():
        if own_name.lower() == name.lower() and column.hidden:
            advice = phrase("sql-unknown-column.unhide")
            return finding(DOC, phrase("sql-unknown-column.hidden", name=name), advice=advice), None
        if (column.header or "").lower() == name.lower() and own_name in replay.view.columns:
            renamed = query.edit((use, column_node(own_name, use.table)) for use in uses)
            return finding(DOC, phrase("sql-unknown-column.renamed", name=name, column=own_name)), renamed
        if own_name.lower() == name.lower() and own_name not in replay.view.columns:
            return pre_query.dropped_column(name, replay), None
    return None


def _explain(uses: list[exp.Column], query: SqlQuery, replay: Replay) -> tuple[Finding, SqlQuery | None]:
    use, name = uses[0], uses[0].name
    if _is_unquoted_text(use, replay):
        quoted = query.edit((each, exp.Literal.string(name)) for each in uses)
        return finding(syntax.DOC, phrase("sql-syntax.text-as-column", text=shown(name))), quoted
    meant = by_keys(use, query, replay) or by_name(uses, query, replay)
    relation = replay.scopes(use).named(use)
    searched = [relation] if relation else replay.scopes(use).relations(use.parent_select)
    tables = [replay.view.tables[each.table] for each in searched if each.table]
    if use.table and relation is None:
        message = phrase("sql-unknown-column.no-alias", alias=use.table, name=name)
    elif replay.source.sheet:
        message = phrase("sql-unknown-column.missing", name=name)
    else:
        within = names([each.table or each.alias for each in searched])
        message = phrase("sql-unknown-column.missing-in", name=name, tables=within)
    evidence = [_columns_of(table, replay) for table in dict.fromkeys(tables[:4])]
    if meant:
        return finding(meant.doc, sentences(message, meant.why), *evidence), meant.query
    sheet = replay.source.sheet
    if sheet is None or not sheet.other_sheets:
        return finding(DOC, message, *evidence), None
    sheets = phrase("sql-unknown-column.sheets", table=sheet.name, sheets=names(sheet.other_sheets))
    advice = sentences(DOC.text("advice"), phrase("sql-unknown-column.name-sheet"))
    return finding(DOC, message, *evidence, sheets, advice=advice), None


def _columns_of(table: ViewTable, replay: Replay) -> Phrase:
    key = "table.columns" if replay.source.sheet else "table.columns-of"
    return phrase(key, table=table.name, columns=names(table.columns))


def _is_unquoted_text(use: exp.Column, replay: Replay) -> bool:
    parent = use.parent
    if not isinstance(parent, exp.EQ | exp.NEQ | exp.In | exp.Like) or use.arg_key == "this" or use.table:
        return False
    column = replay.cells(parent.this)
    return column is not None and bool(column.holding(use.name.lower()))


def by_keys(use: exp.Column, query: SqlQuery, replay: Replay) -> Meant | None:
    """If the name is there to pair two tables, their keys say what was meant."""
    pairing = next((each for each in routes.pairings(query) if use is each.near or use is each.far), None)
    if pairing is None:
        return None
    scopes = replay.scopes(use)
    near, far = (scopes.named(c) if c is use else scopes.owner(c) or scopes.named(c) for c in pairing[1:])
    if near is None or far is None or near is far:
        return None
    other = scopes.origin(pairing.far if use is pairing.near else pairing.near)
    if other and not replay.keys.is_key(other) and not name_stems(use.name) & _KEY_WORDS:
        own = _candidates([use], replay)
        if any(each.fit >= _LEAST_LIKENESS and not each.route for each in own):
            return None
    found = routes.rerouted(replay, pairing, near, far)
    return Meant(found[0], routes.described(found[1])) if found else None


def by_name(uses: list[exp.Column], query: SqlQuery, replay: Replay) -> Meant | None:
    """The column with the most similar name or with the value that is looked for, in the nearest table."""
    best = max(_candidates(uses, replay), key=lambda each: each.fit, default=None)
    if best is None or best.fit < _LEAST_LIKENESS:
        return None
    draft, scopes = Draft(query.tree), replay.scopes(uses[0])
    alias = routes.add_joins(draft, replay, best.start, best.route)
    for use in uses:
        is_alone = not (use.table or best.route) and len(scopes.relations(use.parent_select)) == 1
        own = use.table if replay.source.sheet and scopes.named(use) else alias
        draft.replace(use, column_node(best.origin.column, "" if is_alone else own))
    if best.route or name_key(best.origin.column) == name_key(uses[0].name):
        why = phrase("sql-other-table.there", column=best.origin.column, table=best.origin.table)
        return Meant(draft.done(), sentences(why, routes.described(best.route) if best.route else None), OTHER_TABLE)
    why = phrase("sql-unknown-column.meant", column=best.origin.column if replay.source.sheet else named(best.origin))
    case = phrase("sql-unknown-column.case") if best.origin.column.lower() == uses[0].name.lower() else None
    return Meant(draft.done(), sentences(why, case))


def _candidates(uses: list[exp.Column], replay: Replay) -> Iterator[_Candidate]:
    use, scopes = uses[0], replay.scopes(uses[0])
    relations, wanted = scopes.relations(use.parent_select), scopes.named(use)
    relations = [wanted, *(each for each in relations if each is not wanted)] if wanted else relations
    values = [
        side.name.strip("%").lower()
        for each in uses
        if isinstance(each.parent, exp.EQ | exp.NEQ | exp.Like | exp.In)
        for side in each.parent.iter_expressions()
        if side.is_string
    ]
    places: list[tuple[ViewTable, Relation, routes.Route, int]] = []
    for relation in relations:
        if relation.table:
            places.append((replay.view.tables[relation.table], relation, (), 8 * (wanted not in (None, relation))))
        else:
            fits = ((fuzz.ratio(use.name.lower(), key.decode()), key.decode()) for key in relation.columns)
            yield from (_Candidate(fit - 5, StoredColumn(relation.alias, name), relation) for fit, name in fits)
    for table in replay.view.tables.values():
        is_absent = all(table.name != each.table for each in relations)
        if is_absent and (way := routes.best_route(replay, relations, table.name)):
            is_named = name_stems(use.table) == name_stems(table.name)
            places.append((table, *way, -10 if is_named else 12 + 3 * len(way[1])))
    for table, start, route, distance in places:
        for name in table.columns:
            fit = likeness(use.name, name, table)
            cells = table.cells(name) if values and replay.has_time else None
            if cells and values[0] in cells.respelled(Ignoring.CASE):
                fit = min(fit + _LEAST_LIKENESS + distance, 125 + fit / 10)
            yield _Candidate(fit - distance, StoredColumn(table.name, name), start, route)


def likeness(written: str, name: str, table: ViewTable, written_table: str = "") -> float:
    """From 0 to 100. Words of the table's name may be added or left out: `singer.name` is `singer_name`."""
    whole = fuzz.ratio(respell(written, Ignoring.PUNCTUATION), respell(name, Ignoring.PUNCTUATION))
    ours, theirs = name_stems(written) - _FILLERS, name_stems(name) - _FILLERS
    implied = name_stems(table.name) | name_stems(written_table)
    if whole == 100 or not ours:
        return whole
    if ours - implied == theirs - implied and ours - implied:
        return 95
    if ours <= implied and theirs - implied and theirs - implied <= _NAME_WORDS:
        return 93
    if ours - implied <= _KEY_WORDS and table.outline.key == (name,) and ours & _KEY_WORDS:
        return 92
    shared = sum(any(fuzz.ratio(a, b) >= 75 for b in theirs) for a in ours - implied or ours)
    return max(whole, 75 * shared / len(ours - implied or ours) + whole / 10)
