"""The value differs from the cell only in letter case."""

from collections.abc import Iterator

from tracetui.locale import phrase
from tracetui.model import RuleDoc, Severity
from tracetui.tables.causes.fix import Cost, Fix, match_fix, missed
from tracetui.tables.causes.matches import Match
from tracetui.tables.suvvy_settings import Switches
from tracetui.text.likeness import Ignoring

DOC = RuleDoc("sql-case", Severity.ERROR)


def fixes(match: Match) -> Iterator[Fix]:
    if cells := match.near.get(Ignoring.CASE):
        edits = match.respelled_as(cells, match.text, Ignoring.CASE, match.looks_inside)
        switches: Switches = {(match.column.name, "ignore_case"): True} if match.obeys_ignore_case else {}
        message = missed(match, cells, phrase("sql-case.why"))
        yield match_fix(DOC, match, cells, Cost.CASE, message, edits=edits, switches=switches)
