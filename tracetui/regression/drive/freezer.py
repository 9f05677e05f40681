"""Answering an agent's tool calls from a case's fixtures, inside the agent's own process."""

import inspect
import json
import os
import re
import threading
from collections.abc import Callable, Iterator
from functools import partial, wraps
from itertools import product
from pathlib import Path
from typing import Any, NoReturn, TypeAlias, TypeVar, cast

from rapidfuzz.fuzz import token_sort_ratio

from tracetui.model import Value, as_text
from tracetui.regression.casefile.matchers import argument_faults
from tracetui.regression.expectations.relative_dates import respelled

REFUSED_STATUS = 3

_Function = TypeVar("_Function", bound=Callable[..., Any])
_Fixture: TypeAlias = dict[str, Value]
_DAY = re.compile(r"\d{4}-\d\d-\d\d")


class ToolError(Exception):
    """What a frozen tool raises for an error fixture, and for a call that has no fixture."""


class Freezer:
    """Made from the request that `protocol.py` writes. It notes each call in the file that the request names."""

    def __init__(self, request: dict[str, Value]) -> None:
        self.input: list[str] = request["input"]
        """The user's messages, one for each turn."""
        self._request = request
        self._served: set[int] = set()
        self._lock = threading.RLock()

    def tool(self, function: _Function, name: str = "") -> _Function:
        """The function with its body replaced by the fixtures, unless it is live. It serves as a decorator."""
        name = name or function.__name__
        if self.lets_run(name):
            return function

        def frozen(*args: Any, **kwargs: Any) -> Value:
            signature = inspect.signature(function)
            given = signature.bind(*args, **kwargs).arguments
            for parameter in signature.parameters.values():
                given |= given.pop(parameter.name, {}) if parameter.kind is parameter.VAR_KEYWORD else {}
            return self.answer(name, given)

        async def awaited(*args: Any, **kwargs: Any) -> Value:
            return frozen(*args, **kwargs)

        return cast(_Function, wraps(function)(awaited if inspect.iscoroutinefunction(function) else frozen))

    def answer(self, tool: str, arguments: dict[str, Value]) -> Value:
        """The fixture's result. Raises `ToolError` if it holds an error, or if there is none."""
        return self.fixture_for(tool, arguments)["result"]

    def fixture_for(self, tool: str, arguments: dict[str, Value]) -> _Fixture:
        arguments = json.loads(json.dumps(arguments, default=str))
        with self._lock:
            fitting = self._fitting(tool, arguments) or self._fitting_on_another_day(tool, arguments)
            if not fitting:
                self._note("blocked", tool, arguments=arguments)
                raise ToolError(f"The call to {tool} was blocked: the test has no result for these arguments.")
            number = self._next_of(_nearest(fitting, arguments))
            self._served.add(number)
            self._note("served", tool)
        if error := fitting[number]["error"]:
            raise ToolError(error)
        # An agent may change what it is given.
        copied: _Fixture = json.loads(json.dumps(fitting[number]))
        return copied

    def lets_run(self, tool: str, *, is_sub_agent: bool = False) -> bool:
        """A sub-agent that the framework itself starts may run, since its tools are frozen in turn."""
        return (is_sub_agent or tool in self._request["live"]) and tool not in self._request["overridden"]

    def refuse_unless_live(self, tool: str, why: str) -> None:
        if not self.lets_run(tool):
            self.refuse(why, tool)

    def refuse(self, why: str, name: str, cause: str = "") -> NoReturn:
        """Ends the process, because a framework would catch an exception and go on."""
        self._note("refused", name, why=why, cause=cause)
        os._exit(REFUSED_STATUS)

    def _note(self, event: str, tool: str, **details: Value) -> None:
        with self._lock, Path(self._request["report_file"]).open("a", encoding="ascii") as report:
            report.write(json.dumps({"event": event, "tool": tool, **details}) + "\n")

    def _fitting(
        self, tool: str, arguments: dict[str, Value], change: Callable[[_Fixture], _Fixture] = dict
    ) -> dict[int, _Fixture]:
        own = ((n, change(fixture)) for n, fixture in enumerate(self._request["fixtures"]) if fixture["tool"] == tool)
        fitting = {
            number: fixture
            for number, fixture in own
            if any(not argument_faults(tool, wanted, arguments, lambda _: []) for wanted in fixture["fits"])
        }
        return {number: fixture for number, fixture in fitting.items() if fixture["overrides"]} or fitting

    def _fitting_on_another_day(self, tool: str, arguments: dict[str, Value]) -> dict[int, _Fixture]:
        """Only the trace shows which day the agent takes for today, so a relative date is left to the judge."""
        moves = product(self._request["relative_dates"], _DAY.findall(as_text(arguments)))
        found = (self._fitting(tool, arguments, partial(respelled, dates={old: new})) for old, new in moves)
        return next(filter(None, found), {})

    def _next_of(self, numbers: list[int]) -> int:
        """Equal calls get their results in order, but one that followed an action waits for that action."""
        current = max((number for number in numbers if number in self._served), default=None)
        later = (number for number in numbers if current is None or number > current)
        due = [number for number in later if all(self._actions_made(current or numbers[0], number))]
        after_an_action = [number for number in due if list(self._actions_made(current or numbers[0], number))]
        return next(iter(after_an_action or due), current or numbers[0])

    def _actions_made(self, first: int, last: int) -> Iterator[bool]:
        fixtures = self._request["fixtures"]
        return (number in self._served for number in range(first + 1, last) if fixtures[number]["is_action"])


def _nearest(fitting: dict[int, _Fixture], arguments: dict[str, Value]) -> list[int]:
    """Those that were recorded with the arguments most like these: two searches may differ only in their words."""
    best = max(fitting.values(), key=lambda fixture: token_sort_ratio(_text(fixture["arguments"]), _text(arguments)))
    return [number for number, fixture in fitting.items() if fixture["arguments"] == best["arguments"]]


def _text(arguments: Value) -> str:
    return " ".join(re.findall(r"\w+", json.dumps(arguments, ensure_ascii=False).casefold()))
