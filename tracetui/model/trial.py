"""All that is kept of a run in order to compare it. It is plain data, and the same in every process."""

from typing import NamedTuple, TypeAlias

FEWEST_RUNS = 3


class Choice(NamedTuple):
    """Equal for two runs that did the same thing."""

    tool: str
    checksums: tuple[tuple[str, int], ...]
    """Of each argument that another good run would have to repeat, by name."""
    repeat: int = 0
    """How often the run had done this before."""


class Action(NamedTuple):
    choice: Choice
    step: str
    arguments: str
    """Those of the choice, as JSON, for showing."""
    worked: bool = True
    is_escalation: bool = False


Lookup: TypeAlias = tuple[int, int]
"""The checksums of a call and of its result."""


class Trial(NamedTuple):
    task: str
    """A checksum of its task id, case or input."""
    is_named: bool
    """Whether a task id or a case vouches for the task. A label such as `support`, or a common request, does not."""
    subjects: tuple[int, ...]
    """Checksums of the identifiers that the user gave."""
    lookups: tuple[Lookup, ...]
    actions: tuple[Action, ...]
    last_step: str
    """Empty while a call awaits its result."""
    order: tuple[str, ...]
    """The steps that have a finding or may get one, so that all its findings can be put in order."""
