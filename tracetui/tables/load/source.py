"""What a tool queries: a SQLite file, a workbook, a folder of files, or a sheet as a database of one table."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from tracetui.locale import Phrase, phrase
from tracetui.model import ColumnSettings, TableSettings
from tracetui.model.files import InputError
from tracetui.tables.load.grid import MAX_CELLS, TOO_MANY_CELLS
from tracetui.tables.load.sqlite_file import SqliteFile, is_sqlite, open_sqlite
from tracetui.tables.load.table import Table, TableVersion, files_in, load_table, unreadable, version_of
from tracetui.tables.sql.schema import TABLE_NAME, Outline
from tracetui.text.likeness import key_of

_COPY = re.compile(r"\s*\((\d+)\)$")
_AT_ONCE = 2 * 10**9
"""Files changed within this many nanoseconds were copied or unpacked together."""


@dataclass(frozen=True, slots=True)
class Source:
    name: str
    sheets: tuple[tuple[str, Table], ...] = ()
    """Each with its name in SQL."""
    file: SqliteFile | None = None
    declared: tuple[Outline, ...] = ()
    """Tables that are known only by their schema."""
    unread: tuple[Phrase, ...] = ()
    """Why some of its files were left out."""

    @property
    def sheet(self) -> Table | None:
        """Its table, if that is all there is."""
        return self.sheets[0][1] if len(self.sheets) == 1 else None

    def called(self, name: str) -> "Source":
        """With that name in SQL, if it is a lone sheet."""
        return replace(self, sheets=((name, self.sheet),)) if self.sheet else self

    @property
    def outlines(self) -> tuple[Outline, ...]:
        own = (Outline(name, tuple(column.name for column in table.columns)) for name, table in self.sheets)
        return (*own, *(self.file.outlines if self.file else self.declared))

    @property
    def headers(self) -> list[str]:
        return list(dict.fromkeys(column for outline in self.outlines for column in outline.columns))


def open_source(
    settings: TableSettings, name: str = TABLE_NAME, written: Collection[str] = (), is_database: bool = False
) -> Source:
    """`name` is for a lone sheet, and `written` are the tables that the query names. Raises InputError.

    `is_database` takes a workbook whole even if the query names none of its sheets.
    """
    if (path := settings.file) is None:
        raise InputError(phrase("table.bench.no-file"))
    version, columns = version_of(path, settings.sheet), settings.columns.values()
    is_shaped = settings.pre_query.strip() or any(column.hidden or column.header for column in columns)
    if is_sqlite(path) or path.is_dir():
        if is_shaped or version.sheet is not None or (path.is_file() and any(c.always_string for c in columns)):
            raise InputError(phrase("table.file.settings-for-sheet", path=str(path)))
        if path.is_file():
            return Source(path.name, file=open_sqlite(version))
        files = {original_name(file): file for file in map(newest, copies(files_in(path)))}
        return _of_sheets(path, {name: version_of(file) for name, file in files.items()}, written)
    table = load_table(version)
    sheets = {table.sheet: version, **{sheet: version_of(path, sheet) for sheet in table.other_sheets}}
    is_named = is_database or len(written) > 1 or not set(map(key_of, written)).isdisjoint(map(key_of, sheets))
    if table.other_sheets and is_named and version.sheet is None and not is_shaped:
        return _of_sheets(path, sheets, written)
    return Source(table.name, ((name, table),))


def _of_sheets(path: Path, versions: dict[str, TableVersion], written: Collection[str]) -> Source:
    spellings = {key_of(name): name for name in written}
    sheets: dict[str, tuple[str, Table]] = {}
    unread, cells = [], 0
    for name, version in sorted(versions.items(), key=lambda each: key_of(each[0]) not in spellings):
        try:
            table = load_table(version)
            if (cells := cells + table.cell_count) > MAX_CELLS:
                raise unreadable(path, TOO_MANY_CELLS)
        except InputError as error:
            if key_of(name) in spellings or cells > MAX_CELLS:
                raise
            unread += [error.args[0]] * path.is_dir()  # Workbooks often have an empty sheet.
        else:
            # Whoever loaded `Order items.csv` into a database may have called it `order_items`.
            sheets.setdefault(name.lower(), (spellings.get(key_of(name), name), table))
    if not sheets:
        raise unreadable(path, phrase("table.file.no-tables"))
    return Source(path.resolve().name, tuple(sheets[name] for name in sorted(sheets)), unread=tuple(unread))


def original_name(file: Path) -> str:
    """`price` for `price (3).xlsx`."""
    return _COPY.sub("", file.stem) or file.stem


def copies(files: Iterable[Path]) -> list[list[Path]]:
    """The files, with the downloads of one table together."""
    groups: dict[str, list[Path]] = {}
    for file in files:
        groups.setdefault(key_of(original_name(file)), []).append(file)
    return list(groups.values())


def newest(files: Sequence[Path]) -> Path:
    times = {file: version_of(file).modified for file in files}
    recent = [file for file in files if max(times.values()) - times[file] < _AT_ONCE]
    return max(recent, key=lambda file: (int(copy[1]) if (copy := _COPY.search(file.stem)) else 0, times[file]))


def fitted(settings: TableSettings, source: Source) -> TableSettings:
    """With an entry for each name of a column, in their order, and no others."""
    # Two tables may have `Name` and `name`. The entry that says something is the one for both.
    entries = sorted(settings.columns.items(), key=lambda entry: entry[1] != ColumnSettings())
    by_header = {_loose(column.header or name): (name, column) for name, column in entries}
    columns = {}
    for header in source.headers:
        name, column = by_header.get(_loose(header), (header, ColumnSettings()))
        is_renamed = column.header is not None and name != header
        columns[name if is_renamed else header] = replace(column, header=header if is_renamed else None)
    if source.sheet and len({name.lower() for name in columns}) < len(source.headers):
        raise InputError(phrase("table.file.same-name", table=source.name))
    return replace(settings, columns=columns)


def strays(settings: TableSettings, source: Source) -> list[str]:
    """The columns that have settings and are not there."""
    known = set(map(_loose, source.headers))
    headers = (column.header or name for name, column in settings.columns.items())
    return [header for header in headers if _loose(header) not in known]


def _loose(name: str) -> str:
    return " ".join(name.lower().split())
