"""Sample queries that stand in prose, as in a prompt."""

import re
from collections.abc import Iterator

import sqlglot
from sqlglot import exp

from tracetui.tables.sql.schema import TABLE_NAME

_QUERY = re.compile(rf"\bSELECT\b[^`;»]{{1,500}}?\bFROM {TABLE_NAME}\b[^`;»]{{0,500}}", re.IGNORECASE)


def sample_columns(line: str) -> Iterator[str]:
    """What a column is compared with may be a placeholder, and is passed over."""
    for sql in _QUERY.findall(line):
        try:
            query = sqlglot.parse_one(sql.rstrip(". "), "sqlite")
        except (sqlglot.errors.SqlglotError, RecursionError):
            continue
        aliases = {alias.alias for alias in query.find_all(exp.Alias)}
        for column in query.find_all(exp.Column):
            is_value = isinstance(column.parent, exp.Predicate) and column.arg_key != "this"
            if not is_value and column.name not in aliases:
                yield column.name
