"""The diagnosis of one query on one database, weighed against what the trace recorded."""

import re
from dataclasses import dataclass, field
from functools import lru_cache

from tracetui.analysis.sql_text import is_write
from tracetui.locale import phrase
from tracetui.model import Finding, Severity, TableSettings
from tracetui.tables.causes import hygiene
from tracetui.tables.causes.clauses import pre_query, syntax
from tracetui.tables.causes.fix import as_note, with_evidence
from tracetui.tables.causes.formats import text_number
from tracetui.tables.causes.matches import matches_in
from tracetui.tables.causes.outcomes import breadth, mismatch, not_run
from tracetui.tables.causes.traps import arbitrary_row
from tracetui.tables.diagnose.query_faults import always_string_filter, find_faults
from tracetui.tables.load.source import Source, open_source, original_name
from tracetui.tables.load.table import TableVersion, version_of
from tracetui.tables.replay.recorded import Recorded
from tracetui.tables.replay.replayer import Replay, Replayed
from tracetui.tables.sql.dialects import translations
from tracetui.tables.sql.parsing import SqlQuery, only_table, parse_any, tables_named
from tracetui.tables.sql.same_query import same_query
from tracetui.tables.sql.schema import TABLE_NAME
from tracetui.tables.suvvy_settings import Platform, Switches, switches_in_notice
from tracetui.text.numbers import are_plain

_KEPT_DIAGNOSES = 512


@dataclass(frozen=True, slots=True, kw_only=True)
class Diagnosis:
    """Small enough to keep: it holds no rows."""

    sql: str
    """As run."""
    table_name: str
    settings: TableSettings
    """As the platform had them, as far as is known."""
    findings: tuple[Finding, ...] = ()
    table_findings: tuple[Finding, ...] = ()
    row_count: int | None = None
    columns: tuple[str, ...] = ()
    """The ones that the query's conditions and ordering use."""
    noticed: Switches = field(default_factory=dict)
    """Settings shown by the platform's rewrite notice."""
    shown: Switches = field(default_factory=dict)
    """Those, and the ones without which the replay does not give the recorded result."""


def diagnose(settings: TableSettings, platform: Platform, sql: str, recorded: Recorded, notice: str = "") -> Diagnosis:
    """Raises InputError if the table cannot be read."""
    assert settings.file
    return _remembered(version_of(settings.file), settings, platform, sql, recorded, notice)


@lru_cache(maxsize=_KEPT_DIAGNOSES)
def _remembered(
    version: TableVersion, settings: TableSettings, platform: Platform, sql: str, recorded: Recorded, notice: str
) -> Diagnosis:
    # Other platforms name their tables. Only an error shows that the query got the name wrong.
    is_misnamed = recorded.kind == "error" and "table" in recorded.text.lower()
    own_name = TABLE_NAME if platform.has_settings else original_name(version.path)
    name = own_name if is_misnamed else only_table(sql) or TABLE_NAME
    source = open_source(settings, name, tables_named(sql), is_misnamed and not platform.has_settings)
    return examine(source, settings, platform, sql, recorded, notice)[0]


def examine(
    source: Source, settings: TableSettings, platform: Platform, sql: str, recorded: Recorded, notice: str = ""
) -> tuple[Diagnosis, Replayed]:
    exam = _Examination(Replay(source, settings, platform), sql, recorded, notice)
    findings, outcome = exam.faults(), exam.outcome
    sheets = [source.sheet] if source.sheet else [table.sheet for table in exam.replay.tables_in(exam.query)]
    about_table = hygiene.check(source, settings, sheets)
    if platform is Platform.SUVVY and source.sheet and (unfit := hygiene.unfit_for_suvvy(source.sheet)):
        # If Suvvy gave rows, it has a copy that it can read. If not, this explains why the replay finds some.
        is_cause = not recorded.has_rows and recorded.kind != "text"
        findings = [found for found in findings if not is_cause or found.rule != mismatch.DOC.name]
        about_table.insert(0, unfit if is_cause else as_note(unfit))
    diagnosis = Diagnosis(
        sql=outcome.sql,
        table_name=source.sheets[0][0] if source.sheet else TABLE_NAME,
        settings=exam.replay.settings,
        findings=tuple(findings),
        table_findings=tuple(about_table),
        row_count=None if outcome.has_failed else outcome.count,
        columns=tuple(column.name for column in exam.replay.columns_in(exam.query) if platform.has_settings),
        noticed=exam.noticed,
        shown={**exam.noticed, **exam.inferred},
    )
    return diagnosis, outcome


