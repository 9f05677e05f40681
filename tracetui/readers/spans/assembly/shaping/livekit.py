"""LiveKit records what a model wrote apart from what the caller then heard, and one request as several spans."""

from dataclasses import replace

from tracetui.readers.spans.assembly.shaping.tree import SpanNode, descend
from tracetui.readers.spans.meaning import Meaning
from tracetui.readers.spans.vocabularies.livekit import VOCABULARY
from tracetui.readers.values import flag


def read_turns(nodes: list[SpanNode]) -> None:
    heard = {str(node.meaning.output) for node in nodes if node.meaning.kind == "heard"}
    for node in nodes:
        meaning = node.meaning
        if meaning.vocabulary != VOCABULARY:
            continue
        if meaning.kind == "llm" and node.span.name == "llm_node":
            _fold_attempts(node)
        elif meaning.kind == "turn":
            _add_speech(node, heard)
        elif flag(node.span.attributes.get("lk.function_tool.is_error")) and meaning.error is None:
            meaning.error = str(meaning.output or "")


def _fold_attempts(request: SpanNode) -> None:
    """Below it are adapters, retries and checks on whether a provider is back. The first to answer was used."""
    attempts = [node for node in descend(request.children) if node.meaning.kind == "llm"]
    answered = [node for node in attempts if node.meaning.error is None]
    if used := min(answered, key=lambda node: (node.span.name != "llm_request", node.end), default=None):
        outer, inner = request.meaning, used.meaning
        outer.model, outer.finish_reason, outer.token_parts = inner.model, inner.finish_reason, inner.token_parts
        outer.input_tokens, outer.output_tokens = inner.input_tokens, inner.output_tokens
        outer.response = outer.response or inner.response
    for node in attempts:
        node.meaning = Meaning(kind="plumbing", vocabulary=VOCABULARY, name=node.span.name, error=node.meaning.error)


def _add_speech(turn: SpanNode, heard: set[str]) -> None:
    meaning, span = turn.meaning, turn.span
    requests = [node for node in turn.children if node.span.name == "llm_node"]
    if meaning.output:
        # It has to follow the request, which it may overlap.
        start = max((node.start + (node.meaning.first_byte or 0) for node in requests), default=turn.start)
        spoken = Meaning(kind="spoken", vocabulary=VOCABULARY, output=meaning.output, interrupted=meaning.interrupted)
        spoken.first_byte = next(
            (node.meaning.first_byte for node in turn.children if node.span.name == "tts_node"), None
        )
        SpanNode(replace(span, id=f"{span.id}.spoken", start=start), spoken, start, turn.end).move_under(turn)
        return
    # A reply is written while the caller may still go on. If they do, it is never said.
    is_to_a_fragment = bool(heard and meaning.input) and str(meaning.input) not in heard
    has_acted = any(node.meaning.kind == "tool" for node in turn.children)
    for request in requests:
        request.is_unsaid = True
        request.meaning.is_aside = is_to_a_fragment and not has_acted
