"""The findings of a dialogue's SQL calls."""

import time
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

from tracetui.analysis.sql_text import is_write, runs_query, sql_of
from tracetui.analysis.turns import Turns, opens_turn
from tracetui.locale import phrase, sentences
from tracetui.model import Config, Dialogue, Finding, Severity, ToolCall, fleeting, walk_with_parents
from tracetui.model.files import InputError
from tracetui.tables.causes.fix import finding, with_evidence
from tracetui.tables.causes.outcomes import not_run
from tracetui.tables.causes.values import typo
from tracetui.tables.diagnose.diagnosis import Diagnosis, diagnose
from tracetui.tables.diagnose.unverified import Witness
from tracetui.tables.load.source import open_source
from tracetui.tables.replay.binding import Binder, TableBinding, configured
from tracetui.tables.replay.recorded import recorded_of
from tracetui.tables.sql.parsing import tables_named
from tracetui.tables.suvvy_settings import SEARCH_FLAGS, Platform, flag_name, platform_of

_RECENT_MESSAGES = 30
_SLOW_SECONDS = 1.0
MAX_SLOW_SECONDS = 8.0
"""What the slow queries of one dialogue may take in all."""


def diagnose_call(call: ToolCall, sql: str, binding: TableBinding, platform: Platform) -> Diagnosis:
    """Raises InputError if the table cannot be read."""
    return diagnose(binding.settings, platform, sql, recorded_of(call), call.rewritten_sql)


def findings_of(dialogue: Dialogue, calls: Sequence[ToolCall], config: Config) -> Iterator[Finding]:
    examiner = _Examiner(dialogue, [call for call in calls if runs_query(call)], config)
    said: deque[str] = deque(maxlen=_RECENT_MESSAGES)
    mended = _mended(dialogue, config) if any(call.status == "error" for call in calls) else set()
    for step, parents in walk_with_parents(dialogue.steps):
        # Inside a sub-agent the "user" is the calling agent.
        if opens_turn(step) and not any(isinstance(p, ToolCall) for p in parents):
            said.append(step.text)
        elif isinstance(step, ToolCall) and (sql := sql_of(step)) and runs_query(step):
            for found in examiner.examine(step, sql, said):
                if step.id in mended and found.severity == Severity.ERROR and found.rule.startswith("sql-"):
                    recovered = phrase("call-failed.recovered", tool=step.name)
                    found = with_evidence(replace(found, severity=Severity.WARNING), recovered)
                yield replace(found, step=step.id, tool=step.name)


def _mended(dialogue: Dialogue, config: Config) -> set[str]:
    """The failed calls after which the same tool gave rows in the same turn."""
    mended, worked = set(), set()
    for place in reversed(Turns(dialogue, config).all(ToolCall)):
        if place.step.status == "error" and (place.turn, place.step.name) in worked:
            mended.add(place.step.id)
        elif sql_of(place.step) and recorded_of(place.step).has_rows:
            worked.add((place.turn, place.step.name))
    return mended


class _Examiner:
    def __init__(self, dialogue: Dialogue, calls: Sequence[ToolCall], config: Config) -> None:
        self._dialogue = dialogue
        self._binder = cache(lambda tool: Binder(tool, calls, config))
        self._witness = cache(lambda tool: Witness(tool, configured(tool, config), calls, dialogue))
        self._told: set[Finding] = set()
        self._slow_seconds = 0.0

    def examine(self, call: ToolCall, sql: str, said: Sequence[str]) -> Iterator[Finding]:
        fleeting.inherit()
        if is_write(sql):
            yield finding(not_run.WRITE, phrase("sql-write.not-replayed"))
            return
        platform = platform_of(call, self._dialogue.format)
        binding = self._binder(call.name).bind(sql, platform)
        if binding and self._slow_seconds > MAX_SLOW_SECONDS:
            fleeting.note()
            yield not_run.out_of_time(MAX_SLOW_SECONDS)
            return
        if binding:
            try:
                diagnosis = self._timed(call, sql, binding, platform)
            except InputError as error:
                fleeting.note()  # a database may only be locked
                yield from self._once([not_run.unread(error.args[0])])
            else:
                for found in diagnosis.findings:
                    yield _with_basis(typo.with_origin(found, said), diagnosis, binding, platform)
                yield from self._once(diagnosis.table_findings)
                return
        for found in self._witness(call.name).examine(sql, call.rewritten_sql, recorded_of(call), platform):
            yield typo.with_origin(found, said)

    def _timed(self, call: ToolCall, sql: str, binding: TableBinding, platform: Platform) -> Diagnosis:
        # Reading the file is not the query's fault.
        open_source(binding.settings, written=tables_named(sql))
        start = time.thread_time()
        diagnosis = diagnose_call(call, sql, binding, platform)
        if (seconds := time.thread_time() - start) > _SLOW_SECONDS:
            self._slow_seconds += seconds
        return diagnosis

    def _once(self, findings: Sequence[Finding]) -> list[Finding]:
        """What is about the table is said at its first call only."""
        fresh = [found for found in findings if found not in self._told]
        self._told.update(fresh)
        return fresh


def _with_basis(found: Finding, diagnosis: Diagnosis, binding: TableBinding, platform: Platform) -> Finding:
    """Say which table was used, and which settings are only assumed."""
    basis = phrase("table.replayed-on", file=binding.file.name, reason=binding.reason)
    column = diagnosis.settings.columns.get(found.column or "")
    if platform.has_settings and column and found.severity != Severity.NOTE and found.value is not None:
        assumed = [flag_name(flag) for flag in SEARCH_FLAGS if getattr(column, flag) is None]
        if assumed:
            basis = sentences(basis, phrase("table.assumed-off", column=found.column, flags=assumed))
    return with_evidence(found, basis)
