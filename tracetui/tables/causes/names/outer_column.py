"""A subquery returns a column that its own table lacks, so SQL silently takes the outer query's."""

from collections.abc import Iterator

from tracetui.locale import phrase
from tracetui.model import RuleDoc, Severity
from tracetui.tables.causes.fix import Correction, finding
from tracetui.tables.causes.joins import routes
from tracetui.tables.causes.names import unknown_column
from tracetui.tables.replay.replayer import Replay
from tracetui.tables.sql.parsing import SqlQuery
from tracetui.tables.sql.selects import rows_of

DOC = RuleDoc("sql-outer-column", Severity.ERROR)


def corrections(query: SqlQuery, replay: Replay) -> Iterator[Correction]:
    for pairing in routes.pairings(query):
        column, scopes = pairing.far, replay.scopes(pairing.far)
        outer, inner = scopes.owner(column), scopes.relations(column.parent_select)
        if not pairing.is_subquery or column.table or not inner or outer is None or outer in inner:
            continue
        names = {"name": column.name, "table": inner[0].table or inner[0].alias, "outer": outer.table or outer.alias}
        select = pairing.condition.parent_select
        counts = None
        if select and (total := replay.count(rows := rows_of(select, "where"))):
            met = replay.count(rows.where(pairing.condition.copy()))
            counts = None if met is None else phrase("sql-outer-column.counts", met=met, count=total)
        meant = unknown_column.by_keys(column, query, replay) or unknown_column.by_name([column], query, replay)
        found = finding(DOC, phrase("sql-outer-column.found", **names), counts, meant and meant.why, column=column.name)
        yield Correction(found, meant.query if meant else None, is_certain=True)
