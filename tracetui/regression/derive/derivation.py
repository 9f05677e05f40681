"""A case from one verified run."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from tracetui.analysis.arguments import single_values
from tracetui.analysis.tool_kind import Guess, configured_kind, kind_by_words
from tracetui.model import Config, Dialogue, Handoff, Message, Step, ToolCall, Value, as_text, scalars
from tracetui.regression.casefile.case import Answer, CallPattern, Case, Expectations, Fixture, ReferenceTurn
from tracetui.regression.casefile.matchers import IN_TEXT, literal, matcher_in
from tracetui.regression.derive.stable_arguments import carried_identifiers, essential_arguments, subjects
from tracetui.regression.expectations.facts import facts_in, unique
from tracetui.regression.expectations.questions import quantities_asked_for
from tracetui.regression.expectations.run import Call, Run
from tracetui.regression.judge.judging import speaks_last
from tracetui.text.identifiers import is_identifier, name_words
from tracetui.text.likeness import words_of
from tracetui.text.masking import MASK, Masker
from tracetui.text.masking.contacts import mask_contacts

MOST_LOOKED_UP = 100

_WORDS_IN_NAME = 6
_CALCULATORS = frozenset({"calculate", "calculator", "calc", "compute", "think"})
_IDENTITY_WORDS = frozenset({"authenticate", "auth", "identity", "otp", "pin", "password", "caller", "permission"})


@dataclass(eq=False)
class _Needed:
    """A call that the case will require."""

    call: Call
    pattern: CallPattern
    before: list["_Needed"] = field(default_factory=list)
    after: list["_Needed"] = field(default_factory=list)


def derive(dialogue: Dialogue, config: Config) -> Case:
    secrets = Masker.of([dialogue])
    run = Run(replace(dialogue, steps=_masked(dialogue.steps, secrets)), config)
    needed = _needed_calls(run)
    answer = _answer(run)
    return Case(
        id=_name_for(run.dialogue),
        input=run.input,
        kinds=_kinds(run),
        expect=Expectations(calls=_patterns(needed), looked_up=_looked_up(needed, answer, run), answer=answer),
        tools=tuple(
            replace(
                tool,
                description=secrets.text(tool.description),
                schema=secrets.value(tool.schema),
                group="",
            )
            for tool in run.tools.values()
        ),
        fixtures=tuple(_fixtures(run)),
        reference=_reference(run),
    )


def _masked(steps: tuple[Step, ...], secrets: Masker) -> tuple[Step, ...]:
    """Done first, so that no expectation can be made of a secret."""
    fields = {Message: ("text",), ToolCall: ("arguments", "result", "error"), Handoff: ("arguments",)}
    return tuple(
        replace(
            replace(step, result_text="") if isinstance(step, ToolCall) else step,
            steps=_masked(step.steps, secrets),
            **{name: secrets.value(getattr(step, name)) for name in fields.get(type(step), ())},
        )
        for step in steps
    )


def _name_for(dialogue: Dialogue) -> str:
    words = words_of(mask_contacts(dialogue.title).replace(MASK, ""))
    return "-".join(words[:_WORDS_IN_NAME])[:60] or "case"


def _kinds(run: Run) -> dict[str, Guess]:
    kinds = {call.name: run.guess(call.name) for call in run.calls if isinstance(call.step, ToolCall)}
    handoff_tools = {call.step.tool for call in run.calls if isinstance(call.step, Handoff)}
    for name, tool in run.tools.items():
        guess = configured_kind(name, run.config)
        if (
            name not in kinds
            and name not in handoff_tools
            and (guess := guess or kind_by_words(name, tool.description))
        ):
            kinds[name] = guess
    return kinds


def _needed_calls(run: Run) -> list[_Needed]:
    made = [call for call in run.calls if not call.failed]
    actions = [
        _Needed(call, CallPattern(name=call.name, arguments=essential_arguments(call.step, run), note="action"))
        for call in made
        if run.kind(call) == "action"
    ]
    agents = _once([_Needed(call, _carrying(call, run, is_handoff=True)) for call in made if run.kind(call) == "agent"])
    _place_agents(agents, actions)
    needed = [*actions, *agents, *_checks([call for call in made if run.kind(call) == "check"], actions, run)]
    taken, agent_steps = {item.call for item in needed}, {item.call.step.id for item in agents}
    inner = [
        _Needed(call, _carrying(call, run, is_handoff=False))
        for call in made
        if call not in taken and call.callers and call.callers[-1].id in agent_steps and run.kind(call) != "agent"
        if _CALCULATORS.isdisjoint(name_words(call.name))
    ]
    # A sub-agent may search in as many steps as it likes, but it must search.
    first_of_tool = {(item.call.callers[-1].id, item.call.name): item for item in reversed(inner)}
    return sorted([*needed, *first_of_tool.values()], key=lambda item: item.call.position)


def _carrying(call: Call, run: Run, *, is_handoff: bool) -> CallPattern:
    arguments, carries = carried_identifiers(call.step, run)
    return CallPattern(name=call.name, is_handoff=is_handoff, arguments=arguments, carries=carries)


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


def _checks(checks: list[Call], actions: list[_Needed], run: Run) -> list[_Needed]:
    """Each action needs the latest check of each tool that came before it and was on its subject."""
    needed: dict[Call, _Needed] = {}
    latest: dict[str, dict[str, Call]] = defaultdict(dict)
    waiting = checks[::-1]
    for action in actions:
        while waiting and waiting[-1].position < action.call.position:
            check = waiting.pop()
            is_general = not subjects(check.step) or not _IDENTITY_WORDS.isdisjoint(name_words(check.name))
            for subject in {""} if is_general else subjects(check.step) | _identifiers_returned(check):
                latest[check.name][subject] = check
        about = subjects(action.call.step)
        for by_subject in latest.values():
            found = [by_subject[subject] for subject in sorted({"", *about}) if subject in by_subject]
            for check in _on_the_subject(found, about):
                if check not in needed:
                    needed[check] = _Needed(check, _check_pattern(check, about, run))
                needed[check].before.append(action)
    return list(needed.values())


def _on_the_subject(checks: list[Call], about: set[str]) -> list[Call]:
    """Those whose every value the action repeats, or else the nearest: two slots may share just their date."""
    exact = [check for check in dict.fromkeys(checks) if subjects(check.step) and subjects(check.step) <= about]
    return exact or sorted(checks, key=lambda check: (len(subjects(check.step) & about), check.position))[-1:]


def _identifiers_returned(call: Call) -> set[str]:
    result = getattr(call.step, "result", None)
    fields = result.items() if isinstance(result, dict) else ()
    return {as_text(value).casefold() for name, value in fields if is_identifier(value, name)}


def _check_pattern(check: Call, about: set[str], run: Run) -> CallPattern:
    arguments = {
        name: value
        for name, value in essential_arguments(check.step, run).items()
        if any(as_text(part).casefold() in about for part in scalars(check.step.arguments[name]))
    }
    return CallPattern(name=check.name, arguments=arguments, note="check")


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
            before=tuple(ids[other] or other.call.name for other in item.before),
            after=tuple(ids[other] or other.call.name for other in item.after),
            calls=tuple(inside[item.call.step.id][::-1]),
        )
        inside[next((caller.id for caller in reversed(item.call.callers) if caller.id in agents), "")].append(pattern)
    return tuple(inside[""][::-1])


def _answer(run: Run) -> Answer:
    """In a longer dialogue, what is said depends on what is asked, so most facts are tied to their turn."""
    closing = {reply.turn: reply for reply in run.replies}
    by_turn = {turn: facts_in(reply, run) for turn, reply in closing.items()}
    asked = quantities_asked_for(run)
    if len(run.input) <= 1:
        facts = [fact for facts in (*asked.values(), *by_turn.values()) for fact in facts]
        return Answer(required=speaks_last(run), says=tuple(unique(facts)))
    says = unique([fact for facts in by_turn.values() for fact in facts if _is_reference(fact)])
    told = set(map(as_text, says))
    turns = {}
    for turn, facts in by_turn.items():
        if new := tuple(fact for fact in facts if as_text(fact) not in told):
            turns[turn] = new
            told.update(map(as_text, new))
    return Answer(required=speaks_last(run), says=tuple(says), turns=turns, when_asked=asked)


def _is_reference(fact: Value) -> bool:
    """An identifier that an action returned in a field of its own is the user's to keep, in whichever turn."""
    return matcher_in(fact) == "from" and not fact["from"].endswith(IN_TEXT)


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


def _fixtures(run: Run) -> Iterator[Fixture]:
    last: dict[str, Fixture] = {}
    for call in run.calls:
        step = call.step
        if isinstance(step, ToolCall) and step.result_recorded and step.status != "unanswered":
            error = step.error or as_text(step.result or "error") if call.failed else ""
            fixture = Fixture(
                tool=step.name,
                arguments=step.arguments if step.arguments_recorded else None,
                result=None if step.result == error else step.result,
                error=error,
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
