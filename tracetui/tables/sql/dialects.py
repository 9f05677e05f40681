"""The spellings of other databases, in SQLite's words."""

from collections.abc import Iterator

from sqlglot import exp

from tracetui.tables.sql.parsing import SqlNode, parse, to_sql

PRODUCTS = {"postgres": "PostgreSQL", "tsql": "SQL Server", "mysql": "MySQL"}
_PARTS = {"year": "%Y", "month": "%m", "day": "%d", "hour": "%H", "minute": "%M"}
_UNITS = (*_PARTS, "second")


def translations(sql: str) -> Iterator[tuple[str, str]]:
    """The query as each product that can read it would mean it, with that product's name."""
    for dialect, product in PRODUCTS.items():
        if tree := parse(sql, dialect):
            tree = tree.copy()
            for node in reversed(list(tree.dfs())):
                if node.parent and (new := _respelt(node)):
                    node.replace(new)
            yield to_sql(tree), product


def _respelt(node: SqlNode) -> SqlNode | None:
    """What sqlglot leaves as it is, though SQLite has no such thing."""
    if isinstance(node, exp.Table) and node.db.lower() != "information_schema":
        node.set("db", None)
        node.set("catalog", None)
    elif isinstance(node, exp.Column):
        node.set("db", None)
    elif isinstance(node, exp.Select) and (source := node.args.get("from_")) and source.name.lower() == "dual":
        node.set("from_", None)
    elif isinstance(node, exp.Left):
        return _call("SUBSTR", node.this, exp.Literal.number(1), node.expression)
    elif isinstance(node, exp.Right):
        return _call("SUBSTR", node.this, exp.Neg(this=exp.paren(node.expression)))
    elif (type(node), type(node.args.get("expression"))) in ((exp.EQ, exp.Any), (exp.NEQ, exp.All)):
        within = exp.In(this=node.this, query=exp.Subquery(this=node.expression.this.unnest()))
        return within if isinstance(node, exp.EQ) else exp.Not(this=within)
    return _date_respelt(node)


def _date_respelt(node: SqlNode) -> SqlNode | None:
    if isinstance(node, exp.Anonymous) and node.name.lower() == "now":
        return exp.CurrentTimestamp()
    if isinstance(node, exp.Extract) and node.name.lower() in _PARTS:
        return _part(node.name.lower(), node.expression)
    if node.key in _PARTS:
        return _part(node.key, node.this)
    if isinstance(node, exp.Add | exp.Sub) and isinstance(node.expression, exp.Interval):
        return _shifted(node.this, node.expression, isinstance(node, exp.Sub))
    if isinstance(node, exp.DateAdd | exp.DateSub):
        return _shifted(node.this, exp.Interval(this=node.expression, unit=node.unit), isinstance(node, exp.DateSub))
    return None


def _part(unit: str, date: SqlNode) -> SqlNode:
    return exp.cast(_call("STRFTIME", exp.Literal.string(_PARTS[unit]), date), "INT")


def _shifted(date: SqlNode, interval: exp.Interval, is_back: bool) -> SqlNode | None:
    unit = interval.text("unit").lower().removesuffix("s")
    if unit not in _UNITS or not interval.name.isdecimal():
        return None
    has_time = isinstance(date, exp.CurrentTimestamp) or unit in _UNITS[3:]
    step = exp.Literal.string(f"{'-' if is_back else '+'}{interval.name} {unit}")
    return _call("DATETIME" if has_time else "DATE", date, step)


def _call(name: str, *arguments: SqlNode) -> SqlNode:
    return exp.Anonymous(this=name, expressions=list(arguments))
