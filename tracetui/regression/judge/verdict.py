"""What judging a run comes to."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

Aspect: TypeAlias = Literal["answer", "tools", "arguments", "order", "handoffs", "run"]

ASPECTS: tuple[Aspect, ...] = ("answer", "tools", "arguments", "order", "handoffs")
"""Each gets a verdict of its own. `run` is for what kept a run from being judged at all."""


@dataclass(frozen=True, slots=True)
class Difference:
    aspect: Aspect
    message: str
    step: str = ""
    """The id of the step concerned; empty for something that did not happen."""
    is_unchecked: bool = False
    """The trace did not record enough to tell. That is not the agent's fault, so the run can still pass."""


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

    @property
    def passed(self) -> bool:
        return not self.differences

    def aspects(self) -> dict[str, str]:
        """`pass`, `fail` or `unchecked` for each aspect."""
        failed = {difference.aspect for difference in self.differences}
        unknown = set(ASPECTS) if "run" in failed else {difference.aspect for difference in self.unchecked}
        return {name: "fail" if name in failed else "unchecked" if name in unknown else "pass" for name in ASPECTS}

    def __str__(self) -> str:
        heading = f"{self.case}: {self.source} {'passed' if self.passed else 'failed'}" if self.source else self.case
        return "\n".join([heading, *(f"  {found.aspect}: {found.message}" for found in self.differences)])
