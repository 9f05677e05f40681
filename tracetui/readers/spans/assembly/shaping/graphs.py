"""LangGraph's agents and pauses. A paused node is run again from its start, in a trace of its own."""

from tracetui.readers.spans.assembly.shaping.tree import SpanNode, descend

_UNNAMED_GRAPH = "LangGraph"
_MODEL_NODES = ("model", "agent")


def name_agents(nodes: list[SpanNode]) -> None:
    """A prebuilt agent is a graph around a model's node. One with no name has that of the node that it fills."""
    for node in nodes:
        if node.meaning.graph_node in _MODEL_NODES and (graph := node.parent) and not graph.meaning.kind:
            above = graph.parent.meaning.graph_node if graph.parent else ""
            if name := above if graph.span.name == _UNNAMED_GRAPH else graph.span.name:
                graph.meaning.kind, graph.meaning.name = "agent", name


def is_pause(node: SpanNode) -> bool:
    """Whether the run paused in this very span, and not in one below it."""
    return bool(node.meaning.pause) and not any(child.meaning.pause for child in node.children)


def resumes(later: list[SpanNode], earlier: list[SpanNode]) -> bool:
    """Takes the roots of two traces."""
    paused = {node.meaning.task for node in descend(earlier) if node.meaning.pause and node.meaning.task}
    return bool(paused) and any(node.meaning.task in paused for node in descend(later))


def join_resumed(traces: list[list[SpanNode]]) -> None:
    """Takes each trace's roots. A call that was paused and then run again becomes the one call that it is."""
    paused: dict[str, list[SpanNode]] = {}
    for roots in traces:
        nodes = descend(roots)
        if any(node.meaning.task in paused for node in nodes):
            for node in nodes:
                _resume(node, paused)
        for node in nodes:
            if node.meaning.pause and node.meaning.task:
                paused.setdefault(node.meaning.task, []).append(node)


def _resume(node: SpanNode, paused: dict[str, list[SpanNode]]) -> None:
    node.is_resumed = True
    earlier = paused.get(node.meaning.task, [])
    first = next((each for each in earlier if _is_same_call(each, node)), None)
    if not first:
        return
    earlier.remove(first)
    # The model's request is answered by the later span, which takes over what a sub-agent did before the pause.
    first.meaning.kind, first.meaning.pause = "plumbing", first.meaning.pause if is_pause(first) else ""
    for child in first.children:
        child.parent = node
    node.children[:0], first.children = first.children, []


def _is_same_call(first: SpanNode, second: SpanNode) -> bool:
    one, other = first.meaning, second.meaning
    return one.kind == other.kind == "tool" and (one.name, one.input) == (other.name, other.input)
