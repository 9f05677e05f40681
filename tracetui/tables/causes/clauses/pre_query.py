"""The pre-query is broken, or it removed what the query wanted."""

from tracetui.model import Finding, RuleDoc, Severity, counted, one_line
from tracetui.tables.causes.clauses import syntax
from tracetui.tables.causes.fix import finding
from tracetui.tables.causes.quoting import names
from tracetui.tables.replay.replayer import Replay, Replayed
from tracetui.tables.sql.parsing import unknown_columns

_SETTING = "pre-query («Предварительный SQL-запрос»)"
DOC = RuleDoc("sql-pre-query", Severity.ERROR)


def broken(replay: Replay) -> Finding | None:
    sql, result, view = replay.settings.pre_query.strip(), replay.view.pre_query, replay.view
    if not sql:
        return None
    if result.refusal:
        return finding(
            DOC,
            f"The pre-query was not run: {result.refusal}.",
            f"Make the {_SETTING} a simple SELECT.",
            _quote(replay),
        )
    if not result.error:
        tree = replay.read(sql).tree
        unknown = unknown_columns(tree, replay.without_pre_query().view.columns) if tree and not result.count else []
        if not unknown:
            return None
        message = f"The pre-query leaves no rows: the table has no column `{unknown[0].name}`."
        return finding(DOC, message, f"Correct the {_SETTING}.", _quote(replay))
    if sql.upper().startswith("WHERE"):
        mended = syntax.Mended(
            f"SELECT * FROM {replay.name} {sql}", ("It must be a whole query, not only a condition.",)
        )
    else:
        mended = syntax.mend(sql, view.database, view.columns, replay.name) or syntax.Mended(sql)
    reason = " ".join(mended.slips) or f"SQLite says: {result.error}."
    trial = view.database.run(mended.sql, keep=0)
    advice = (
        f"Change the {_SETTING} to `{mended.sql}`: it leaves {counted(trial.count, 'row')}."
        if trial.count
        else f"Correct the {_SETTING}."
    )
    evidence = [_quote(replay), *([f"The columns are {names(view.columns)}."] if "column" in result.error else [])]
    return finding(DOC, f"The pre-query is broken, so every query on this table fails. {reason}", advice, *evidence)


def removed_rows(replay: Replay, without_it: Replayed, has_other_faults: bool = False) -> Finding:
    kept, total = replay.view.pre_query.count, len(replay.table.row_numbers)
    query = "corrected query" if has_other_faults else "query"
    message = (
        f"The pre-query removed the wanted rows: without it the {query} returns {counted(without_it.total, 'row')}."
    )
    return finding(DOC, message, "", _quote(replay), f"It keeps {kept:,} of the table's {counted(total, 'row')}.")


def dropped_column(name: str) -> Finding:
    return finding(
        DOC, f"`{name}` is in the table, but the pre-query leaves it out.", f"Add `{name}` to the {_SETTING}."
    )


def _quote(replay: Replay) -> str:
    return f"Pre-query: {one_line(replay.settings.pre_query, 200)}"
