"""A conversation's traces become a dialogue, with its details and what it leaves out."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from tracetui.locale import phrase
from tracetui.model import Dialogue, Event, LlmCall, Message, Step, ToolCall, Value, walk
from tracetui.readers.dograh.nodes import NAME_IN_SPAN
from tracetui.readers.span import HEADER_ID
from tracetui.readers.spans.assembly.shaping.adoption import adopt_sub_agents
from tracetui.readers.spans.assembly.shaping.folding import mark_work
from tracetui.readers.spans.assembly.shaping.graphs import join_resumed
from tracetui.readers.spans.assembly.shaping.tree import SpanNode, descend
from tracetui.readers.spans.assembly.steps.call_steps import Evidence
from tracetui.readers.spans.assembly.steps.scope import read_steps
from tracetui.readers.spans.assembly.trace import Trace
from tracetui.readers.spans.containers.langfuse import SCORES
from tracetui.readers.values import Record, fields_of, first_of, objects_in, parse_container, text_of, unquoted
from tracetui.text.likeness import gist
from tracetui.text.masking import without_credentials
from tracetui.text.masking.fields import kind_of_field

_DETAILS = {
    "conversation.id": "conversation",
    "langfuse.trace.name": "name",
    "langfuse.environment": "environment",
    "langfuse.release": "release",
    "langfuse.version": "version",
    "langfuse.trace.tags": "tags",
    "tag.tags": "tags",
}
_RESOURCE_DETAILS = {"service.name": "service", "service.version": "version", "deployment.environment": "environment"}
_CONTENT = re.compile(r"(?:inputs?|outputs?|prompts?|completions?|messages|arguments)$", re.IGNORECASE)
_GRAPH_STATE = ("langgraph_", "checkpoint_ns", "ls_integration", "lc_")
_METADATA_PREFIXES = ("tracetui.metadata.", "langfuse.trace.metadata.", "ai.telemetry.metadata.")


def build_dialogue(traces: list[Trace]) -> Dialogue:
    join_resumed([trace.roots for trace in traces])
    roots = adopt_sub_agents([root for trace in traces for root in trace.roots])
    mark_work(descend(roots))
    nodes = descend(roots)
    arrivals = sorted(
        (node.start, node.meaning.name) for node in nodes if node.meaning.kind == "agent" and node.meaning.name
    )
    has_tool_spans = any(node.meaning.kind == "tool" for node in nodes)
    steps = read_steps(roots, Evidence({gist(name): name for _, name in arrivals}, has_tool_spans, arrivals))
    calls = [step for step in steps if isinstance(step, LlmCall)]
    meta = _meta(traces)
    return Dialogue(
        id=traces[0].session or text_of(meta, "conversation") or traces[0].id,
        format=_format(nodes),
        steps=_with_something_to_see(steps),
        traces=tuple(trace.id for trace in traces),
        agent=arrivals[0][1] if arrivals else "",
        model=_commonest(call.model for call in calls),
        meta=meta,
        name_limit=NAME_IN_SPAN if any(node.meaning.is_voice for node in nodes) else None,
        gaps=tuple(_gaps(nodes, steps)),
        unread=sum(map(_is_unread, nodes)),
    )


def _is_unread(node: SpanNode) -> bool:
    """It has content under names that no vocabulary knows. A span without any, such as an HTTP request, is plumbing."""
    return not (node.meaning.kind or node.meaning.vocabulary) and any(map(_CONTENT.search, node.span.attributes))


def _with_something_to_see(steps: tuple[Step, ...]) -> tuple[Step, ...]:
    plumbing = [step for step in steps if isinstance(step, Event) and step.topic == "plumbing"]
    return tuple(replace(step, topic="notice") for step in plumbing) if len(plumbing) == len(steps) else steps


def _commonest(values: Iterable[str]) -> str:
    counts = Counter(filter(None, values))
    return max(counts, key=counts.__getitem__, default="")


def _format(nodes: list[SpanNode]) -> str:
    container = _commonest(node.span.container for node in nodes)
    vocabulary = _commonest(node.meaning.vocabulary for node in nodes if node.holds_work)
    return container if vocabulary in ("", container) else f"{container}/{vocabulary}"


def _meta(traces: list[Trace]) -> Record:
    details: Record = {"session": traces[0].session, "user": _commonest(trace.user for trace in traces)}
    first = min(traces[0].roots, key=lambda root: (bool(root.orphan), root.start))
    details["name"] = first.span.name if not first.orphan else ""
    details |= {name: first.span.resource[key] for key, name in _RESOURCE_DETAILS.items() if key in first.span.resource}
    for span in (node.span for node in reversed([first, *first.children[:1]])):
        details |= fields_of(parse_container(span.attributes.get("metadata")))
        for key, value in span.attributes.items():
            if key in _DETAILS and value:
                details[_DETAILS[key]] = parse_container(value)
            elif key.startswith(_METADATA_PREFIXES):
                details[key.partition(".metadata.")[2]] = unquoted(value)
    details |= _scores(traces)
    if str(details.get("service")).startswith("unknown_service"):
        del details["service"]
    kept = {
        key: value
        for key, value in details.items()
        if value not in (None, "", [], {}) and not _grants_access(key) and not key.startswith(_GRAPH_STATE)
    }
    return dict(without_credentials(kept))


def _scores(traces: list[Trace]) -> Record:
    """Langfuse's, by name. A name that was given to several turns or steps has a list of values."""
    listed = (node.span.attributes.get(SCORES) for trace in traces for node in descend(trace.roots))
    scores = {text_of(score, "id") or id(score): score for each in listed for score in objects_in(each)}
    found: dict[str, dict[str, list[Value]]] = {"scores": {}, "score_comments": {}}
    for score in sorted(scores.values(), key=lambda score: text_of(score, "timestamp")):
        is_flag = score.get("dataType") == "BOOLEAN"
        value = bool(score.get("value")) if is_flag else first_of(score, "stringValue", "value")
        for group, entry in (("scores", value), ("score_comments", score.get("comment") or None)):
            if entry is not None:
                found[group].setdefault(text_of(score, "name"), []).append(entry)
    return {
        group: {name: values if len(values) > 1 else values[0] for name, values in by_name.items()}
        for group, by_name in found.items()
        if by_name
    }


