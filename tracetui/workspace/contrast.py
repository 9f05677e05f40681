"""What sets the bad dialogues apart from the good ones, where they carry verdicts."""

from collections import Counter
from collections.abc import Iterable, Iterator
from math import sqrt
from typing import Literal, NamedTuple

from tracetui.locale import Phrase, phrase
from tracetui.workspace.index.dialogue_summary import DialogueSummary

_MOST_SHOWN = 8
# Standard errors: chance gives such a gap, either way, once in twenty times.
_BEYOND_CHANCE = 1.96


class Trait(NamedTuple):
    kind: Literal["finding", "called", "not-called", "failed", "setting"]
    name: str
    value: str = ""
    """The tool of a finding, or the value of a setting."""

    @property
    def label(self) -> Phrase:
        if self.kind != "finding":
            return phrase(f"contrast.{self.kind}", name=self.name, value=self.value)
        title = phrase(f"{self.name}.title")
        return phrase("contrast.finding", title=title, tool=self.value) if self.value else title


class Gap(NamedTuple):
    trait: Trait
    among_bad: float
    among_good: float

    @property
    def shares(self) -> Phrase:
        return phrase("contrast.shares", bad=self.among_bad, good=self.among_good)


class Contrast(NamedTuple):
    bad: int
    good: int
    gaps: list[Gap]
    """Widest first."""

    @property
    def headline(self) -> Phrase:
        return phrase("contrast.headline", bad=self.bad, good=self.good)


def contrast_of(summaries: Iterable[DialogueSummary]) -> Contrast:
    sizes: Counter[bool] = Counter()
    counts: dict[bool, Counter[Trait]] = {True: Counter(), False: Counter()}
    for summary in summaries:
        if (is_good := _standing(summary)) is not None:
            sizes[is_good] += 1
            counts[is_good].update(set(_traits(summary)))
    bad, good = sizes[False], sizes[True]
    for trait in [trait for trait in counts[True] if trait.kind == "called"]:
        for side, size in sizes.items():
            counts[side][trait._replace(kind="not-called")] = size - counts[side][trait]
    gaps = [
        Gap(trait, count / bad, counts[True][trait] / good)
        for trait, count in counts[False].items()
        if good and _is_beyond_chance(count, bad, counts[True][trait], good)
    ]
    gaps.sort(key=lambda gap: (gap.among_good - gap.among_bad, gap.trait))
    return Contrast(bad, good, gaps[:_MOST_SHOWN])


def _standing(summary: DialogueSummary) -> bool | None:
    if summary.doubt:
        return None
    if summary.is_good is None and summary.verdict:
        return {"pass": True, "fail": False}.get(summary.verdict.outcome)
    return summary.is_good


def _traits(summary: DialogueSummary) -> Iterator[Trait]:
    # Trials are judged by these very verdicts, so their findings would only tell them back. A failure is told below.
    yield from (
        Trait("finding", each.rule, each.tool)
        for each in summary.findings
        if not each.rule.startswith(("trial-", "call-failed"))
    )
    for use in summary.tools:
        yield Trait("called", use.name)
        yield from [Trait("failed", use.name)] if use.failures else ()
    yield from (Trait("setting", name, value) for name, value in summary.settings)


def _is_beyond_chance(bad_with: int, bad: int, good_with: int, good: int) -> bool:
    """A test of two shares, with Yates's correction for small numbers."""
    pooled, weight = (bad_with + good_with) / (bad + good), 1 / bad + 1 / good
    return bad_with / bad - good_with / good - weight / 2 > _BEYOND_CHANCE * sqrt(pooled * (1 - pooled) * weight)
