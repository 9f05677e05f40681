"""A column of numbers is compared, sorted or added up as text."""

import re
from collections.abc import Iterator

from sqlglot import exp

from tracetui.locale import Phrase, phrase, sentences
from tracetui.model import RuleDoc, Severity
from tracetui.tables.causes.fix import Cost, Fix, finding, match_fix, missed
from tracetui.tables.causes.matches import Match
from tracetui.tables.causes.quoting import located, shown
from tracetui.tables.load.cells import Cells
from tracetui.tables.replay.replayer import Replay
from tracetui.tables.sql.parsing import RANGES, Edit, SqlNode, SqlQuery, consumer_of
from tracetui.tables.suvvy_settings import Platform, Switches
from tracetui.text.numbers import are_plain, decoration, number_in, usual_digits

DOC = RuleDoc("sql-text-number", Severity.ERROR, fixed_in="table")
_ARITHMETIC = (exp.Sum, exp.Avg, exp.Add, exp.Sub, exp.Mul, exp.Div, exp.Abs, exp.Round)
_NUMERIC = (*RANGES, *_ARITHMETIC, exp.Ordered, exp.Min, exp.Max)


def fixes(match: Match) -> Iterator[Fix]:
    """The same number, written differently: `3.0` or `003` for 3."""
    column = match.column
    if match.is_like or not match.is_dead or not match.text.strip("$€£₽%+-− ")[:1].isdecimal():
        return
    wanted = number_in(match.text, column.decimal_mark if match.literal.is_string else ".")
    if wanted is None or any(map(str.isalpha, match.text)) or not column.holds_amounts:
        return
    yield from _as_percentage(match, wanted)
    digit = f"{abs(wanted):f}"[0]
    cells = [c for c in column.distinct if digit in usual_digits(c) and number_in(c, column.decimal_mark) == wanted]
    if cells:
        cost = Cost.SURE if any(map(str.isalpha, cells[0])) or "(" in cells[0] else Cost.NUMBER
        message = missed(match, cells, phrase("sql-text-number.same-number"))
        yield match_fix(DOC, match, cells, cost, message, advice=_describe(column, cells[0]), switches=_switch(column))


def _as_percentage(match: Match, wanted: float) -> Iterator[Fix]:
    """A workbook stores as 0.1 what it shows, and saves to CSV, as `10%`."""
    column, has_sign = match.column, match.text.endswith("%")
    if not has_sign and not 0 < wanted < 1:
        return
    twin = round(wanted / 100 if has_sign else wanted * 100, 9)
    cells = [c for c in column.distinct if c.endswith("%") != has_sign and number_in(c, column.decimal_mark) == twin]
    if cells:
        message = missed(match, cells, phrase("sql-text-number.percentage"))
        yield match_fix(DOC, match, cells, Cost.SURE, message, advice=_describe(column, cells[0]))


def _describe(column: Cells, cell: str) -> Phrase:
    return phrase("sql-text-number.describe", column=column.name, cell=shown(cell))


def column_fixes(column: Cells, nodes: list[exp.Column], platform: Platform) -> Iterator[Fix]:
    uses = list(filter(_is_numeric_use, nodes))
    if column.is_numeric:
        yield from _spelt_bounds(uses, column)
    elif uses and column.holds_amounts:
        yield _column_fix(column, [*uses, *filter(_meets_subquery, nodes)], platform)


def filter_fix(query: SqlQuery, replay: Replay, column: Cells) -> Fix:
    """For a column that has always_string on: read it as numbers wherever it is compared with one."""
    nodes = [node for node in replay.uses_of(column, query) if _is_numeric_use(node) or _is_filter(node, (exp.EQ,))]
    return _column_fix(column, nodes, replay.platform, phrase("sql-text-number.filter", column=column.name))


def _is_filter(node: SqlNode, kinds: tuple[type[SqlNode], ...]) -> bool:
    return isinstance(node.parent, kinds) and any(side.is_number for side in node.parent.iter_expressions())


def _is_numeric_use(node: SqlNode) -> bool:
    parent = node.parent
    if isinstance(parent, exp.Cast):
        return parent.to.is_type(*exp.DataType.NUMERIC_TYPES)
    return isinstance(parent, _NUMERIC)


