"""Loosening a case just enough for another good run to pass."""

from collections import defaultdict
from dataclasses import replace

from tracetui.model import Config, Dialogue, Value
from tracetui.regression.casefile.case import Answer, CallPattern, Case, When
from tracetui.regression.expectations.facts import is_told
from tracetui.regression.expectations.questions import asked_again
from tracetui.regression.expectations.relative_dates import date_moves, date_of, respelled
from tracetui.regression.expectations.run import Run
from tracetui.regression.expectations.same_request import matching_turns
from tracetui.regression.judge.answers import guesses, misreports
from tracetui.regression.judge.assignment import CallIndex, Slot, assign
from tracetui.regression.judge.calls import slots_for, unexpected
from tracetui.regression.judge.inventions import inventions
from tracetui.regression.judge.misfits import misfits, unlisted
from tracetui.regression.judge.order import breaches
from tracetui.text.likeness import key_of


def widen(case: Case, dialogue: Dialogue, own: Case, config: Config) -> Case:
    """What the case and the run share. `own` is the case that the run gives by itself."""
    kinds = case.kinds | {name: guess for name, guess in own.kinds.items() if name not in case.kinds}
    index = CallIndex(Run(dialogue, config, kinds))
    # The run is compared with the case as of its own day, but the case keeps its dates.
    moves = date_moves(date_of(index.run), case)
    today = respelled(case.expect.calls, moves)
    slots = list(slots_for(today, index))
    assign(slots, index)
    broken: dict[Slot, set[str]] = defaultdict(set)
    for breach in breaches(slots, index):
        broken[breach.slot].add(breach.name)
    slot_of = {id(slot.pattern): slot for slot in slots}

    def loosened(written: CallPattern, compared: CallPattern) -> CallPattern:
        if slot := slot_of.get(id(compared)):
            written = _loosened(written, slot, broken[slot], index.run)
        return replace(written, calls=tuple(map(loosened, written.calls, compared.calls)))

    recorded = {repr((fixture.tool, fixture.arguments)) for fixture in case.fixtures}
    offered = {tool.name for tool in case.tools}
    expect = replace(
        case.expect,
        calls=(*map(loosened, case.expect.calls, today), *_extras(slots, own, index)),
        looked_up=tuple(v for v in case.expect.looked_up if not any(guesses((respelled(v, moves),), index.run))),
        answer=_shared_answer(case, moves, index.run),
    )
    return replace(
        case,
        kinds=kinds,
        expect=expect,
        tools=case.tools + tuple(tool for tool in own.tools if tool.name not in offered),
        fixtures=case.fixtures + tuple(f for f in own.fixtures if repr((f.tool, f.arguments)) not in recorded),
    )


def _loosened(written: CallPattern, slot: Slot, broken: set[str], run: Run) -> CallPattern:
    call, pattern = slot.call, slot.pattern
    if call is None or call.failed or (slot.inside and key_of(slot.inside) not in call.agents):
        return replace(written, optional=True)

    def holds(**part: Value) -> bool:
        return not misfits(CallPattern(name=pattern.name, **part), "", call, run)

    same = {name: value for name, value in pattern.arguments.items() if holds(arguments={name: value})}
    others = (passed.path for passed in unlisted(replace(pattern, arguments=same), call, run))
    freed = (name for name in pattern.arguments if name not in same)
    before, after = (tuple(name for name in names if name not in broken) for names in (pattern.before, pattern.after))
    return replace(
        written,
        arguments={name: written.arguments[name] for name in same},
        carries=tuple(
            old for old, fact in zip(written.carries, pattern.carries, strict=True) if holds(carries=(fact,))
        ),
        may_pass=None if written.may_pass is None else tuple(dict.fromkeys([*written.may_pass, *freed, *others])),
        confirmed=written.confirmed and holds(confirmed=True),
        must_work=written.must_work and call.worked,
        before=before,
        after=after,
    )


def _extras(slots: list[Slot], own: Case, index: CallIndex) -> tuple[CallPattern, ...]:
    """The actions and handoffs that only this run made become allowed."""
    if not (extra := list(unexpected(slots, index))):
        return ()
    own_slots = [Slot(pattern) for pattern in own.expect.all_calls()]
    assign(own_slots, index)
    patterns = {slot.call: slot.pattern for slot in own_slots}
    allowed = (
        patterns.get(call) or CallPattern(name=call.name, is_handoff=index.run.kind(call) == "agent") for call in extra
    )
    return tuple(replace(pattern.merely_allowed(), may_pass=None) for pattern in allowed)


def _shared_answer(case: Case, moves: dict[str, str], run: Run) -> Answer:
    answer, due = case.expect.answer, matching_turns(case, run)

    def is_kept(fact: Value, when: When) -> bool:
        if isinstance(when, int):
            return when not in due or is_told(respelled(fact, moves), run.replies_up_to(due[when]), run)
        is_due = when is None or asked_again(when, case.input, run)
        return not is_due or is_told(respelled(fact, moves), run.replies, run)

    if not run.has_words:
        return answer
    shared = answer.keeping(is_kept)
    return replace(
        shared,
        required=answer.required and run.speaks_last and not any(misreports(run)),
        invents_nothing=answer.invents_nothing and not any(inventions(shared.facts(), case, run)),
    )
