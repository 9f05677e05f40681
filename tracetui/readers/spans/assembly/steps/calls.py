"""Counts each call once, though it shows in a response, in a tool's span and in every later prompt."""

from collections import Counter, deque
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field

from tracetui.model import CallRequest, CallResult, Value
from tracetui.readers.chat import pseudo_tools
from tracetui.readers.spans.assembly.shaping.tree import SpanNode
from tracetui.readers.spans.payloads import tool_arguments, tool_result
from tracetui.text.likeness import gist, signature

# Shorter ids, such as `call_0`, are used again and again.
_UNIQUE_ID_LENGTH = 20


@dataclass(slots=True, eq=False)
class LedgerCall:
    name: str
    arguments: dict[str, Value] | None
    """None if they were not recorded."""
    call_id: str = ""
    malformed: str = ""
    asked_by: SpanNode | None = None
    """The model call whose response has it."""
    run: SpanNode | None = None
    """The span of its execution."""
    result: CallResult | None = None
    raw: Value = None
    is_requested: bool = False
    is_in_history: bool = False
    """Whether a prompt has repeated it under its own id."""
    work: list[SpanNode] = field(default_factory=list)
    """Spans that must be its sub-agent's, though no span of its own holds them."""
    leads_to: tuple[str, str] | None = None
    """The voice nodes between which it moved the conversation."""
    was_paused: bool = False
    """Whether the run stopped for a person's decision while it waited. They may have changed its arguments."""
    may_be_rejected: bool = False
    """Whether they rejected some of the waiting calls. It is one of those unless it was then run."""


_Queues = dict[Hashable, deque[LedgerCall]]


class Ledger:
    def __init__(self) -> None:
        self._known: dict[Hashable, list[LedgerCall]] = {}
        self._waiting: _Queues = {}
        self._unrequested: _Queues = {}
        self._runs: dict[tuple[str, str], LedgerCall] = {}
        self._unanswered: deque[LedgerCall] = deque()
        self._batch_is_stale = False

    @property
    def awaited(self) -> LedgerCall | None:
        """The first call of the latest response that has neither run nor been answered."""
        return self._awaiting(("any",))

    def begin_response(self) -> None:
        self._batch_is_stale = True

    def pause(self) -> None:
        for call in self._waiting.get("any", ()):
            call.was_paused = not call.result

    def reject(self) -> None:
        for call in self._waiting.get("any", ()):
            call.may_be_rejected = call.was_paused

    def request(self, request: CallRequest, asked_by: SpanNode, raw: Value) -> LedgerCall | None:
        """A call in a response. None if its span came first."""
        self._drop_stale_batch()
        early = self._runs.get((request.call_id, gist(request.name))) if request.call_id else None
        call = early if early and not early.is_requested else LedgerCall(request.name, None)
        self._register(call, request, raw)
        call.asked_by = asked_by
        if call is early:
            return None
        for key in (*_run_keys(call.call_id, call.name, call.arguments), "any"):
            self._await(key, call)
        if agent := pseudo_tools.named_agent(call.name):
            self._await(("handoff", gist(agent)), call)
            self._await(("handoff",), call)
        self._unanswered.append(call)
        return call

    def run(self, node: SpanNode) -> LedgerCall | None:
        """A tool's span. None if the call is already known."""
        meaning = node.meaning
        arguments = None if meaning.input is None else tool_arguments(meaning.input, meaning.parameters)
        result = None if meaning.output is None else tool_result(meaning.output)
        call_id = meaning.call_id or (result.call_id if result else "")
        keys = _run_keys(call_id, meaning.name, arguments)
        known = self._awaiting(keys)
        twin = self._runs.get((call_id, gist(meaning.name)))
        if twin and (call_id or not known) and _is_same_run(twin, node, arguments):
            twin.result = twin.result or result
            return None
        if twin and result and not known and _awaited_approval(twin, arguments):
            twin.run, twin.result = node, result
            return None
        call = known or LedgerCall(meaning.name, arguments, call_id)
        call.run, call.result = node, result
        if arguments and (call.was_paused or not call.arguments):
            call.arguments = arguments
        self._runs[call_id, gist(meaning.name)] = call
        if known:
            return None
        for key in keys:
            self._unrequested.setdefault(key, deque()).append(call)
        self._drop_stale_batch()
        self._unanswered.append(call)
        return call

    def hand_off(self, node: SpanNode) -> LedgerCall | None:
        """A handoff's span. None if the call that asked for it is known."""
        # The tool can be given any name.
        if known := self._awaiting((("handoff", gist(node.meaning.name)), ("handoff",), "any")):
            known.run = node
            return None
        call = LedgerCall("", None, run=node)
        self._unrequested.setdefault(("handoff",), deque()).append(call)
        return call

    def recall(self, request: CallRequest, raw: Value, repeats: Counter[Hashable]) -> tuple[LedgerCall, bool]:
        """A call in a prompt, and whether it is news. `repeats` counts the calls earlier in that prompt."""
        with_id, without_id, id_alone = _history_keys(request)
        repeats.update((with_id, without_id))
        if request.call_id and (same := self._known.get(with_id, [])[repeats[with_id] - 1 : repeats[with_id]]):
            same[0].is_in_history = True
            return same[0], False
        if len(request.call_id) >= _UNIQUE_ID_LENGTH and repeats[with_id] == 1 and id_alone in self._known:
            return self._known[id_alone][-1], False
        # The ids in a prompt may be stand-ins.
        same = self._known.get(without_id, [])[repeats[without_id] - 1 : repeats[without_id]]
        if same and not (request.call_id and same[0].is_in_history):
            return same[0], False
        keys = _run_keys(request.call_id, request.name, request.arguments)
        if pseudo_tools.named_agent(request.name):
            keys.append(("handoff",))
        ran = _first_open(self._unrequested, keys, lambda call: call.is_requested)
        call = ran or LedgerCall(request.name, None)
        self._register(call, request, raw)
        call.is_in_history = bool(request.call_id)
        return call, ran is None

    def answer_latest(self, result: CallResult) -> bool:
        """For a result whose call the prompt does not repeat. False if no call awaits one."""
        if result.call_id and (same := self._known.get(result.call_id)):
            answer(same[-1], result)
            return True
        while self._unanswered:
            call = self._unanswered.popleft()
            if not pseudo_tools.is_final_answer(call.name):
                answer(call, result)
                return True
        return False

    def _drop_stale_batch(self) -> None:
        if self._batch_is_stale:
            self._batch_is_stale = False
            self._unanswered.clear()
            self._waiting.pop("any", None)

    def _await(self, key: Hashable, call: LedgerCall) -> None:
        calls = self._waiting.setdefault(key, deque())
        # A request that was never run must not take the span of a later one like it.
        earlier, asker = calls[-1].asked_by if calls else None, call.asked_by
        if earlier and asker and earlier is not asker and earlier.end <= asker.start:
            calls.clear()
        calls.append(call)

    def _awaiting(self, keys: Iterable[Hashable]) -> LedgerCall | None:
        return _first_open(self._waiting, keys, lambda call: call.run or call.result)

    def _register(self, call: LedgerCall, request: CallRequest, raw: Value) -> None:
        call.name, call.arguments = request.name, request.arguments or call.arguments or {}
        call.call_id, call.malformed = request.call_id or call.call_id, request.malformed
        call.raw, call.is_requested = raw, True
        for key in (*_history_keys(request), request.call_id):
            self._known.setdefault(key, []).append(call)


