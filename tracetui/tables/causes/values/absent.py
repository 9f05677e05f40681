"""The value is not in the table."""

import re
from collections.abc import Iterator
from dataclasses import replace

from rapidfuzz import fuzz, process
from sqlglot import exp

from tracetui.locale import Phrase, phrase
from tracetui.model import Finding, RuleDoc, Severity
from tracetui.tables.causes.fix import Cost, Fix, finding, match_fix
from tracetui.tables.causes.matches import Match
from tracetui.tables.causes.quoting import shown, some_cells
from tracetui.tables.replay.replayer import Replay
from tracetui.tables.sql.parsing import SqlNode, is_null, replaced
from tracetui.text.likeness import Ignoring
from tracetui.text.words import words

DOC = RuleDoc("sql-absent", Severity.WARNING, fixed_in="table")
_NOTHING = words("EMPTY_CELL") | {""}
_SYNONYMS = (words("YES_CELL"), words("NO_CELL"))
_DASHES = {"-", "–", "—"}
_FEW = 8


def guesses(match: Match) -> Iterator[Fix]:
    """The table says the same thing another way."""
    text, column = match.text.strip().lower(), match.column
    if text in _NOTHING and column.empty_count and isinstance(match.condition, exp.EQ):
        message = phrase("sql-absent.null", column=column.name, written=shown(match.text), count=column.empty_count)
        found = finding(DOC, message, advice=phrase("sql-absent.use-is-null"), column=column.name)
        yield Fix(found, Cost.LOOSE_WORDS if text else Cost.ONE_EDIT - 1, match.replaced_by(is_null(match.subject)))
    keys = column.holding("")
    synonyms = next((each for each in _SYNONYMS if text in each and len(keys) <= 3), ())
    cells = [cell for cell, key in keys.items() if key in synonyms]
    if not cells and (text in _NOTHING or text == "0"):
        cells = [cell for cell, key in keys.items() if key.strip() in _DASHES or (text != "0" and key in _NOTHING)]
    if not cells and text.isalpha() and len(keys) <= _FEW * 4:
        cells = [cell for cell, key in keys.items() if _abbreviates(text, key) or _abbreviates(key, text)]
    if len(cells) == 1:
        message = phrase("sql-absent.other-name", **match.facts(cells))
        advice = phrase("sql-absent.list-values", column=column.name)
        yield match_fix(DOC, match, cells, Cost.LOOSE_WORDS + 1, message, _contents(match), advice=advice)


def instead_of_null(condition: SqlNode, replay: Replay) -> Finding | None:
    """`IS NULL` finds nothing in a column that marks a missing value with an empty text or a word."""
    is_test = isinstance(condition, exp.Is) and isinstance(condition.expression, exp.Null)
    column = replay.cells(condition.this) if is_test and not condition.args.get("negate") else None
    if column is None:
        return None
    marks = [cell for cell in column.distinct if cell.strip().lower() in _NOTHING | _DASHES]
    for mark in marks[:3] + [""] * bool(column.empty_count):
        repaired = replaced(condition, condition.this.eq(exp.Literal.string(mark)))
        if replay.run(repaired).has_rows:
            message = phrase("sql-absent.not-null", column=column.name, cell=shown(mark))
            found = finding(DOC, message, advice=phrase("sql-absent.store-null"), column=column.name)
            return replace(found, repair=repaired.sql, value=mark)
    return None


def _abbreviates(short: str, long: str) -> bool:
    """`apt` for `apartment`, `uk` for `united kingdom`."""
    if len(parts := re.findall(r"\w+", long)) > 1:
        return short == "".join(part[0] for part in parts)
    letters = iter(long)
    return len(short) <= 4 < len(long) and short[0] == long[0] and all(letter in letters for letter in short)


def explain(matches: list[Match]) -> Finding:
    """For values of one column, none of which is there."""
    match = matches[0]
    column = match.column.name
    values = [shown(each.text if each.looks_inside else each.pattern) for each in matches[:5]]
    key = "sql-absent.none-matches" if match.parts[1:] else "sql-absent.none-is"
    message = phrase("sql-absent.none-holds" if match.looks_inside else key, column=column, values=values)
    is_thorough = not match.column.is_partial and match.replay.has_time
    doubt = None if is_thorough or match.column.is_numeric else phrase("sql-absent.partly-searched")
    return finding(DOC, message, _contents(match), doubt, column=column)


def _contents(match: Match) -> Phrase:
    column, cells = match.column, match.column.distinct
    if not cells:
        return phrase("sql-absent.empty-column", column=column.name)
    if column.is_partial:
        return phrase("table.holds", column=column.name, cells=[*map(shown, cells[:3]), phrase("table.others")])
    if len(cells) <= _FEW:
        return phrase("sql-absent.holds-only", column=column.name, cells=some_cells(cells, _FEW))
    if column.is_numeric:
        return phrase("sql-absent.range", column=column.name, low=min(cells, key=float), high=max(cells, key=float))
    keys = column.respelled(Ignoring.CASE)
    near = process.extract(match.text.lower()[:200], keys, scorer=fuzz.ratio, limit=3, score_cutoff=55)
    if not near:
        return phrase("table.holds", column=column.name, cells=some_cells(cells, 3))
    return phrase("sql-absent.nearest", count=len(cells), cells=some_cells([cells[index] for _, _, index in near]))
