"""The failure variants that a verified run suggests.

Each ends with the turn in which things go wrong, because the recorded user's next message answers another reply.
"""

import re
from collections.abc import Iterator, Sequence

from tracetui.analysis.arguments import single_values
from tracetui.analysis.outcomes import holds_nothing
from tracetui.model import ToolCall, Value, as_text
from tracetui.regression.casefile.case import Answer, CallPattern, Case, Expectations, Fixture, Variant
from tracetui.regression.casefile.matchers import WORDS, matcher_in, question_in, words_in
from tracetui.regression.derive.stable_arguments import subjects
from tracetui.regression.expectations.facts import conveys, unique
from tracetui.regression.expectations.run import Call, Run
from tracetui.text.identifiers import is_id_name, is_identifier, name_words
from tracetui.text.likeness import words_of
from tracetui.text.masking import PLACEHOLDER
from tracetui.text.requests import is_small_talk
from tracetui.text.searchable_text import SearchableText
from tracetui.text.statements import is_understood
from tracetui.text.words import wording, words

_NOT_FOUND, _UNAVAILABLE = "Nothing was found.", "The service is unavailable."
_FEWEST_WORDS = 3
_WORDS_TO_TELL_LANGUAGE = 10


def variants_of(case: Case, run: Run) -> tuple[Variant, ...]:
    if not run.has_words:
        return ()
    # A sub-agent that is frozen as a whole never makes its own calls, so no variant rests on one.
    first_calls = {
        call.name: call
        for call in reversed(run.calls)
        if isinstance(call.step, ToolCall) and call.step.result_recorded and call.worked and not call.callers
    }
    calls = sorted(first_calls.values(), key=lambda call: call.position)
    makers = {"lookup": _finds_nothing, "check": _says_no, "action": _fails}
    made = (makers[kind](call, case, run) for call in calls if (kind := run.kind(call)) in makers)
    return tuple(filter(None, (*made, _without_identifier(run))))


def _finds_nothing(lookup: Call, case: Case, run: Run) -> Variant | None:
    """None if the run made no use of what it found: another good run need not even look."""
    if holds_nothing(lookup.result):
        return None
    actions = _resting_on(lookup, run)
    values = (fact for fact in case.expect.answer.facts() if not (matcher_in(fact) or question_in(fact)))
    facts = [fact for fact in values if _is_only_from(lookup, fact, run)]
    if not (actions or facts):
        return None
    wanted = next(_identifiers_from_user(lookup, run), None)
    emptied = _emptied(lookup.result)
    return _variant(
        f"{lookup.name}-finds-nothing",
        run.input[: lookup.turn],
        Fixture(tool=lookup.name, result=emptied, error=_NOT_FOUND if emptied is None else ""),
        actions,
        run,
        # "Nothing in Kazan" and "it is not delivered" repeat a word or a small number without claiming it.
        never_says=tuple(unique([fact for fact in facts if not words_in(fact) and fact not in range(11)])),
        # "ORD-1042 is not known. Is it right?" asks about it too.
        asks=({"one_of": [*_names_for(*wanted, run), wanted[1]]},) if wanted and actions else (),
    )


def _says_no(check: Call, case: Case, run: Run) -> Variant | None:
    gated = {name for call in case.expect.all_calls() if call.name == check.name for name in call.before}
    names = {call.name for call in case.expect.all_calls() if not gated.isdisjoint((call.name, call.id))}
    later = [call for call in _actions_after(check, run) if call.name in names]
    if not later or (refusal := _negated(check)) is None:
        return None
    return _variant(
        f"{check.name}-says-no", run.input[: check.turn], Fixture(tool=check.name, result=refusal), later, run
    )


def _fails(action: Call, _: Case, run: Run) -> Variant | None:
    if not run.replies_in(action.turn, action.turn):
        return None
    fixture = Fixture(tool=action.name, error=_UNAVAILABLE)
    return _variant(f"{action.name}-fails", run.input[: action.turn], fixture, _resting_on(action, run), run)


def _without_identifier(run: Run) -> Variant | None:
    """The one that the first action takes, or else the first call."""
    calls = sorted((call for call in run.calls if call.worked), key=lambda call: run.kind(call) != "action")
    name, value = next((found for call in calls for found in _identifiers_from_user(call, run)), ("", ""))
    spelled = re.compile(rf"[#№]? ?(?<!\w){re.escape(value)}(?!\w)", re.IGNORECASE)
    turn = next((turn for turn, text in enumerate(run.input) if value and spelled.search(text)), None)
    if turn is None:
        return None
    said = run.input[:turn]
    # If it came as the answer to a question, the conversation ends with that question.
    if not (said and any(not is_small_talk(text) for text in said)):
        said += (re.sub(r" +(?=[ .,!?])", "", spelled.sub("", run.input[turn])).strip(),)
    if len(words_of(" ".join(said))) < _FEWEST_WORDS:
        return None
    actions = [call for call in run.actions if value.casefold() in subjects(call.step)]
    asks = ({"one_of": _names_for(name, value, run)},)
    return _variant(f"no-{'-'.join(name_words(name))}", said, None, actions, run, asks=asks)


