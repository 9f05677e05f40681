"""The value is in another column."""

from collections.abc import Iterator
from dataclasses import replace

from sqlglot import exp

from tracetui.locale import phrase
from tracetui.model import RuleDoc, Severity
from tracetui.tables.causes.fix import Cost, Fix, match_fix
from tracetui.tables.causes.matches import Match
from tracetui.tables.causes.quoting import located, shown, some_cells
from tracetui.tables.load.cells import Cells
from tracetui.text.likeness import Ignoring, has_word

DOC = RuleDoc("sql-wrong-column", Severity.ERROR)


def guesses(match: Match) -> Iterator[Fix]:
    text = match.text.lower()
    # A short number is in some other column by chance.
    if not text.strip() or "%" in text or (not any(map(str.isalpha, text)) and len(text) < 4):
        return
    for name in match.replay.view.columns:
        other = match.replay.view.cells(name)
        if other is None or other is match.column or (other.is_numeric and any(map(str.isalpha, text))):
            continue
        keys = other.respelled(Ignoring.CASE)
        holding = [(cell, key) for cell, key in zip(other.distinct, keys, strict=True) if text in key]
        same = [cell for cell, key in holding if key == text]
        inside = [cell for cell, key in holding if has_word(key, text)] if len(text) >= 3 else []
        can_search = not isinstance(match.condition, exp.In)
        if match.looks_inside and (cells := same or inside):
            cells = list(dict.fromkeys(cells + inside))
            yield _fix(match, other, cells, Cost.OTHER_COLUMN + (not same), is_search=True)
        elif same:
            yield _fix(match, other, same, Cost.OTHER_COLUMN, is_search=False)
        elif inside and can_search:
            yield _fix(match, other, inside, Cost.LOOSE_WORDS + 2, is_search=True)
        elif holding and match.looks_inside and len(text) >= 4:
            yield _fix(match, other, [cell for cell, _ in holding], Cost.LOOSE_WORDS + 2, is_search=True)


def _fix(match: Match, other: Cells, cells: list[str], cost: int, is_search: bool) -> Fix:
    edits = match.searching_for([match.text], other) if is_search else match.pointed_at(cells, other)
    asked, held = match.column.name, match.column.distinct
    where = located(other, cells) | {"written": shown(match.text), "asked": asked}
    message = phrase("sql-wrong-column.found" if cells[0] == match.text else "sql-wrong-column.found-as", **where)
    contents = phrase("table.holds" if held else "sql-absent.empty-column", column=asked, cells=some_cells(held, 3))
    return replace(match_fix(DOC, match, cells, cost, message, edits=edits), evidence=(contents,))
