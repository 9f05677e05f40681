"""A query as text and as a tree."""

import logging
import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, TypeAlias, TypeVar, cast

import sqlglot
from sqlglot import exp
from sqlglot.errors import SqlglotError

from tracetui.analysis.sql_text import QUOTED
from tracetui.tables.sql.engine import MAX_QUERY_LENGTH, is_bare_name

if TYPE_CHECKING:
    SqlNode: TypeAlias = exp.Expr
else:
    SqlNode = exp.Expression  # sqlglot has `Expr` only from version 30; every node is also one of these
Edit: TypeAlias = tuple[SqlNode, SqlNode | list[SqlNode]]
"""A node of a query, and what takes its place."""

_Node = TypeVar("_Node", bound=SqlNode)

MAX_DEPTH = 100
ROW_IDS = ("rowid", "oid", "_rowid_")
RANGES = (exp.GT, exp.GTE, exp.LT, exp.LTE, exp.Between)

# sqlglot logs what it cannot translate, which would scribble over the screen.
logging.getLogger("sqlglot").setLevel(logging.CRITICAL)

_OPERAND = r"""(?:[\w.]++|"(?:[^"]|"")*+")++"""
_NEGATION = re.compile(rf"{QUOTED.pattern}|\bNOT ({_OPERAND}) (IS|IN|LIKE|BETWEEN) ", re.DOTALL)


@dataclass(frozen=True, slots=True)
class SqlQuery:
    sql: str
    tree: SqlNode
    """One empty node if it cannot be parsed. Shared, so never changed in place."""

    @classmethod
    def read(cls, sql: str, columns: Collection[str]) -> "SqlQuery":
        """Parse it as SQLite does, to which a double-quoted word that names no column is a string."""
        tree = parse(sql) or exp.Command()
        strings = [node for node in unknown_columns(tree, columns) if _is_quoted_value(node, sql)]
        return cls(sql, edited(tree, [(node, exp.Literal.string(node.name)) for node in strings]) if strings else tree)

    def nodes(self) -> list[SqlNode]:
        """Every node, in reading order."""
        return list(self.tree.dfs())

    @property
    def is_ordered(self) -> bool:
        return self.tree.args.get("order") is not None

    def edit(self, edits: Iterable[Edit]) -> "SqlQuery":
        edits = list(edits)
        return query_of(edited(self.tree, edits)) if edits else self


def query_of(tree: SqlNode) -> SqlQuery:
    return SqlQuery(to_sql(tree), tree)


def replaced(node: SqlNode, new: SqlNode) -> SqlQuery:
    """The whole query, with `new` in the node's place."""
    return query_of(edited(node.root(), [(node, new)]))


@lru_cache(maxsize=256)
def parse(sql: str, dialect: str = "sqlite") -> SqlNode | None:
    """The tree of a single statement."""
    if len(sql) > MAX_QUERY_LENGTH:
        return None
    try:
        trees = [tree for tree in sqlglot.parse(sql, dialect) if tree and not isinstance(tree, exp.Semicolon)]
    except (SqlglotError, RecursionError, ValueError):
        return None
    if len(trees) != 1 or any(node.depth > MAX_DEPTH for node in trees[0].find_all(exp.Column, exp.Literal)):
        return None
    return trees[0]


def parse_any(sql: str) -> SqlNode | None:
    """Like `parse`, in the first of the common dialects that can read it."""
    return next(filter(None, (parse(sql, dialect) for dialect in ("sqlite", "postgres", "tsql", "mysql"))), None)


def to_sql(node: SqlNode) -> str:
    return _NEGATION.sub(_usual_negation, node.sql("sqlite", comments=False))


def _usual_negation(match: re.Match[str]) -> str:
    """sqlglot writes `NOT a IS NULL` where people wrote `a IS NOT NULL`."""
    operand, word = match.groups()
    if word is None:
        return match.group()
    return f"{operand} IS NOT " if word == "IS" else f"{operand} NOT {word} "


def edited(tree: SqlNode, edits: Iterable[Edit]) -> SqlNode:
    draft = Draft(tree)
    for node, new in edits:
        draft.replace(node, new)
    return draft.tree


