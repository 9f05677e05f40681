"""Orders the steps whose times are equal, as they are in a store that keeps whole seconds, by what led to what."""

from collections import Counter
from collections.abc import Hashable, Iterable
from itertools import groupby

from tracetui.model import CallRequest, ChatMessage
from tracetui.readers.spans.assembly.shaping.tree import SpanNode
from tracetui.readers.spans.payloads import tool_arguments
from tracetui.text.likeness import gist, signature, squeezed


def untied(steps: list[SpanNode]) -> list[SpanNode]:
    """Takes steps in time order. One that nothing links to the others keeps its place."""
    groups = [list(group) for _, group in groupby(steps, key=_moment)]
    if len(groups) == len(steps):
        return steps
    ranks: dict[SpanNode, float] = dict(_CausalOrder(steps).ranks)
    # No prompt tells of a handoff's span or of speech, but they follow the model call beside them.
    latest = {node.parent: rank for node, rank in ranks.items()}
    for node in steps:
        if node.meaning.kind in ("handoff", "spoken") and node.parent and node.parent in latest:
            ranks[node] = latest[node.parent] + 0.5
    ordered: list[SpanNode] = []
    for group in groups:
        linked = iter(sorted((node for node in group if node in ranks), key=ranks.__getitem__))
        ordered += (next(linked) if node in ranks else node for node in group)
    return ordered


def _moment(node: SpanNode) -> tuple[float, float]:
    """Of two steps that began in one whole second, either may end first."""
    return node.start, node.end if node.start % 1 else 0


def is_retold(message: ChatMessage) -> bool:
    """After a handoff, ADK replays the earlier agent's work as the user's words."""
    return message.text.startswith("For context:")


def reply_key(message: ChatMessage) -> Hashable:
    if message.calls:
        return _call_key(message.calls[-1])
    return squeezed(message.text)


def _call_key(call: CallRequest) -> Hashable:
    return call.name, signature(call.arguments)


class _CausalOrder:
    """A model call comes after those whose replies its prompt repeats, and a tool right after its request."""

    def __init__(self, steps: list[SpanNode]) -> None:
        self.ranks: dict[SpanNode, int] = {}
        self._requests: set[Hashable] = set()
        self._runs: dict[Hashable, list[SpanNode]] = {}
        self._authors: dict[Hashable, list[SpanNode]] = {}
        model_calls = [node for node in steps if node.meaning.kind == "llm"]
        for node in sorted(model_calls, key=lambda node: len(node.meaning.prompt)):
            for reply in node.meaning.response:
                # A prompt may repeat parallel calls as a message each.
                for key in map(_call_key, reply.calls) if reply.calls else [reply_key(reply)]:
                    self._authors.setdefault(key, []).append(node)
        for node in steps:
            if (meaning := node.meaning).kind == "tool":
                arguments = None if meaning.input is None else signature(tool_arguments(meaning.input))
                for key in (meaning.call_id, (gist(meaning.name), arguments)):
                    self._runs.setdefault(key, []).append(node)
        for _, turn in groupby(model_calls, key=lambda node: (node.start, node.span.trace_id)):
            for node in sorted(turn, key=lambda node: sum(map(is_retold, node.meaning.prompt))):
                self._add(node)

    def _add(self, node: SpanNode) -> None:
        repeats = Counter[Hashable]()
        for index, message in enumerate(node.meaning.prompt):
            if message.role != "assistant":
                continue
            if authors := self._authors.get(reply_key(message)):
                self._rank_first(author for author in authors if len(author.meaning.prompt) <= index)
                continue
            # No response has these calls, and every later prompt repeats them.
            for call in message.calls:
                repeats[request := (call.call_id, _call_key(call))] += 1
                if (request, repeats[request]) not in self._requests:
                    self._requests.add((request, repeats[request]))
                    self._rank_run(call)
        self._rank_first([node])

    def _rank_run(self, call: CallRequest) -> None:
        keys = (call.call_id or None, (gist(call.name), signature(call.arguments)), (gist(call.name), None))
        self._rank_first(run for key in keys for run in self._runs.get(key, ()))

    def _rank_first(self, nodes: Iterable[SpanNode]) -> None:
        if first := next((node for node in nodes if node not in self.ranks), None):
            self.ranks[first] = len(self.ranks)
            for reply in first.meaning.response:
                for call in reply.calls:
                    self._rank_run(call)
