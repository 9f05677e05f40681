"""The pre-query is broken, or it removed what the query wanted."""

from tracetui.locale import Phrase, phrase, sentences
from tracetui.model import Finding, RuleDoc, Severity, one_line
from tracetui.tables import suvvy_settings
from tracetui.tables.causes.clauses import syntax
from tracetui.tables.causes.fix import finding
from tracetui.tables.causes.quoting import names
from tracetui.tables.replay.replayer import Replay, Replayed
from tracetui.tables.sql.parsing import unknown_columns

DOC = RuleDoc("sql-pre-query", Severity.ERROR)


def broken(replay: Replay) -> Finding | None:
    sql, result, view = replay.settings.pre_query.strip(), replay.view.pre_query, replay.view
    if not sql:
        return None
    if result.refusal:
        message = sentences(phrase("sql-pre-query.not-run"), result.refusal)
        return finding(DOC, message, _quote(replay), advice=suvvy_settings.SIMPLIFY_PRE_QUERY)
    if not result.error:
        tree = replay.read(sql).tree
        unknown = unknown_columns(tree, replay.without_pre_query().view.columns) if tree and not result.count else []
        if not unknown:
            return None
        message = phrase("sql-pre-query.no-column", name=unknown[0].name)
        return finding(DOC, message, _quote(replay), advice=suvvy_settings.CORRECT_PRE_QUERY)
    if sql.upper().startswith("WHERE"):
        mended = syntax.Mended(f"SELECT * FROM {replay.name} {sql}", (phrase("sql-pre-query.only-condition"),))
    else:
        mended = syntax.mend(sql, view.database, view.columns, replay.name) or syntax.Mended(sql)
    reasons = mended.slips or [phrase("sql-syntax.sqlite-says", error=result.error)]
    left = view.database.run(mended.sql, keep=0).count
    advice = suvvy_settings.change_pre_query(mended.sql, left) if left else suvvy_settings.CORRECT_PRE_QUERY
    columns = phrase("sql-pre-query.columns", columns=names(view.columns)) if "column" in result.error else None
    return finding(DOC, sentences(phrase("sql-pre-query.broken"), *reasons), _quote(replay), columns, advice=advice)


def removed_rows(replay: Replay, without_it: Replayed, has_other_faults: bool = False) -> Finding:
    count = without_it.total
    message = phrase("sql-pre-query.removed-too" if has_other_faults else "sql-pre-query.removed", count=count)
    kept = phrase("sql-pre-query.keeps", kept=replay.view.pre_query.count, count=len(replay.table.row_numbers))
    return finding(DOC, message, _quote(replay), kept)


def dropped_column(name: str) -> Finding:
    return finding(DOC, phrase("sql-pre-query.dropped", name=name), advice=suvvy_settings.add_to_pre_query(name))


def _quote(replay: Replay) -> Phrase:
    return phrase("sql-pre-query.quoted", sql=one_line(replay.settings.pre_query, 200))
