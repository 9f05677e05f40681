"""Which table or database a tool queries."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, cached_property
from itertools import islice
from pathlib import Path
from typing import NamedTuple, TypeAlias

from sqlglot import exp

from tracetui.analysis.sql_text import is_write, runs_query, sql_of
from tracetui.locale import Phrase, phrase
from tracetui.model import Config, TableSettings, ToolCall
from tracetui.model.files import InputError
from tracetui.tables.load.source import copies, newest, original_name
from tracetui.tables.load.sqlite_file import ENDINGS, open_sqlite
from tracetui.tables.load.table import TableVersion, column_names, load_table, other_sheets, texts_in, version_of
from tracetui.tables.replay.foreign_keys import name_stems
from tracetui.tables.replay.recorded import Recorded, recorded_of
from tracetui.tables.sql.parsing import SqlQuery, parse, parse_any, tables_named, unknown_columns
from tracetui.tables.sql.schema import TABLE_NAME
from tracetui.tables.suvvy_settings import Platform
from tracetui.text.identifiers import name_words
from tracetui.text.likeness import has_word, key_of, stem
from tracetui.text.words import words

_PLUMBING = words("TABLE_TOOL_WORDS")
_IN_ANY_TABLE = words("USUAL_COLUMNS")
_KEY_WORDS = words("KEY_WORDS")
_Tables: TypeAlias = Mapping[str, Sequence[str] | TableVersion]
"""By name, each with its columns, or with the sheet to read them from."""
_WITNESSES = 20
_TELLING_TEXTS = 3


class TableBinding(NamedTuple):
    file: Path
    settings: TableSettings
    reason: Phrase
    """Why this table."""


def configured(tool: str, config: Config) -> TableSettings:
    return config.tables.get(tool) or TableSettings()


class Binder:
    """Finds the table of one tool's queries. A guess must agree with all that the tool's `calls` show."""

    def __init__(self, tool: str, calls: Iterable[ToolCall], config: Config) -> None:
        self._tool = tool
        self._calls = (call for call in calls if call.name == tool and runs_query(call))
        self._files = [file for file in config.table_files if file.suffix.lower() not in ENDINGS]
        self._databases = [file for file in config.table_files if file.suffix.lower() in ENDINGS]
        self._settings = configured(tool, config)
        self._renamed = [name for name, column in self._settings.columns.items() if column.header]
        self._is_ruled_out = cache(self._is_contradicted)

    def bind(self, sql: str, platform: Platform = Platform.OTHER) -> TableBinding | None:
        if self._settings.file:
            return self._bound(phrase("table.bound.config"), self._settings.file, self._settings.sheet)
        return self._database_for(sql) or self._sheet_for(sql, platform)

    def _bound(self, reason: Phrase, file: Path, sheet: str | int | None, copy_count: int = 1) -> TableBinding:
        reason = phrase("table.bound.newest", reason=reason, count=copy_count) if copy_count > 1 else reason
        reason = reason if sheet is None else phrase("table.bound.sheet", reason=reason, sheet=sheet)
        return TableBinding(file, replace(self._settings, file=file, sheet=sheet), reason)

    def _database_for(self, sql: str) -> TableBinding | None:
        """It has every table that the tool is known to have, and more of the query's than any other."""
        written = set(_tables_in(sql)) - {TABLE_NAME}
        known = {key_of(name) for name in self._known_tables} - {"dual"}
        wanted = {stem(key_of(name)) for name in written}
        is_one_table, fits = len(written | self._known_tables) < 2, {}
        asked = _columns_in(sql)
        for place, tables in self._places(is_one_table and not (written and self._may_have_database)):
            own = set(map(key_of, tables))
            if not known <= own or (is_one_table and place not in self._databases and not _are_related(tables)):
                continue
            columns = (name for table in tables.values() for name in _columns_of(table))
            fit = len(known) + len(wanted & set(map(stem, own)))
            # A query that only guesses at its table may still be known by its columns.
            is_guess = not fit and written and asked - _IN_ANY_TABLE and asked <= set(map(str.lower, columns))
            if is_guess or (fit and (not (is_one_table or place in self._databases) or self._agrees(tables))):
                fits[place] = fit, _words(place.stem) == _words(self._tool), place.suffix.lower() in ENDINGS
        best = [place for place, fit in fits.items() if fit == max(fits.values())]
        if len(copies(best)) != 1:
            return None
        return self._bound(phrase("table.bound.tables"), newest(best), self._settings.sheet, len(best))

    @property
    def _may_have_database(self) -> bool:
        """Not a tool that has a sheet's settings, or a file of its own name."""
        has_own_file = any(_words(file.stem) == _words(self._tool) for file in self._files)
        return self._settings == TableSettings() and not has_own_file

    def _places(self, is_for_sheet: bool) -> Iterator[tuple[Path, _Tables]]:
        """What could be a database, with its tables."""
        for file in self._databases:
            with suppress(InputError):
                yield file, {outline.name: outline.columns for outline in open_sqlite(version_of(file)).outlines}
        for file in () if is_for_sheet else self._files:
            if file.suffix.lower() not in (".csv", ".tsv") and (others := other_sheets(first := version_of(file))):
                yield file, {load_table(first).sheet: first, **{sheet: version_of(file, sheet) for sheet in others}}
        for folder in () if is_for_sheet else {file.parent for file in self._files}:
            files = (newest(group) for group in copies(file for file in self._files if file.parent == folder))
            if len(tables := {original_name(file): version_of(file) for file in files}) > 1:
                yield folder, tables

    def _agrees(self, tables: _Tables) -> bool:
        """Whether they have the columns that the platform was seen to accept."""
        known = set(map(key_of, self._known_tables))
        columns = [name for table in tables if key_of(table) in known for name in _columns_of(tables[table])]
        worked = (sql for sql, recorded in self._answered if recorded.has_rows and _tables_in(sql))
        return not any(parse(sql) and _lacking(sql, columns) for sql in worked)

    def _sheet_for(self, sql: str, platform: Platform) -> TableBinding | None:
        if not self._files or len(tables := _tables_in(sql)) > 1:
            return None
        [table] = tables or [TABLE_NAME]
        # In a database of several tables, the tool's name and a column or two say nothing about which one a file is.
        is_database = table != TABLE_NAME and bool(self._known_tables - {table})
        names = {_words(name) for name in ([table] if is_database else [table, self._tool]) if name != TABLE_NAME}
        named = [file for file in self._files if _words(file.stem) in names - {()}]
        sheets = self._sheets(named or ([] if is_database else self._files), table)
        fitting = self._with_columns(sql, sheets, table)
        # The tool's name alone is not enough for a table that the platform knows by another name.
        if named and not fitting:
            is_free = table == TABLE_NAME or not self._answered
            usual = [sheet for sheet in sheets if sheet.sheet == self._settings.sheet]
            fitting = [sheet for sheet in usual if is_free or _words(sheet.path.stem) == _words(table)]
        files = list(dict.fromkeys(version.path for version in fitting))
        if not files or (not named and len(copies(files)) > 1):
            return None
        # The same sheet may be there twice: downloaded again, as CSV and as a workbook, or in two folders.
        if len(files) > 1 and platform is Platform.SUVVY and self._answered:
            # Suvvy ran a query, so it holds a copy that it can read.
            files = list(dict.fromkeys(each.path for each in fitting if _is_fit_for_suvvy(each))) or files
        file = newest(files)
        sheet = next(version.sheet for version in fitting if version.path == file)
        return self._bound(phrase("table.bound.name" if named else "table.bound.columns"), file, sheet, len(files))

    @cached_property
    def _answered(self) -> list[tuple[str, Recorded]]:
        """The first queries that the platform accepted, with their results."""
        calls = ((sql, recorded_of(call)) for call in self._calls if (sql := sql_of(call)) and not is_write(sql))
        return list(islice((call for call in calls if call[1].kind != "missing" and call[1].accepts_sql), _WITNESSES))

    @cached_property
    def _known_tables(self) -> set[str]:
        return {name for sql, _ in self._answered for name in _tables_in(sql)}

    def _sheets(self, files: Iterable[Path], table: str) -> list[TableVersion]:
        sheets = []
        for file in files:
            first = version_of(file, self._settings.sheet)
            others = other_sheets(first) if first.sheet is None else ()
            sheets += [first, *(version_of(file, sheet) for sheet in others)]
        return [sheet for sheet in sheets if not self._is_ruled_out(sheet, table)]

    def _is_contradicted(self, sheet: TableVersion, table: str) -> bool:
        """The platform's table has columns that the file lacks, or none of the file's texts."""
        columns = (*column_names(sheet), *self._renamed)
        if not column_names(sheet):
            return False
        known = {name.lower() for name in columns}
        texts: set[str] = set()
        for sql, recorded in self._answered:
            tree = parse_any(sql)
            if tree is None or _tables_in(sql) != [table]:
                continue
            lacking = [node for node in _lacking(sql, columns) if node.name.lower() not in known]
            if any(not node.this.args.get("quoted") for node in lacking) and (recorded.has_rows or table != TABLE_NAME):
                return True
            if isinstance(tree, exp.Select) and all(isinstance(each, exp.Column | exp.Star) for each in tree.selects):
                shared = sum(name.lower() in known for name in recorded.columns)
                if recorded.has_rows and len(recorded.columns) > max(shared * 2, 2):
                    return True
                texts.update(_texts(recorded, known))
        return len(texts) >= _TELLING_TEXTS and texts.isdisjoint(texts_in(sheet))

    def _with_columns(self, sql: str, sheets: Sequence[TableVersion], table: str) -> list[TableVersion]:
        headers = {sheet: (*names, *self._renamed) for sheet in sheets if (names := column_names(sheet))}
        # A query on `data` is certainly meant for a sheet. One on another table may be meant for a real database.
        is_for_sheet = table == TABLE_NAME and has_word(sql.lower(), TABLE_NAME)
        wanted = _columns_in(sql)
        is_telling = tables_named(sql) and (is_for_sheet or wanted - _IN_ANY_TABLE)
        if is_telling and (complete := [sheet for sheet, names in headers.items() if not _lacking(sql, names)]):
            return complete
        if not is_for_sheet:
            return []
        # The query is broken or misspells a column: go by the conditions and columns that can be made out.
        shares = {sheet: sum(has_word(sql.lower(), name.lower()) for name in names) for sheet, names in headers.items()}
        best = max(shares.values(), default=0)
        return [sheet for sheet, share in shares.items() if share == best > 0 and share * 2 >= len(wanted)]


