"""The opened folders at one moment."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, TypeAlias

from tracetui.locale import Phrase, phrase
from tracetui.model.dialogue import Doubt
from tracetui.workspace.index.dialogue_summary import DialogueSummary
from tracetui.workspace.index.setup import Setup
from tracetui.workspace.problem import Problem

Folded: TypeAlias = Mapping[tuple[str, str], int]
"""How many earlier versions there are, by their file and the file of the last version."""


class Listed(NamedTuple):
    """A summary with what only the whole folder can tell about it."""

    summary: DialogueSummary
    number: int
    """Its place among the dialogues of its file; 0 if it is the only one."""
    modified_ns: int
    setup: Setup
    replaced_by: str = ""
    """The file that holds a later export of it."""
    is_stale: bool = False
    """Its file is now half-written or broken; this is the last good view."""
    short_path: str = ""
    """Only if other files have its file's name: its path from the folder that they share."""

    @property
    def id(self) -> str:
        return self.summary.id or Path(self.summary.path).name + (f"#{self.number}" if self.number else "")


@dataclass(frozen=True)
class Snapshot:
    dialogues: tuple[Listed, ...] = ()
    """Newest first."""
    count: int = 0
    """Without earlier versions."""
    folded: Folded = field(default_factory=dict)
    problems: tuple[Problem, ...] = ()
    file_times: Mapping[str, int] = field(default_factory=dict)
    """Of the files with problems."""
    progress: float | None = 0.0
    """The share that has been read; None when nothing is waiting."""

    @property
    def current(self) -> list[Listed]:
        """Without earlier versions."""
        return [listed for listed in self.dialogues if not listed.replaced_by]

    def left_out(self, *, needs_content: bool = True) -> list[Problem]:
        """All that was folded, dismissed, not understood or unreadable."""
        folded = [
            Problem(
                path,
                phrase("folded.within", count=count)
                if later == path
                else phrase("folded.across", count=count, later=later),
                "skipped",
            )
            for (path, later), count in sorted(self.folded.items())
        ]
        doubted = (listed for listed in self.current if needs_content or listed.summary.doubt != "empty")
        by_file: dict[str, list[str]] = {}
        for listed in reversed(self.current):
            for _ in listed.summary.dismissed:
                by_file.setdefault(listed.summary.path, []).append(listed.id)
        dismissed = [
            Problem(
                path,
                phrase("review.dismissed", dialogue=[*dict.fromkeys(ids)], count=len(ids)),
                "skipped",
                is_remark=True,
            )
            for path, ids in by_file.items()
        ]
        unclear = sorted([*not_understood(doubted), *_maybe_turns(self.current)], key=lambda each: each.path)
        return [*folded, *dismissed, *unclear, *self.problems]


def _maybe_turns(newest_first: list[Listed]) -> list[Problem]:
    """Records with one id and other messages are repeated runs or single turns. Turns would explain later alarms."""
    seen, names = set(), dict[str, str]()
    for summary in (listed.summary for listed in reversed(newest_first) if listed.number and listed.summary.id):
        key = summary.path, summary.id, summary.trail.details
        if key in seen and any(finding.rule.endswith("-ungrounded") for finding in summary.findings):
            names.setdefault(summary.path, summary.id)
        seen.add(key)
    return [Problem(path, phrase("unread.turns", id=name), "skipped", is_remark=True) for path, name in names.items()]


def not_understood(dialogues: Iterable[Listed]) -> list[Problem]:
    """A problem for each file and kind of doubt."""
    groups: dict[tuple[str, Doubt | None], list[Listed]] = {}
    guesses: dict[str, set[str]] = {}
    for listed in dialogues:
        if listed.summary.guessed_roles:
            guesses.setdefault(listed.summary.path, set()).update(listed.summary.guessed_roles)
        if listed.summary.doubt or listed.summary.unread:
            groups.setdefault((listed.summary.path, listed.summary.doubt), []).append(listed)
    problems = [
        Problem(path, phrase("unread.roles", roles=sorted(roles), count=len(roles)), "skipped", is_remark=True)
        for path, roles in guesses.items()
    ]
    for (path, doubt), group in groups.items():
        names = [listed.id for listed in sorted(group, key=lambda each: each.summary.position)]
        unread = sum(listed.summary.unread for listed in group)
        problems.append(Problem(path, doubt_about(names, doubt, unread), "broken" if doubt else "skipped"))
    return problems


def doubt_about(names: list[str], doubt: Doubt | None, unread: int) -> Phrase:
    if doubt == "empty":
        return phrase("unread.empty", dialogues=names, count=len(names))
    return phrase("unread.most" if doubt else "unread.some", dialogues=names, count=unread)
