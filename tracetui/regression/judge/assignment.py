"""Which call of a run answers to which pattern of a case."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace

from tracetui.analysis.arguments import is_blank
from tracetui.locale import Phrase, phrase
from tracetui.model import ToolCall, Value, one_line
from tracetui.regression.casefile.case import CallPattern, Fixture
from tracetui.regression.casefile.matchers import comparable, is_masked, looks_like_sql, shown
from tracetui.regression.casefile.pairing import pair_up
from tracetui.regression.expectations.run import Call, Run, agent_keys
from tracetui.regression.judge.misfits import misfits
from tracetui.regression.judge.verdict import Difference
from tracetui.text.likeness import key_of

# When a pattern fits no call, it is compared with this many others to find the one that was meant.
_MOST_NEAR_MISSES = 50


@dataclass(slots=True, eq=False)
class Slot:
    """A pattern, and the call that fills it."""

    pattern: CallPattern
    inside: str = ""
    candidates: Sequence[Call] = ()
    """The calls that fit it in every way."""
    call: Call | None = None
    faults: Sequence[Difference] = ()
    """Why the call does not fit, if it is only the nearest."""


class CallIndex:
    """A run's calls by name and by argument, so that a long run is not compared all against all."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self._calls: dict[Hashable, list[Call]] = defaultdict(list)
        limit = run.dialogue.name_limit
        self._cut_names = {key_of(call.name) for call in run.calls if len(call.name) == limit}
        for call in run.calls:
            agents = {key_of(call.name[:limit]), *agent_keys(call.step)}
            names: list[Hashable] = [(False, call.tool), *((True, key) for key in agents)]
            for name in names:
                self._calls[name].append(call)
                if not call.step.arguments_recorded:
                    self._calls[name, None].append(call)
                for argument, value in call.step.arguments.items():
                    if not isinstance(value, dict | list):
                        self._calls[name, argument, comparable(value)].append(call)

    def named(self, pattern: CallPattern) -> list[Call]:
        return self._calls.get(self._name_in_run(pattern), [])

    def fitting(self, pattern: CallPattern, inside: str = "") -> list[Call]:
        name = self._name_in_run(pattern)
        narrowed = [
            self._calls.get((name, argument, comparable(value)), []) + self._calls.get((name, None), [])
            for argument, value in pattern.arguments.items()
            if _is_compared_plainly(value)
        ]
        return [
            call
            for call in min([self.named(pattern), *narrowed], key=len)
            if not misfits(pattern, inside, call, self.run)
        ]

    def _name_in_run(self, pattern: CallPattern) -> Hashable:
        cut = key_of(pattern.name[: self.run.dialogue.name_limit])
        return (True, cut) if pattern.is_handoff and cut in self._cut_names else _name_of(pattern)


def assign(slots: Sequence[Slot], index: CallIndex, overrides: Iterable[Fixture] = ()) -> None:
    """Give each slot a call of its own: one that fits if there is any, or else, if it is required, the nearest."""
    meant_to_fail = {fixture.tool for fixture in overrides}

    by_need = sorted(slots, key=lambda slot: slot.pattern.optional)
    found: dict[str, tuple[list[Call], list[int]]] = {}
    keys = [repr((replace(s.pattern, id="", before=(), after=(), calls=()), s.inside)) for s in by_need]
    for key, slot in zip(keys, by_need, strict=True):
        if key not in found:
            calls = index.fitting(slot.pattern, slot.inside)
            fitting = [call for call in calls if not _lapse(slot.pattern, call, meant_to_fail)]
            found[key] = fitting, [call.position for call in fitting]
        slot.candidates = found[key][0]
    by_position = {call.position: call for call in index.run.calls}
    for number, position in pair_up([found[key][1] for key in keys]).items():
        by_need[number].call = by_position[position]
    taken = {slot.call for slot in slots}
    _assign_nearest([slot for slot in by_need if not (slot.call or slot.pattern.optional)], index, taken, meant_to_fail)


def _assign_nearest(slots: list[Slot], index: CallIndex, taken: set[Call | None], meant_to_fail: set[str]) -> None:
    spare = {_name_of(s.pattern): s.pattern for s in slots}
    calls = {name: [call for call in index.named(pattern) if call not in taken] for name, pattern in spare.items()}
    options = []
    seen: dict[Hashable, int] = defaultdict(int)
    for slot in slots:
        name = _name_of(slot.pattern)
        start = max(0, seen[name] - _MOST_NEAR_MISSES // 2)
        seen[name] += 1
        for call in calls[name][start : start + _MOST_NEAR_MISSES]:
            if call in taken:
                continue
            faults = misfits(slot.pattern, slot.inside, call, index.run)
            if lapse := _lapse(slot.pattern, call, meant_to_fail):
                faults.append(Difference("tools", lapse, call.step.id))
            elif len(faults) == 1:  # none can be nearer
                slot.call, slot.faults = call, faults
                taken.add(call)
                break
            options.append((bool(lapse), len(faults), slot, call, faults))
    for _, _, slot, call, faults in sorted(options, key=lambda option: option[:2]):
        if slot.call is None and call not in taken:
            slot.call, slot.faults = call, faults
            taken.add(call)


def _lapse(pattern: CallPattern, call: Call, meant_to_fail: set[str]) -> Phrase | None:
    """Why the call did not do its work."""
    if isinstance(call.step, ToolCall) and call.failed and call.name not in meant_to_fail:
        return phrase("difference.failed", tool=pattern.name, error=one_line(call.step.error, 120))
    if call.failed or call.worked or pattern.optional or not pattern.must_work:
        return None
    if call.is_unanswered:
        return phrase("difference.unanswered", tool=pattern.name)
    if call.name not in meant_to_fail:
        return phrase("difference.said-no", tool=pattern.name, result=shown(call.result))
    return None


def _is_compared_plainly(value: Value) -> bool:
    return not (
        isinstance(value, dict | list) or is_blank(comparable(value)) or looks_like_sql(value) or is_masked(value)
    )


def _name_of(pattern: CallPattern) -> tuple[bool, str]:
    return pattern.is_handoff, key_of(pattern.name) if pattern.is_handoff else pattern.name
