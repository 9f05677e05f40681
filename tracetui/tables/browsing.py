"""A table by itself: its rows, its health, and what customers' words find in it. Every value can be pickled."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from sqlglot import exp

from tracetui.model import Config, Finding, Severity, TableSettings
from tracetui.model.files import InputError
from tracetui.tables.causes import hygiene
from tracetui.tables.causes.fix import as_note
from tracetui.tables.diagnose.diagnosis import diagnose
from tracetui.tables.load.source import fitted, open_source
from tracetui.tables.load.sqlite_file import is_sqlite
from tracetui.tables.load.table import load_table, version_of
from tracetui.tables.proof import Asked, asked_from
from tracetui.tables.replay.binding import Binder
from tracetui.tables.replay.recorded import Recorded
from tracetui.tables.replay.replayer import Replay, Replayed
from tracetui.tables.sql.engine import SqlRow
from tracetui.tables.sql.schema import TABLE_NAME
from tracetui.tables.suvvy_settings import Platform

MOST_WORDS = 200
_SHOWN_CELLS = 5
_MOST_COLUMNS_TRIED = 3


@dataclass(frozen=True, slots=True, kw_only=True)
class Sheet:
    settings: TableSettings
    """With every column."""
    name: str
    names: tuple[str, ...]
    """Of a database's tables."""
    is_database: bool
    columns: tuple[str, ...]
    rows: tuple[SqlRow, ...]
    """The first 10,000 at most."""
    row_count: int
    health: tuple[Finding, ...]


class Hit(NamedTuple):
    word: str
    column: str
    row_count: int
    cells: tuple[str, ...]
    """The first few that it finds."""
    cause: Finding | None
    """Why it finds nothing."""
    asked: Asked


def owner_of(file: Path, config: Config) -> tuple[str, TableSettings]:
    """The tool that the config gives the table to, with its settings. Empty if there is none."""
    config = replace(config, table_files=tuple({*config.table_files, file}))
    for tool in config.tables:
        with suppress(InputError):
            binding = Binder(tool, (), config).bind("")
            if binding and binding.file.resolve() == file.resolve():
                return tool, binding.settings
    return "", TableSettings(file=file)


def sheets_in(file: Path) -> list[str]:
    """A workbook's sheets, the usual one first. Raises InputError if the file cannot be read."""
    if is_sqlite(file):
        return []
    table = load_table(version_of(file))
    return [table.sheet, *table.other_sheets]


def sheet_of(settings: TableSettings, name: str = "") -> Sheet:
    """`name` chooses a table of a database. Raises InputError if the file cannot be read."""
    source = open_source(settings)
    table = source.sheet
    # All that the file holds is shown, whatever the settings keep from the agent.
    replay = Replay(source, TableSettings(), Platform.OTHER)
    names = tuple(replay.view.tables)
    shown = name if name in names else next(iter(names), TABLE_NAME)
    outcome = replay.run(replay.read(exp.select("*").from_(exp.table_(shown, quoted=True)).sql("sqlite")))
    if outcome.has_failed:
        raise InputError(outcome.refusal or outcome.error)
    health = hygiene.check(source, settings, [table])
    if table and (unfit := hygiene.unfit_for_suvvy(table)):
        health.append(as_note(unfit))
    return Sheet(
        settings=fitted(settings, source),
        name=table.sheet if table else shown,
        names=names,
        is_database=table is None,
        columns=outcome.columns,
        rows=outcome.rows,
        row_count=outcome.count,
        health=tuple(sorted(health, key=lambda finding: finding.severity.rank)),
    )


def try_words(settings: TableSettings, words: Sequence[str]) -> list[Hit]:
    """Each is searched for as an agent would, with `column = 'word'`, in the column that suits it best."""
    replay = Replay(open_source(settings), settings, Platform.LIKE_SUVVY)
    if (pre_query := replay.view.pre_query).has_failed:
        raise InputError(pre_query.refusal or pre_query.error)
    table = replay.view.tables[TABLE_NAME]
    numeric = {name for name in table.columns if (cells := table.cells(name)) and cells.is_numeric}
    columns = sorted(table.columns, key=numeric.__contains__)
    homes = {word: _home(replay, columns, word) for word in words}
    [(usual, _)] = Counter(filter(None, homes.values())).most_common(1) or [(columns[0], 0)]
    texts = [name for name in columns if name not in numeric and name in settings.columns][:_MOST_COLUMNS_TRIED]
    return [
        _hit(replay, word, home, may_move=False) if home else _nearest(replay, word, dict.fromkeys((usual, *texts)))
        for word, home in homes.items()
    ]


def _nearest(replay: Replay, word: str, columns: Iterable[str]) -> Hit:
    """In the first column that has something like it, such as `Pedigree` for «педигри»."""
    hits = (_hit(replay, word, column, may_move=True) for column in columns)
    first = next(hits)
    return next((hit for hit in chain([first], hits) if hit.cause and hit.cause.value), first)


def _home(replay: Replay, columns: Sequence[str], word: str) -> str:
    """The column that has it as a whole cell, or else as a part of one. It does not depend on the switches."""
    for is_partial in (False, True):
        for column in (name for name in columns if name in replay.settings.columns):
            loose = replay.switched({(column, "ignore_case"): True, (column, "partial"): is_partial})
            if _search(loose, column, word).has_rows:
                return column
    return ""


def _hit(replay: Replay, word: str, column: str, may_move: bool) -> Hit:
    sql, trial = _query(column, word), Recorded(kind="trial")
    diagnosis = diagnose(replay.settings, replay.platform, sql, trial)
    outcome = _search(replay, column, word)
    faults = sorted(diagnosis.findings, key=lambda finding: finding.severity is Severity.NOTE)
    cause = None if outcome.has_rows else next(iter(faults), None)
    if may_move and cause and cause.value and (holder := _home(replay, replay.view.columns, cause.value)):
        return _hit(replay, word, holder, may_move=False)
    cells = tuple(dict.fromkeys(str(row[0]) for row in outcome.rows))[:_SHOWN_CELLS]
    return Hit(
        word, column, outcome.count, cells, cause, asked_from(replay.source, sql, trial, diagnosis, replay.platform)
    )


def _search(replay: Replay, column: str, word: str) -> Replayed:
    return replay.run(replay.read(_query(column, word)))


def _query(column: str, word: str) -> str:
    name = exp.column(column, quoted=True)
    return exp.select(name).from_(TABLE_NAME).where(name.eq(exp.Literal.string(word))).sql("sqlite")
