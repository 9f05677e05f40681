"""Working a condition out, within limits of time and size, and noting the values that decided it."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Any, NamedTuple

from celpy import celtypes
from celpy.adapter import json_to_cel
from celpy.evaluation import Activation, CELEvalError, Evaluator

from tracetui.locale import Phrase, phrase
from tracetui.model import Value, fleeting, one_line
from tracetui.model.files import InputError
from tracetui.rules.policies.cel.functions import FUNCTIONS, plain, time_functions
from tracetui.rules.policies.cel.parsing import Node, parsed
from tracetui.rules.policies.scope import NotRecorded, Scope

LIMIT_SECONDS = 1.0
LARGEST = 10**6
"""Items and characters in one value that an expression makes."""

# What each use adds to an expression's time, so that one which always runs out costs a second once, and then little.
_ALLOWANCE_SECONDS = 0.02
_LOGIC = ("expr", "conditionalor", "conditionaland", "relation", "unary")
_MAKES_VALUES = ("primary", "addition", "member_dot_arg")

_seconds_left: dict[str, float] = {}


class TooCostly(Exception):
    """Whether it holds is not known."""


class Outcome(NamedTuple):
    holds: bool | None
    """None if the data that would decide it is missing."""
    values: dict[str, Value]
    """By the part of the expression that gave them."""
    lack: Phrase | None = None


def evaluate(source: str, scope: Scope, terms: Mapping[str, str]) -> Outcome:
    """Raises `TooCostly`, and `InputError` for a pattern that is too slow."""
    left = min(LIMIT_SECONDS, _seconds_left.get(source, LIMIT_SECONDS) + _ALLOWANCE_SECONDS)
    parsed(source)
    work = _Work(scope, terms, time.thread_time() + left)
    try:
        value = work.value_of(source)
    except (TooCostly, RecursionError, MemoryError):
        fleeting.note()
        raise TooCostly from None
    finally:
        _seconds_left[source] = max(0, work.deadline - time.thread_time())
    if isinstance(plain(value), bool):
        return Outcome(bool(value), work.values)
    return Outcome(None, {}, work.lacks[0] if work.lacks else phrase("cel.not-a-condition", part=one_line(source, 80)))


@dataclass
class _Work:
    scope: Scope
    terms: Mapping[str, str]
    deadline: float
    values: dict[str, Value] = field(default_factory=dict)
    lacks: list[Phrase] = field(default_factory=list)
    """Why parts have no value, in order. Those that turn out not to matter are taken off again."""
    _named: dict[str, Value] = field(default_factory=dict)

    def value_of(self, source: str) -> Value:
        history = {name: partial(self._earlier, getattr(self.scope, name)) for name in ("last", "calls")}
        tree, now = parsed(source), self.scope.now
        times = time_functions((now and now.tzinfo) or UTC)
        return _Watched(tree, Activation(functions=FUNCTIONS | times | history), self, source).visit(tree)

    def named(self, name: str) -> Value:
        """A variable or a term. One without a value is worked out anew, to say again what it lacks."""
        if name in self._named:
            return self._named[name]
        value = self.value_of(self.terms[name]) if name in self.terms else json_to_cel(self.scope.variable(name))
        if not isinstance(value, CELEvalError):
            self._named[name] = value
        return value

    def _earlier(self, find: Callable[..., Value], *arguments: Value) -> Value:
        return json_to_cel(find(*map(plain, arguments)))


class _Watched(Evaluator):
    def __init__(self, tree: Node, activation: Activation, work: _Work, source: str, *, in_loop: bool = False) -> None:
        super().__init__(tree, activation)
        self._work, self._source, self._in_loop = work, source, in_loop

    def sub_evaluator(self, ast: Node) -> Evaluator:
        return _Watched(ast, self.activation, self._work, self._source, in_loop=True)

    def ident_value(self, name: str, root_scope: bool = False) -> Any:
        try:
            return super().ident_value(name)
        except KeyError:
            return self._work.named(name)

    def member(self, tree: Node) -> Any:
        work, node = self._work, tree.children[0]
        if time.thread_time() > work.deadline:
            raise TooCostly
        known = len(work.lacks)
        try:
            value = self.visit(node)
        except NotRecorded as error:
            value = CELEvalError()
            work.lacks.append(error.args[0])
        except (TooCostly, InputError, RecursionError, MemoryError):
            raise
        except Exception:  # the library lets many kinds through, for values of the wrong type
            value = CELEvalError()
        if isinstance(value, CELEvalError):
            if len(work.lacks) == known:
                is_field = node.data in ("member_dot", "member_index")
                work.lacks.append(phrase("cel.no-field" if is_field else "cel.wrong-types", part=self._text(node)))
            return value
        del work.lacks[known:]
        if node.data in _MAKES_VALUES and _is_too_large(value):
            raise TooCostly
        return _typed(value)

    def conditionalor(self, tree: Node) -> Any:
        return self._decided_by(True, tree)

    def conditionaland(self, tree: Node) -> Any:
        return self._decided_by(False, tree)

    def relation(self, tree: Node) -> Any:
        sides = tree.children[0].children[0], tree.children[1]
        left, right = (self._noted(side) for side in sides)
        sign = self._source[sides[0].meta.end_pos : tree.children[0].meta.end_pos].split("\n")[-1].strip()
        return FUNCTIONS[f"_{sign}_"](left, right)

    def build_ss_macro_eval(self, child: Node) -> Callable[[Value], Any]:
        """Notes the first item that lets an `all` down."""
        test = super().build_ss_macro_eval(child)
        name = self._text(child.children[2].children[0])

        def noted(item: Value) -> Value:
            if plain(value := test(item)) is False:
                self._work.values.setdefault(name, plain(item))
            return value

        return noted if child.children[1] == "all" and not self._in_loop else test

    def _decided_by(self, decisive: bool, tree: Node) -> Value:
        """As in CEL, one side can decide though the other has no value. The library would always work out both."""
        values = []
        for side in tree.children:
            values.append(value := self._noted(side))
            if plain(value) is decisive:
                return value
        return values[0] if all(isinstance(plain(value), bool) for value in values) else CELEvalError()

    def _noted(self, side: Node) -> Value:
        value, node = self.visit(side), side.children[0]
        is_written_out = node.data == "primary" and node.children[0].data not in ("ident", "ident_arg")
        text = self._text(node)
        is_plain = node.data in _LOGIC or is_written_out or text.startswith("duration(")
        if not (self._in_loop or is_plain or isinstance(value, CELEvalError)):
            self._work.values[text] = str(value) if isinstance(value, datetime) else _shown(value)
        return value

    def _text(self, node: Node) -> str:
        return one_line(self._source[node.meta.start_pos : node.meta.end_pos], 100)


def _shown(value: Value) -> Value:
    return f"{value.total_seconds() / 3600:.1f}h" if isinstance(value, timedelta) else plain(value)


def _typed(value: Value) -> Value:
    """Some of the library's functions give a plain value, which its operators then refuse."""
    return json_to_cel(value) if type(value) in (bool, int, str) else value


def _is_too_large(value: Value) -> bool:
    """A list that holds another twice, forty times over, takes no room, and forever to compare."""
    size, pending = 0, [value]
    while pending and size <= LARGEST:
        item = pending.pop()
        size += len(item) if isinstance(item, str | bytes | list | dict) else 0
        if isinstance(item, list | dict):
            pending += [*item, *item.values()] if isinstance(item, celtypes.MapType) else item
    return size > LARGEST
