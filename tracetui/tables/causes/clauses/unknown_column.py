"""The query names a column that the agent's table does not have."""

import re
from dataclasses import replace

from rapidfuzz import fuzz
from sqlglot import exp

from tracetui.locale import phrase, sentences
from tracetui.model import Finding, RuleDoc, Severity
from tracetui.tables.causes.clauses import pre_query, syntax
from tracetui.tables.causes.fix import finding
from tracetui.tables.causes.quoting import names, shown
from tracetui.tables.replay.replayer import Replay
from tracetui.tables.sql.parsing import SqlNode, SqlQuery, column_node, unknown_columns
from tracetui.text.likeness import Ignoring, respell, words_of
from tracetui.text.words import words

DOC = RuleDoc("sql-unknown-column", Severity.ERROR)
_LEAST_LIKENESS = 70
_MOST_NAMES = 5
_FILLERS = words("COLUMN_FILLERS")


def explain(query: SqlQuery, replay: Replay) -> tuple[list[Finding], SqlQuery | None]:
    """A finding for each unknown name, and the query with the meant columns if all could be told."""
    nodes = unknown_columns(query.tree, replay.view.columns) if query.tree else []
    by_name: dict[str, list[exp.Column]] = {}
    for node in nodes:
        by_name.setdefault(node.name.lower(), []).append(node)
    findings, edits = [], []
    for uses in list(by_name.values())[:_MOST_NAMES]:
        found, meant = _explain_name(uses, replay)
        findings.append(replace(found, column=uses[0].name))
        if meant is not None:
            edits += [
                (use, column_node(meant.name, use.table) if isinstance(meant, exp.Column) else meant) for use in uses
            ]
    return findings, query.edit(edits) if len(edits) == len(nodes) else None


def _explain_name(uses: list[exp.Column], replay: Replay) -> tuple[Finding, SqlNode | None]:
    name = uses[0].name
    for own_name, column in replay.settings.columns.items():
        if own_name.lower() == name.lower() and column.hidden:
            return finding(
                DOC, phrase("sql-unknown-column.hidden", name=name), advice=phrase("sql-unknown-column.unhide")
            ), None
        if (column.header or "").lower() == name.lower() and own_name in replay.view.columns:
            return finding(DOC, phrase("sql-unknown-column.renamed", name=name, column=own_name)), column_node(own_name)
        if own_name.lower() == name.lower() and own_name not in replay.view.columns:
            return pre_query.dropped_column(name), None
    if _is_unquoted_text(uses[0], replay):
        return finding(syntax.DOC, phrase("sql-syntax.text-as-column", text=shown(name))), exp.Literal.string(name)
    meant = _meant(uses, replay)
    message = phrase("sql-unknown-column.missing", name=name)
    columns = phrase("table.columns", columns=names(replay.view.columns))
    if meant:
        message = sentences(message, phrase("sql-unknown-column.meant", column=meant))
        case = phrase("sql-unknown-column.case") if meant.lower() == name.lower() else None
        return finding(DOC, message, columns, case), column_node(meant)
    if not replay.table.other_sheets:
        return finding(DOC, message, columns), None
    sheets = phrase("sql-unknown-column.sheets", table=replay.table.name, sheets=names(replay.table.other_sheets))
    advice = sentences(DOC.text("advice"), phrase("sql-unknown-column.name-sheet"))
    return finding(DOC, message, columns, sheets, advice=advice), None


def _is_unquoted_text(use: exp.Column, replay: Replay) -> bool:
    parent = use.parent
    if not isinstance(parent, exp.EQ | exp.NEQ | exp.In | exp.Like) or use.arg_key == "this":
        return False
    column = replay.view.cells(parent.this.name)
    return column is not None and any(use.name.lower() in key for key in column.respelled(Ignoring.CASE))


def _meant(uses: list[exp.Column], replay: Replay) -> str | None:
    """The column with the most similar name, or the one that holds the value that is looked for."""
    values = [
        side.name.strip("%").lower()
        for use in uses
        if isinstance(use.parent, exp.EQ | exp.NEQ | exp.Like | exp.In)
        for side in use.parent.iter_expressions()
        if side.is_string
    ]
    scores = {name: _likeness(uses[0].name, name) for name in replay.view.columns}
    if values and max(scores.values()) < 90:
        for name in scores:
            cells = replay.view.cells(name)
            if cells and values[0] in cells.respelled(Ignoring.CASE):
                scores[name] += _LEAST_LIKENESS
    best = max(scores, key=scores.__getitem__)
    return best if scores[best] >= _LEAST_LIKENESS else None


def _likeness(written: str, name: str) -> float:
    whole = fuzz.ratio(respell(written, Ignoring.PUNCTUATION), respell(name, Ignoring.PUNCTUATION))
    ours, theirs = _words(written), _words(name)
    shared = sum(any(fuzz.ratio(a, b) >= 75 for b in theirs) for a in ours)
    return max(whole, 75 * shared / len(ours) + whole / 10) if ours else whole


def _words(name: str) -> list[str]:
    return [word for word in words_of(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)) if word not in _FILLERS]
