"""What a rule reports, and how a rule describes itself."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal, TypeAlias

from tracetui.locale import Phrase, phrase

RuleText: TypeAlias = Literal["title", "summary", "explanation", "example", "advice"]
FixedIn: TypeAlias = Literal["prompt", "table", "settings", "code"]


class Severity(StrEnum):
    """An error or a warning changed the outcome; a note is merely worth knowing."""

    ERROR = "error"
    WARNING = "warning"
    NOTE = "note"

    @property
    def rank(self) -> int:
        """Sorts the worst first."""
        return _RANKS[self]

    @property
    def symbol(self) -> str:
        return "✖⚠•"[self.rank]


_RANKS = {severity: rank for rank, severity in enumerate(Severity)}


@dataclass(frozen=True, slots=True, kw_only=True)
class Finding:
    rule: str
    severity: Severity
    message: Phrase
    """What went wrong, with the evidence."""
    advice: Phrase | None
    """What to change."""
    step: str = ""
    """The id of the step at fault."""
    tool: str = ""
    """The tool that it is about. The config and the overview go by it."""
    evidence: tuple[Phrase, ...] = ()
    """Further facts, one to a line."""
    times: int = 1
    """How often it happened in the dialogue. Only the first time is reported."""
    explains: "Finding | None" = None
    """The `call-failed` whose place it has taken."""
    column: str | None = None
    value: str | None = None
    """The cell that was probably meant."""
    mistyped: tuple[str, str] | None = None
    """What was written and what was meant, until the dialogue has shown who made the typo."""
    repair: str | None = None
    """A query that was run on the table as the agent sees it, and returned rows."""
    cure: Phrase | None = None
    """The settings change that alone fixes it, worded for the overview: "ignore_case on `city`"."""

    @property
    def title(self) -> Phrase:
        """What went wrong, in a few plain words."""
        return phrase(f"{self.rule}.title")


@dataclass(frozen=True, slots=True)
class RuleDoc:
    """A rule's name and usual severity. Its texts stand in the catalogue, under keys that start with the name."""

    name: str
    severity: Severity
    fixed_in: FixedIn = "prompt"
    """Where the change that it advises is made. A report's to-do list is sorted by it."""

    def text(self, part: RuleText) -> Phrase:
        return phrase(f"{self.name}.{part}")
