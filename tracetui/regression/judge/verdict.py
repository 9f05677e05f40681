"""What judging a run comes to."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

from tracetui.locale import Phrase, worded
from tracetui.model import Dialogue

Aspect: TypeAlias = Literal["answer", "tools", "arguments", "order", "handoffs", "run"]
Standing: TypeAlias = Literal["differs", "unrecorded", "unclear", "not-due"]
"""`unrecorded` and `unclear` may not be the agent's fault, but are no pass. `not-due` does not apply to this run."""

ASPECTS: tuple[Aspect, ...] = ("answer", "tools", "arguments", "order", "handoffs")
"""Each gets a verdict of its own. `run` is for what kept a run from being judged at all."""


@dataclass(frozen=True, slots=True)
class Difference:
    aspect: Aspect
    text: Phrase
    step: str = ""
    """The id of the step concerned; for something that did not happen, of the step where it was due."""
    state: Standing = "differs"

    @property
    def message(self) -> str:
        return str(self.text)

    @property
    def is_unchecked(self) -> bool:
        return self.state != "differs"


@dataclass(frozen=True, slots=True, kw_only=True)
class Verdict:
    case: str
    source: str = ""
    """The run's file; empty for a case that had no run."""
    dialogue: str = ""
    differences: tuple[Difference, ...] = ()
    unchecked: tuple[Difference, ...] = ()
    path: str = ""
    """The alternative path that the run followed, or came closest to."""
    kept: str = ""
    """Where the trace of a driven run was saved."""
    hints: tuple[Phrase, ...] = ()
    """How to look into a driven run that failed."""

    @property
    def passed(self) -> bool:
        return not self.differences

    @property
    def outcome(self) -> Literal["pass", "fail", "unchecked"]:
        """`unchecked`: nothing is known to be wrong, but the trace records too little for a pass."""
        if self.passed:
            return "pass"
        return "unchecked" if all(difference.is_unchecked for difference in self.differences) else "fail"

    def aspects(self) -> dict[str, str]:
        """`pass`, `fail` or `unchecked` for each aspect."""
        failed = {difference.aspect for difference in self.differences}
        unknown = {difference.aspect for difference in self.unchecked}
        if "run" in failed and not (unknown and self.outcome == "unchecked"):
            unknown = set(ASPECTS)
        return {name: "fail" if name in failed else "unchecked" if name in unknown else "pass" for name in ASPECTS}

    def masked(self, runs: Iterable[Dialogue]) -> "Verdict":
        """Differences quote the run, and end up in CI logs and reports."""
        if not (self.differences or self.unchecked):
            return self
        from tracetui.text.masking import Masker  # the first screen need not wait for it

        masker = Masker.of(runs)
        differences, unchecked = (
            tuple(replace(each, text=masker.record(each.text)) for each in found)
            for found in (self.differences, self.unchecked)
        )
        return replace(self, differences=differences, unchecked=unchecked)

    def __str__(self) -> str:
        heading = f"{self.case}: {self.source} {'passed' if self.passed else 'failed'}" if self.source else self.case
        found = (*self.differences, *(self.unchecked if self.outcome == "unchecked" else ()))
        lines = (*(f"{aspect_name(each.aspect)}: {each.message}" for each in found), *self.hints)
        return "\n".join([heading, *(f"  {line}" for line in lines)])


def aspect_name(aspect: str) -> str:
    return worded(f"test.aspect.{aspect}")
