"""The text of every table finding, in the manual's order."""

from tracetui.tables.causes import hygiene
from tracetui.tables.causes.clauses import conflict, empty, pre_query, syntax, unknown_column
from tracetui.tables.causes.formats import date_format, text_number
from tracetui.tables.causes.outcomes import breadth, mismatch, not_run
from tracetui.tables.causes.values import absent, letter_case, partial, typo, whitespace, wrong_column

DOCS = (
    letter_case.DOC,
    partial.DOC,
    whitespace.DOC,
    typo.DOC,
    date_format.DOC,
    text_number.DOC,
    wrong_column.DOC,
    absent.DOC,
    conflict.DOC,
    unknown_column.DOC,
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