class CallBatch:
    """The calls of one message or a run of them, which the results after it answer."""

    def __init__(self) -> None:
        self._calls: _Queues = {}
        self._answered: set[LedgerCall] = set()

    def add(self, request: CallRequest, call: LedgerCall) -> None:
        if self._answered:
            self._answered.clear()
            self._calls.clear()
        for key in (("id", request.call_id), ("name", request.name), "any"):
            self._calls.setdefault(key, deque()).append(call)

    def answer(self, result: CallResult) -> bool:
        keys: list[Hashable] = [("id", result.call_id)] if result.call_id else []
        if result.name or not result.call_id:
            keys.append(("name", result.name) if result.name else "any")
        if call := _first_open(self._calls, (*keys, ("id", "")), self._answered.__contains__):
            self._answered.add(call)
            answer(call, result)
        return call is not None


def _first_open(
    queues: _Queues, keys: Iterable[Hashable], is_done: Callable[[LedgerCall], object]
) -> LedgerCall | None:
    """Under the first key that has one. A call is queued under several, so it may have been dealt with already."""
    for key in keys:
        calls = queues.get(key)
        while calls and is_done(calls[0]):
            calls.popleft()
        if calls:
            return calls[0]
    return None


def answer(call: LedgerCall, result: CallResult) -> None:
    """What the tool's own span recorded comes first, unless that is only an empty shell."""
    if call.result is None or call.result.value in (None, {}):
        call.result = result


def _is_same_run(call: LedgerCall, node: SpanNode, arguments: dict[str, Value] | None) -> bool:
    """A second instrumentation, or an event of the same call, has a span of another name during it."""
    if not call.run or node.start >= call.run.end or call.run.span.name == node.span.name:
        return False
    return bool(node.meaning.call_id) or not arguments or arguments == call.arguments


def _awaited_approval(call: LedgerCall, arguments: dict[str, Value] | None) -> bool:
    """The Agents SDK writes a span with no outcome when it asks for approval, and another when the tool runs."""
    has_outcome = call.result or not call.run or call.run.span.failure
    return call.is_requested and not has_outcome and call.arguments == arguments


def _run_keys(call_id: str, name: str, arguments: dict[str, Value] | None) -> list[Hashable]:
    """The ways to match a span with a request, surest first."""
    keys: list[Hashable] = [("id", call_id)] if call_id else []
    if arguments:
        keys.append(("call", gist(name), signature(arguments)))
    keys.append(("name", gist(name)))
    if arguments:
        keys.append(("arguments", signature(arguments)))
    return keys


def _history_keys(request: CallRequest) -> tuple[Hashable, Hashable, Hashable]:
    arguments = signature(request.arguments)
    return (request.call_id, request.name, arguments), (request.name, arguments), ("id", request.call_id, request.name)
