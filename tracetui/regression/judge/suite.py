"""Several cases, and which of them a run belongs to."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tracetui.model import Dialogue
from tracetui.regression.casefile.case import Case
from tracetui.regression.expectations.run import input_of, shared_turns
from tracetui.regression.judge.fixtures import overrides_shown


@dataclass(frozen=True, slots=True)
class Family:
    """A case and its failure variants."""

    main: Case
    variants: tuple[Case, ...]

    @property
    def members(self) -> tuple[Case, ...]:
        return self.main, *self.variants


@dataclass(frozen=True, slots=True)
class Suite:
    families: tuple[Family, ...] = ()
    judges_every_run: bool = False
    """True for one case that the user has named."""

    @property
    def cases(self) -> list[Case]:
        return [case for family in self.families for case in family.members]

    def cases_for(self, dialogue: Dialogue) -> list[Case]:
        """By the run's folder, or else a pattern, or else the input. More than one means that it is ambiguous."""
        if not self.families:
            return []
        folder = Path(dialogue.source).absolute().parent.as_posix().casefold()
        said = input_of(dialogue)
        named = [f for f in self.families if any(_is_named(case, folder) for case in f.members)]
        matched = named or [f for f in self.families if _fits_pattern(f.main.match, said)]
        if self.judges_every_run:
            matched = list(self.families)
        families = matched if len(matched) == 1 else _closest(matched or self.families, said) or matched
        return [case for family in families for case in _members_for(family, dialogue, folder, said)]


def _is_named(case: Case, folder: str) -> bool:
    return folder.endswith(f"/{case.id.casefold()}")


def _fits_pattern(pattern: str, said: tuple[str, ...]) -> bool:
    return bool(pattern) and any(re.search(pattern, text, re.IGNORECASE) for text in said)


def _closeness(case: Case, said: tuple[str, ...]) -> tuple[int, bool]:
    shared = shared_turns(case.input, said)
    return shared, shared == len(case.input) > 0


def _closest(families: Sequence[Family], said: tuple[str, ...]) -> list[Family]:
    scores = [max(_closeness(case, said) for case in family.members) for family in families]
    best = max(scores)
    return [family for family, score in zip(families, scores, strict=True) if score == best and best[0]]


def _members_for(family: Family, dialogue: Dialogue, folder: str, said: tuple[str, ...]) -> list[Case]:
    """A variant is known by its folder, by the results that it overrides, or by an input of its own."""
    if not family.variants:
        return [family.main]
    if named := [case for case in family.variants if folder.endswith("/" + case.id.casefold().rpartition("/")[2])]:
        return named
    of_main = _closeness(family.main, said)
    scores = {}
    for number, case in enumerate(family.variants):
        shown, closeness = overrides_shown(case, dialogue), _closeness(case, said)
        if (shown and closeness >= of_main) or (not case.overrides and closeness > of_main):
            scores[number] = closeness, shown
    return [family.variants[n] for n, score in scores.items() if score == max(scores.values())] or [family.main]
