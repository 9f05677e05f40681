"""A file that could not be read, or not all of it."""

from dataclasses import dataclass
from typing import Literal

from tracetui.locale import Phrase


@dataclass(frozen=True, slots=True)
class Problem:
    path: str
    cause: str | Phrase
    state: Literal["broken", "incomplete", "skipped"] = "broken"
    """`incomplete` may mend itself as the file grows. `skipped` was left out for good reason, and is no error."""
    is_remark: bool = False
    """It is no error, and nothing was left out either."""

    @classmethod
    def from_error(cls, path: str, error: Exception) -> "Problem":
        """From an error whose message already starts with the path."""
        return cls(path, str(error).removeprefix(f"{path}: "))

    @property
    def kind(self) -> str:
        return "remark" if self.is_remark else self.state

    def __str__(self) -> str:
        return f"{self.path}: {self.cause}".replace("\n", "↵")