def _grants_access(key: str) -> bool:
    return kind_of_field(key) in ("key", "password") or key.lower().replace("_", "").endswith(
        ("publickey", "publicurl")
    )


def _gaps(nodes: list[SpanNode], steps: tuple[Step, ...]) -> Iterator[str]:
    everything = list(walk(steps))
    model_calls = [step for step in everything if isinstance(step, LlmCall) and not step.error]
    calls = [step for step in everything if isinstance(step, ToolCall)]
    missing = []
    if model_calls and not any(call.history or call.system_prompt for call in model_calls):
        missing.append(phrase("spans.prompts"))
    if model_calls and not any(call.response for call in model_calls):
        missing.append(phrase("spans.responses"))
    culprit = "llm" if missing else "tool"
    if calls and not any(call.arguments_recorded for call in calls):
        missing.append(phrase("spans.arguments"))
    if any(node.meaning.kind == "tool" for node in nodes) and calls and not any(c.result_recorded for c in calls):
        missing.append(phrase("spans.results"))
    if missing:
        switch = _commonest(str(node.meaning.switch or "") for node in nodes if node.meaning.kind == culprit)
        gap = str(phrase("spans.missing-until" if switch else "spans.missing", what=missing, switch=switch))
        yield gap[:1].upper() + gap[1:]
    if all(node.span.id == HEADER_ID and node.span.container == "langfuse" for node in nodes):
        yield str(phrase("spans.only-traces"))
    elif not model_calls and calls and not any(isinstance(step, Message) for step in steps):
        yield str(phrase("spans.no-model-calls"))
    if any(node.span.dropped_attributes for node in nodes):
        yield str(phrase("spans.dropped-attributes"))
    if any(
        node.orphan is node and node.meaning.kind in ("llm", "tool") and not node.meaning.is_aside for node in nodes
    ):
        yield str(phrase("spans.no-parents"))
    blind = [call.start for call in model_calls if call.start and not call.start % 1 and not call.history]
    if len(set(blind)) < len(blind):
        yield str(phrase("spans.no-order"))
