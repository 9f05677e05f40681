"""Moves a sub-agent's spans under the call that ran it, where only their times link them."""

from bisect import bisect_right
from math import inf

from tracetui.readers.spans.assembly.shaping.tree import SpanNode, descend
from tracetui.text.likeness import gist

# Langfuse rounds times to milliseconds.
_SLACK = 0.002
_PARALLEL_CALLS = 16
_MAX_LEVELS = 100


def adopt_sub_agents(roots: list[SpanNode]) -> list[SpanNode]:
    """Returns the roots that remain."""
    nodes = descend(roots)
    hosts = sorted((node for node in nodes if node.meaning.kind == "tool"), key=lambda node: node.start)
    starts = [host.start for host in hosts]
    idle = {host for host in hosts if not any(child.holds_work for child in host.children)}
    first_model = _first_model_calls(nodes)
    strays = (node for node in nodes if node.holds_work and (node.orphan is node or node.meaning.kind == "agent"))
    for node in sorted(strays, key=lambda node: node.start):
        after = bisect_right(starts, node.start + _SLACK)
        around = [
            host
            for host in hosts[max(after - _PARALLEL_CALLS, 0) : after]
            if _is_during(node, host)
            and _may_have_run(host, node, host in idle, first_model)
            and _are_apart(host, node)
        ]
        if around:
            host = min(around, key=lambda host: (not _is_named_after(host, node), _length(host)))
            node.move_under(host)
            first_model[host] = min(first_model[host], first_model[node])
    for node in nodes:
        node.children = [child for child in node.children if child.parent is node]
    return [root for root in roots if root.parent is None]


def _first_model_calls(nodes: list[SpanNode]) -> dict[SpanNode, float]:
    """When the first model call at or below each node began."""
    times: dict[SpanNode, float] = {}
    for node in reversed(nodes):
        times[node] = min((node.start if node.meaning.kind == "llm" else inf, *map(times.__getitem__, node.children)))
    return times


def _may_have_run(host: SpanNode, node: SpanNode, is_idle: bool, first_model: dict[SpanNode, float]) -> bool:
    if node.orphan is node and node.span.trace_id == host.span.trace_id:
        # A call that starts before any model call inside the host, or has the same parent, is only parallel.
        has_own_model = node.meaning.kind != "tool" and first_model[node] < inf
        if has_own_model or (first_model[host] < node.start and node.span.parent_id != host.span.parent_id):
            return True
    fills_it = _length(node) >= _length(host) / 2 > _SLACK * 4
    return is_idle and node.meaning.kind != "tool" and (fills_it or _is_named_after(host, node))


def _is_during(node: SpanNode, host: SpanNode) -> bool:
    return node.start < host.end and node.end <= host.end + _SLACK and _length(node) <= _length(host) + _SLACK


def _is_named_after(host: SpanNode, node: SpanNode) -> bool:
    return (
        node.meaning.kind == "agent" and bool(node.meaning.name) and gist(node.meaning.name) in gist(host.meaning.name)
    )


def _are_apart(one: SpanNode, other: SpanNode) -> bool:
    """Whether neither is inside the other. Too deep to tell counts as no."""
    for lower, upper in ((one, other), (other, one)):
        above: SpanNode | None = lower
        for _ in range(_MAX_LEVELS):
            if above is None or above is upper:
                break
            above = above.parent
        if above is not None:
            return False
    return True


def _length(node: SpanNode) -> float:
    return node.end - node.start
