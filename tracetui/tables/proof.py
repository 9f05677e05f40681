"""What a table's settings do to all the queries that were made of it, and which settings do best."""

import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from itertools import combinations
from pathlib import Path
from typing import Literal, NamedTuple

from tracetui.analysis.sql_text import is_write, runs_query, sql_of
from tracetui.model import Config, TableSettings, ToolCall, one_line
from tracetui.model.files import InputError
from tracetui.tables.causes.formats import text_number
from tracetui.tables.causes.outcomes import mismatch
from tracetui.tables.causes.values import absent, typo
from tracetui.tables.diagnose.diagnosis import Diagnosis
from tracetui.tables.diagnose.dialogue_calls import diagnose_call
from tracetui.tables.load.source import Source, open_source
from tracetui.tables.replay.binding import Binder
from tracetui.tables.replay.recorded import COMPARED_ROWS, Recorded, recorded_of
from tracetui.tables.replay.replayer import Replay, Replayed
from tracetui.tables.sql.parsing import SqlQuery
from tracetui.tables.suvvy_settings import (
    Flag,
    Platform,
    Switches,
    platform_of,
    searches,
    switched,
    switched_where_unset,
)

MOST_QUERIES = 300
_GATHERING_SECONDS = 5.0
_SEARCH_SECONDS = 4.0
_MOST_SWITCHES_AT_ONCE = 4

Effect = Literal["fixed", "unfixed", "doubtful", "same", "changed", "broken"]
"""`doubtful`: it now finds rows, though the table does not hold what was asked for."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Asked:
    """A query, and how it went."""

    sql: str
    table_name: str
    platform: Platform
    before: Recorded
    """Its rows on this copy of the table, with the settings of the time."""
    has_failed: bool
    shown: Switches
    """The settings that its trace shows."""
    is_fixable: bool = True
    """False if it failed although this copy answers it: no setting can then take the credit."""
    is_absent: bool = False
    times: int = 1

    def replay(self, source: Source, settings: TableSettings) -> Replay:
        return Replay(source.called(self.table_name), switched_where_unset(settings, self.shown), self.platform)


class Sample(NamedTuple):
    queries: tuple[Asked, ...] = ()
    left_out: int = 0
    """Calls for which there was no time."""


class Retried(NamedTuple):
    effect: Effect
    asked: Asked
    wanted: str
    """What it searches for, in short."""
    row_count: int


@dataclass(frozen=True, slots=True)
class Proof:
    outcomes: tuple[Retried, ...]

    def count(self, *effects: Effect) -> int:
        return sum(each.asked.times for each in self.outcomes if each.effect in effects)

    @property
    def failed(self) -> int:
        return self.count("fixed", "unfixed", "doubtful")

    @property
    def worked(self) -> int:
        return self.count("same", "changed", "broken")

    @property
    def merit(self) -> tuple[int, int, int]:
        """Breaking nothing comes first. A query that merely finds more counts half as much as one that is fixed."""
        fixed, changed = self.count("fixed"), self.count("changed")
        return -self.count("broken"), 2 * (fixed - self.count("doubtful")) - changed, -changed


class Best(NamedTuple):
    switches: Switches
    """From the settings given. Empty if no change does better."""
    proof: Proof
    is_complete: bool = True
    """False if the search ran out of time."""


def asked_of(file: Path, dialogues: Sequence[tuple[str, Sequence[ToolCall]]], config: Config) -> Sample:
    """From each dialogue's format and its calls to one tool, the queries that were made of this table."""
    until = time.thread_time() + _GATHERING_SECONDS
    found: dict[tuple[str, Recorded, str], Asked] = {}
    left_out, opened = 0, cache(open_source)
    for trace_format, calls in dialogues:
        queries = [(call, sql) for call in calls if (sql := sql_of(call)) and runs_query(call) and not is_write(sql)]
        binder = Binder(calls[0].name, calls, config)
        for call, sql in queries:
            key, platform = (sql, recorded_of(call), call.rewritten_sql), platform_of(call, trace_format)
            if key in found:
                found[key] = replace(found[key], times=found[key].times + 1)
            elif len(found) >= MOST_QUERIES or time.thread_time() > until:
                left_out += 1
            elif (binding := binder.bind(sql, platform)) and binding.file == file:
                with suppress(InputError):  # the workbench shows why the table cannot be read
                    diagnosis = diagnose_call(call, sql, binding, platform)
                    found[key] = asked_from(opened(binding.settings), sql, key[1], diagnosis, platform)
    return Sample(tuple(found.values()), left_out)


