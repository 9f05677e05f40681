"""Each condition finds rows, but no row meets them all."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

from sqlglot import exp

from tracetui.locale import Phrase, phrase
from tracetui.model import Finding, RuleDoc, Severity
from tracetui.tables.causes.fix import finding, with_repair
from tracetui.tables.causes.quoting import quoted, shown_value
from tracetui.tables.replay.replayer import Replay
from tracetui.tables.sql.parsing import RANGES, SqlNode, SqlQuery, copied, other_than, query_of, replaced
from tracetui.tables.sql.selects import filters_of, rows_of

DOC = RuleDoc("sql-conflict", Severity.WARNING)
_LARGEST_SET = 4


def explain(select: exp.Select, replay: Replay) -> Finding | None:
    conditions = filters_of(select)
    flags = [exp.case().when(condition, "1") for condition in conditions]
    probe = rows_of(select, "where").select(*flags, "COUNT(*)", append=False)
    groups = replay.probe(probe.group_by(*(str(index + 1) for index in range(len(flags))))).rows
    # The number of rows for each combination of conditions met and not met.
    counts = {tuple(map(bool, group[:-1])): int(group[-1] or 0) for group in groups}
    if not counts or any(map(all, counts)):
        return None
    chosen = _smallest_set(len(conditions), list(counts))
    rivals = [conditions[index] for index in chosen]
    evidence = []
    for index in chosen:
        rows = sum(count for met, count in counts.items() if met[index])
        evidence.append(_left_by(replay, select, conditions[index], other_than(rivals, [conditions[index]]), rows))
    message = phrase("sql-conflict.all" if len(rivals) != 2 else "sql-conflict.both", conditions=[*map(quoted, rivals)])
    columns = {column.sql().lower(): column for rival in rivals for column in rival.find_all(exp.Column)}
    cells = replay.cells(*columns.values()) if len(columns) == 1 else None
    found = finding(DOC, message, *evidence, column=cells.name if cells else None)
    if cells is None or len(rivals) != 2 or not _exclude_by_logic(*rivals):
        return found
    rest = copied(other_than(conditions, rivals))
    if (both := _in_separate_rows(select, cells.name, rivals, rest)) and replay.run(both).has_rows:
        return replace(found, advice=phrase("sql-conflict.use-intersect"), repair=both.sql)
    either = replaced(select.args["where"].this, exp.and_(exp.or_(*rivals), *rest) if rest else exp.or_(*rivals))
    return with_repair(replace(found, advice=phrase("sql-conflict.use-or")), either, replay)


def _in_separate_rows(select: exp.Select, tested: str, rivals: list[SqlNode], rest: list[SqlNode]) -> SqlQuery | None:
    """The clients who bought both this and that. It keeps the sense of AND, so it is tried before OR."""
    is_plain = not (select.parent or any(select.args.get(key) for key in ("group", "order", "limit", "with_")))
    lists_others = all(isinstance(each, exp.Column) and each.name not in (tested, "*") for each in select.selects)
    if not (is_plain and lists_others):
        return None
    first, second = (select.where(rival.copy(), *rest, append=False) for rival in rivals)
    return query_of(exp.intersect(first, second))


def _smallest_set(size: int, combinations_met: list[tuple[bool, ...]]) -> Sequence[int]:
    def excludes(chosen: Sequence[int]) -> bool:
        return not any(all(met[index] for index in chosen) for met in combinations_met)

    for length in range(2, (_LARGEST_SET if size <= 12 else 2) + 1):
        for chosen in combinations(range(size), length):
            if excludes(chosen):
                return chosen
    needed = list(range(size))
    for index in range(size):
        if excludes(fewer := [other for other in needed if other != index]):
            needed = fewer
    return needed


def _left_by(replay: Replay, select: exp.Select, condition: SqlNode, others: list[SqlNode], count: int) -> Phrase:
    """How many rows it leaves, and what they hold in the column that the rival condition tests."""
    facts = {"condition": quoted(condition), "count": count}
    plain = phrase("sql-conflict.leaves", **facts)
    column = others[0].find(exp.Column) if len(others) == 1 else None
    if column is None or column.parent_select is not select or column in condition.find_all(exp.Column):
        return plain
    probe = rows_of(select, "where").select(column.copy(), append=False).where(condition.copy()).distinct().limit(5)
    cells = [phrase("table.empty-cell") if row[0] is None else shown_value(row[0]) for row in replay.probe(probe).rows]
    key = "sql-conflict.leaves-such-as" if len(cells) > 4 else "sql-conflict.leaves-with"
    return phrase(key, **facts, column=column.name, cells=cells[:4]) if cells else plain


def _exclude_by_logic(a: SqlNode, b: SqlNode) -> bool:
    """A range that happens to hold no row is no slip of AND for OR; one that can hold none is."""
    if not (isinstance(a, RANGES) and isinstance(b, RANGES)):
        # Two words may well be in one cell, and either alone is another product.
        return all(isinstance(x, exp.EQ | exp.Like) and not x.expression.name.startswith("%") for x in (a, b))
    low, high = (a, b) if isinstance(a, exp.GT | exp.GTE) else (b, a)
    bounds = [side.args.get("expression") for side in (low, high)]
    numbers = [float(bound.to_py()) for bound in bounds if bound and bound.is_number]
    return len(numbers) == 2 and numbers[0] >= numbers[1]
