"""The text of every table finding, in the manual's order."""

from tracetui.tables.causes import hygiene
from tracetui.tables.causes.clauses import aggregate, conflict, empty, pre_query, syntax
from tracetui.tables.causes.formats import date_format, text_number
from tracetui.tables.causes.joins import one_to_many, wrong_key
from tracetui.tables.causes.names import ambiguous, outer_column, unknown_column, unknown_table
from tracetui.tables.causes.outcomes import breadth, mismatch, not_run
from tracetui.tables.causes.traps import arbitrary_row, division, nulls, sheet_rows
from tracetui.tables.causes.values import absent, customer_words, letter_case, partial, typo, whitespace, wrong_column

DOCS = (
    letter_case.DOC,
    partial.DOC,
    whitespace.DOC,
    typo.DOC,
    customer_words.DOC,
    date_format.DOC,
    text_number.DOC,
    wrong_column.DOC,
    absent.DOC,
    conflict.DOC,
    unknown_table.DOC,
    unknown_column.DOC,
    unknown_column.OTHER_TABLE,
    ambiguous.DOC,
    aggregate.DOC,
    wrong_key.DOC,
    wrong_key.MISSING,
    empty.JOIN,
    one_to_many.INFLATED,
    one_to_many.MANY_SIDE,
    outer_column.DOC,
    nulls.NOT_IN,
    nulls.FIRST,
    division.DOC,
    arbitrary_row.BARE,
    arbitrary_row.FIRST_ROW,
    arbitrary_row.TIE,
    sheet_rows.TOTAL,
    sheet_rows.ERROR_CELL,
    syntax.DOC,
    pre_query.DOC,
    empty.DOC,
    breadth.CUT_OFF,
    breadth.TOO_MANY,
    breadth.BROAD,
    mismatch.DOC,
    mismatch.FIXED,
    not_run.WRITE,
    not_run.REFUSED,
    not_run.UNREADABLE,
    *hygiene.DOCS,
)
