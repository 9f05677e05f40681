"""The `before` and `after` constraints of a case."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tracetui.locale import Phrase, phrase
from tracetui.model import Handoff
from tracetui.regression.casefile.case import CallPattern
from tracetui.regression.expectations.run import Call, Run
from tracetui.regression.judge.assignment import CallIndex, Slot
from tracetui.regression.judge.verdict import Difference

# Equal calls can fill each other's slots. This many such moves are tried before an order is called wrong.
_MOST_MOVES = 500


class Breach(NamedTuple):
    slot: Slot
    """The one that states the constraint, under `before` or `after`."""
    name: str
    other: Slot | None
    difference: Difference


def breaches(slots: Sequence[Slot], index: CallIndex, bystanders: Sequence[Slot] = ()) -> list[Breach]:
    """The constraints that no way of filling the slots satisfies. `bystanders` hold calls, and state nothing."""
    found = list(_breaches(slots, index))
    moves_left = _MOST_MOVES
    is_improving = True
    while found and is_improving:
        is_improving = False
        owners = {slot.call: slot for slot in (*slots, *bystanders)}
        for slot, call in _moves(found, owners):
            if not (moves_left := moves_left - 1):
                return found
            previous = slot.call
            _move(slot, call, owners.get(call))
            if len(now := list(_breaches(slots, index))) < len(found):
                found, is_improving = now, True
                break
            _move(slot, previous, owners.get(call))
    return found


def _moves(found: list[Breach], owners: dict[Call | None, Slot]) -> Iterator[tuple[Slot, Call]]:
    for slot in dict.fromkeys(slot for breach in found for slot in (breach.slot, breach.other) if slot):
        for call in slot.candidates if not slot.faults else ():
            if call is not slot.call and (call not in owners or slot.call in owners[call].candidates):
                yield slot, call


def _move(slot: Slot, call: Call | None, owner: Slot | None) -> None:
    if owner:
        owner.call = slot.call
    slot.call = call


def _breaches(slots: Sequence[Slot], index: CallIndex) -> Iterator[Breach]:
    by_name: dict[str, list[Slot]] = defaultdict(list)
    for slot in slots:
        for name in {slot.pattern.name, slot.pattern.id}:
            by_name[name].append(slot)
    for slot in slots:
        for names, is_first in ((slot.pattern.before, True), (slot.pattern.after, False)):
            for name in names if slot.call else ():
                # A name that the case lists no call for stands for the run's first call to that tool.
                earliest = next(iter(index.named(CallPattern(name=name))), None)
                others: Sequence[Slot | None] = by_name.get(name, [])
                for other in others or [None]:
                    call = other.call if other else earliest
                    first, second = (slot.call, call) if is_first else (call, slot.call)
                    if second and (first or other is None) and (fault := _fault(first, second, name, index.run)):
                        yield Breach(slot, name, other, Difference("order", fault, second.step.id))


def _fault(first: Call | None, second: Call, name: str, run: Run) -> Phrase | None:
    if first is None:
        return phrase("difference.nothing-before", call=_title(second), earlier=name)
    if second.position < first.position:
        key = "difference.handoff-too-early" if isinstance(second.step, Handoff) else "difference.too-early"
        return phrase(key, call=_title(second), earlier=_title(first))
    began, ended = second.step.start, first.step.end
    is_concurrent = began is not None and ended is not None and began < ended and first.step not in second.callers
    if is_concurrent and run.kind(first) == "check":
        return phrase("difference.did-not-wait", call=_title(second), earlier=_title(first))
    return None


def _title(call: Call) -> Phrase:
    return phrase("call.handoff" if isinstance(call.step, Handoff) else "call.bare", tool=call.name)
