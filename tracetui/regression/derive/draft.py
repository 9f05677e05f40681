"""A case on its way to a file: the checklist to review, the warnings, and what it would change."""

import difflib
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path

from tracetui.locale import Phrase, phrase
from tracetui.model import Config, Dialogue, Severity, Value, scalars
from tracetui.model.decoding import decode_file
from tracetui.model.files import InputError
from tracetui.regression.casefile.case import SUFFIXES, Case
from tracetui.regression.casefile.matchers import WORDS, comparable, is_masked
from tracetui.regression.casefile.parse import id_from_name
from tracetui.regression.casefile.write import case_text
from tracetui.regression.derive.checklist import Checklist, Item
from tracetui.regression.derive.derivation import VerifiedRun, derive
from tracetui.regression.derive.told_facts import what_is_unchecked
from tracetui.regression.derive.variants import variants_of
from tracetui.regression.derive.widen import widen
from tracetui.regression.expectations.facts import is_told, unique
from tracetui.regression.expectations.run import input_of
from tracetui.regression.expectations.same_request import shared_turns
from tracetui.regression.judge.judging import unfit_to_judge
from tracetui.rules import diagnose
from tracetui.text.masking import MASK
from tracetui.text.masking.contacts import find_contacts


@dataclass(frozen=True, slots=True)
class Draft:
    case: Case
    warnings: tuple[Phrase, ...]
    runs: tuple[VerifiedRun, ...]

    @property
    def file_name(self) -> str:
        return self.case.id + SUFFIXES[0]

    def saying(self, facts: Sequence[str]) -> "Draft":
        """With facts that the user has added. Raises `InputError` if the verified runs would then fail."""
        facts = [fact for fact in facts if fact.strip()]
        for fact, run in product(facts, self.runs):
            if is_masked(run.masker.text(fact)):
                raise InputError(phrase("draft.fact-is-secret"))
            if not is_told(as_fact(fact), run.replies, run):
                raise InputError(phrase("draft.fact-not-said", fact=fact, source=run.original.source))
        expect = self.case.expect
        answer = replace(expect.answer, says=tuple(unique([*expect.answer.says, *map(as_fact, facts)])))
        return replace(self, case=replace(self.case, expect=replace(expect, answer=answer)))

    def items(self) -> list[Item]:
        return Checklist(self.case).items

    def text(self, path: Path, unticked: Collection[str] = ()) -> str:
        """The file's content. Its name gives the case its id."""
        return case_text(replace(Checklist(self.case, unticked).case, id=id_from_name(path)))


def draft_case(dialogues: Sequence[Dialogue], config: Config) -> Draft:
    """The case that all of these verified runs pass."""
    runs = tuple(VerifiedRun(dialogue, config) for dialogue in dialogues)
    for run in runs:
        if unfit := unfit_to_judge(run):
            raise InputError(phrase("draft.unfit", source=run.original.source, cause=unfit.text))
    case = shared_case(runs)
    case = replace(case, variants=variants_of(case, runs[0]))
    unchecked = what_is_unchecked(case.expect.answer, runs[0])
    return Draft(case, (*_reference_warnings(runs, case), *_privacy_warnings(case), *unchecked), runs)


def shared_case(runs: Sequence[VerifiedRun]) -> Case:
    cases = list(map(derive, runs))
    case = cases[0]
    # The first run takes its turn too, so that a case can never fail the run that it came from.
    for run, own in zip(runs, cases, strict=True):
        case = widen(case, run.original, own, run.config)
    return case


def changes(path: Path, text: str) -> str:
    """How saving the text would change an existing file, as a unified diff; empty if not at all."""
    old = decode_file(path.read_bytes(), path).splitlines()
    return "\n".join(difflib.unified_diff(old, text.splitlines(), str(path), f"{path} (new)", lineterm="", n=2))


def _reference_warnings(runs: Sequence[VerifiedRun], case: Case) -> Iterator[Phrase]:
    for run in runs:
        source = run.original.source
        if errors := [finding for finding in diagnose(run.original, run.config) if finding.severity is Severity.ERROR]:
            first = run.masker.record(errors[0])
            yield phrase(
                "draft.poor-reference", source=source, count=len(errors), rule=first.rule, message=first.message
            )
        yield from (phrase("draft.gap", source=source, gap=gap) for gap in run.original.gaps)
    if case.input and not all(shared_turns(case.input, input_of(other.original)) for other in runs[1:]):
        yield phrase("draft.other-openings")
    required = {call.name for call in case.expect.all_calls()}
    checks = {tool for tool, guess in case.kinds.items() if guess.kind == "check"} - required
    if required and (free := sorted(checks & {fixture.tool for fixture in case.fixtures})):
        yield phrase("draft.free-checks", tools=free)


def _privacy_warnings(case: Case) -> Iterator[Phrase]:
    content = [
        case.input,
        [(fixture.arguments, fixture.result, fixture.error) for fixture in case.fixtures],
        [(turn.answer, [call.arguments for call in turn.calls]) for turn in case.reference],
        [(call.arguments, call.carries) for call in case.expect.all_calls()],
        [tool.description for tool in case.tools],
    ]
    if any(map(is_masked, scalars(content))):
        yield phrase("draft.masked", mask=MASK)
    if contacts := [contact for contact in find_contacts(content) if contact != MASK]:
        yield phrase("draft.contacts", contacts=contacts)


def as_fact(text: str) -> Value:
    number = comparable(text)
    return number if isinstance(number, int | float) else text if re.search(r"\d", text) else {WORDS: text}
