"""The query spells a date or a time one way and the table another."""

import re
from collections.abc import Iterator
from dataclasses import replace

import sqlglot
from sqlglot import exp

from tracetui.locale import Phrase, phrase, sentences
from tracetui.model import RuleDoc, Severity
from tracetui.tables.causes.fix import Cost, Fix, match_fix, missed
from tracetui.tables.causes.matches import MAX_LISTED, Match
from tracetui.tables.causes.quoting import located, shown
from tracetui.tables.load.cells import Cells
from tracetui.tables.replay.replayer import Replay
from tracetui.tables.sql.parsing import RANGES, Edit, SqlNode, SqlQuery, consumer_of, to_sql
from tracetui.text.dates import Date, month_comes_first, read_date

DOC = RuleDoc("sql-date-format", Severity.ERROR, fixed_in="table")
_ISO = re.compile(r"\d{4}-\d\d-\d\d")
_ISO_YEAR = re.compile(r"\d{4}-?%")
_FIXED_WIDTH = re.compile(r"\d\d[./-]\d\d[./-]\d{4}")
_YEAR_FIRST = re.compile(r"\d{4}[./-]\d\d[./-]\d\d")
_MOST_MAPPED = 200
_LONGEST_YEARLESS = len("september 30")
_DATE_FUNCTIONS = (exp.Date, exp.TsOrDsToTimestamp, exp.TsOrDsToDate, exp.Year, exp.Month)


def fixes(match: Match) -> Iterator[Fix]:
    column = match.column
    if match.is_like and _ISO_YEAR.fullmatch(match.pattern) and match.is_dead and column.holds_dates:
        yield from _in_year(match, match.pattern[:4])
    wanted = read_date(match.text, bool(column.is_month_first))
    if wanted is None or column.is_numeric or not match.is_dead:
        return
    cells = _cells_on(wanted, column)
    if not cells and column.is_month_first is None and wanted.day <= 12:
        cells = _cells_on(wanted._replace(month=wanted.day, day=wanted.month), column)
    if not cells:
        return
    # A date that is spelt right, but followed by a time, is a matter for `partial`.
    cost = Cost.SURE if match.text.lower() in cells[0].lower() else Cost.DATE
    message = missed(match, cells, phrase("sql-date-format.why"))
    fix = match_fix(DOC, match, cells, cost, message, advice=_describe(column, cells[0]))
    yield replace(fix, evidence=_doubt(column))


def _in_year(match: Match, year: str) -> Iterator[Fix]:
    if cells := [cell for cell in match.column.distinct if year in cell]:
        message = missed(match, cells, phrase("sql-date-format.year"))
        advice = _describe(match.column, cells[0])
        yield match_fix(DOC, match, cells, Cost.DATE, message, advice=advice, edits=match.searching_for([year]))


def _describe(column: Cells, cell: str) -> Phrase:
    return phrase("sql-date-format.describe", column=column.name, cell=shown(cell))


def _cells_on(wanted: Date, column: Cells) -> list[str]:
    day, year = str(wanted.day or ""), str(wanted.year)[2:]
    likely = (cell for cell in column.distinct if day in cell and (year in cell or len(cell) <= _LONGEST_YEARLESS))
    dates = ((cell, read_date(cell, bool(column.is_month_first))) for cell in likely)
    return [cell for cell, date in dates if date and wanted.covers(date)]


def _doubt(column: Cells) -> tuple[Phrase, ...]:
    return (phrase("sql-date-format.doubt", column=column.name),) if column.is_month_first is None else ()


def column_fixes(query: SqlQuery, replay: Replay) -> Iterator[Fix]:
    """Ranges, ordering and date functions, which all need YYYY-MM-DD."""
    for column in replay.columns_in(query):
        nodes = replay.uses_of(column, query)
        uses = [node for node in nodes if _needs_order(node)]
        if uses and column.holds_dates:
            compared = [node for node in nodes if isinstance(consumer_of(node), RANGES)]
            if fix := _ordering_fix(column, uses, compared):
                yield fix


def _needs_order(node: SqlNode) -> bool:
    parent = node.parent
    is_function = isinstance(parent, exp.Anonymous) and parent.name.lower() in ("julianday", "datetime")
    return is_function or isinstance(parent, (*RANGES, exp.Ordered, *_DATE_FUNCTIONS))


def _iso_template(column: Cells) -> str | None:
    """SQL that respells the column's dates, with a NUL where the column goes."""
    if all(_FIXED_WIDTH.match(cell) or not read_date(cell) for cell in column.sample):
        month, day = (1, 4) if column.is_month_first else (4, 1)
        return f"(SUBSTR(\0, 7, 4) || '-' || SUBSTR(\0, {month}, 2) || '-' || SUBSTR(\0, {day}, 2))"
    if all(_YEAR_FIRST.match(cell) or not read_date(cell) for cell in column.sample):
        return "REPLACE(REPLACE(\0, '/', '-'), '.', '-')"
    if len(column.distinct) > _MOST_MAPPED or not all(date.year for date in column.dates.values()):
        return None
    pairs = (f"WHEN {to_sql(exp.Literal.string(cell))} THEN '{date.iso}'" for cell, date in column.dates.items())
    return f"CASE \0 {' '.join(pairs)} END"


def _ordering_fix(column: Cells, uses: list[exp.Column], compared: list[exp.Column]) -> Fix | None:
    """`compared` are the uses that a subquery hands to a range."""
    ranges: list[SqlNode] = [node.parent for node in uses if isinstance(node.parent, RANGES)]
    bounds = [side for node in ranges for side in node.iter_expressions() if side.is_string]
    edits: list[Edit] = []
    # One bound that can be read only one way settles the others.
    slashed = [bound.name for bound in bounds if re.match(r"\d\d?[/-]", bound.name)]
    is_month_first = month_comes_first(slashed) if slashed else None
    is_doubtful = bool(slashed) and is_month_first is None
    for bound in bounds:
        date = read_date(bound.name, bool(column.is_month_first if is_month_first is None else is_month_first))
        if date is None or not (date.year and date.day):
            return None
        if not _ISO.match(bound.name):
            edits.append((bound, exp.Literal.string(date.iso)))
    example = next(cell for cell in column.sample if read_date(cell))
    template = "" if _ISO.match(example) else _iso_template(column)
    if template is None or not (template or edits):
        return None
    if template:
        edits += [(node, sqlglot.parse_one(template.replace("\0", to_sql(node)), "sqlite")) for node in uses + compared]
    why = (
        phrase("sql-date-format.compared-with", bound=shown(bounds[0].name))
        if bounds
        else phrase("sql-date-format.compared")
    )
    return Fix(
        doc=DOC,
        cost=Cost.DATE,
        edits=tuple(edits),
        message=sentences(phrase("sql-date-format.look-like", **located(column, [example])), why),
        advice=DOC.text("advice") if template else phrase("sql-date-format.write-iso"),
        column=column.name,
        evidence=(phrase("sql-date-format.doubt-in-query"),) if is_doubtful and not template else _doubt(column),
        is_repair=not template.startswith("CASE") or len(column.dates) <= MAX_LISTED,
    )
