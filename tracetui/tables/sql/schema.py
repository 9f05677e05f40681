"""What a database says about its tables."""

from dataclasses import dataclass
from typing import NamedTuple

TABLE_NAME = "data"
"""What a lone sheet is called in SQL."""


class Link(NamedTuple):
    """Columns of one table that hold the same things as columns of another. As a key, it leads to the parent."""

    table: str
    columns: tuple[str, ...]
    to: str
    to_columns: tuple[str, ...]
    is_declared: bool = True

    def backwards(self) -> "Link":
        return Link(self.to, self.to_columns, self.table, self.columns, self.is_declared)

    def __str__(self) -> str:
        return f"{self.table}.{'+'.join(self.columns)} = {self.to}.{'+'.join(self.to_columns)}"


@dataclass(frozen=True, slots=True)
class Outline:
    name: str
    columns: tuple[str, ...]
    key: tuple[str, ...] = ()
    links: tuple[Link, ...] = ()
    """As written: names may be in any letter case, and `to_columns` is empty for the parent's key."""
