"""Which checks an action had to wait for."""

from collections import defaultdict
from collections.abc import Callable, Iterator

from tracetui.analysis.arguments import single_values
from tracetui.analysis.tool_kind import configured_kind
from tracetui.model import as_text, scalars
from tracetui.regression.casefile.case import CallPattern
from tracetui.regression.derive.stable_arguments import stable_arguments, subjects
from tracetui.regression.expectations.run import Call, Run
from tracetui.text.identifiers import is_identifier, name_words
from tracetui.text.masking import PLACEHOLDER
from tracetui.text.words import words

_GATE_NAMES, _IDENTITY_NAMES = words("GATE_NAMES"), words("IDENTITY_NAMES")
_PROBES_OF_A_SEARCH = 3


def checks_before(actions: list[Call], run: Run) -> Iterator[tuple[Call, CallPattern, Call]]:
    """Each action needs the latest check of each tool that came before it and was on its subject.

    A check that would permit nothing may know the subject by another identifier: the card, and not its plan.
    """
    gates = _gates(actions, run)
    direct = list(_paired(gates, actions, run, lambda action: subjects(action.step)))
    used = {check.name for check, _, _ in direct}
    idle = [check for check in gates if check.name not in used and _gives_leave(check, run)]
    yield from direct
    yield from _paired(idle, actions, run, lambda action: _other_identifiers(action, run)) if idle else ()


def _other_identifiers(action: Call, run: Run) -> set[str]:
    """Those of each record that was looked up before the action and shares one with it."""
    about = subjects(action.step)
    records = (
        _identifiers_returned(call)
        | {as_text(value).casefold() for _, name, value in single_values(call.step) if is_identifier(value, name)}
        for call in run.calls
        if call.position < action.position and run.kind(call) == "lookup" and not call.failed
    )
    return {identifier for record in records if record & about for identifier in record}


def _paired(
    gates: list[Call], actions: list[Call], run: Run, subjects_of: Callable[[Call], set[str]]
) -> Iterator[tuple[Call, CallPattern, Call]]:
    latest: dict[str, dict[str, Call]] = defaultdict(dict)
    waiting = gates[::-1]
    for action in actions:
        while waiting and waiting[-1].position < action.position:
            check = waiting.pop()
            is_general = not subjects(check.step) or not _IDENTITY_NAMES.isdisjoint(name_words(check.name))
            for subject in {""} if is_general else subjects(check.step) | _identifiers_returned(check):
                latest[check.name][subject] = check
        about = subjects_of(action)
        for by_subject in latest.values():
            found = [by_subject[subject] for subject in sorted({"", *about}) if subject in by_subject]
            yield from ((check, _pattern(check, about, run), action) for check in _on_the_subject(found, about))


def _gates(actions: list[Call], run: Run) -> list[Call]:
    """The checks that permit an action. The others are probes, which another good run may take in another order."""
    checks = [call for call in run.calls if run.kind(call) == "check" and not call.failed]
    probes = [check for check in checks if not _gives_leave(check, run)]
    # Troubleshooting: several probes, in between the attempts to mend.
    is_search = (
        len({probe.name for probe in probes}) >= _PROBES_OF_A_SEARCH
        and bool(actions)
        and probes[-1].position > actions[0].position
    )
    return [check for check in checks if check not in probes or (subjects(check.step) and not is_search)]


def _gives_leave(check: Call, run: Run) -> bool:
    """By the config or its name, or because it answers with one yes or no."""
    result = check.result
    flags = [value for value in (result.values() if isinstance(result, dict) else [result]) if isinstance(value, bool)]
    is_named = not _GATE_NAMES.isdisjoint(name_words(check.name))
    return bool(configured_kind(check.name, run.config)) or is_named or flags == [True]


def _on_the_subject(checks: list[Call], about: set[str]) -> list[Call]:
    """Those whose every value the action repeats, or else the nearest: two slots may share just their date."""
    exact = [check for check in dict.fromkeys(checks) if subjects(check.step) and subjects(check.step) <= about]
    return exact or sorted(checks, key=lambda check: (len(subjects(check.step) & about), check.position))[-1:]


def _identifiers_returned(call: Call) -> set[str]:
    result = call.result
    fields = result.items() if isinstance(result, dict) else ()
    return {as_text(value).casefold() for name, value in fields if is_identifier(value, name)}


def _pattern(check: Call, about: set[str], run: Run) -> CallPattern:
    arguments = {
        name: value
        for name, value in stable_arguments(check.step, run).items()
        for parts in [list(map(as_text, scalars(check.step.arguments[name])))]
        if any(part.casefold() in about or PLACEHOLDER.fullmatch(part) for part in parts)
    }
    return CallPattern(name=check.name, arguments=arguments, note="check")
