"""What happened at one level of a dialogue, in time order. Wrappers dissolve, leaving only what they state."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from tracetui.readers.chat import pseudo_tools
from tracetui.readers.span import HEADER_ID
from tracetui.readers.spans.assembly.shaping.folding import STEP_KINDS
from tracetui.readers.spans.assembly.shaping.graphs import is_pause
from tracetui.readers.spans.assembly.shaping.ties import untied
from tracetui.readers.spans.assembly.shaping.tree import SpanNode, descend
from tracetui.readers.spans.assembly.statements import StatedAnswer, StatedQuestion, answer_in, question_in
from tracetui.readers.spans.vocabularies.langgraph import command_in


class Moment(NamedTuple):
    what: Literal["question", "step", "plumbing", "failure", "pause", "resume", "answer"]
    node: SpanNode
    question: StatedQuestion | None = None
    answer: StatedAnswer | None = None


class _Extent(NamedTuple):
    """A child may start before its parent, or end after it."""

    first_start: float
    last_start: float
    end: float


def encloses(node: SpanNode) -> bool:
    """Whether what is below it is a level of its own. What is below a handoff carries the conversation on."""
    meaning = node.meaning
    if meaning.kind != "tool":
        return meaning.kind == "guardrail"
    below = (each.meaning for child in node.children for each in (child, *child.children))
    is_handoff = any(each.kind == "agent" and pseudo_tools.is_handoff_to(meaning.name, each.name) for each in below)
    return not is_handoff and meaning.name not in pseudo_tools.TRANSFER_TOOLS


def is_outermost(node: SpanNode) -> bool:
    return node.parent is None or node.parent.span.id == HEADER_ID


def timeline(roots: list[SpanNode], *, is_inner: bool, is_flat: bool = False) -> list[Moment]:
    """`is_flat` takes in the levels below too."""
    nodes = descend(roots, None if is_flat else encloses)
    extents = _extents(nodes)
    has_model = any(node.meaning.kind == "llm" for node in nodes)
    # Where the work is linked to its roots, a root without any is only a step on the way.
    linked = {node.span.trace_id for node in nodes if node.meaning.kind in STEP_KINDS and not node.orphan}
    placed: list[tuple[tuple[float, ...], Moment]] = []
    asked: set[SpanNode | None] = set()
    answered: set[SpanNode | None] = set()
    folded: set[SpanNode | None] = set()
    for order, node in enumerate(nodes):
        kind, extent = node.meaning.kind, extents[node]
        may_state = _may_state(node, linked, is_inner=is_inner, has_model=has_model) and node.parent not in folded
        may_ask = may_state and node.parent not in asked and not node.is_resumed
        question = question_in(node.meaning.input) if may_ask else None
        answer = answer_in(node.meaning.output) if may_state and node.parent not in answered else None
        if node.parent in asked or (question and not question.is_guess):
            asked.add(node)
        if node.parent in answered or (answer and not answer.is_data):
            answered.add(node)
        if question:
            placed.append(((extent.first_start, 0, order), Moment("question", node, question=question)))
        if answer:
            placed.append((_closing(extent, order), Moment("answer", node, answer=answer)))
        if is_pause(node):
            placed.append((_closing(extent, order), Moment("pause", node)))
        if node.is_resumed and command_in(node.meaning.input):
            placed.append(((extent.first_start, 0, order), Moment("resume", node)))
        if kind in STEP_KINDS:
            placed.append(((node.start, 1, _length(node), order), Moment("step", node)))
        elif not node.holds_work and not question and not answer:
            folded.add(node)
            if node.parent not in folded:
                placed.append(((node.start, 1, 0, order), Moment("plumbing", node)))
    for order, node in _unexplained_failures(nodes):
        placed.append((_closing(extents[node], order), Moment("failure", node)))
    return _in_order(placed, nodes)


def _in_order(placed: list[tuple[tuple[float, ...], Moment]], nodes: list[SpanNode]) -> list[Moment]:
    """By time, then by trace: `nodes` has the traces in the order of the conversation."""
    turns = {trace_id: turn for turn, trace_id in enumerate(dict.fromkeys(node.span.trace_id for node in nodes))}
    placed.sort(key=lambda pair: (pair[0][0], turns[pair[1].node.span.trace_id], pair[0]))
    steps = iter(untied([moment.node for _, moment in placed if moment.what == "step"]))
    return [Moment("step", next(steps)) if moment.what == "step" else moment for _, moment in placed]


def _may_state(node: SpanNode, linked: set[str], *, is_inner: bool, has_model: bool) -> bool:
    """Whether its input and output can be the conversation's, rather than those of some step on the way."""
    if node.meaning.kind not in ("", "wrapper"):
        # Some instrumentations call any step with "agent" in its name an agent.
        return node.meaning.kind == "agent" and (node.holds_work or not has_model or is_outermost(node))
    if is_inner:
        return has_model and node.holds_work
    is_root = is_outermost(node) and not node.orphan and node.span.trace_id not in linked
    return node.holds_work or is_root or node.meaning.kind == "wrapper"


def _extents(nodes: list[SpanNode]) -> dict[SpanNode, _Extent]:
    extents: dict[SpanNode, _Extent] = {}
    for node in reversed(nodes):
        below = [extents[child] for child in node.children if child in extents]
        extents[node] = _Extent(
            min(filter(None, (node.start, *(extent.first_start for extent in below))), default=0.0),
            max((node.start, *(extent.last_start for extent in below))),
            max((node.end, *(extent.end for extent in below))),
        )
    return extents


def _length(node: SpanNode) -> float:
    """Of two steps that start together, one that took no time came first, unless it is the other's tool."""
    is_child = node.parent and node.parent.meaning.kind in STEP_KINDS and node.parent.start == node.start
    return max(node.end, node.parent.end) if node.parent and is_child else node.end


def _closing(extent: _Extent, order: int) -> tuple[float, ...]:
    """After all that it holds, but before whatever starts as it ends."""
    return extent.end, -1 if extent.end > extent.last_start else 2, -order


def _unexplained_failures(nodes: list[SpanNode]) -> Iterator[tuple[int, SpanNode]]:
    """An exception marks every span that it passes through; calls show their own errors."""
    errors_below: dict[SpanNode | None, set[str]] = {}
    for order, node in reversed(list(enumerate(nodes))):
        error, below = node.meaning.error, errors_below.pop(node, set())
        if error is not None:
            is_repeat = any(not error or (known and (known in error or error in known)) for known in below)
            if node.meaning.kind not in ("llm", "tool") and not is_repeat:
                yield order, node
            below = {error}
        if below:
            # The last one to fail is the one that was passed up, and children come last first here.
            errors_below.setdefault(node.parent, below)
