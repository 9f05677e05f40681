"""Several cases, and which of them a run belongs to."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tracetui.analysis.arguments import single_values
from tracetui.locale import Phrase, phrase
from tracetui.model import Dialogue, ToolCall, as_text, scalars, walk
from tracetui.regression.casefile.case import Case
from tracetui.regression.expectations.run import input_of
from tracetui.regression.expectations.same_request import likeness, shared_turns
from tracetui.regression.judge.fixtures import overrides_shown
from tracetui.text.identifiers import identifiers_in
from tracetui.text.patterns import UserPattern
from tracetui.text.requests import from_request, stems_of

_ALIKE = 0.5
_LONGEST_SUBJECT = 3


@dataclass(frozen=True, slots=True)
class Suite:
    mains: tuple[Case, ...] = ()
    """The cases without their variants."""
    judges_every_run: bool = False
    """True for one case that the user has named."""

    @property
    def cases(self) -> list[Case]:
        return [case for main in self.mains for case in main.family]

    def cases_for(self, dialogue: Dialogue) -> list[Case]:
        """By the run's folder, or else a pattern, or else the input. More than one means that it is ambiguous."""
        folder = Path(dialogue.source).absolute().parent.as_posix().casefold()
        said = input_of(dialogue)
        named = [main for main in self.mains if self.judges_every_run or _has_folder(main, folder)]
        matched = named or [
            main for main in self.mains if main.match and any(map(UserPattern(main.match).search, said))
        ]
        if len(matched) != 1:
            among = matched or self.mains
            matched = _closest(among, said) or _reworded(among, dialogue, said) or matched
        return [case for main in matched for case in _members_for(main, dialogue, folder, said)]


def why_unjudged(cases: Sequence[Case]) -> Phrase:
    """For a run that matches no case, or several."""
    return phrase("unjudged.ambiguous", cases=[case.id for case in cases]) if cases else phrase("unjudged.unmatched")


def _has_folder(main: Case, folder: str) -> bool:
    return any(folder.endswith(f"/{case.id.casefold()}") for case in main.family)


def _closeness(case: Case, said: tuple[str, ...]) -> tuple[int, bool]:
    shared = shared_turns(case.input, said)
    return shared, shared == len(from_request(case.input)) > 0


def _closest(mains: Sequence[Case], said: tuple[str, ...]) -> list[Case]:
    scores = [max(_closeness(case, said) for case in main.family) for main in mains]
    return [main for main, score in zip(mains, scores, strict=True) if score == max(scores) and score[0]]


def _reworded(mains: Sequence[Case], dialogue: Dialogue, said: tuple[str, ...]) -> list[Case]:
    called = {step.name for step in walk(dialogue.steps) if isinstance(step, ToolCall)}
    scores = [_kinship(main, said, called) for main in mains]
    return [main for main, score in zip(mains, scores, strict=True) if score == max(scores) and score]


def _kinship(case: Case, said: tuple[str, ...], called: set[str]) -> float:
    """How surely the run's request is the case's in other words; 0 if it is about something else."""
    # With no run behind it, a case has only its pattern to tell its subject from a neighbour's.
    if not (case.input and said) or (case.match and not case.reference and not case.fixtures):
        return 0
    request, everything = from_request(case.input)[0], " ".join(said)
    subject = _subject(case) & stems_of(" ".join(case.input))
    named, named_now = (stems_of(" ".join(identifiers_in(text))) for text in (" ".join(case.input), everything))
    if not subject & stems_of(request) <= stems_of(everything) or (named and named_now and not named <= named_now):
        return 0
    alike = max(likeness(request, from_request(said)[0]), likeness(" ".join(case.input), everything))
    required = {call.name for call in case.expect.all_calls()}
    does_the_same = not called.isdisjoint(required or {fixture.tool for fixture in case.fixtures})
    is_on_subject = bool(subject) and subject <= stems_of(everything)
    is_kin = alike > _ALIKE or (does_the_same and (is_on_subject or alike > _ALIKE / 2))
    return alike + does_the_same + is_on_subject if is_kin else 0


def _subject(case: Case) -> frozenset[str]:
    """The stems of the short values that the verified run passed: the order, the service, the city."""
    values = list(scalars([call.arguments for call in case.expect.all_calls()]))
    for fixture in case.fixtures:
        if (guess := case.kinds.get(fixture.tool)) and guess.kind == "lookup" and fixture.arguments:
            values += [each.value for each in single_values(ToolCall(id="", name="", arguments=fixture.arguments))]
    return stems_of(" ".join(text for text in map(as_text, values) if len(text.split()) <= _LONGEST_SUBJECT))


def _members_for(main: Case, dialogue: Dialogue, folder: str, said: tuple[str, ...]) -> list[Case]:
    """A variant is known by its folder, by the results that it overrides, or by an input of its own."""
    if not (variants := main.family[1:]):
        return [main]
    if named := [case for case in variants if folder.endswith("/" + case.id.casefold().rpartition("/")[2])]:
        return named
    of_main = _closeness(main, said)
    scores = {}
    for number, case in enumerate(variants):
        if case.driven:
            continue
        shown, closeness = overrides_shown(case, dialogue), _closeness(case, said)
        if (shown and closeness >= of_main) or (not case.overrides and closeness > of_main):
            scores[number] = closeness, shown
    return [variants[n] for n, score in scores.items() if score == max(scores.values())] or [main]
