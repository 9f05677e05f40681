"""The value differs from the cell only in spaces."""

from collections.abc import Iterator
from dataclasses import replace

from tracetui.model import RuleDoc, Severity
from tracetui.tables.causes.fix import Cost, Fix, match_fix, missed
from tracetui.tables.causes.matches import Match
from tracetui.tables.causes.quoting import with_spaces
from tracetui.text.likeness import Ignoring, fragment

DOC = RuleDoc("sql-whitespace", Severity.ERROR)
_MARKS = {"␣": "␣ is a space", "⍽": "⍽ is a non-breaking or invisible space", "↵": "↵ is a line break"}


def fixes(match: Match) -> Iterator[Fix]:
    for level in (Ignoring.KIND_OF_SPACE, Ignoring.SPACES):
        cells = match.near.get(level)
        if not cells:
            continue
        opening = missed(match, cells, with_spaces)
        legend = ", ".join(meaning for mark, meaning in _MARKS.items() if mark in opening)
        message = f"{opening}. The spaces differ{': ' if legend else ''}{legend}."
        edits = match.respelled_as(cells, match.text, level, match.looks_inside)
        fix = match_fix(DOC, match, cells, Cost.SPACES + (level == Ignoring.SPACES), edits, message)
        part = fragment(cells[0], match.text, level) if match.looks_inside else cells[0]
        if part != " ".join(part.replace("\u200b", "").split()):
            advice = (
                f"Clean the spaces in `{match.column.name}` (in Google Sheets: Data → Data cleanup → Trim "
                "whitespace); retype a cell that has a non-breaking one."
            )
            fix = replace(fix, advice=advice)
        yield fix
