"""The pre-query is broken, or it removed what the query wanted."""

import re

from tracetui.locale import Phrase, phrase, sentences
from tracetui.model import Finding, RuleDoc, Severity, one_line
from tracetui.tables.causes.clauses import syntax
from tracetui.tables.causes.fix import finding
from tracetui.tables.causes.quoting import names
from tracetui.tables.replay.replayer import Replay, Replayed
from tracetui.tables.sql.parsing import only_table, unknown_columns

DOC = RuleDoc("sql-pre-query", Severity.ERROR, fixed_in="settings")


def broken(replay: Replay) -> Finding | None:
    sql, result, view = replay.settings.pre_query.strip(), replay.view.pre_query, replay.view
    if not sql:
        return None
    [name], advise = view.tables, replay.platform.on_pre_query
    correct = advise(phrase("sql-pre-query.correct"))
    if result.refusal:
        message = sentences(phrase("sql-pre-query.not-run"), result.refusal)
        return finding(DOC, message, _quote(replay), advice=advise(phrase("sql-pre-query.simplify")))
    if not result.error:
        tree = replay.read(sql).tree
        unknown = unknown_columns(tree, replay.without_pre_query().view.columns) if not result.count else []
        if not unknown:
            return None
        message = phrase("sql-pre-query.no-column", name=unknown[0].name)
        return finding(DOC, message, _quote(replay), advice=correct)
    if sql.upper().startswith("WHERE"):
        mended = syntax.Mended(f"SELECT * FROM {name} {sql}", (phrase("sql-pre-query.only-condition"),))
    else:
        mended = syntax.mend(_on_table(sql, name), view.database, view.columns) or syntax.Mended(_on_table(sql, name))
    reasons = mended.slips or [phrase("sql-syntax.sqlite-says", error=result.error)]
    left = view.database.run(mended.sql, keep=0).count
    advice = advise(phrase("sql-pre-query.change", sql=mended.sql, count=left)) if left else correct
    columns = phrase("sql-pre-query.columns", columns=names(view.columns)) if "column" in result.error else None
    return finding(DOC, sentences(phrase("sql-pre-query.broken"), *reasons), _quote(replay), columns, advice=advice)


def removed_rows(replay: Replay, without_it: Replayed, has_other_faults: bool = False) -> Finding:
    count, [table] = without_it.total, replay.view.tables.values()
    message = phrase("sql-pre-query.removed-too" if has_other_faults else "sql-pre-query.removed", count=count)
    kept = phrase("sql-pre-query.keeps", kept=replay.view.pre_query.count, count=table.row_count)
    return finding(DOC, message, _quote(replay), kept, advice=replay.platform.on_pre_query(DOC.text("advice")))


def dropped_column(name: str, replay: Replay) -> Finding:
    advice = replay.platform.on_pre_query(phrase("sql-pre-query.add", column=name))
    return finding(DOC, phrase("sql-pre-query.dropped", name=name), advice=advice)


def _on_table(sql: str, name: str) -> str:
    written = only_table(sql)
    return re.sub(rf"(?i)(?<=\bfrom\s){re.escape(written)}\b", lambda _: name, sql) if written else sql


def _quote(replay: Replay) -> Phrase:
    return phrase("sql-pre-query.quoted", sql=one_line(replay.settings.pre_query, 200))
