"""What the list, the overview and the search keep of each dialogue."""

from collections.abc import Hashable
from functools import lru_cache
from typing import TypeVar

T = TypeVar("T", bound=Hashable)

_first_equal = lru_cache(maxsize=1024, typed=True)(lambda value: value)


def shared(value: T) -> T:
    """An equal value that is already in memory, if any. A folder has many dialogues, and few casts or settings."""
    kept: T = _first_equal(value)
    return kept
