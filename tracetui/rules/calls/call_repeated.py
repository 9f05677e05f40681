from collections import Counter
from collections.abc import Iterator

from tracetui.analysis.outcomes import error_of
from tracetui.analysis.tool_kind import is_shell_command
from tracetui.analysis.turns import Turn
from tracetui.locale import phrase
from tracetui.model import Finding, RuleDoc, Severity, ToolCall, as_text
from tracetui.rules.context import Context
from tracetui.rules.rule import quoted, report
from tracetui.text.likeness import signature

DOC = RuleDoc("call-repeated", Severity.WARNING)

LOOP = 3


def check(context: Context) -> Iterator[Finding]:
    for calls in _repeats(context):
        call = calls[min(len(calls), LOOP) - 1]
        has_failed = call.status == "error"
        if has_failed and len(calls) < LOOP:
            continue
        is_alarm = len(calls) >= LOOP and call.result_recorded and not is_shell_command(call)
        key = "call-repeated.same-error" if has_failed else "call-repeated.same-result"
        yield report(
            DOC,
            call,
            phrase(key if call.result_recorded else "call-repeated.unrecorded", tool=call.name, count=len(calls)),
            severity=None if is_alarm else Severity.NOTE,
            evidence=[phrase("evidence.arguments", arguments=quoted(call.arguments))],
        )


def _repeats(context: Context) -> Iterator[list[ToolCall]]:
    places = [p for p in context.all(ToolCall) if p.step.arguments_recorded and p.step.status != "unanswered"]
    # Failures count across the whole dialogue, other calls within their turn.
    scopes = [None if place.step.status == "error" else place.turn for place in places]
    uses = Counter(zip(scopes, (place.step.name for place in places), strict=True))
    if len(uses) == len(places):
        return
    same: dict[tuple[Turn | None, str], list[tuple[ToolCall, int]]] = {}
    actions = 0
    for scope, place in zip(scopes, places, strict=True):
        call = place.step
        arguments = signature(call.arguments) if uses[scope, call.name] > 1 else ""
        earlier = same.setdefault((scope, f"{call.name} {arguments}{call.malformed}"), [])
        if not earlier and call.status == "ok" and not context.is_lookup(call):
            actions += 1
        earlier.append((call, actions if scope else 0))
    for calls in same.values():
        if len(calls) > 1:
            yield from _with_same_outcome(calls)


def _with_same_outcome(calls: list[tuple[ToolCall, int]]) -> Iterator[list[ToolCall]]:
    """Each call comes with the number of distinct actions so far: a new one between two calls is progress."""
    groups: dict[tuple[str, int], list[ToolCall]] = {}
    for call, actions in calls:
        outcome = error_of(call) if call.status == "error" else as_text(call.result)
        groups.setdefault((outcome, actions), []).append(call)
    return (group for group in groups.values() if len(group) > 1)