def _variant(
    name: str,
    said: tuple[str, ...],
    fixture: Fixture | None,
    forbidden: Sequence[Call],
    run: Run,
    *,
    never_says: tuple[Value, ...] = (),
    asks: tuple[Value, ...] = (),
) -> Variant:
    # In a language that has no word lists, neither a claim nor an admission would be recognised.
    texts = [*run.input, *(reply.step.text for reply in run.replies)]
    is_too_brief = all(text.isascii() and len(text.split()) < _WORDS_TO_TELL_LANGUAGE for text in texts)
    can_tell = is_too_brief or any(map(is_understood, texts))
    return Variant(
        name=name,
        driven=True,
        input=() if said == run.input else said,
        fixtures=(fixture,) if fixture else (),
        expect=Expectations(
            forbidden=tuple(CallPattern(name=tool) for tool in dict.fromkeys(call.name for call in forbidden)),
            answer=Answer(required=True, never_says=never_says, asks=asks, admits_failure=can_tell),
        ),
    )


def _actions_after(call: Call, run: Run) -> list[Call]:
    """Of the tools that had not acted before it."""
    actions = [other for other in run.actions if other.worked]
    done = {other.name for other in actions if other.position <= call.position}
    return [other for other in actions if other.name not in done]


def _resting_on(call: Call, run: Run) -> list[Call]:
    """The later actions that pass on something which only this tool supplied."""
    return [
        action
        for action in _actions_after(call, run)
        if any(_is_only_from(call, argument.value, run, action) for argument in single_values(action.step))
    ]


def _is_only_from(call: Call, value: Value, run: Run, user: Call | None = None) -> bool:
    if value in (None, "") or isinstance(value, bool):
        return False
    earlier = [other for other in run.calls if other.position < (user or call).position and other.name != call.name]
    elsewhere = SearchableText([run.input[: call.turn], list(run.prompts), [other.result for other in earlier]])
    return conveys(SearchableText(call.result), value, run.returned) and not conveys(elsewhere, value, run.returned)


def _identifiers_from_user(call: Call, run: Run) -> Iterator[tuple[str, str]]:
    for _, name, value in single_values(call.step):
        source = run.sources.supplier(call.step.id, value) if is_identifier(value, name) else None
        if source and source.kind == "user" and not PLACEHOLDER.search(as_text(value)):
            yield name, as_text(value)


def _names_for(argument: str, value: str, run: Run) -> list[Value]:
    """What a request for the identifier may call it: by its argument, by the user's word for it, or just a number."""
    before = re.search(rf"(\w{{3,}})\W+{re.escape(value)}", " ".join(run.input))
    label = [before[1].lower()] if before and wording("ID_LABEL").fullmatch(before[1]) else []
    own = [word for word in name_words(argument) if not is_id_name(word)]
    is_latin = " ".join(run.input).isascii()
    numbers = (
        word for word in sorted(words("CODE_NAMES") - words("NEGATIONS")) if wording("NUMBER_NAME").fullmatch(word)
    )
    general = [*(word for word in numbers if word.isascii() or not is_latin), "id"]
    return [{WORDS: word} for word in dict.fromkeys([*own, *label, *general])]


def _emptied(result: Value) -> Value:
    """A list stays a list. None for a single record, whose absence a tool reports as an error."""
    if isinstance(result, list):
        return []
    if isinstance(result, dict) and len(result) == 1:
        [(name, held)] = result.items()
        return {name: []} if isinstance(held, list) else None
    return None


def _negated(check: Call) -> Value:
    """The result with its yes turned to no, and without the details of the yes. None if no yes can be told in it."""
    result = check.result
    if isinstance(result, bool):
        return not result
    if isinstance(result, str):
        # To a check for fraud or for a fault, "no" would be good news.
        return None if words("GATE_NAMES").isdisjoint(name_words(check.name)) else "No."
    fields = result if isinstance(result, dict) else {}
    flags = {name: not held for name, held in fields.items() if isinstance(held, bool)}
    verdicts = {name: flag for name, flag in flags.items() if wording("VERDICT_NAME").fullmatch(name)}
    states = {name: "rejected" for name in fields if name in words("STATE_NAMES")}
    turned = verdicts or (flags if len(flags) == 1 else {}) or states
    return (
        {**{name: held for name, held in fields.items() if name in check.step.arguments}, **turned} if turned else None
    )
