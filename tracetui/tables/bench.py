"""What the screens and `tracetui query` ask of the tables. Every value returned can be pickled."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, NamedTuple

from tracetui.analysis.sql_text import is_write, runs_query, sql_of
from tracetui.locale import Phrase, phrase
from tracetui.model import Config, Finding, TableSettings, ToolCall
from tracetui.model.files import InputError
from tracetui.tables.diagnose.diagnosis import Diagnosis, examine
from tracetui.tables.diagnose.dialogue_calls import diagnose_call
from tracetui.tables.load.source import Source, fitted, open_source
from tracetui.tables.replay.binding import Binder
from tracetui.tables.replay.funnel import Stage, stages
from tracetui.tables.replay.recorded import Recorded
from tracetui.tables.replay.replayer import Replay
from tracetui.tables.sql.engine import SqlRow
from tracetui.tables.sql.parsing import only_table, tables_named
from tracetui.tables.sql.schema import TABLE_NAME, Outline
from tracetui.tables.suvvy_settings import LABELS, Flag, Platform, platform_of, switched_where_unset

_STAGE_SECONDS = 2.0


class Setting(NamedTuple):
    column: str
    flag: Flag
    is_on: bool
    origin: Literal["notice", "result", "config", "assumed"]
    """`result` means that only so does the replay give the recorded result."""


@dataclass(frozen=True, slots=True, kw_only=True)
class CallReplay:
    file: Path
    bound: Phrase
    """Why this table."""
    written: str
    sql: str
    """As run."""
    settings: tuple[Setting, ...] = ()
    """Of the columns that the query's conditions and ordering use."""
    pre_query: str = ""
    limit_rows: int | None = None
    row_count: int | None = None
    """None if the query was not run or is broken."""
    problem: str = ""
    """Why the table cannot be read."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Bench:
    """What the workbench opens with."""

    settings: TableSettings
    """Its `columns` has every column, in the table's order. A flag is None where it is only assumed to be off."""
    table_name: str = TABLE_NAME
    tool: str = ""
    sql: str = f"SELECT * FROM {TABLE_NAME}"
    platform: Platform = Platform.LIKE_SUVVY
    tables: tuple[tuple[Outline, int], ...] = ()
    """Of a database, each with its keys, declared or not, and its rows. Empty for a lone sheet."""


@dataclass(frozen=True, slots=True, kw_only=True)
class QueryTrial:
    sql: str
    """As run."""
    columns: tuple[str, ...]
    rows: tuple[SqlRow, ...]
    """The first 10,000 at most."""
    row_count: int
    findings: tuple[Finding, ...]
    """About the query, the main cause first, then about the table."""
    stages: tuple[Stage, ...] = ()
    """Counted only for a trial in detail."""
    tables: tuple[str, ...] = ()
    """As the query names them."""

    @property
    def repair(self) -> str | None:
        return next((finding.repair for finding in self.findings if finding.repair), None)


def describe_call(
    call: ToolCall, config: Config, calls: Sequence[ToolCall] = (), trace_format: str = ""
) -> CallReplay | None:
    """None if the call has no SQL or no table is found for it. The dialogue's `calls` may rule a table out."""
    sql, platform = sql_of(call), platform_of(call, trace_format)
    binding = Binder(call.name, calls or [call], config).bind(sql, platform) if sql and runs_query(call) else None
    if sql is None or binding is None:
        return None
    replay = CallReplay(file=binding.file, bound=binding.reason, written=sql, sql=sql)
    if is_write(sql):
        return replay
    try:
        diagnosis = diagnose_call(call, sql, binding, platform)
    except InputError as error:
        return replace(replay, problem=str(error))
    return replace(
        replay,
        sql=diagnosis.sql,
        settings=tuple(_setting(diagnosis, column, flag) for column in diagnosis.columns for flag in LABELS),
        pre_query=binding.settings.pre_query,
        limit_rows=binding.settings.limit_rows,
        row_count=diagnosis.row_count,
    )


def _setting(diagnosis: Diagnosis, column: str, flag: Flag) -> Setting:
    value = getattr(diagnosis.settings.columns.get(column), flag, None)
    if (column, flag) in diagnosis.shown:
        return Setting(column, flag, bool(value), "notice" if (column, flag) in diagnosis.noticed else "result")
    return Setting(column, flag, bool(value), "assumed" if value is None else "config")


def bench_for_call(call: ToolCall, config: Config, calls: Sequence[ToolCall] = (), trace_format: str = "") -> Bench:
    """The config's settings, completed by what the trace shows. Raises InputError, saying what to do."""
    sql = sql_of(call)
    if sql is None:
        raise InputError(phrase("table.bench.no-sql", tool=call.name))
    platform = platform_of(call, trace_format)
    binding = Binder(call.name, calls or [call], config).bind(sql, platform)
    if binding is None:
        raise InputError(phrase("table.bench.no-table", tool=call.name))
    diagnosis = diagnose_call(call, sql, binding, platform)
    source = _source(binding.settings, sql, diagnosis.table_name)
    settings = fitted(binding.settings, source)
    return Bench(
        settings=switched_where_unset(settings, diagnosis.shown),
        table_name=diagnosis.table_name,
        tool=call.name,
        sql=sql,
        platform=platform,
        tables=() if source.sheet else _outlines(Replay(source, settings, platform)),
    )


def _outlines(replay: Replay) -> tuple[tuple[Outline, int], ...]:
    keys, tables = replay.keys, replay.view.tables
    links = {name: tuple(link for link in keys.links if link.table == name) for name in tables}
    return tuple((Outline(name, t.columns, keys.key_of(name), links[name]), t.row_count) for name, t in tables.items())


def bench_for_file(settings: TableSettings, sql: str = "") -> Bench:
    """For `TableSettings(file=…)`, with or without more. Raises InputError if the table cannot be read."""
    source = _source(settings, sql, TABLE_NAME)
    return Bench(settings=fitted(settings, source), platform=Platform.LIKE_SUVVY if source.sheet else Platform.OTHER)


def try_query(
    settings: TableSettings,
    sql: str,
    table_name: str = TABLE_NAME,
    platform: Platform = Platform.LIKE_SUVVY,
    in_detail: bool = False,
) -> QueryTrial:
    """A lone sheet may also go by its file's name. Raises InputError if it cannot be read."""
    source = _source(settings, sql, table_name)
    diagnosis, outcome = examine(source, settings, platform, sql, Recorded(kind="trial"))
    counted: tuple[Stage, ...] = ()
    if in_detail and not outcome.has_failed:
        replay = Replay(source, diagnosis.settings, platform, until=time.thread_time() + _STAGE_SECONDS)
        counted = tuple(stages(replay.read(sql).tree, replay))
    return QueryTrial(
        sql=outcome.sql,
        columns=outcome.columns,
        rows=outcome.rows,
        row_count=outcome.count,
        findings=diagnosis.findings + diagnosis.table_findings,
        stages=counted,
        tables=tuple(tables_named(sql)),
    )


def _source(settings: TableSettings, sql: str, table_name: str) -> Source:
    written = only_table(sql) or table_name
    is_file_name = settings.file and written.lower() == settings.file.stem.lower()
    return open_source(settings, written if is_file_name else table_name, tables_named(sql))
