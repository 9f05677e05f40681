"""Judging one run by one case."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from tracetui.analysis.tool_kind import kind_by_words
from tracetui.model import Config, Dialogue, Handoff, ToolCall, Value, one_line
from tracetui.regression.casefile.case import Answer, CallPattern, Case, Expectations
from tracetui.regression.casefile.matchers import describe, literal, matcher_in, shown
from tracetui.regression.expectations.facts import conveys, describe_fact
from tracetui.regression.expectations.questions import REQUEST, asked_again, questions_in
from tracetui.regression.expectations.run import Call, Reply, Run, shared_turns
from tracetui.regression.judge.assignment import CallIndex, Slot, assign
from tracetui.regression.judge.order import breaches
from tracetui.regression.judge.verdict import Aspect, Difference, Verdict
from tracetui.text.arithmetic import MOST_OPERANDS, follows_simply
from tracetui.text.figures import Figure
from tracetui.text.masking import Masker
from tracetui.text.searchable_text import SearchableText

_TURNS_REMEMBERED = 10


def judge(case: Case, dialogue: Dialogue, config: Config) -> Verdict:
    index = CallIndex(Run(dialogue, config, case.kinds))
    verdicts = []
    for path in case.expect.alternatives():
        found = dict.fromkeys(
            (
                *_call_differences(case, path, index),
                *guesses(path.looked_up, index.run),
                *_answer_differences(path.answer, case.input, index.run),
            )
        )
        verdicts.append(
            Verdict(
                case=case.id,
                source=dialogue.source,
                dialogue=dialogue.id,
                differences=tuple(difference for difference in found if not difference.is_unchecked),
                unchecked=tuple(difference for difference in found if difference.is_unchecked),
                path=path.name,
            )
        )
    nearest = min(verdicts, key=lambda verdict: len(verdict.differences))
    return replace(nearest, differences=without_secrets(nearest.differences, [dialogue]))


def without_secrets(differences: tuple[Difference, ...], dialogues: Iterable[Dialogue]) -> tuple[Difference, ...]:
    """Differences quote the run, and end up in CI logs and reports."""
    secrets = Masker.of(dialogues if differences else ())
    return tuple(replace(found, message=secrets.text(found.message)) for found in differences)


def slots_for(patterns: Iterable[CallPattern], index: CallIndex, inside: str = "") -> Iterator[Slot]:
    """What happens inside a sub-agent is due only if it was called, and if the trace shows its work."""
    for pattern in patterns:
        yield Slot(pattern, inside)
        if pattern.calls and _shows_inside(index.named(pattern)):
            yield from slots_for(pattern.calls, index, pattern.name)


def unexpected(slots: Iterable[Slot], index: CallIndex) -> Iterator[Call]:
    """The actions and handoffs that fill no slot. Going back to an expected agent is no difference."""
    allowed: set[Call | None] = set()
    expected_agents: dict[str, CallPattern] = {}
    for slot in slots:
        allowed.add(slot.call)
        if slot.pattern.is_handoff:
            expected_agents[slot.pattern.name] = slot.pattern
    allowed.update(*map(index.named, expected_agents.values()))
    for call in index.run.calls:
        if call not in allowed and not call.failed and (kind := index.run.kind(call)) in ("action", "agent"):
            by_name = kind_by_words(call.name) if kind == "agent" and isinstance(call.step, ToolCall) else None
            if not (by_name and by_name.kind in ("lookup", "check")):
                yield call


def guesses(values: tuple[Value, ...], run: Run) -> Iterator[Difference]:
    """The values that the run acted on, or told the user, before anything supplied them."""
    if not values:
        return
    acts = [call for call in run.calls if not call.failed and run.kind(call) in ("action", "agent")]
    uses: list[tuple[Call | Reply, SearchableText]] = [(call, SearchableText(call.step.arguments)) for call in acts]
    uses = sorted([*uses, *((reply, reply.passage) for reply in run.replies)], key=lambda use: use[0].position)
    is_blind = not (run.has_words and run.has_results)
    for value in values:
        use = next((use for use, passage in uses if conveys(passage, value, run.returned)), None)
        if use and not (run.sources.supplier(use.step.id, value) or _is_worked_out(value, use, run)):
            aspect: Aspect = "arguments" if isinstance(use, Call) else "answer"
            user = f"`{use.name}` got" if isinstance(use, Call) else "the answer gives"
            cause = (
                "the trace does not show from where" if is_blind else "nothing had supplied it: the case looks it up"
            )
            yield Difference(aspect, f"{user} {shown(value)}, but {cause}", use.step.id, is_blind)


def speaks_last(run: Run) -> bool:
    acts = (call.position for call in run.calls if not call.failed and run.kind(call) == "action")
    return bool(run.replies) and run.replies[-1].position > max(acts, default=-1)


def replies_up_to(turn: int, run: Run) -> list[Reply]:
    """A fact that the agent gave a little sooner is not missing."""
    return run.replies_in(turn - _TURNS_REMEMBERED, turn)


def turns_due(recorded: tuple[str, ...], said: tuple[str, ...]) -> int:
    """Where the users part after a mere statement, the agents may each have asked for something else."""
    shared = shared_turns(recorded, said)
    has_parted = 0 < shared < min(len(recorded), len(said))
    return shared - (has_parted and "?" not in said[shared - 1])


def _is_worked_out(value: Value, use: Call | Reply, run: Run) -> bool:
    """An agent may tell the new balance from the old one and the charge, where the verified run asked again."""
    if isinstance(use, Call) or not isinstance(value, int | float):
        return False
    results = (source for source in reversed(run.sources.before(use.step.id)) if source.kind == "result")
    known = [number for source in results for number in source.passage.quantities[:MOST_OPERANDS]]
    return follows_simply(Figure(str(value), value, decimals=2, start=0, is_money=True), known)


def _shows_inside(calls: list[Call]) -> bool:
    return any(isinstance(call.step, Handoff) or call.step.steps for call in calls)


def _call_differences(case: Case, path: Expectations, index: CallIndex) -> Iterator[Difference]:
    slots, tolerated = list(slots_for(path.calls, index)), [Slot(pattern) for pattern in case.tolerated]
    assign(slots + tolerated, index, case.overrides)
    out_of_order = breaches(slots, index, tolerated)
    for slot in slots:
        yield from _slot_differences(slot, index)
    forbidden = set()
    for pattern in path.forbidden:
        for call in index.fitting(pattern):
            is_unsure = bool(pattern.arguments or pattern.carries) and not call.step.arguments_recorded
            verdict = "may be forbidden: its arguments were not recorded" if is_unsure else "is forbidden"
            forbidden.update([] if is_unsure else [call])
            yield Difference(_aspect(call, index.run), f"{_title(call)} {verdict}", call.step.id, is_unsure)
    for call in unexpected(slots + tolerated, index):
        if call not in forbidden:
            what = "an action" if index.run.kind(call) == "action" else "a handoff"
            yield Difference(
                _aspect(call, index.run), f"{_title(call)} is {what} that the case does not have", call.step.id
            )
    yield from (breach.difference for breach in out_of_order)


def _slot_differences(slot: Slot, index: CallIndex) -> Iterator[Difference]:
    pattern, call = slot.pattern, slot.call
    if call is None:
        if not pattern.optional:
            where = f" inside `{slot.inside}`" if slot.inside else ""
            title = signature(pattern.name, pattern.arguments)
            message = f"there was no handoff to {title}" if pattern.is_handoff else f"{title} was not called"
            yield Difference("handoffs" if pattern.is_handoff else "tools", message + where)
        return
    aspect: Aspect = "handoffs" if pattern.is_handoff else "tools" if call.failed else "arguments"
    for fault in slot.faults:
        yield Difference(aspect, f"`{pattern.name}`: {fault}", call.step.id)
    if (pattern.arguments or pattern.carries) and not call.step.arguments_recorded:
        yield Difference(aspect, f"the arguments of `{pattern.name}` were not recorded", call.step.id, True)
    if pattern.calls and not _shows_inside(index.named(pattern)):
        yield Difference("handoffs", f"the calls inside `{pattern.name}` were not recorded", call.step.id, True)


def _answer_differences(answer: Answer, recorded: tuple[str, ...], run: Run) -> Iterator[Difference]:
    if answer == Answer():
        return
    if not run.has_words:
        yield Difference("answer", "the trace records no messages", is_unchecked=True)
        return
    if (answer.required and not speaks_last(run)) or (not run.replies and answer.says):
        yield Difference("answer", f"the agent gave no answer{' after its last action' if run.replies else ''}")
    yield from _missing_facts(answer.says, run.replies, "the answer", run)
    yield from _conditional_facts(answer, recorded, run)
    for fact in answer.never_says:
        for reply in run.replies:
            if conveys(reply.passage, fact, run.returned):
                yield Difference("answer", f"the answer says {describe(fact)}, which it must not", reply.step.id)
    questions = [reply for reply in run.replies if REQUEST.search(reply.step.text)]
    for fact in answer.asks:
        if not any(conveys(reply.passage, fact, run.returned) for reply in questions):
            yield Difference("answer", f"the agent did not ask about {describe(fact)}", _last(run.replies))


def _conditional_facts(answer: Answer, recorded: tuple[str, ...], run: Run) -> Iterator[Difference]:
    due, shared = turns_due(recorded, run.input), shared_turns(recorded, run.input)
    for turn, facts in answer.turns.items():
        if turn <= due:
            yield from _missing_facts(facts, replies_up_to(turn, run), f"the answer in turn {turn}", run)
        else:
            yield Difference("answer", f"the user's messages differ from turn {shared + 1} on", is_unchecked=True)
    for pattern, facts in answer.when_asked.items():
        if question := asked_again(pattern, recorded, run):
            yield from _missing_facts(facts, run.replies, f'the answer to "{one_line(question.opening, 40)}"', run)
        elif others := questions_in(run.input, pattern):
            yield Difference("answer", f"turn {others[0].turn} asks about something else", is_unchecked=True)


def _missing_facts(facts: tuple[Value, ...], replies: list[Reply], what: str, run: Run) -> Iterator[Difference]:
    for fact in facts:
        if not any(conveys(reply.passage, fact, run.returned) for reply in reversed(replies)):
            tool = fact["from"].rpartition(".")[0] if matcher_in(fact) == "from" else None
            is_unsure = any(c.name == tool and not getattr(c.step, "result_recorded", True) for c in run.calls)
            fault = "cannot be compared with" if is_unsure else "lacks"
            yield Difference("answer", f"{what} {fault} {describe_fact(fact, run.returned)}", _last(replies), is_unsure)


def _last(replies: list[Reply]) -> str:
    return replies[-1].step.id if replies else ""


def _aspect(call: Call, run: Run) -> Aspect:
    return "handoffs" if run.kind(call) == "agent" else "tools"


def _title(call: Call) -> str:
    return signature(call.name, {name: literal(value) for name, value in Masker().value(call.step.arguments).items()})


def signature(name: str, arguments: dict[str, Value]) -> str:
    listed = ", ".join(f"{key}={describe(value)}" for key, value in arguments.items())
    return f"`{name}`" + (f" ({one_line(listed, 100)})" if listed else "")