def filtered_columns(query: SqlQuery, replay: Replay, with_equality: bool) -> list[Cells]:
    """The columns of amounts that a condition compares with a number."""
    kinds = (*RANGES, exp.EQ) if with_equality else RANGES
    nodes = [node for node in query.nodes() if isinstance(node, exp.Column) and _is_filter(node, kinds)]
    return list(dict.fromkeys(c for node in nodes if (c := replay.cells(node)) and c.holds_amounts))


def _meets_subquery(node: SqlNode) -> bool:
    """It is what a compared subquery yields, or what is compared with one: both sides must become numbers."""
    parent = node.parent
    if isinstance(parent, exp.EQ | exp.NEQ):
        return any(side.find(exp.Min, exp.Max, exp.Avg) for side in parent.iter_expressions())
    return isinstance(consumer_of(node), _NUMERIC)


def _as_number(node: SqlNode, column: Cells) -> Iterator[Edit]:
    mark, parent = column.decimal_mark, node.parent
    changes = {old: new for cell in column.sample for old, new in decoration(cell, mark).items()}
    cleaned = node.copy()
    # Separators go before a decimal comma becomes a point.
    for old, new in sorted(changes.items(), key=lambda change: (change[1], change[0])):
        cleaned = exp.Anonymous(this="REPLACE", expressions=[cleaned, exp.Literal.string(old), exp.Literal.string(new)])
    has_words = bool(_words(column))
    if has_words:
        tested = cleaned if any(map(str.isdecimal, changes)) else node
        cleaned = exp.case().when(exp.Glob(this=tested.copy(), expression=exp.Literal.string("*[0-9]*")), cleaned)
    number = exp.cast(cleaned, "FLOAT")
    if isinstance(parent, exp.Cast):
        yield node, cleaned
    elif isinstance(parent, exp.Ordered) and has_words:
        yield parent, exp.Ordered(this=number, desc=parent.args.get("desc"), nulls_first=False)
    else:
        yield node, number
    yield from _bounds_as_numbers(node, mark)


def _bounds_as_numbers(node: SqlNode, mark: str) -> Iterator[Edit]:
    for side in node.parent.iter_expressions() if isinstance(node.parent, RANGES) else ():
        readings = (number_in(side.name, each) for each in (mark, ".", ",") if side.is_string)
        if (bound := next((number for number in readings if number is not None), None)) is not None:
            yield side, exp.Literal.number(f"{bound:.15g}")


def _spelt_bounds(uses: list[exp.Column], column: Cells) -> Iterator[Fix]:
    """The column holds numbers, but the query compares it with text such as `'2,000'`."""
    edits = [edit for use in uses for edit in _bounds_as_numbers(use, ".") if not are_plain([edit[0].name])]
    if edits:
        message = phrase("sql-text-number.text-bound", column=column.name, bound=shown(edits[0][0].name))
        found = finding(DOC, message, advice=phrase("sql-text-number.write-plainly"), column=column.name)
        yield Fix(found, Cost.NUMBER, edits)


def _words(column: Cells) -> list[str]:
    return [cell for cell in column.distinct if not cell[0].isdecimal() and not any(map(str.isdecimal, cell))]


def _switch(column: Cells) -> Switches:
    is_curable = column.source and column.source.is_plain and not column.is_numeric
    return {(column.name, "always_string"): False} if is_curable else {}


def _column_fix(column: Cells, uses: list[exp.Column], platform: Platform, message: Phrase | None = None) -> Fix:
    use = uses[0]
    if isinstance(use.parent, (*_ARITHMETIC, exp.Cast)):
        effect = phrase("sql-text-number.added")
    else:
        effect = phrase("sql-text-number.sorted" if isinstance(use.parent, exp.Ordered) else "sql-text-number.compared")
    switches = _switch(column)
    odd = _words(column) or [cell for cell in column.distinct if not re.fullmatch(r"-?[0-9]*\.?[0-9]*", cell)]
    odd = odd or [cell for cell in column.distinct if cell.startswith("0") and cell[1:2].isdecimal()]
    if switches or not odd:
        is_set = platform.has_settings and column.source is not None
        reason = phrase("sql-text-number.always-string" if is_set else "sql-text-number.stored", column=column.name)
        advice = phrase("sql-text-number.cast")
    else:
        reason = phrase("sql-text-number.odd-cells", **located(column, odd))
        advice = phrase("sql-text-number.clean", column=column.name)
    found = finding(DOC, message or sentences(reason, effect), advice=advice, column=column.name)
    return Fix(found, Cost.NUMBER, [edit for each in uses for edit in _as_number(each, column)], switches)
