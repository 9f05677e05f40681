"""What the trace alone shows about a query whose table is not at hand."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache, cached_property
from itertools import islice

from sqlglot import exp

from tracetui.locale import phrase, sentences
from tracetui.model import Dialogue, Finding, Severity, TableSettings, ToolCall
from tracetui.tables.causes.clauses import empty, syntax
from tracetui.tables.causes.fix import as_note, finding, with_evidence
from tracetui.tables.causes.formats import text_number
from tracetui.tables.causes.names import unknown_column, unknown_table
from tracetui.tables.causes.outcomes import breadth
from tracetui.tables.causes.quoting import names, shown
from tracetui.tables.diagnose.repair_search import RepairSearch
from tracetui.tables.diagnose.shown_schema import faults_by_schema, schema_in
from tracetui.tables.load.grid import Grid
from tracetui.tables.load.source import Source
from tracetui.tables.load.table import Table, table_of
from tracetui.tables.replay.recorded import Recorded, recorded_of
from tracetui.tables.replay.replayer import Replay
from tracetui.tables.sql.engine import Database, Stored
from tracetui.tables.sql.parsing import RANGES, SqlQuery, only_table, parse_any
from tracetui.tables.sql.schema import TABLE_NAME
from tracetui.tables.suvvy_settings import (
    SEARCH_FLAGS,
    Platform,
    described,
    is_switched_on,
    searches,
    switch_advice,
    switches_in_notice,
)

_GRAMMAR = ("near ", "unrecognized token", "incomplete input")
_NO_COLUMN = re.compile(r"""(?:no such column:|unknown column|column(?= \S+ does not exist)) ["'`]?([\w.]+)""", re.I)
_NO_TABLE = re.compile(r"""(?:no such table:|(?:table|relation)(?= \S+ does(?:n't| not) exist)) ["'`]?([\w.]+)""", re.I)
_MOST_ROWS = 2000


class Witness:
    """The rows that a tool returned anywhere in a dialogue: a glimpse of its table."""

    def __init__(self, tool: str, settings: TableSettings, calls: Iterable[ToolCall], dialogue: Dialogue) -> None:
        self._dialogue = dialogue
        self._tool = tool
        self._settings = settings
        self._results = (recorded_of(call) for call in calls if call.name == tool)

    @cached_property
    def _glimpse(self) -> Table | None:
        named = (dict(zip(r.columns, row, strict=False)) for r in self._results if r.columns for row in r.rows)
        rows = list(islice(named, _MOST_ROWS))
        header = [name for name in dict.fromkeys(name for row in rows for name in row) if name.strip()][:200]
        if not header:
            return None
        cells = [[_text(row.get(name)) for name in header] for row in rows]
        return table_of(self._tool, Grid([list(map(_text, header)), *cells]))

    @cached_property
    def _schema(self) -> Source | None:
        return schema_in(self._dialogue)

    def examine(self, sql: str, notice: str, recorded: Recorded, platform: Platform) -> list[Finding]:
        found = faults_by_schema(sql, self._schema, recorded) if self._schema else []
        if not found and (recorded.has_rows or recorded.kind == "text"):
            return list(breadth.too_many(recorded.count))
        found = found or list(self._broken(sql, recorded))
        if not found and recorded.is_blank:
            found = list(self._near_values(sql, notice, platform)) or list(self._bare(sql, notice, recorded, platform))
        is_bare = re.fullmatch(r"[\w-]+", self._tool, re.ASCII)
        tool = self._tool if is_bare else json.dumps(self._tool, ensure_ascii=False)
        how, caveat = phrase("table.unverified.attach", tool=tool), phrase("table.unverified")
        return [with_evidence(replace(each, advice=sentences(each.advice, how)), caveat) for each in found]

    def _broken(self, sql: str, recorded: Recorded) -> Iterator[Finding]:
        columns = [column.name for column in self._glimpse.columns] if self._glimpse else []
        if missing := _NO_COLUMN.search(recorded.text):
            seen = phrase("table.unverified.columns", columns=names(columns)) if columns else None
            message = phrase("sql-unknown-column.missing", name=missing[1])
            yield finding(unknown_column.DOC, message, seen, column=missing[1])
            return
        if missing := _NO_TABLE.search(recorded.text):
            yield finding(unknown_table.DOC, phrase("sql-unknown-table.missing", name=missing[1]))
            return
        error = _no_table().error_in(sql)
        # SQLite's grammar may not be the platform's, so somebody else has to agree.
        is_confirmed = "syntax" in recorded.text.lower() or parse_any(sql) is None
        if error.startswith(_GRAMMAR) and is_confirmed:
            found = syntax.explain(error, syntax.mend(sql, _no_table(), columns))
            yield found if recorded.kind == "error" else replace(found, severity=Severity.WARNING)

    def _near_values(self, sql: str, notice: str, platform: Platform) -> Iterator[Finding]:
        table_name = only_table(sql)
        if self._glimpse is None or table_name is None:
            return
        columns = {name: replace(column, header=None, hidden=False) for name, column in self._settings.columns.items()}
        source = Source(self._tool, ((table_name, self._glimpse),))
        replay = Replay(source, TableSettings(columns=columns), platform)
        query = replay.read(sql)
        replay = replay.switched(switches_in_notice(query, replay.read(notice), replay.settings.columns))
        for match, fix in RepairSearch(query, replay).likely():
            found = fix.finding
            message = phrase("table.unverified.seen", cause=found.title, **match.facts([found.value or ""]))
            advice = switch_advice(fix.switches) if fix.switches and platform.has_settings else found.advice
            yield replace(found, severity=Severity.WARNING, message=message, advice=advice, evidence=())

    def _bare(self, sql: str, notice: str, recorded: Recorded, platform: Platform) -> Iterator[Finding]:
        query = SqlQuery.read(notice or sql, ())
        if recorded.count and not _counts_nothing(query, recorded):
            return
        for name in (node.this.name for node in query.nodes() if isinstance(node, RANGES)):
            if platform.has_settings and is_switched_on(self._settings, name, "always_string"):
                message = phrase("sql-text-number.unverified", column=name)
                advice = switch_advice({(name, "always_string"): False})
                yield replace(finding(text_number.DOC, message, advice=advice, column=name), severity=Severity.WARNING)
                return
        nothing = phrase("sql-empty.nothing")
        found = finding(empty.DOC, nothing)
        for search, column, text in searches(query) if platform.has_settings else ():
            flags = [flag for flag in SEARCH_FLAGS if not is_switched_on(self._settings, column.name, flag)]
            if isinstance(search, exp.EQ) and (switches := {(column.name, flag): True for flag in flags}):
                asked = phrase("sql-empty.exact", column=column.name, value=shown(text))
                advice = phrase("sql-empty.try-settings", settings=described(switches))
                found = finding(empty.DOC, sentences(nothing, asked), advice=advice, column=column.name)
                break
        yield as_note(found)


def _counts_nothing(query: SqlQuery, recorded: Recorded) -> bool:
    """A COUNT of 0, or NULL from another aggregate. Any other 0 may be the true result of a sum or a division."""
    listed = [each.unalias() for each in query.tree.selects] if isinstance(query.tree, exp.Select) else []
    pairs = zip(listed, recorded.rows[0], strict=False)
    return any(isinstance(node, exp.Count) or (node.find(exp.AggFunc) and cell in (None, "")) for node, cell in pairs)


@cache
def _no_table() -> Database:
    return Database.in_memory([Stored(TABLE_NAME, {"_": False}, ())])


def _text(cell: object) -> str:
    return "" if cell is None else str(cell)[:1000].replace("\0", "").encode(errors="replace").decode()