def asked_from(source: Source, sql: str, recorded: Recorded, diagnosis: Diagnosis, platform: Platform) -> Asked:
    replay = Replay(source.called(diagnosis.table_name), diagnosis.settings, platform)
    outcome = replay.run(replay.read(sql))
    rules = {finding.rule for finding in diagnosis.findings}
    # A fix that is already in the config is in this replay too, and then only the trace knows how it was.
    is_fixed_since = mismatch.FIXED.name in rules
    replayed = Recorded(kind="rows", columns=outcome.columns, rows=outcome.rows[:COMPARED_ROWS], count=outcome.count)
    has_failed = not recorded.has_rows if recorded.kind in ("rows", "error") else not outcome.has_rows
    return Asked(
        sql=sql,
        table_name=diagnosis.table_name,
        platform=platform,
        before=recorded.with_columns(outcome.columns) if is_fixed_since else replayed,
        has_failed=has_failed,
        shown=diagnosis.shown,
        is_fixable=is_fixed_since or not outcome.has_rows or _compares_text_as_number(replay.read(sql), replay),
        is_absent=bool(rules & {absent.DOC.name, typo.DOC.name}) and not any(f.cure for f in diagnosis.findings),
    )


def prove(settings: TableSettings, queries: Sequence[Asked]) -> Proof:
    """Raises InputError if the table cannot be read."""
    source = open_source(settings)
    return Proof(tuple(_outcome(source, settings, asked) for asked in queries))


def best_settings(settings: TableSettings, queries: Sequence[Asked]) -> Best:
    """Takes the change that gains most, again and again. Raises InputError if the table cannot be read."""
    until = time.thread_time() + _SEARCH_SECONDS
    source, best = open_source(settings), Best({}, prove(settings, queries))
    while True:
        now, start = switched(settings, best.switches), best
        tried: list[Switches] = []
        for outcome in start.proof.outcomes:
            for change in _changes(source, now, outcome):
                if time.thread_time() > until:
                    return best._replace(is_complete=False)
                changed = switched(now, change)
                if change not in tried and _outcome(source, changed, outcome.asked).effect != outcome.effect:
                    tried.append(change)
                    proof = prove(changed, queries)
                    if proof.merit > best.proof.merit:
                        best = Best({**start.switches, **change}, proof)
        if best is start:
            return best


def _changes(source: Source, settings: TableSettings, outcome: Retried) -> Iterator[Switches]:
    """Of the switches of the query's own columns, the fewest first."""
    asked = outcome.asked
    if outcome.effect in ("fixed", "same") or (outcome.effect == "unfixed" and asked.is_absent):
        return
    replay = asked.replay(source, settings)
    query = replay.read(asked.sql)
    searched = {cells.name for _, column, _ in searches(query) if (cells := replay.cells(column))}
    flips: list[tuple[tuple[str, Flag], bool]] = []
    for name in (cells.name for cells in replay.columns_in(query) if cells.name in settings.columns):
        flags: list[Flag] = ["ignore_case", "partial", "always_string"] if name in searched else ["always_string"]
        flips += [((name, flag), not replay.is_on(name, flag)) for flag in flags]
    for size in range(1, _MOST_SWITCHES_AT_ONCE + 1):
        yield from map(dict, combinations(flips, size))


def _outcome(source: Source, settings: TableSettings, asked: Asked) -> Retried:
    replay = asked.replay(source, settings)
    query = replay.read(asked.sql)
    is_stopped = replay.view.pre_query.has_failed or (asked.has_failed and _compares_text_as_number(query, replay))
    now = Replayed(sql=asked.sql, is_empty=True) if is_stopped else replay.run(query)
    return Retried(_effect(asked, query, now), asked, _wanted(query), now.count if now.has_rows else 0)


def _effect(asked: Asked, query: SqlQuery, now: Replayed) -> Effect:
    if asked.has_failed:
        return "unfixed" if not (now.has_rows and asked.is_fixable) else "doubtful" if asked.is_absent else "fixed"
    if mismatch.agrees(now, asked.before, query) or not (now.has_rows or asked.before.has_rows):
        return "same"
    return "changed" if now.has_rows else "broken"


def _compares_text_as_number(query: SqlQuery, replay: Replay) -> bool:
    """SQLite may find rows with such a condition where Suvvy finds none."""
    columns = text_number.filtered_columns(query, replay, with_equality=True)
    return any(replay.is_on(column.name, "always_string") for column in columns)


def _wanted(query: SqlQuery) -> str:
    where = query.tree.args.get("where")
    return one_line(where.this.sql(dialect="sqlite") if where else query.sql, 200)
