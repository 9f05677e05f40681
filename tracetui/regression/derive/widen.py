"""Loosening a case just enough for another good run to pass."""

from collections import defaultdict
from dataclasses import replace

from tracetui.model import Config, Dialogue, Value
from tracetui.regression.casefile.case import Answer, CallPattern, Case, flattened
from tracetui.regression.casefile.matchers import argument_faults
from tracetui.regression.expectations.facts import conveys
from tracetui.regression.expectations.questions import asked_again
from tracetui.regression.expectations.run import Reply, Run
from tracetui.regression.judge.assignment import CallIndex, Slot, assign
from tracetui.regression.judge.judging import guesses, replies_up_to, slots_for, speaks_last, turns_due, unexpected
from tracetui.regression.judge.order import breaches
from tracetui.text.likeness import key_of
from tracetui.text.searchable_text import SearchableText


def widen(case: Case, dialogue: Dialogue, own: Case, config: Config) -> Case:
    """What the case and the run share. `own` is the case that the run gives by itself."""
    kinds = case.kinds | {name: guess for name, guess in own.kinds.items() if name not in case.kinds}
    index = CallIndex(Run(dialogue, config, kinds))
    slots = list(slots_for(case.expect.calls, index))
    assign(slots, index)
    broken: dict[Slot, set[str]] = defaultdict(set)
    for breach in breaches(slots, index):
        broken[breach.slot].add(breach.name)
    loosened = {id(slot.pattern): _loosened(slot, broken[slot], index.run) for slot in slots}
    recorded = {repr((fixture.tool, fixture.arguments)) for fixture in case.fixtures}
    offered = {tool.name for tool in case.tools}
    expect = replace(
        case.expect,
        calls=_rebuilt(case.expect.calls, loosened) + _extras(slots, own, index),
        looked_up=tuple(
            value
            for value in case.expect.looked_up
            if all(guess.is_unchecked for guess in guesses((value,), index.run))
        ),
        answer=_shared_answer(case.expect.answer, case.input, index.run),
    )
    return replace(
        case,
        kinds=kinds,
        expect=expect,
        tools=case.tools + tuple(tool for tool in own.tools if tool.name not in offered),
        fixtures=case.fixtures + tuple(f for f in own.fixtures if repr((f.tool, f.arguments)) not in recorded),
    )


def _loosened(slot: Slot, broken: set[str], run: Run) -> CallPattern:
    pattern, call = slot.pattern, slot.call
    if call is None or call.failed or (slot.inside and key_of(slot.inside) not in call.agents):
        return replace(pattern, optional=True)
    if slot.faults:
        actual = call.step.arguments
        same = {n: v for n, v in pattern.arguments.items() if not argument_faults({n: v}, actual, run.returned)}
        carries = tuple(fact for fact in pattern.carries if conveys(SearchableText(actual), fact, run.returned))
        pattern = replace(pattern, arguments=same, carries=carries)
    before, after = (tuple(name for name in names if name not in broken) for names in (pattern.before, pattern.after))
    return replace(pattern, before=before, after=after)


def _rebuilt(patterns: tuple[CallPattern, ...], loosened: dict[int, CallPattern]) -> tuple[CallPattern, ...]:
    return tuple(replace(loosened.get(id(old), old), calls=_rebuilt(old.calls, loosened)) for old in patterns)


def _extras(slots: list[Slot], own: Case, index: CallIndex) -> tuple[CallPattern, ...]:
    """The actions and handoffs that only this run made become allowed."""
    if not (extra := list(unexpected(slots, index))):
        return ()
    own_slots = [Slot(pattern) for pattern, _ in flattened(own.expect.calls)]
    assign(own_slots, index)
    patterns = {slot.call: slot.pattern for slot in own_slots}
    return tuple(
        replace(
            patterns.get(call) or CallPattern(name=call.name, is_handoff=index.run.kind(call) == "agent"),
            optional=True,
            id="",
            before=(),
            after=(),
            calls=(),
        )
        for call in extra
    )


def _shared_answer(answer: Answer, recorded: tuple[str, ...], run: Run) -> Answer:
    def told(facts: tuple[Value, ...], replies: list[Reply]) -> tuple[Value, ...]:
        return tuple(fact for fact in facts if any(conveys(r.passage, fact, run.returned) for r in reversed(replies)))

    if not run.has_words:
        return answer
    due = turns_due(recorded, run.input)
    turns = {n: told(facts, replies_up_to(n, run)) if n <= due else facts for n, facts in answer.turns.items()}
    when_asked = {
        p: told(facts, run.replies) if asked_again(p, recorded, run) else facts
        for p, facts in answer.when_asked.items()
    }
    return Answer(
        required=answer.required and speaks_last(run),
        says=told(answer.says, run.replies),
        turns={turn: facts for turn, facts in turns.items() if facts},
        when_asked={pattern: facts for pattern, facts in when_asked.items() if facts},
    )
