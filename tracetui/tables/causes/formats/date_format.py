"""The query spells a date or a time one way and the table another."""

import re
from collections.abc import Iterator

import sqlglot
from sqlglot import exp

from tracetui.locale import Phrase, phrase, sentences
from tracetui.model import RuleDoc, Severity
from tracetui.tables.causes.fix import Cost, Fix, finding, match_fix, missed
from tracetui.tables.causes.matches import MAX_LISTED, Match
from tracetui.tables.causes.quoting import located, shown
from tracetui.tables.load.cells import Cells
from tracetui.tables.sql.parsing import RANGES, Edit, SqlNode, consumer_of, to_sql
from tracetui.tables.suvvy_settings import Platform
from tracetui.text.dates import Date, month_comes_first, read_date

DOC = RuleDoc("sql-date-format", Severity.ERROR, fixed_in="table")
_ISO = re.compile(r"\d{4}-\d\d-\d\d")
_ISO_YEAR = re.compile(r"\d{4}-?%")
_FIXED_WIDTH = re.compile(r"\d\d[./-]\d\d[./-]\d{4}")
_YEAR_FIRST = re.compile(r"\d{4}[./-]\d\d[./-]\d\d")
_STORED_TIME = re.compile(r"(?:[01]?\d|2[0-3]):[0-5]\d")
_WRITTEN_TIME = re.compile(r"(\d\d?)[:.-](\d\d)(?::00)?")
_MOST_MAPPED = 200
_LONGEST_YEARLESS = len("september 30")
_DATE_FUNCTIONS = (exp.Date, exp.TsOrDsToTimestamp, exp.TsOrDsToDate, exp.Year, exp.Month)


def date_fixes(match: Match) -> Iterator[Fix]:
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
    yield match_fix(DOC, match, cells, cost, message, _doubt(column), advice=_describe(column, cells[0]))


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


def _doubt(column: Cells) -> Phrase | None:
    return phrase("sql-date-format.doubt", column=column.name) if column.is_month_first is None else None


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


def dates_in_order(column: Cells, nodes: list[exp.Column], _: Platform) -> Iterator[Fix]:
    """Ranges, ordering and date functions, which all need YYYY-MM-DD."""
    uses = list(filter(_needs_order, nodes))
    if not uses or not column.holds_dates:
        return
    ranges: list[SqlNode] = [node.parent for node in uses if isinstance(node.parent, RANGES)]
    bounds = [side for node in ranges for side in node.iter_expressions() if side.is_string]
    edits: list[Edit] = []
    # One bound that can be read only one way settles the others.
    slashed = [bound.name for bound in bounds if re.match(r"\d\d?[/-]", bound.name)]
    is_month_first = month_comes_first(slashed) if slashed else None
    for bound in bounds:
        date = read_date(bound.name, bool(column.is_month_first if is_month_first is None else is_month_first))
        if date is None or not (date.year and date.day):
            return
        if not _ISO.match(bound.name):
            edits.append((bound, exp.Literal.string(date.iso)))
    example = next(cell for cell in column.sample if read_date(cell))
    template = "" if _ISO.match(example) else _iso_template(column)
    if template is None or not (template or edits):
        return
    why, doubt, advice = phrase("sql-date-format.compared"), _doubt(column), None
    if bounds:
        why = phrase("sql-date-format.compared-with", bound=shown(bounds[0].name))
    if template:
        edits += _put_into(template, uses + [node for node in nodes if isinstance(consumer_of(node), RANGES)])
    else:
        advice = phrase("sql-date-format.write-iso")
        doubt = phrase("sql-date-format.doubt-in-query") if slashed and is_month_first is None else doubt
    message = sentences(phrase("sql-date-format.look-like", **located(column, [example])), why)
    is_repair = not template.startswith("CASE") or len(column.dates) <= MAX_LISTED
    yield Fix(finding(DOC, message, doubt, advice=advice, column=column.name), Cost.DATE, edits, is_repair=is_repair)


def _put_into(template: str, uses: list[exp.Column]) -> list[Edit]:
    return [(use, sqlglot.parse_one(template.replace("\0", to_sql(use)), "sqlite")) for use in uses]


def time_fixes(match: Match) -> Iterator[Fix]:
    wanted, column = _padded(match.text), match.column
    if wanted is None or not match.is_dead or not _holds_times(column):
        return
    if cells := [cell for cell in column.distinct if _padded(cell) == wanted]:
        message = missed(match, cells, phrase("sql-date-format.time"))
        advice = phrase("sql-date-format.describe-times", column=column.name, cell=shown(cells[0]))
        yield match_fix(DOC, match, cells, Cost.DATE, message, advice=advice)


def times_in_order(column: Cells, nodes: list[exp.Column], _: Platform) -> Iterator[Fix]:
    """Ranges and ordering, which need HH:MM on both sides."""
    uses = [node for node in nodes if isinstance(node.parent, (*RANGES, exp.Ordered))]
    sides = [side for use in uses if use.parent for side in use.parent.iter_expressions() if side is not use]
    if not (uses and _holds_times(column) and all(side.is_string and _padded(side.name) for side in sides)):
        return
    bounds = [side for side in sides if _padded(side.name) != side.name]
    edits: list[Edit] = [(bound, exp.Literal.string(_padded(bound.name))) for bound in bounds]
    if short := [cell for cell in column.distinct if _padded(cell) != cell]:
        edits += _put_into("SUBSTR('0' || \0, -5)", uses)
        message = phrase("sql-date-format.short-cell", **located(column, short))
    elif bounds:
        message = phrase("sql-date-format.short-bound", column=column.name, bound=shown(bounds[0].name))
    else:
        return
    yield Fix(finding(DOC, message, advice=phrase("sql-date-format.write-times"), column=column.name), Cost.DATE, edits)


def _padded(text: str) -> str | None:
    """`9.30` and `09:30:00` as `09:30`."""
    match = _WRITTEN_TIME.fullmatch(text)
    return f"{match[1]:0>2}:{match[2]}" if match else None


def _holds_times(column: Cells) -> bool:
    return not column.is_numeric and bool(column.distinct) and all(map(_STORED_TIME.fullmatch, column.distinct))