class Draft:
    """A copy of a query to change, in which each node of the original has a twin."""

    def __init__(self, tree: SqlNode) -> None:
        self.tree = tree.copy()
        self._twins = {id(node): twin for node, twin in zip(tree.dfs(), self.tree.dfs(), strict=True)}

    def twin(self, node: _Node) -> _Node:
        return cast(_Node, self._twins[id(node)])

    def replace(self, node: SqlNode, new: SqlNode | list[SqlNode]) -> None:
        """An empty list takes one condition out of an AND."""
        twin = self.twin(node)
        if isinstance(new, list) and not new and isinstance(both := twin.parent, exp.And):
            both.replace(both.right if twin is both.left else both.left)
        elif twin is self.tree and not isinstance(new, list):
            self.tree = new.copy()
        else:
            twin.replace([item.copy() for item in new] if isinstance(new, list) else new.copy())

    def done(self) -> SqlQuery:
        return query_of(self.tree)


def identifier(name: str) -> exp.Identifier:
    return exp.Identifier(this=name, quoted=not is_bare_name(name))


def column_node(name: str, table: str = "") -> exp.Column:
    return exp.Column(this=identifier(name), table=identifier(table) if table else None)


def table_node(name: str, alias: str = "") -> exp.Table:
    is_renamed = alias not in ("", name)
    return exp.Table(this=identifier(name), alias=exp.TableAlias(this=identifier(alias)) if is_renamed else None)


def name_key(name: str) -> bytes:
    """SQLite ignores the case of Latin letters in names, and of no others."""
    return name.encode(errors="replace").lower()


def table_names(tree: SqlNode | None) -> list[str]:
    """The stored tables that the query reads."""
    if tree is None:
        return []
    own = {cte.alias.lower() for cte in tree.find_all(exp.CTE)}
    names = {table.name.lower(): table.name for table in tree.find_all(exp.Table) if table.name}
    return [name for key, name in names.items() if key not in own]


def tables_named(sql: str) -> list[str]:
    return table_names(parse_any(sql))


def only_table(sql: str) -> str | None:
    """The name of the one table that the query reads, if a table can have that name."""
    names = tables_named(sql)
    return names[0] if len(names) == 1 and re.fullmatch(r"(?i)(?!sqlite_)[\w .-]+", names[0]) else None


def unknown_columns(tree: SqlNode, columns: Collection[str]) -> list[exp.Column]:
    """The names that are neither among the columns nor defined by the query itself."""
    aliases = [a.alias for a in tree.find_all(exp.Alias) if not _only_renames_itself(a)]
    declared = [column.name for alias in tree.find_all(exp.TableAlias) for column in alias.columns]
    known = {name_key(name) for name in (*columns, *aliases, *declared, *ROW_IDS, "*")}
    return [node for node in tree.find_all(exp.Column, bfs=False) if name_key(node.name) not in known]


def _only_renames_itself(alias: exp.Alias) -> bool:
    return any(name_key(column.name) == name_key(alias.alias) for column in alias.find_all(exp.Column))


def _is_quoted_value(node: exp.Column, sql: str) -> bool:
    start = node.this.meta.get("start")
    if node.table or start is None or sql[start] != '"':
        return False
    parent = node.parent
    if isinstance(parent, exp.Lower | exp.Upper):
        return parent.arg_key == "expression"
    if isinstance(parent, exp.DPipe):
        return not any(character.isalpha() for character in node.name) or node.find_ancestor(exp.Like) is not None
    if isinstance(parent, exp.EQ) and node.arg_key == "this":
        return isinstance(parent.expression, exp.Column) and not parent.expression.this.args.get("quoted")
    return node.arg_key != "this" and isinstance(parent, exp.Predicate | exp.Func)


def conjuncts(condition: SqlNode, connector: type[SqlNode] = exp.And) -> list[SqlNode]:
    """The conditions that must all hold, or the operands of another connector."""
    condition = condition.unnest()
    if isinstance(condition, connector):
        return [*conjuncts(condition.this, connector), *conjuncts(condition.expression, connector)]
    return [condition]


def copied(nodes: Iterable[_Node]) -> list[_Node]:
    """For building another query: a node can stand in one tree only."""
    return [node.copy() for node in nodes]


def other_than(nodes: Iterable[_Node], gone: Collection[SqlNode]) -> list[_Node]:
    """By identity: `in` would also take out a node that merely reads the same."""
    return [node for node in nodes if not any(node is other for other in gone)]


def is_null(value: SqlNode) -> exp.Is:
    return value.is_(exp.Null())


def consumer_of(node: SqlNode) -> SqlNode | None:
    """If a subquery yields this node, the expression that uses the subquery."""
    select = node.parent
    return select.parent.parent if isinstance(select, exp.Select) and isinstance(select.parent, exp.Subquery) else None
