"""Groups traces into conversations: by their session, or else where one's history continues another's."""

import re
from collections.abc import Hashable, Iterable
from functools import partial
from itertools import filterfalse, pairwise

from tracetui.model import ChatMessage
from tracetui.readers.spans.assembly.shaping.graphs import resumes
from tracetui.readers.spans.assembly.shaping.ties import reply_key
from tracetui.readers.spans.assembly.shaping.tree import SpanNode, descend
from tracetui.readers.spans.assembly.trace import Trace
from tracetui.readers.values import text_of
from tracetui.text.likeness import squeezed

_GENERATED_ID = re.compile(r"[a-f\d]{8}|\d{6}|(?=[a-z]{0,13}\d)[a-z\d]{14}", re.IGNORECASE)
_LONGEST_PAUSE = 30 * 60
_SLACK = 0.05
_ADK_SESSIONS = "/apps/{app_name}/"


def conversations(traces: Iterable[Trace]) -> list[list[Trace]]:
    """Each has its traces in time order. A trace of mere housekeeping is in none."""
    groups: list[list[Trace]] = []
    sessions: dict[Hashable, list[Trace]] = {}
    endings: dict[Hashable, list[tuple[list[Trace], Trace]]] = {}
    for trace in sorted(filterfalse(_is_housekeeping, traces), key=_place):
        if trace.session:
            group = sessions.get(_session_key(trace))
            group = group if group and _stays_in_session(group, trace) else None
        else:
            group = _continued(trace, endings) or (
                groups[-1] if groups and _is_same_run(groups[-1][-1], trace) else None
            )
        if group is None:
            groups.append(group := [])
        group.append(trace)
        if trace.session:
            sessions[_session_key(trace)] = group
        else:
            asked = _asked(trace.prompt)
            for reply in {reply_key(reply) for reply in trace.replies} or {None}:
                endings.setdefault((asked, reply), []).append((group, trace))
    return [recording for group in groups for recording in _recordings(group)]


def _recordings(group: list[Trace]) -> list[list[Trace]]:
    """Two tracers that recorded one run each hold the whole conversation. A trace goes with the one it is most like."""
    tracers: list[frozenset[str]] = []

    def nearest(own: frozenset[str]) -> frozenset[str]:
        return max(tracers, key=partial(_likeness, own), default=frozenset())

    for one, other in pairwise(trace for trace in group if trace.has_model_calls):
        if _are_twins(one, other) and (known := nearest(one.habits)) == nearest(other.habits):
            twins = sorted((one.habits, other.habits), key=partial(_likeness, known))
            tracers += twins[:1] if known else twins
    if not tracers:
        return [group]
    recordings: dict[frozenset[str], list[Trace]] = {}
    for trace in group:
        recordings.setdefault(nearest(trace.habits), []).append(trace)
    return list(recordings.values())


def _are_twins(one: Trace, other: Trace) -> bool:
    """A check that runs beside the agent is given the same question too, but answers differently."""
    if other.start >= one.end and other.start > one.start:
        return False
    is_same_question = _asked(one.prompt) == _asked(other.prompt)
    if is_same_question and one.roots[0].span.container != other.roots[0].span.container:
        return True
    if one.prompt and other.prompt:
        is_same_run = is_same_question and set(map(reply_key, one.replies)) & set(map(reply_key, other.replies))
        return bool(is_same_run) and one.habits != other.habits
    # Without content, only the times of their first requests tell.
    first, second = (next(node for node in descend(each.roots) if node.meaning.kind == "llm") for each in (one, other))
    apart = abs(first.start - second.start) + abs(first.end - second.end)
    return apart < min(_SLACK, (first.end - first.start) / 10) and one.habits != other.habits


def _likeness(one: frozenset[str], other: frozenset[str]) -> float:
    return len(one & other) / len(one | other)


def _is_housekeeping(trace: Trace) -> bool:
    return all(map(_is_chore, trace.roots)) and not any(
        node.holds_work or node.meaning.kind == "agent" or node.meaning.output or node.span.failure is not None
        for node in descend(trace.roots)
    )


def _is_chore(root: SpanNode) -> bool:
    """An agent's construction, or a server's health check or page. A POST may be a run that lacks instrumentation."""
    attributes = root.span.attributes
    if route := text_of(attributes, "http.route"):
        return text_of(attributes, "http.request.method", "http.method") != "POST" or route.startswith(_ADK_SESSIONS)
    return attributes.get("gen_ai.operation.name") == "create_agent"


def _session_key(trace: Trace) -> Hashable:
    return trace.session if _GENERATED_ID.search(trace.session) else (trace.session, trace.user)


def _stays_in_session(group: list[Trace], trace: Trace) -> bool:
    """An id that was typed into the code, such as `session_001`, is shared by every run of that code."""
    first, last = group[0], group[-1]
    if _GENERATED_ID.search(trace.session) or resumes(trace.roots, last.roots):
        return True
    if any(message.role == "assistant" for message in trace.prompt):
        return True
    is_rerun = bool(trace.prompt) and _asked(trace.prompt) == _asked(first.prompt) and trace.start >= last.end
    has_lost_history = bool(trace.prompt) and any(message.role == "assistant" for message in last.prompt)
    return not is_rerun and not has_lost_history and trace.start - last.end < _LONGEST_PAUSE


def _continued(trace: Trace, endings: dict[Hashable, list[tuple[list[Trace], Trace]]]) -> list[Trace] | None:
    replied = [index for index, message in enumerate(trace.prompt) if message.role == "assistant"]
    if not replied:
        return None
    asked = _asked(trace.prompt[: replied[-1]])
    for reply in (reply_key(trace.prompt[replied[-1]]), None):
        candidates = endings.get((asked, reply), [])
        while candidates:
            group, ending = candidates.pop()
            # A conversation that has gone on since is not continued a second time: this is another branch of it.
            if group[-1] is ending:
                return group
    return None


def _is_same_run(outer: Trace, inner: Trace) -> bool:
    """Where the context was lost, a run's wrapper and its model call are traces of their own."""
    is_inside = outer.start and inner.start <= outer.end and inner.end <= outer.end + _SLACK
    is_same_question = bool(outer.prompt) and _asked(outer.prompt) == _asked(inner.prompt)
    return bool(is_inside) and is_same_question and not outer.session and inner.has_model_calls > outer.has_model_calls


def _asked(prompt: list[ChatMessage]) -> int:
    return hash(tuple(squeezed(message.text) for message in prompt if message.role == "user"))


def _place(trace: Trace) -> tuple[float, ...]:
    """Of two turns that began at the same time, the later has the longer history."""
    return trace.start, sum(message.role == "user" for message in trace.prompt), -trace.end, trace.has_model_calls
