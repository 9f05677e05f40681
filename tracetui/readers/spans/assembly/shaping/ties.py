"""Orders the steps whose times are equal, as they are in a store that keeps whole seconds, by what led to what."""

from collections import Counter
from collections.abc import Hashable, Iterable
from itertools import groupby

from tracetui.model import ChatMessage
from tracetui.readers.spans.assembly.shaping.tree import SpanNode
from tracetui.readers.spans.payloads import tool_arguments
from tracetui.text.likeness import gist, signature, squeezed


def untied(steps: list[SpanNode]) -> list[SpanNode]:
    """Takes steps in time order. One that nothing links to the others keeps its place."""
    groups = [list(group) for _, group in groupby(steps, key=lambda node: (node.start, node.end))]
    if len(groups) == len(steps):
        return steps
    ranks = _CausalOrder(steps).ranks
    ordered: list[SpanNode] = []
    for group in groups:
        linked = iter(sorted((node for node in group if node in ranks), key=ranks.__getitem__))
        ordered += (next(linked) if node in ranks else node for node in group)
    return ordered


def reply_key(message: ChatMessage) -> Hashable:
    if message.calls:
        return message.calls[-1].name, signature(message.calls[-1].arguments)
    return squeezed(message.text)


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
                self._authors.setdefault(reply_key(reply), []).append(node)
        for node in steps:
            if (meaning := node.meaning).kind == "tool":
                arguments = None if meaning.input is None else signature(tool_arguments(meaning.input))
                for key in (meaning.call_id, (gist(meaning.name), arguments)):
                    self._runs.setdefault(key, []).append(node)
        for node in model_calls:
            self._add(node)

    def _add(self, node: SpanNode) -> None:
        prompt, repeats = node.meaning.prompt, Counter[Hashable]()
        for index, message in enumerate(prompt):
            if message.role == "assistant":
                authors = self._authors.get(reply_key(message), ())
                self._rank_first(author for author in authors if len(author.meaning.prompt) <= index)
                self._add_runs(message, repeats)
        self._rank_first([node])
        for message in node.meaning.response:
            self._add_runs(message, repeats)

    def _add_runs(self, message: ChatMessage, repeats: Counter[Hashable]) -> None:
        for call in message.calls:
            name, arguments = gist(call.name), signature(call.arguments)
            repeats[request := (call.call_id, name, arguments)] += 1
            if (request, repeats[request]) not in self._requests:
                self._requests.add((request, repeats[request]))
                keys = (call.call_id or None, (name, arguments), (name, None))
                self._rank_first(run for key in keys for run in self._runs.get(key, ()))

    def _rank_first(self, nodes: Iterable[SpanNode]) -> None:
        if first := next((node for node in nodes if node not in self.ranks), None):
            self.ranks[first] = len(self.ranks)
