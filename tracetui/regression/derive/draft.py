"""A case on its way to a file: the checklist to review, the warnings, and what it would change."""

import difflib
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path

from tracetui.locale import Phrase, phrase, worded
from tracetui.model import Config, Dialogue, Severity, Value, scalars
from tracetui.model.decoding import decode_file
from tracetui.model.files import InputError
from tracetui.regression.casefile.case import SUFFIXES, CallPattern, Case, flattened
from tracetui.regression.casefile.matchers import WORDS, comparable, describe, is_masked
from tracetui.regression.casefile.parse import id_from_name
from tracetui.regression.casefile.write import case_text
from tracetui.regression.derive.answer import unchecked_states
from tracetui.regression.derive.derivation import derive
from tracetui.regression.derive.variants import variants_of
from tracetui.regression.derive.widen import widen
from tracetui.regression.expectations.facts import conveys, unique
from tracetui.regression.expectations.requests import shared_turns
from tracetui.regression.expectations.run import Run, input_of
from tracetui.regression.judge.judging import unfit_to_judge
from tracetui.rules import diagnose
from tracetui.text.masking import MASK, Masker
from tracetui.text.masking.contacts import find_contacts


@dataclass(frozen=True, slots=True)
class Item:
    """An expectation that can be unticked."""

    key: str
    label: str
    depth: int = 0


@dataclass(frozen=True, slots=True)
class Draft:
    case: Case
    warnings: tuple[Phrase, ...]
    runs: tuple[Run, ...] = ()

    @property
    def file_name(self) -> str:
        return self.case.id + SUFFIXES[0]

    def saying(self, facts: Sequence[str]) -> "Draft":
        """With facts that the user has added. Raises `InputError` if the verified runs would then fail."""
        facts = [fact for fact in facts if fact.strip()]
        for fact, run in product(facts, self.runs):
            if is_masked(Masker.of([run.dialogue]).text(fact)):
                raise InputError(str(phrase("draft.fact-is-secret")))
            if not any(conveys(reply.passage, as_fact(fact), run.returned) for reply in run.replies):
                raise InputError(str(phrase("draft.fact-not-said", fact=fact, source=run.dialogue.source)))
        expect = self.case.expect
        answer = replace(expect.answer, says=tuple(unique([*expect.answer.says, *map(as_fact, facts)])))
        return replace(self, case=replace(self.case, expect=replace(expect, answer=answer)))

    def items(self) -> list[Item]:
        expect, answer = self.case.expect, self.case.expect.answer
        return [
            *_call_items(expect.calls, "call", 0),
            *(
                Item(f"looked_up.{n}", worded("item.looks-up", value=describe(value)))
                for n, value in enumerate(expect.looked_up)
            ),
            *([Item("answer", worded("item.answers"))] if answer.required else []),
            *(Item(f"says.{n}", worded("item.tells", fact=describe(fact))) for n, fact in enumerate(answer.says)),
            *(
                Item(f"turn.{turn}.{n}", worded("item.tells-by-turn", fact=describe(fact), turn=turn))
                for turn, facts in answer.turns.items()
                for n, fact in enumerate(facts)
            ),
            *(
                Item(
                    f"asked.{pattern}.{n}",
                    worded("item.tells-if-asked", fact=describe(fact), question=_opening(pattern)),
                )
                for pattern, facts in answer.when_asked.items()
                for n, fact in enumerate(facts)
            ),
            *(
                Item(f"variant.{n}", str(phrase("draft.variant", name=variant.name)))
                for n, variant in enumerate(self.case.variants)
            ),
        ]

    def text(self, path: Path, unticked: Collection[str] = ()) -> str:
        """The file's content. Its name gives the case its id. An unticked call is still allowed."""
        expect, answer = self.case.expect, self.case.expect.answer
        turns = {turn: _ticked(facts, f"turn.{turn}", unticked) for turn, facts in answer.turns.items()}
        asked = {key: _ticked(facts, f"asked.{key}", unticked) for key, facts in answer.when_asked.items()}
        expect = replace(
            expect,
            calls=_ticked_calls(expect.calls, "call", unticked),
            looked_up=_ticked(expect.looked_up, "looked_up", unticked),
            answer=replace(
                answer,
                required=answer.required and "answer" not in unticked,
                says=_ticked(answer.says, "says", unticked),
                turns={turn: facts for turn, facts in turns.items() if facts},
                when_asked={pattern: facts for pattern, facts in asked.items() if facts},
            ),
        )
        variants = _ticked(self.case.variants, "variant", unticked)
        return case_text(replace(self.case, id=id_from_name(path), expect=expect, variants=variants))


def draft_case(dialogues: Sequence[Dialogue], config: Config) -> Draft:
    """The case that all of these verified runs pass."""
    runs = tuple(Run(dialogue, config) for dialogue in dialogues)
    for run in runs:
        if unfit := unfit_to_judge(run):
            cause = Masker.of([run.dialogue]).record(unfit.text)
            raise InputError(str(phrase("draft.unfit", source=run.dialogue.source, cause=cause)))
    case = shared_case(dialogues, config)
    case = replace(case, variants=variants_of(case, dialogues[0], config))
    states = unchecked_states(case.expect.answer, runs[0])
    unchecked = [phrase("draft.unchecked-states", fields=[f"`{name}`" for name in states])] if states else []
    return Draft(case, (*_reference_warnings(dialogues, case, config), *_privacy_warnings(case), *unchecked), runs)


