"""One spelling for all the ways of writing a query."""

from collections.abc import Hashable
from functools import lru_cache

from sqlglot import exp

from tracetui.analysis.sql_text import QUOTED
from tracetui.tables.sql.parsing import SqlNode, SqlQuery, conjuncts, parse

_MIRRORED: dict[type[SqlNode], type[SqlNode]] = {exp.LT: exp.GT, exp.LTE: exp.GTE}


@lru_cache(maxsize=1024)
def canonical(sql: str) -> Hashable:
    tree = parse(sql)
    if tree is None:
        return tuple(QUOTED.findall(sql)), tuple(QUOTED.sub(" ? ", sql).rstrip("; \n").lower().split())
    names = [column.name for column in tree.find_all(exp.Column) if not column.this.args.get("quoted")]
    return _shape(SqlQuery.read(sql, names).tree)


def _shape(node: object) -> Hashable:
    if isinstance(node, list):
        return tuple(map(_shape, node))
    if not isinstance(node, SqlNode):
        return str(node).lower()
    if isinstance(node, exp.Paren):
        return _shape(node.this)
    if isinstance(node, exp.Literal):
        return node.is_string, node.name
    if isinstance(node, exp.Identifier):
        return node.name.lower()
    if isinstance(node, exp.And | exp.Or):
        return node.key, frozenset(map(_shape, conjuncts(node, type(node))))
    if isinstance(node, exp.EQ | exp.NEQ) and not isinstance(node.parent, exp.Update):
        return node.key, frozenset((_shape(node.this), _shape(node.expression)))
    if isinstance(node, exp.In) and node.expressions:
        return node.key, _shape(node.this), frozenset(map(_shape, node.expressions))
    if type(node) in _MIRRORED:
        return _shape(_MIRRORED[type(node)](this=node.expression.copy(), expression=node.this.copy()))
    return node.key, frozenset((key, _shape(value)) for key, value in node.args.items() if value)
