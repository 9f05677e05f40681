"""What can be told about SQL without parsing it."""

import re

from tracetui.model import ToolCall, Value
from tracetui.text.words import wording

_OPENING = 4000
_CHECKER = wording("SQL_CHECKER")
_SQL_KEYS = {"sql", "sqlquery", "querysql", "sqlstatement", "sqltext"}
_NAME = r"""(?!(?:the|a|an|my|our|your|this|these)\s)(?:[\w.]++|"[^"]++"|`[^`]++`|\[[^\]]++\])++"""
_ALIAS = r"(?:\s+as)?(?:\s+\w+)?"
_CLAUSE = (
    r"(?:(?:where|order|group|having|limit|join|inner|left|cross|union)\b"
    r"|(?:right|full|natural)\s+(?:\w+\s+){0,2}join\b|(?:except|intersect)\s+select\b)"
)
_LEAD = r"(?:\s|\(|```(?:sql)?|--[^\n]*+|/\*(?>.*?\*/))*+"
_WRITE = (
    rf"(?:insert|replace)\s+(?:or\s+\w+\s+)?into\s|update\s+(?:or\s+\w+\s+)?{_NAME}(?:\s+as)?(?:\s+\w+)?\s+set\s"
    rf"|delete\s+from\s+{_NAME}|merge\s+into\s|(?:drop|alter|truncate)\s+(?:table|view|index)\s"
    r"|create\s+(?:\w+\s+)?(?:table|view|index|trigger)\s+(?:if\s+not\s+exists\s+)?\S+\s*(?:\(|as\s|on\s)"
)
# Strict enough that a request in prose ("select a seat from the list") is not taken for a query.
_STATEMENT = re.compile(
    rf"{_LEAD}(?:select\b.*?\bfrom\s*+(?:\(|{_NAME}(?:\s*+(?:;|```|$)"
    rf"|(?>{_ALIAS}\s*+,\s*+{_NAME}){{0,20}}{_ALIAS}\s+{_CLAUSE}))"
    r"|select\s+(?:distinct\s+)?(?:[^\W\d]\w*+\.[\w*]++\s*+(?:,|as\s|from\s)|(?:count|sum|avg|min|max)\(|\(\s*+select\s)"
    rf"|select\s+\*|with\s+(?:recursive\s+)?\w+\s*+(?:\([^)]*+\))?\s*+as\s*+\(|{_WRITE})",
    re.IGNORECASE | re.DOTALL,
)
QUOTED = re.compile(r"""'(?:[^']++|'')*+'|"(?:[^"]++|"")*+"|`[^`]++`|\[[^\]\[]*+\]|--[^\n]*+|/\*.*?(?:\*/|$)""", re.S)
_CHANGE = re.compile(
    r"(?:^|[;()])\s*+(?:insert\s+(?:into|or)|replace\s+into|merge\s+into|delete\s+from|update\s[^;()]{0,200}?\sset"
    r"|(?:drop|alter|create)\s+(?:\w+\s+)?(?:table|view|index|trigger|database|schema)|truncate\s+\w+)\b",
    re.IGNORECASE,
)


def sql_of(call: ToolCall) -> str | None:
    """The query among the call's arguments, if it has one."""
    return _sql_in(call.arguments, depth=2)


def runs_query(call: ToolCall) -> bool:
    """False for a tool that only looks a query over, such as LangChain's `sql_db_query_checker`."""
    is_echo = isinstance(call.result, str) and call.result.strip("; \n") == (sql_of(call) or "").strip("; \n")
    return not is_echo and not _CHECKER.search(call.name)


def _sql_in(arguments: dict[str, Value], depth: int) -> str | None:
    for key, value in arguments.items():
        if isinstance(value, str):
            is_named = str(key).lower().replace("_", "") in _SQL_KEYS and value.strip()
            if is_named or _STATEMENT.match(value, 0, _OPENING):
                return value
        elif isinstance(value, dict) and depth and (sql := _sql_in(value, depth - 1)):
            return sql
    return None


def is_write(sql: str) -> bool:
    """Whether any statement in the text would change a table."""
    return _CHANGE.search(QUOTED.sub(" ", sql.strip().removeprefix("```sql"))) is not None


def quoted_name(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
