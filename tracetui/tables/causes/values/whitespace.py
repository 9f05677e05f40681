"""The value differs from the cell only in spaces."""

from collections.abc import Iterator

from tracetui.locale import phrase, sentences
from tracetui.model import RuleDoc, Severity
from tracetui.tables.causes.fix import Cost, Fix, match_fix, missed
from tracetui.tables.causes.matches import Match
from tracetui.tables.causes.quoting import with_spaces
from tracetui.text.likeness import Ignoring, fragment, has_word

DOC = RuleDoc("sql-whitespace", Severity.ERROR)
_MARKS = {
    "␣": phrase("sql-whitespace.space"),
    "⍽": phrase("sql-whitespace.invisible"),
    "↵": phrase("sql-whitespace.line-break"),
}


def fixes(match: Match) -> Iterator[Fix]:
    for level, cost in ((Ignoring.KIND_OF_SPACE, Cost.SPACES), (Ignoring.SPACES, Cost.SPACES + 1)):
        cells = match.near.get(level)
        # «маникюра» is in «маникюр аппаратный» only by chance.
        if cells and match.looks_inside and level == Ignoring.SPACES:
            cells = [cell for cell in cells if has_word(cell, fragment(cell, match.text, level))]
        if not cells:
            continue
        marked = with_spaces(match.text) + with_spaces(cells[0])
        legend = (meaning for mark, meaning in _MARKS.items() if mark in marked)
        message = missed(match, cells, sentences(phrase("sql-whitespace.why"), *legend), with_spaces)
        part = fragment(cells[0], match.text, level) if match.looks_inside else cells[0]
        is_tidy = part == " ".join(part.replace("\u200b", "").split())
        advice = None if is_tidy else phrase("sql-whitespace.clean", column=match.column.name)
        edits = match.respelled_as(cells, match.text, level, match.looks_inside)
        yield match_fix(DOC, match, cells, cost, message, advice=advice, edits=edits)