class _Examination:
    """Moves `replay` towards the platform's own settings as the evidence comes in."""

    def __init__(self, configured: Replay, sql: str, recorded: Recorded, notice: str) -> None:
        self._configured = configured
        self._recorded = recorded
        self._written = self.query = configured.read(sql)
        self.noticed: Switches = {}
        self.inferred: Switches = {}
        self.replay = configured
        if notice:
            self._follow_notice(configured.read(notice))
        self._keep_spelt_numbers()
        if self._is_other_dialect():
            in_sqlite = (configured.read(text) for text, _ in translations(sql))
            runnable = (each for each in in_sqlite if not self.replay.view.database.error_in(each.sql))
            self.query = next(runnable, self.query)
        if not is_write(sql):
            self.replay.limit_time(self.query)
        self._recorded = recorded.with_columns(self.outcome.columns)

    @property
    def outcome(self) -> Replayed:
        if (pre := self.replay.view.pre_query).has_failed:
            return Replayed(sql=self.query.sql, error=pre.error, refusal=pre.refusal)
        if is_write(self.query.sql):
            return Replayed(sql=self.query.sql, refusal=phrase("sql-refused.write"))
        return self.replay.run(self.query)

    def _is_other_dialect(self) -> bool:
        """Whether only SQLite objects to the query: the platform may have another dialect, or more tables."""
        view, sql = self.replay.view, self.query.sql
        error = "" if is_write(sql) or view.pre_query.has_failed else view.database.error_in(sql)
        is_elsewhere = error.startswith("no such table") and (self.replay.source.sheet or syntax.is_dialect(sql))
        if not self._recorded.accepts_sql or not (is_elsewhere or syntax.is_syntax_error(error)) or not parse_any(sql):
            return False
        # sqlglot forgives some slips that no database does.
        is_accepted = self._recorded.kind == "rows" or syntax.is_dialect(sql)
        return is_accepted or not syntax.mend(sql, view.database, view.columns)

    def _follow_notice(self, notice: SqlQuery) -> None:
        self.noticed = switches_in_notice(self.query, notice, self.replay.settings.columns)
        self.replay = self.replay.switched(self.noticed)
        if not same_query(self.outcome.sql, notice.sql) and not self.replay.view.database.error_in(notice.sql):
            self.query = notice

    def _keep_spelt_numbers(self) -> None:
        """A query for `'27,000'` was written by an agent that saw the column as text."""
        for match in matches_in(self.query.tree, self.replay):
            is_formatted = (source := match.stored.source) and source.numbers and not source.is_plain
            if is_formatted and re.search(r"\d[,\s]", match.text) and not are_plain([match.text]):
                self.replay = self.replay.switched({(match.column.name, "always_string"): True})

    def faults(self) -> list[Finding]:
        recorded, outcome = self._recorded, self.outcome
        if stopped := pre_query.broken(self.replay) or (outcome.refusal and not_run.refused(outcome.refusal)):
            return [as_note(stopped) if recorded.has_rows else stopped]
        if self._is_other_dialect():
            return [mismatch.not_replayable(outcome)]
        if recorded.kind == "error" and outcome.has_rows and not find_faults(self.query, self.replay):
            return [self._unexplained()]
        if recorded.kind == "rows":
            return self._against_record()
        faults = self._own_faults()
        if recorded.kind == "text":
            return [_against_text(each, recorded.text, outcome) for each in faults]
        if recorded.kind in ("missing", "trial") and all(each.severity == Severity.NOTE for each in faults):
            return always_string_filter(self.query, self.replay, with_equality=False) or faults
        return faults

    def _against_record(self) -> list[Finding]:
        recorded, outcome = self._recorded, self.outcome
        if outcome.error:
            return [mismatch.not_replayable(outcome)] if recorded.has_rows else self._own_faults()
        if mismatch.agrees(outcome, recorded, self.query):
            return self._fixed_since_notice() or self._own_faults()
        if recorded.is_blank and outcome.has_rows and (faults := self._on_string_column()):
            return faults
        if mismatch.is_cut_short(outcome, recorded) and self.replay.source.sheet is None:
            return self._own_faults()
        if switches := mismatch.as_text(self.query, self.replay, recorded):
            return self._fixed_as_number(switches) or self._read_as_text(switches)
        if mismatch.is_cut_short(outcome, recorded):
            return self._own_faults()
        if switches := mismatch.reproducing(self.query, self.replay, recorded, self.noticed):
            return self._with_other_settings(switches)
        faults = self._own_faults()
        repair = faults[0].repair if faults else None
        # The platform may be more forgiving than the replay.
        is_forgiven = repair and mismatch.agrees(self.replay.run(self.replay.read(repair)), recorded, self.query)
        is_telling = (outcome.has_rows or recorded.is_blank) and not is_forgiven
        return [*(faults if is_telling else ()), self._unexplained()]

    def _own_faults(self) -> list[Finding]:
        faults, outcome = find_faults(self.query, self.replay), self.outcome
        if not outcome.has_rows:
            return faults
        count = self._recorded.count if mismatch.is_cut_short(outcome, self._recorded) else None
        notes = breadth.check(outcome, matches_in(self.query.tree, self.replay), count)
        return [*faults, *notes, *(() if faults else arbitrary_row.ties(self.query, self.replay))]

    def _unexplained(self) -> Finding:
        return mismatch.unexplained(self.query, self.replay, self.outcome, self._recorded)

    def _fixed_since_notice(self) -> list[Finding]:
        changed = {key: True for key, was_on in self.noticed.items() if not was_on and self._configured.is_on(*key)}
        if changed and self.outcome.is_empty and (now := self.replay.switched(changed).run(self._written)).has_rows:
            return [mismatch.fixed(changed, now)]
        return []

    def _on_string_column(self) -> list[Finding]:
        if faults := always_string_filter(self.query, self.replay, with_equality=True):
            return faults
        filtered = text_number.filtered_columns(self.query, self.replay, with_equality=False)
        return self._fixed_as_number({(column.name, "always_string"): True for column in filtered[:1]})

    def _fixed_as_number(self, switches: Switches) -> list[Finding]:
        """The config says outright that the columns are no longer strings, and nothing in them suggests text."""
        if not switches or not self.outcome.has_rows:
            return []
        sources = {cells.name: cells.source for cells in self.replay.columns_in(self.query)}
        for name, _ in switches:
            source, settings = sources.get(name), self.replay.settings.columns.get(name)
            if not (source and source.is_plain and settings and settings.always_string is False):
                return []
        return [mismatch.fixed(dict.fromkeys(switches, False), self.outcome)]

    def _read_as_text(self, switches: Switches) -> list[Finding]:
        self.inferred, self.replay = switches, self.replay.switched(switches)
        proof = phrase("sql-text-number.proof")
        return [with_evidence(f, proof) if f.rule == text_number.DOC.name else f for f in self._own_faults()]

    def _with_other_settings(self, switches: Switches) -> list[Finding]:
        if not any(switches.values()) and self.outcome.has_rows:
            before = self.replay.switched(switches).run(self.query)
            if before.is_empty or before.total < self.outcome.total:
                return [mismatch.fixed(dict.fromkeys(switches, True), self.outcome)]
        self.inferred, self.replay = switches, self.replay.switched(switches)
        notes = [mismatch.other_settings(switches)] if self.replay.platform.has_settings else []
        return [*self._own_faults(), *notes]


def _against_text(found: Finding, text: str, outcome: Replayed) -> Finding:
    """An answer in prose cannot be compared. If it has the wanted cell, or is long, the platform did find something."""
    if found.severity == Severity.NOTE:
        return found
    is_long = len(text) > 200 or "\n" in text
    has_data = (found.value is not None and found.value in text) or (is_long and not outcome.has_rows)
    caveat = phrase("table.replay-alone")
    return with_evidence(as_note(found) if has_data else found, caveat)
