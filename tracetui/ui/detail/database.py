"""A database's tables and keys, and the rows that a query keeps of them."""

from collections.abc import Iterator, Sequence

from tracetui.locale import worded
from tracetui.tables.replay.funnel import Stage
from tracetui.tables.sql.schema import Outline
from tracetui.ui.drawing.lines import Line, line
from tracetui.ui.drawing.values import INDENT, section


def outline_lines(tables: Sequence[tuple[Outline, int]], used: Sequence[str]) -> Iterator[Line]:
    """The query's own tables come first."""
    names = {name.lower() for name in used}
    for table, rows in sorted(tables, key=lambda each: each[0].name.lower() not in names):
        ink = "call bold" if table.name.lower() in names else "bold"
        yield Line([(table.name, ink)], right=[(worded("ui.rows", count=rows), "muted")], rigid=True)
        if table.key:
            yield line((", ".join(table.key), "key"), ("  " + worded("workbench.key"), "muted"), indent=INDENT)
        for link in table.links:
            remark = "" if link.is_declared else "  " + worded("workbench.inferred")
            target = f" → {link.to}.{', '.join(link.to_columns)}"
            yield line((", ".join(link.columns), "key"), target, (remark, "muted"), indent=INDENT)
        keys = {*table.key, *(column for link in table.links for column in link.columns)}
        if others := [column for column in table.columns if column not in keys]:
            yield line((", ".join(others), "muted"), indent=INDENT)


def stage_lines(stages: Sequence[Stage]) -> Iterator[Line]:
    """Nothing for a query with a single filter, whose result says as much."""
    if len(stages) < 3 and not any(stage.clause.partition(" ")[0] not in ("FROM", "WHERE") for stage in stages):
        return
    yield from section(worded("workbench.rows-left"))
    counts = [worded("workbench.number", number=stage.rows) for stage in stages]
    width = max(map(len, counts))
    for stage, count in zip(stages, counts, strict=True):
        clause = ("  " * (stage.depth + 1) + stage.clause, "muted" if stage.depth else "")
        yield Line([(count.rjust(width), "bold" if stage.rows else "warning bold"), clause], INDENT, rigid=True)