def _columns_of(table: Sequence[str] | TableVersion) -> Sequence[str]:
    return column_names(table) if isinstance(table, TableVersion) else table


def _are_related(tables: _Tables) -> bool:
    """Whether a column of one names another, as `pets.owner_id` does. Others merely lie in one folder."""
    things = {name: name_stems(name) for name in tables}
    columns = ((name, name_stems(column)) for name, table in tables.items() for column in _columns_of(table))
    keys = ((name, column - _KEY_WORDS) for name, column in columns if column & _KEY_WORDS)
    return any(thing and thing != things[name] and thing in things.values() for name, thing in keys)


def _columns_in(sql: str) -> set[str]:
    return {column.name.lower() for column in unknown_columns(tree, ())} if (tree := parse_any(sql)) else set()


def _lacking(sql: str, columns: Sequence[str]) -> list[exp.Column]:
    tree = SqlQuery.read(sql, columns).tree if parse(sql) else parse_any(sql)
    return unknown_columns(tree, columns) if tree else []


def _tables_in(sql: str) -> list[str]:
    return [name.lower() for name in tables_named(sql) if not _is_catalogue(name, sql)]


def _is_catalogue(name: str, sql: str) -> bool:
    """A database's own list of what it holds."""
    return name.lower().startswith(("sqlite_", "pg_")) or f"information_schema.{name}".lower() in sql.lower()


def _texts(recorded: Recorded, columns: set[str]) -> Iterator[str]:
    """The cells that no platform would respell, as it may numbers and dates."""
    for row in recorded.rows[:_WITNESSES]:
        for name, cell in zip(recorded.columns, row, strict=False):
            if name.lower() in columns and isinstance(cell, str) and re.fullmatch(r"\D{3,}", cell.strip()):
                yield cell.strip().lower()


def _words(name: str) -> tuple[str, ...]:
    """`get_price_table`, `getPrices` and `Price (1)` are all `price`."""
    parts = name_words(re.sub(r"\(\d+\)$", "", name), digits=True)
    return tuple(stem(word) for word in parts if word not in _PLUMBING)


def _is_fit_for_suvvy(sheet: TableVersion) -> bool:
    with suppress(InputError):
        return not load_table(sheet).faults_for_suvvy()
    return False
