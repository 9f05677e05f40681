"""What the user's prompt demands of a tool's calls, as `tracetui.toml` declares it."""

from dataclasses import dataclass
from fnmatch import fnmatchcase

from tracetui.model.finding import Severity


@dataclass(frozen=True, slots=True, kw_only=True)
class Policy:
    tools: tuple[str, ...]
    line: int = 0
    """Where it starts in the file."""
    says: str = ""
    """The sentence of the prompt that it enforces."""
    confirm: bool = False
    after: tuple[str, ...] = ()
    """One of these must have been called first."""
    at_most: int | None = None
    same: tuple[str, ...] = ()
    """The arguments in which another call must agree, to count for `after` and `at_most`."""
    when: str = ""
    """An expression, like `require`."""
    require: str = ""
    severity: Severity = Severity.ERROR


def is_among(tool: str, patterns: tuple[str, ...]) -> bool:
    """Whatever the letter case. `*` stands for any text."""
    return any(fnmatchcase(tool.lower(), pattern.lower()) for pattern in patterns)
