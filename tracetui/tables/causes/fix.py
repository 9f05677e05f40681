"""A change to a query that might make it work."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum

from sqlglot import exp

from tracetui.locale import Phrase, phrase, sentences
from tracetui.model import Finding, RuleDoc, Severity
from tracetui.tables.causes.matches import MAX_LISTED, Match
from tracetui.tables.causes.quoting import shown
from tracetui.tables.replay.replayer import Replay
from tracetui.tables.sql.parsing import Edit, SqlQuery
from tracetui.tables.suvvy_settings import Switches


class Cost(IntEnum):
    """How much a fix has to assume about what was meant. The cheapest that works is reported."""

    CASE = 10
    SPACES = 12
    NUMBER = 14
    LOOK_ALIKE = 15
    DATE = 16
    WHOLE_WORDS = 20
    PUNCTUATION = 22
    SURE = 24
    """Up to here a fix is reported even if other faults keep the query empty."""
    PART_OF_WORD = 26
    ONE_EDIT = 28
    OTHER_COLUMN = 30
    MORE_EDITS = 33
    LOOSE_WORDS = 36
    LEFT_ALONE = 40
    """Of a condition that matches nothing. Dearer fixes are used only if the query is empty without them."""
    GUESS = 45


@dataclass(frozen=True, slots=True)
class Fix:
    finding: Finding
    cost: int
    edits: Sequence[Edit]
    switches: Switches = field(default_factory=dict)
    """The settings that would do the same without any change to the query."""
    is_repair: bool = True
    """False if the edits prove the cause but make no query worth offering."""

    def is_sure(self) -> bool:
        return self.cost <= Cost.SURE


@dataclass(frozen=True, slots=True)
class Correction:
    """A fault in how a query is built, as against a value that it looks for."""

    finding: Finding
    query: SqlQuery | None
    """Without the fault, if what was meant can be told."""
    is_certain: bool = False
    """It is reported even if the query stays empty without it."""


def match_fix(
    doc: RuleDoc,
    match: Match,
    cells: Sequence[str],
    cost: int,
    message: Phrase,
    *evidence: Phrase | None,
    advice: Phrase | None = None,
    edits: Sequence[Edit] = (),
    switches: Switches | None = None,
) -> Fix:
    """A fix that makes a match find these cells, of which the first is the likeliest. By default it names them."""
    edits = edits or match.pointed_at(cells)
    is_search = any(not isinstance(new, list) and new.find(exp.Like) for _, new in edits)
    found = replace(finding(doc, message, *evidence, advice=advice, column=match.column.name), value=cells[0])
    return Fix(found, cost, edits, switches or {}, is_repair=is_search or len(cells) <= MAX_LISTED)


def missed(match: Match, cells: Sequence[str], why: Phrase, show: Callable[[str], str] = shown) -> Phrase:
    """The usual message: which cell the value missed, and then why."""
    facts = match.facts(cells if match.is_dead else cells[:1]) | {"cell": show(cells[0]), "written": show(match.text)}
    return sentences(phrase("table.missed" if match.is_dead else "table.missed-some", **facts), why)


def finding(
    doc: RuleDoc, message: Phrase, *evidence: Phrase | None, advice: Phrase | None = None, column: str | None = None
) -> Finding:
    advice, facts = advice or doc.text("advice"), tuple(filter(None, evidence))
    return Finding(rule=doc.name, severity=doc.severity, message=message, advice=advice, evidence=facts, column=column)


def with_evidence(found: Finding, *facts: Phrase | None) -> Finding:
    return replace(found, evidence=(*found.evidence, *filter(None, facts)))


def with_repair(found: Finding, repaired: SqlQuery, replay: Replay, *facts: Phrase) -> Finding:
    """The finding stays as it is unless that query returns rows."""
    return replace(with_evidence(found, *facts), repair=repaired.sql) if replay.run(repaired).has_rows else found


def as_note(found: Finding) -> Finding:
    return replace(found, severity=Severity.NOTE)