def shared_case(dialogues: Sequence[Dialogue], config: Config) -> Case:
    cases = [derive(dialogue, config) for dialogue in dialogues]
    case = cases[0]
    # The first run takes its turn too, so that a case can never fail the run that it came from.
    for dialogue, own in zip(dialogues, cases, strict=True):
        case = widen(case, dialogue, own, config)
    return case


def changes(path: Path, text: str) -> str:
    """How saving the text would change an existing file, as a unified diff; empty if not at all."""
    old = decode_file(path.read_bytes(), path).splitlines()
    return "\n".join(difflib.unified_diff(old, text.splitlines(), str(path), f"{path} (new)", lineterm="", n=2))


def _reference_warnings(dialogues: Sequence[Dialogue], case: Case, config: Config) -> Iterator[Phrase]:
    for dialogue in dialogues:
        if errors := [finding for finding in diagnose(dialogue, config) if finding.severity is Severity.ERROR]:
            first = Masker.of([dialogue]).record(errors[0])
            yield phrase(
                "draft.poor-reference",
                source=dialogue.source,
                count=len(errors),
                rule=first.rule,
                message=first.message,
            )
        yield from (phrase("draft.gap", source=dialogue.source, gap=gap) for gap in dialogue.gaps)
    if case.input and not all(shared_turns(case.input, input_of(other)) for other in dialogues[1:]):
        yield phrase("draft.other-openings")
    required = {call.name for call, _ in flattened(case.expect.calls)}
    checks = {tool for tool, guess in case.kinds.items() if guess.kind == "check"} - required
    if required and (free := sorted(checks & {fixture.tool for fixture in case.fixtures})):
        yield phrase("draft.free-checks", tools=free)


def _privacy_warnings(case: Case) -> Iterator[Phrase]:
    content = [
        case.input,
        [(fixture.arguments, fixture.result, fixture.error) for fixture in case.fixtures],
        [(turn.answer, [call.arguments for call in turn.calls]) for turn in case.reference],
        [(call.arguments, call.carries) for call, _ in flattened(case.expect.calls)],
        [tool.description for tool in case.tools],
    ]
    if any(map(is_masked, scalars(content))):
        yield phrase("draft.masked", mask=MASK)
    if contacts := [contact for contact in find_contacts(content) if contact != MASK]:
        yield phrase("draft.contacts", contacts=contacts)


def as_fact(text: str) -> Value:
    number = comparable(text)
    return number if isinstance(number, int | float) else text if re.search(r"\d", text) else {WORDS: text}


def _opening(pattern: str) -> str:
    return re.split(r"[|(]", pattern)[0].removeprefix(r"\b")


def _call_items(calls: Sequence[CallPattern], prefix: str, depth: int) -> Iterator[Item]:
    for number, call in enumerate(calls):
        key = f"{prefix}.{number}"
        yield Item(
            key, worded("item.hands-over" if call.is_handoff else "item.calls", name=call.id or call.name), depth
        )
        parts = {
            "argument": [
                worded("item.with", name=name, value=describe(value)) for name, value in call.arguments.items()
            ],
            "carries": [worded("item.carrying", fact=describe(fact)) for fact in call.carries],
            "only": [worded("item.no-others")] * (call.may_pass is not None),
            "confirmed": [worded("item.confirmed")] * call.confirmed,
            "after": [worded("item.after", name=name) for name in call.after],
            "before": [worded("item.before", name=name) for name in call.before],
        }
        for part, labels in parts.items():
            yield from (Item(f"{key}.{part}.{n}", label, depth + 1) for n, label in enumerate(labels))
        yield from _call_items(call.calls, f"{key}.call", depth + 1)


def _ticked(values: Sequence[Value], prefix: str, unticked: Collection[str]) -> tuple[Value, ...]:
    return tuple(value for number, value in enumerate(values) if f"{prefix}.{number}" not in unticked)


def _ticked_calls(calls: Sequence[CallPattern], prefix: str, unticked: Collection[str]) -> tuple[CallPattern, ...]:
    return tuple(
        replace(
            call,
            optional=call.optional or key in unticked,
            arguments=arguments,
            may_pass=None
            if call.may_pass is None or f"{key}.only.0" in unticked
            else (*call.may_pass, *(name for name in call.arguments if name not in arguments)),
            confirmed=call.confirmed and f"{key}.confirmed.0" not in unticked,
            carries=_ticked(call.carries, f"{key}.carries", unticked),
            after=_ticked(call.after, f"{key}.after", unticked),
            before=_ticked(call.before, f"{key}.before", unticked),
            calls=_ticked_calls(call.calls, f"{key}.call", unticked),
        )
        for key, call in ((f"{prefix}.{number}", call) for number, call in enumerate(calls))
        for arguments in [dict(_ticked(list(call.arguments.items()), f"{key}.argument", unticked))]
    )
