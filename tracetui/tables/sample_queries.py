"""Sample queries that stand in prose, as in a prompt."""

import re
from collections.abc import Iterator

from sqlglot import exp

from tracetui.tables.sql.parsing import parse, unknown_columns
from tracetui.tables.sql.schema import TABLE_NAME

_QUERY = re.compile(rf"\bSELECT\b[^`;»]{{1,500}}?\bFROM {TABLE_NAME}\b[^`;»]{{0,500}}", re.IGNORECASE)


def sample_columns(line: str) -> Iterator[str]:
    """What a column is compared with may be a placeholder, and is passed over."""
    for sql in _QUERY.findall(line):
        for column in unknown_columns(tree, ()) if (tree := parse(sql.rstrip(". "))) else ():
            if column.arg_key == "this" or not isinstance(column.parent, exp.Predicate):
                yield column.name
