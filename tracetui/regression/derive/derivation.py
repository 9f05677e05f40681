"""A case from one verified run."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from tracetui.analysis.arguments import single_values
from tracetui.analysis.tool_kind import Guess, configured_kind, kind_by_words
from tracetui.model import Config, Dialogue, Handoff, ToolCall, Value, as_text, scalars
from tracetui.regression.casefile.case import Answer, CallPattern, Case, Expectations, Fixture, ReferenceTurn
from tracetui.regression.casefile.matchers import literal, words_in
from tracetui.regression.derive.checks import checks_before
from tracetui.regression.derive.graph_commands import commands_in
from tracetui.regression.derive.stable_arguments import carrying, stable_arguments, subjects
from tracetui.regression.derive.told_facts import answer_of
from tracetui.regression.expectations.facts import unique
from tracetui.regression.expectations.relative_dates import relative_dates
from tracetui.regression.expectations.run import Call, Run
from tracetui.text.identifiers import is_identifier, name_words
from tracetui.text.likeness import words_of
from tracetui.text.masking import PLACEHOLDER, Masker
from tracetui.text.masking.contacts import mask_contacts
from tracetui.text.requests import from_request
from tracetui.text.words import words

MOST_LOOKED_UP = 100

_WORDS_IN_NAME = 6
_CALCULATORS = words("CALCULATOR_NAMES")


@dataclass(eq=False)
class _Needed:
    """A call that the case will require."""

    call: Call
    pattern: CallPattern
    before: list["_Needed"] = field(default_factory=list)
    after: list["_Needed"] = field(default_factory=list)


class VerifiedRun(Run):
    """It is masked, so that no expectation can be made of a secret."""

    def __init__(self, original: Dialogue, config: Config) -> None:
        self.original, self.masker = original, Masker.of([original])
        super().__init__(self.masker.record(original), config)


def derive(run: VerifiedRun) -> Case:
    """All that the run shows. `widen` then drops whatever the run itself would not pass."""
    needed = _needed_calls(run)
    answer = answer_of(run)
    return Case(
        id=name_from(next(iter(from_request(run.input)), "") or run.dialogue.title),
        input=run.input,
        relative_dates=relative_dates(run),
        kinds=_kinds(run),
        expect=Expectations(calls=_patterns(needed), looked_up=_looked_up(needed, answer, run), answer=answer),
        tools=tuple(replace(tool, group="") for tool in run.tools.values()),
        fixtures=tuple(_fixtures(run, commands_in(run.original, run.masker))),
        reference=_reference(run),
    )


def name_from(request: str) -> str:
    return "-".join(words_of(PLACEHOLDER.sub("", mask_contacts(request[:200])))[:_WORDS_IN_NAME])[:60] or "case"


def _kinds(run: Run) -> dict[str, Guess]:
    kinds = {call.name: run.guess(call.name) for call in run.calls if isinstance(call.step, ToolCall)}
    handoff_tools = {call.tool for call in run.calls if isinstance(call.step, Handoff)}
    for name, tool in run.tools.items():
        guess = configured_kind(name, run.config) or kind_by_words(name, tool.description)
        if guess and name not in kinds and name not in handoff_tools:
            kinds[name] = guess
    return kinds


def _needed_calls(run: Run) -> list[_Needed]:
    made = [call for call in run.calls if not call.failed]
    actions = [_Needed(call, _acting(call, run)) for call in run.actions if not call.failed]
    agents = _once([_Needed(call, carrying(call, run)) for call in made if run.kind(call) == "agent"])
    _place_agents(agents, actions)
    needed = [*actions, *agents, *_checks(actions, run)]
    taken, agent_steps = {item.call for item in needed}, {item.call.step.id for item in agents}
    inner = [
        _Needed(call, carrying(call, run))
        for call in made
        if call not in taken and call.callers and call.callers[-1].id in agent_steps and run.kind(call) != "agent"
        if _CALCULATORS.isdisjoint(name_words(call.name))
    ]
    # A sub-agent may search in as many steps as it likes, but it must search.
    first_of_tool = {(item.call.callers[-1].id, item.call.name): item for item in reversed(inner)}
    return sorted([*needed, *first_of_tool.values()], key=lambda item: item.call.position)


def _acting(call: Call, run: Run) -> CallPattern:
    return CallPattern(
        name=call.name,
        arguments=stable_arguments(call.step, run),
        may_pass=() if call.step.arguments_recorded else None,
        # Passing the user on to a person changes nothing of theirs, and like any handoff it needs no leave.
        confirmed=run.consent.was_given(call.step) and not _is_escalation(call),
        note="action",
    )


def _is_escalation(call: Call) -> bool:
    return not words("STAFF_NOUNS").isdisjoint(name_words(call.name))


def _checks(actions: list[_Needed], run: Run) -> list[_Needed]:
    by_call = {action.call: action for action in actions}
    needed: dict[Call, _Needed] = {}
    for check, pattern, action in checks_before(list(by_call), run):
        needed.setdefault(check, _Needed(check, pattern)).before.append(by_call[action])
    return list(needed.values())


def _once(items: list[_Needed]) -> list[_Needed]:
    """Asking the same again is not required."""
    return list({repr(item.pattern): item for item in reversed(items)}.values())[::-1]


def _place_agents(agents: list[_Needed], actions: list[_Needed]) -> None:
    """A handoff divides the actions into those before and after it. A sub-agent waits for those on its subject."""
    handoff: _Needed | None = None
    earlier: list[_Needed] = []
    latest_on: dict[str, _Needed] = {}
    for item in sorted([*agents, *actions], key=lambda item: item.call.position):
        if not item.pattern.is_handoff:
            earlier.append(item)
            latest_on.update(dict.fromkeys(subjects(item.call.step), item))
            if handoff:
                handoff.before.append(item)
        elif isinstance(item.call.step, Handoff):
            item.after = earlier or ([handoff] if handoff else [])
            handoff, earlier = item, []
        else:
            passed = (as_text(value).casefold() for value in (*item.pattern.arguments.values(), *item.pattern.carries))
            item.after = list(dict.fromkeys(latest_on[subject] for subject in passed if subject in latest_on))


def _patterns(needed: list[_Needed]) -> tuple[CallPattern, ...]:
    """With the constraints spelled as names, and each sub-agent's calls inside it."""
    totals, seen = Counter(item.call.name for item in needed), Counter[str]()
    mentioned = {other for item in needed for other in (*item.before, *item.after)}
    ids = {}
    for item in needed:
        seen[item.call.name] += 1
        ids[item] = (
            f"{item.call.name}-{seen[item.call.name]}" if item in mentioned and totals[item.call.name] > 1 else ""
        )
    agents = {item.call.step.id for item in needed if item.pattern.is_handoff}
    inside: dict[str, list[CallPattern]] = defaultdict(list)
    for item in reversed(needed):
        pattern = replace(
            item.pattern,
            id=ids[item],
            must_work=item.call.worked,
            before=tuple(ids[other] or other.call.name for other in item.before),
            after=tuple(ids[other] or other.call.name for other in item.after),
            calls=tuple(inside[item.call.step.id][::-1]),
        )
        inside[next((caller.id for caller in reversed(item.call.callers) if caller.id in agents), "")].append(pattern)
    return tuple(inside[""][::-1])


