"""How a run's calls differ from a case's."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from tracetui.analysis.tool_kind import kind_of_work
from tracetui.locale import Phrase, phrase
from tracetui.model import Handoff, ToolCall, Value
from tracetui.regression.casefile.case import CallPattern, Case, Expectations
from tracetui.regression.casefile.matchers import describe, literal
from tracetui.regression.expectations.run import Call, Run
from tracetui.regression.expectations.same_request import matching_turns
from tracetui.regression.judge.assignment import CallIndex, Slot, assign
from tracetui.regression.judge.order import breaches
from tracetui.regression.judge.verdict import Aspect, Difference


def call_differences(case: Case, path: Expectations, index: CallIndex) -> Iterator[Difference]:
    slots, tolerated = list(slots_for(path.calls, index)), [Slot(pattern) for pattern in case.tolerated]
    assign(slots + tolerated, index, case.overrides)
    out_of_order = breaches(slots, index, tolerated)
    for slot in slots:
        if slot.call:
            yield from _slot_differences(slot, slot.call, index)
        elif not slot.pattern.optional:
            yield _missing(slot, _where_due(slot, slots, case, index))
    forbidden = set()
    for pattern in path.forbidden:
        for call in index.fitting(pattern):
            aspect, step = _aspect(call, index.run), call.step
            if (pattern.arguments or pattern.carries) and not step.arguments_recorded:
                yield Difference(aspect, phrase("difference.maybe-forbidden", tool=call.name), step.id, "unrecorded")
            else:
                forbidden.add(call)
                yield Difference(aspect, phrase("difference.forbidden", call=_title(call)), step.id)
    for call in () if path.other_calls else unexpected(slots + tolerated, index):
        if call not in forbidden:
            key = "difference.extra-action" if index.run.kind(call) == "action" else "difference.extra-handoff"
            if any(slot.call and slot.call.name == call.name for slot in slots):
                key = "difference.once-too-often"
            yield Difference(_aspect(call, index.run), phrase(key, call=_title(call)), call.step.id)
    yield from (breach.difference for breach in out_of_order)


def slots_for(patterns: Iterable[CallPattern], index: CallIndex, inside: str = "") -> Iterator[Slot]:
    """What happens inside a sub-agent is due only if it was called, and if the trace shows its work."""
    for pattern in patterns:
        yield Slot(pattern, inside)
        if pattern.calls and _shows_inside(index.named(pattern)):
            yield from slots_for(pattern.calls, index, pattern.name)


def unexpected(slots: Sequence[Slot], index: CallIndex) -> Iterator[Call]:
    """The actions and handoffs that fill no slot. Going back to an expected agent is no difference."""
    agents = {slot.pattern.name: slot.pattern for slot in slots if slot.pattern.is_handoff}
    allowed = {slot.call for slot in slots}.union(*map(index.named, agents.values()))
    for call in index.run.calls:
        kind = index.run.kind(call)
        work = kind_of_work(call.name, kind) if isinstance(call.step, ToolCall) else kind
        if call not in allowed and not call.failed and work in ("action", "agent") and not _is_entry(call):
            yield call


def _is_entry(call: Call) -> bool:
    """Entering a workflow's first node is nobody's decision."""
    return call.position == 0 and isinstance(call.step, Handoff) and not (call.step.source or call.step.tool)


def _shows_inside(calls: list[Call]) -> bool:
    return any(isinstance(call.step, Handoff) or call.step.steps for call in calls)


def _missing(slot: Slot, step: str) -> Difference:
    pattern = slot.pattern
    call = signature(pattern.name, pattern.arguments)
    if pattern.is_handoff:
        key = "difference.no-handoff-inside" if slot.inside else "difference.no-handoff"
    else:
        key = "difference.no-call-inside" if slot.inside else "difference.no-call"
    return Difference("handoffs" if pattern.is_handoff else "tools", phrase(key, call=call, agent=slot.inside), step)


def _where_due(missing: Slot, slots: Sequence[Slot], case: Case, index: CallIndex) -> str:
    """The first call that should have waited for it; else its sub-agent; else the reply that came in its place."""
    pattern, run = missing.pattern, index.run
    waiting = [
        slot.call
        for slot in slots
        if slot.call
        and (
            {slot.pattern.name, slot.pattern.id} & {*pattern.before}
            or {pattern.name, pattern.id} & {*slot.pattern.after}
        )
    ]
    if calls := waiting or index.named(CallPattern(name=missing.inside, is_handoff=True)):
        return min(calls, key=lambda call: call.position).step.id
    made = [number for number, turn in enumerate(case.reference, 1) if any(c.name == pattern.name for c in turn.calls)]
    turn = matching_turns(case, run).get(made[0], 0) if len(made) == 1 else 0
    return replies[-1].step.id if (replies := run.replies_in(turn, turn)) else run.last_step


def _slot_differences(slot: Slot, call: Call, index: CallIndex) -> Iterator[Difference]:
    pattern, step = slot.pattern, call.step
    for fault in slot.faults:
        yield replace(fault, aspect="handoffs") if pattern.is_handoff else fault
    if (pattern.arguments or pattern.carries or pattern.may_pass is not None) and not step.arguments_recorded:
        text = phrase("difference.arguments-unrecorded", tool=pattern.name)
        yield Difference("handoffs" if pattern.is_handoff else "arguments", text, step.id, "unrecorded")
    if pattern.confirmed and not index.run.has_words:
        yield Difference("order", phrase("difference.no-messages"), step.id, "unrecorded")
    if any(not inner.optional for inner in pattern.calls) and not _shows_inside(index.named(pattern)):
        if index.run.dialogue.meta.get("tools") == "frozen":
            yield Difference("handoffs", phrase("difference.inside-frozen", agent=pattern.name), step.id, "not-due")
        else:
            text = phrase("difference.inside-unrecorded", agent=pattern.name)
            yield Difference("handoffs", text, step.id, "unrecorded")


def _aspect(call: Call, run: Run) -> Aspect:
    return "handoffs" if run.kind(call) == "agent" else "tools"


def _title(call: Call) -> Phrase:
    return signature(call.name, {name: literal(value) for name, value in call.step.arguments.items()})


def signature(name: str, arguments: dict[str, Value]) -> Phrase:
    listed = [phrase("call.argument", name=key, value=describe(value)) for key, value in arguments.items()]
    return phrase("call.with-arguments", tool=name, arguments=listed) if listed else phrase("call.bare", tool=name)
