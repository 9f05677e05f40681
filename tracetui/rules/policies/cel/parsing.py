"""Parsing an expression, and finding the mistakes that show without any data."""

import re
from collections.abc import Collection
from difflib import get_close_matches
from functools import lru_cache
from typing import Any

from celpy.celparser import CELParseError, CELParser
from celpy.evaluation import celstr
from lark import Tree

from tracetui.locale import Phrase, phrase, sentences
from tracetui.model import one_line
from tracetui.model.files import InputError
from tracetui.rules.policies.cel.functions import CALLABLE, FUNCTIONS, MACROS
from tracetui.rules.policies.scope import VARIABLES
from tracetui.text.patterns import UserPattern

LONGEST = 4000
DEEPEST = 60
RESERVED = frozenset({*VARIABLES, *CALLABLE, *MACROS, "bool", "bytes", "list", "null_type", "type", "uint"})

Node = Tree[Any]

_OPERATIONS = ("expr", "conditionalor", "conditionaland", "relation", "addition", "multiplication", "unary", "member")
_OPERANDS = ("member_dot", "member_dot_arg", "member_index", "primary")
# The library's lexer takes time that doubles with each backslash of a string that is never closed.
_CLOSED = re.compile(
    r"""//.*|("{3}|'{3})(?:\\[\s\S]|(?!\1)[^\\])*+\1|"""
    r"""(?!"{3}|'{3})(["'])(?:\\.|(?!\2)[^\\\n])*+\2|["']"""
)


class Mistake(InputError):
    def __init__(self, cause: Phrase | str, line: int = 1) -> None:
        super().__init__(cause)
        self.line = line
        """Within the expression, from 1."""


def validate(source: str, terms: Collection[str]) -> None:
    """Raises `Mistake`."""
    _check(parsed(source), frozenset({*VARIABLES, *terms}))


@lru_cache(maxsize=1024)
def parsed(source: str) -> Node:
    """Each operation and operand stands in a `member` node, where the evaluator keeps its watch."""
    if len(source) > LONGEST:
        raise Mistake(phrase("cel.too-long", limit=LONGEST))
    for match in _CLOSED.finditer(source):
        if len(match[0]) == 1:
            raise Mistake(phrase("cel.open-quote"), source.count("\n", 0, match.start()) + 1)
    try:
        return _shortened(CELParser().parse(source), 0)
    except CELParseError as error:
        line = max(error.line or 1, 1)
        rest = source.split("\n")[line - 1][(error.column or 1) - 1 :]
        if getattr(getattr(error.__context__, "token", None), "type", "") == "$END":
            raise Mistake(phrase("cel.unfinished"), line) from None
        is_foreign = re.match(r"(?i)=(?!=)|(?:and|or|not)\b|[&|]", rest)
        hint = phrase("cel.operators") if is_foreign else None
        raise Mistake(sentences(phrase("cel.syntax", text=one_line(rest, 30)), hint), line) from None


def _shortened(node: Node, depth: int) -> Node:
    """The grammar puts eight nodes above every operand, and the interpreter would visit each."""
    while node.data in _OPERATIONS and len(node.children) == 1:
        node = node.children[0]
    is_watched = node.data in _OPERATIONS or node.data in _OPERANDS
    if depth > DEEPEST:
        raise Mistake(phrase("cel.too-deep", limit=DEEPEST))
    node.children = [_shortened(each, depth + is_watched) if isinstance(each, Tree) else each for each in node.children]
    return Tree("member", [node], node.meta) if is_watched else node


def _check(node: Node, names: frozenset[str]) -> None:
    parts = [each for each in node.children if isinstance(each, Tree)]
    if node.data in ("member_object", "dot_ident", "dot_ident_arg"):
        raise Mistake(phrase("cel.no-objects"), node.meta.line)
    if node.data == "ident" and node.children[0] not in names:
        raise _unknown(node.children[0], names, is_function=False)
    if node.data in ("ident_arg", "member_dot_arg"):
        is_method = node.data == "member_dot_arg"
        name: Any = node.children[is_method]
        arguments = parts[-1].children if len(parts) > is_method else []
        if is_method and name in MACROS:
            if len(arguments) != 2 or not (variable := _only(arguments[0], "ident")):
                raise Mistake(phrase("cel.macro", name=str(name)), name.line)
            _check(parts[0], names)
            return _check(arguments[1], names | {variable})
        if name not in CALLABLE:
            raise _unknown(name, CALLABLE | MACROS, is_function=True)
        _check_literal(name, arguments)
    for part in parts:
        _check(part, names)
    return None


def _check_literal(function: Any, arguments: list[Node]) -> None:
    literal = _only(arguments[-1], "literal") if arguments else None
    if not (literal and literal.type.endswith("STRING_LIT")):
        return
    text = literal[1:-1]
    try:
        text = str(celstr(literal))
        if function == "matches":
            UserPattern(text)
        elif function in ("duration", "timestamp"):
            FUNCTIONS[function](text)
    except InputError as error:
        raise Mistake(error.cause, function.line) from None
    except (ValueError, OverflowError):
        key = f"cel.bad-{function}" if function in ("duration", "timestamp") else "cel.syntax"
        raise Mistake(phrase(key, text=text), function.line) from None


def _only(node: Node, kind: str) -> Any:
    """The token of an operand that is just a name, or just a literal."""
    inner = node.children[0]
    return inner.children[0].children[0] if inner.data == "primary" and inner.children[0].data == kind else None


def _unknown(name: Any, known: Collection[str], *, is_function: bool) -> Mistake:
    close = get_close_matches(name, sorted(known), n=1)
    hint = phrase("config.did-you-mean", name=close[0]) if close else phrase("cel.known", names=sorted(known))
    unknown = phrase("cel.unknown-function" if is_function else "cel.unknown-name", name=str(name))
    return Mistake(sentences(unknown, hint), name.line)
