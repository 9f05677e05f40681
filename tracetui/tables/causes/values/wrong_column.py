"""The value is in another column, of this table or of one that its keys lead to."""

from collections.abc import Iterator, Sequence

from sqlglot import exp

from tracetui.locale import Phrase, phrase
from tracetui.model import RuleDoc, Severity
from tracetui.tables.causes.fix import Cost, Fix, match_fix
from tracetui.tables.causes.joins import routes
from tracetui.tables.causes.matches import Match, one_of
from tracetui.tables.causes.quoting import located, shown, some_cells
from tracetui.tables.load.cells import Cells
from tracetui.tables.sql.parsing import Edit, SqlNode, column_node, table_node
from tracetui.tables.suvvy_settings import containing
from tracetui.text.likeness import has_word

DOC = RuleDoc("sql-wrong-column", Severity.ERROR, fixed_in="table")
_LONGEST_ROUTE = 3


def guesses(match: Match) -> Iterator[Fix]:
    text = match.text.lower()
    # A short number is in some other column by chance.
    if not text.strip() or "%" in text or (not any(map(str.isalpha, text)) and len(text) < 4):
        return
    for other in _columns(match, match.column.table):
        holding = other.holding(text)
        same = [cell for cell, key in holding.items() if key == text]
        inside = [cell for cell, key in holding.items() if has_word(key, text)] if len(text) >= 3 else []
        if match.looks_inside and (cells := same or inside):
            cells = list(dict.fromkeys(cells + inside))
            yield _fix(match, other, cells, Cost.OTHER_COLUMN + (not same), match.searching_for([match.text], other))
        elif same:
            yield _fix(match, other, same, Cost.OTHER_COLUMN, match.pointed_at(same, other))
        elif (inside and not match.is_listed) or (holding and match.looks_inside and len(text) >= 4):
            edits = match.searching_for([match.text], other)
            yield _fix(match, other, inside or list(holding), Cost.LOOSE_WORDS + 2, edits)
    if any(map(str.isalpha, text)) and not match.is_listed:
        yield from _in_other_tables(match, text)


def _columns(match: Match, table: str) -> Iterator[Cells]:
    has_letters, stored = any(map(str.isalpha, match.text)), match.replay.view.tables[table]
    for other in filter(None, map(stored.cells, stored.columns)):
        if (table, other.name) != (match.column.table, match.column.name) and not (other.is_numeric and has_letters):
            yield match.replay.cells_near(other, match.text)


def _in_other_tables(match: Match, text: str) -> Iterator[Fix]:
    """Most often the column holds a key, and the query gives the name that the key stands for."""
    replay, owner = match.replay, match.replay.scopes(match.subject).owner(match.subject)
    for table in replay.view.tables if owner else ():
        way = routes.best_route(replay, [owner], table, [match.column.name]) if owner and replay.has_time else None
        if way is None or table == match.column.table or len(route := way[1]) > _LONGEST_ROUTE:
            continue
        is_its_key = route[0].columns == (match.column.name,)
        for other in _columns(match, table):
            holding = other.holding(text).items()
            cells = [cell for cell, key in holding if key == text or (match.looks_inside and has_word(key, text))]
            if cells and all(len(hop.columns) == 1 for hop in route):
                cost = Cost.ONE_EDIT - 2 + len(route) if is_its_key else Cost.OTHER_COLUMN + 1 + len(route)
                edits = match.replaced_by(_through(match, route, other, cells))
                yield _fix(match, other, cells, cost, edits, routes.described(route))


def _through(match: Match, route: routes.Route, other: Cells, cells: list[str]) -> SqlNode:
    subject, values = column_node(other.name), list(map(exp.Literal.string, cells))
    keys = exp.select(column_node(route[-1].to_columns[0])).from_(table_node(other.table))
    keys = keys.where(containing(subject, match.text) if match.looks_inside else one_of(subject, values))
    return routes.nested(route, match.sibling(route[0].columns[0]), lambda key: exp.In(this=key, query=keys.subquery()))


def _fix(match: Match, other: Cells, cells: list[str], cost: int, edits: Sequence[Edit], *facts: Phrase) -> Fix:
    asked, held = match.column.name, match.column.distinct
    where = located(other, cells) | {"written": shown(match.text), "asked": asked}
    if other.table != match.column.table:
        where["column"] = f"{other.table}.{other.name}"
    message = phrase("sql-wrong-column.found" if cells[0] == match.text else "sql-wrong-column.found-as", **where)
    contents = phrase("table.holds" if held else "sql-absent.empty-column", column=asked, cells=some_cells(held, 3))
    return match_fix(DOC, match, cells, cost, message, contents, *facts, edits=edits)