def _looked_up(needed: list[_Needed], answer: Answer, run: Run) -> tuple[Value, ...]:
    uses = []
    for item in needed:
        kept = set(map(as_text, scalars([item.pattern.arguments, item.pattern.carries])))
        uses += [
            (item.call.step.id, argument.value)
            for argument in single_values(item.call.step)
            if as_text(argument.value) in kept
            and (is_identifier(argument.value, argument.name) or _is_figure(argument.value))
        ]
    uses += [(run.replies[-1].step.id, fact) for fact in answer.facts() if isinstance(fact, str) or _is_figure(fact)]
    # In a longer dialogue a name is soon said in passing, from the model's own knowledge.
    uses += [(run.replies[-1].step.id, words_in(fact)) for fact in answer.says if words_in(fact) and not needed]
    found = []
    for step, value in uses[: MOST_LOOKED_UP * 5]:
        source = run.sources.supplier(step, value)
        call = source.call if source else None
        if call and run.guess(call.name).kind != "action" and _CALCULATORS.isdisjoint(name_words(call.name)):
            found.append(value)
    return tuple(unique(found)[:MOST_LOOKED_UP])


def _is_figure(value: Value) -> bool:
    """A count as small as 2 is in some result by chance."""
    return isinstance(value, int | float) and value not in range(11)


def _fixtures(run: Run, commands: dict[str, Fixture]) -> Iterator[Fixture]:
    last: dict[str, Fixture] = {}
    for call in run.calls:
        step, steering = call.step, commands.get(call.step.id)
        if isinstance(step, Handoff) and steering:
            yield steering
        elif isinstance(step, ToolCall) and step.result_recorded and step.status != "unanswered":
            error = step.error or as_text(step.result or "error") if call.failed else ""
            fixture = Fixture(
                tool=step.name,
                arguments=step.arguments if step.arguments_recorded else None,
                result=None if step.result == error else step.result,
                error=error,
                command=steering.command if steering else None,
            )
            if fixture != last.get(key := repr((step.name, step.arguments))):
                last[key] = fixture
                yield fixture


def _reference(run: Run) -> tuple[ReferenceTurn, ...]:
    calls: dict[int, list[CallPattern]] = defaultdict(list)
    for call in run.calls:
        if not call.callers:
            arguments = {name: literal(value) for name, value in call.step.arguments.items()}
            calls[call.turn].append(
                CallPattern(name=call.name, is_handoff=isinstance(call.step, Handoff), arguments=arguments)
            )
    answers = {reply.turn: reply.step.text for reply in run.replies}
    turns = range(1, len(run.input) + 1)
    return tuple(ReferenceTurn(calls=tuple(calls[turn]), answer=answers.get(turn, "")) for turn in turns)
