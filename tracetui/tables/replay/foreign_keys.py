"""How the tables of a database refer to each other: as declared, or as names and values show."""

from collections.abc import Iterator
from functools import cached_property, lru_cache

from sqlglot import exp

from tracetui.analysis.sql_text import quoted_name
from tracetui.tables.replay.view import View, ViewTable
from tracetui.tables.sql.schema import Link
from tracetui.tables.sql.scopes import StoredColumn
from tracetui.text.identifiers import name_words
from tracetui.text.likeness import folded, stem
from tracetui.text.words import words

_KEY_WORDS = words("KEY_WORDS")
_IN_ANY_TABLE = words("USUAL_COLUMNS") | _KEY_WORDS
_LONGEST_PATH = 4
_MOST_PATHS = 8
_TESTED_VALUES = 100
NEARLY_ALL = 0.9


class Keys:
    def __init__(self, view: View) -> None:
        self._view = view

    @cached_property
    def links(self) -> list[Link]:
        """Each from the table that refers to the one that is referred to."""
        tables = self._view.tables.values()
        declared = [link for table in tables for each in table.outline.links if (link := self._spelt(table, each))]
        taken = {(link.table, column) for link in declared for column in link.columns}
        free = [(table, name) for table in tables for name in table.columns if (table.name, name) not in taken]
        links = list(declared)
        for table, name in free:
            link = next(self._inferred(table, name), None)
            if link and not any(link.backwards()[:4] == other[:4] for other in links):
                links.append(link)
        return links

    def key_of(self, table: str) -> tuple[str, ...]:
        """Its primary key, or else a column that others refer to."""
        referred = (link.to_columns for link in self.links if link.to == table and not link.is_declared)
        return self._view.tables[table].outline.key or next(referred, ())

    def is_unique(self, origin: StoredColumn) -> bool:
        """Whether a value names one row by design, and not by the chance of today's rows."""
        is_referred = any((link.to, link.to_columns) == (origin.table, (origin.column,)) for link in self.links)
        return is_referred or self.key_of(origin.table) == (origin.column,)

    def is_key(self, origin: StoredColumn) -> bool:
        return origin in self._kinds or self.key_of(origin.table) == (origin.column,)

    def are_linked(self, a: StoredColumn, b: StoredColumn) -> bool:
        """Whether they name the same things: one refers to the other, or both to a third."""
        return a == b or b in self._kinds.get(a, ())

    def paths(self, start: str, goal: str) -> list[tuple[Link, ...]]:
        """The shortest ways from one table to another."""
        frontier: list[tuple[Link, ...]] = [(hop,) for hop in self.hops(start)]
        seen = {start}
        for _ in range(_LONGEST_PATH):
            if found := [path for path in frontier if path[-1].to == goal]:
                return found[:_MOST_PATHS]
            frontier = [path for path in frontier if path[-1].to not in seen][: _MOST_PATHS**2]
            seen.update(path[-1].to for path in frontier)
            frontier = [(*path, hop) for path in frontier for hop in self.hops(path[-1].to) if hop.to not in seen]
        return []

    def hops(self, table: str) -> list[Link]:
        return [hop for link in self.links for hop in (link, link.backwards()) if hop.table == table]

    def share_found(self, child: StoredColumn, parent: StoredColumn) -> float:
        """How many of a sample of one column's values the other has."""
        cells = self._view.tables[child.table].cells(child.column)
        values = [value for value in cells.sample if len(value) < 100][:_TESTED_VALUES] if cells else []
        listed = ", ".join(exp.Literal.string(value).sql("sqlite") for value in values)
        column, table = quoted_name(parent.column), quoted_name(parent.table)
        found = self._view.database.run(f"SELECT DISTINCT {column} FROM {table} WHERE {column} IN ({listed})")
        return found.count / len(values) if values else 0

    @cached_property
    def _kinds(self) -> dict[StoredColumn, set[StoredColumn]]:
        kinds: dict[StoredColumn, set[StoredColumn]] = {}
        for link in self.links:
            for own, other in zip(link.columns, link.to_columns, strict=True):
                ends = StoredColumn(link.table, own), StoredColumn(link.to, other)
                kind = {*ends, *kinds.get(ends[0], ()), *kinds.get(ends[1], ())}
                kinds.update(dict.fromkeys(kind, kind))
        return kinds

    def _spelt(self, table: ViewTable, link: Link) -> Link | None:
        """None for a key that names what is not there, which SQLite allows."""
        parent = self._view.table(link.to)
        if parent is None:
            return None
        own = tuple(filter(None, map(table.spelling, link.columns)))
        other = tuple(filter(None, map(parent.spelling, link.to_columns or parent.outline.key)))
        return Link(table.name, own, parent.name, other) if len(own) == len(other) == len(link.columns) else None

    def _inferred(self, table: ViewTable, name: str) -> Iterator[Link]:
        fits = [
            (fit, parent, column)
            for parent in self._view.tables.values()
            if parent is not table
            for column in parent.columns
            if (fit := _fit(table, name, parent, column))
        ]
        for _, parent, column in sorted(fits, key=lambda each: -each[0]):
            cells = parent.cells(column)
            is_unique = parent.outline.key == (column,) or (cells is not None and cells.is_unique)
            is_unseen = not parent.row_count and not table.row_count and parent.outline.key == (column,)
            ends = StoredColumn(table.name, name), StoredColumn(parent.name, column)
            if is_unseen or (is_unique and self.share_found(*ends) >= NEARLY_ALL):
                yield Link(table.name, (name,), parent.name, (column,), is_declared=False)


keys_of = lru_cache(maxsize=4)(Keys)


def _fit(table: ViewTable, name: str, parent: ViewTable, column: str) -> int:
    """How plainly the names say that one refers to the other: `client_id` and `clients.id`, or `sku` and `sku`."""
    own, other, thing = name_stems(name), name_stems(column), name_stems(parent.name)
    subject, is_first = own - _KEY_WORDS, column == parent.columns[0] and not parent.outline.key
    is_key = parent.outline.key == (column,) or bool(other & _KEY_WORDS and (is_first or other - _KEY_WORDS <= thing))
    if not subject or (subject == name_stems(table.name) and not own & thing):
        return 0
    if thing and thing <= own and (is_key or own - thing == other - thing or other <= _IN_ANY_TABLE):
        return 4 + is_key
    if own == other and not own <= _IN_ANY_TABLE and (is_key or is_first or own & _KEY_WORDS or subject <= thing):
        return 3
    # `hero_id` for `superhero`, `maker` for `car_makers`.
    if is_key and all(any(word.endswith(each) for word in thing) for each in subject):
        return 2
    # With no help from the name, the values must be telling: any table has the numbers from 1 up.
    cells = parent.cells(column) if is_key and own & _KEY_WORDS and parent.row_count else None
    return int(cells is not None and not cells.is_partial and "1" not in cells.counts)


@lru_cache(maxsize=4096)
def name_stems(name: str) -> frozenset[str]:
    """`CustomerID` and `customers_id` both give `customer` and `id`."""
    parts = map(folded, name_words(name, digits=True))
    return frozenset(word if word in _IN_ANY_TABLE else stem(word) for word in parts)
