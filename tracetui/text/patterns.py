"""Users' regular expressions, which must not be able to hang a command."""

import re
import time
from dataclasses import dataclass
from functools import lru_cache
from importlib import import_module
from typing import TYPE_CHECKING

from tracetui.locale import phrase
from tracetui.model import fleeting
from tracetui.model.files import InputError
from tracetui.model.text import Value

if TYPE_CHECKING:
    import regex

LIMIT_SECONDS = 1.0
# What each search adds to a pattern's time, so that many searches just under the limit cannot add up to hours.
_ALLOWANCE_SECONDS = 0.005
# `regex` writes counted repeats out in memory when it compiles, and no time limit covers that.
_MOST_REPEATS = 100_000
# To `re`, a brace that starts no count is text; `regex` would read `{e}` as leave to match with errors.
_ESCAPE_OR_TEXT_BRACE = re.compile(r"(\\N\{[^}]*\}|\\.)|\{(?!\d*,?\d*\})", re.DOTALL)

# By source rather than in the instance: a worker gets a fresh copy of the config with each task.
_seconds_left: dict[str, float] = {}


class SlowPattern(InputError):
    """Whether the text matches is not known."""


@dataclass(frozen=True, slots=True)
class UserPattern:
    """A pattern in the syntax of `re`. A mistake in it, or a search that takes too long, raises `InputError`."""

    source: str
    ignore_case: bool = True

    def __post_init__(self) -> None:
        _compiled(self.source, self.ignore_case)

    def search(self, text: str) -> "regex.Match[str] | None":
        return self._timed("search", text)

    def fullmatch(self, text: str) -> "regex.Match[str] | None":
        return self._timed("fullmatch", text)

    def _timed(self, method: str, text: str) -> "regex.Match[str] | None":
        """A pattern that has run out of time fails at once from then on."""
        run = getattr(_compiled(self.source, self.ignore_case), method)
        if left := _seconds_left.get(self.source, LIMIT_SECONDS):
            started = time.thread_time()
            try:
                match: regex.Match[str] | None = run(text, timeout=left)
            except (TimeoutError, MemoryError):
                _seconds_left[self.source] = 0
            else:
                left = max(0, left - (time.thread_time() - started))
                _seconds_left[self.source] = min(LIMIT_SECONDS, left + _ALLOWANCE_SECONDS)
                return match
        fleeting.note()
        raise SlowPattern(phrase("pattern.slow", pattern=self.source))


@lru_cache(maxsize=1024)
def _compiled(source: str, ignore_case: bool) -> "regex.Pattern[str]":
    import regex  # most commands meet no pattern

    try:
        re.compile(source)
        if _repeats(import_module("re._parser").parse(source)) > _MOST_REPEATS:
            raise OverflowError(phrase("pattern.repeats", limit=_MOST_REPEATS))
        escaped = _ESCAPE_OR_TEXT_BRACE.sub(lambda match: match[1] or r"\{", source)
        return regex.compile(escaped, regex.VERSION0 | (regex.IGNORECASE if ignore_case else 0))
    except (re.error, regex.error, OverflowError, RecursionError, ValueError) as error:
        raise InputError(phrase("pattern.invalid", pattern=source, cause=str(error))) from None


def _repeats(node: Value) -> int:
    """How many items a parsed pattern has once each repeat is written out its least number of times."""
    match node:
        case (operator, (int(least), int(), inner)) if str(operator).endswith("_REPEAT"):
            return max(1, least) * _repeats(inner)
        case list() | tuple():
            return max(1, sum(map(_repeats, node)))
    return _repeats(node.data) if hasattr(node, "data") else 0
