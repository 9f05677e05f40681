"""Where a run parts from the other runs of its task."""

import json
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from tracetui.locale import Phrase, phrase
from tracetui.model import Finding, RuleDoc, Severity, Value, as_text, one_line
from tracetui.model.trial import Action, Choice, Trial
from tracetui.rules.rule import report
from tracetui.rules.trials import DIFFERS, LACKS

_MOST_REPORTED = 5
_MOST_RIVALS = 20
_WIDTH = 240


class Entrant(NamedTuple):
    name: str
    trial: Trial
    is_good: bool | None
    """By a review or the run's own verdict, if it has one."""
    hide: Callable[[Value], Value]
    """Masks its secrets."""

    def shown(self, action: Action) -> dict[str, Value]:
        return dict(self.hide(json.loads(action.arguments)))


def compare(runs: Sequence[Entrant]) -> list[list[Finding]]:
    """Each run's findings. The yardstick is the runs that are known to be good or, failing that, most of the others."""
    good = [run for run in runs if run.is_good]
    if 0 < len(good) < len(runs):
        field = _Field(good, are_good=True)
        return [[] if run.is_good else field.findings(run) for run in runs]
    field = _Field(runs, are_good=False)
    return [field.findings(run) for run in runs]


class _Field:
    """The choices of the runs that others are measured by. A run is judged in a time that their number does not set."""

    def __init__(self, runs: Sequence[Entrant], *, are_good: bool) -> None:
        self._are_good = are_good
        self._others = len(runs) if are_good else len(runs) - 1
        self._takers: Counter[Choice] = Counter()
        self._examples: dict[Choice, tuple[Entrant, Action]] = {}
        self._idle = sum(all(not each.worked or each.is_escalation for each in run.trial.actions) for run in runs)
        for run in runs:
            for action in run.trial.actions:
                if action.worked:
                    self._takers[action.choice] += 1
                    self._examples.setdefault(action.choice, (run, action))
        ranked = [choice for choice, _ in self._takers.most_common()]
        self._usual = [choice for choice in ranked if self._is_usual(self._takers[choice])]
        self._favourites = ranked[:_MOST_RIVALS]

    def findings(self, run: Entrant) -> list[Finding]:
        # A call that failed was still the agent's choice, and the failure is another rule's to report.
        tried = {action.choice for action in run.trial.actions}
        rivals = [choice for choice in self._favourites if choice not in tried]
        found, shown = [], set()
        odd = [action for action in run.trial.actions if action.worked and self._is_odd(action.choice)]
        for action in odd[:_MOST_REPORTED]:
            rival = _counterpart(action.choice, [choice for choice in rivals if choice not in shown])
            if rival:
                shown.add(rival)
                message, evidence = self._other_arguments(run, action, rival), [self._example(rival)]
            else:
                message, evidence = self._alone(run, action), list(self._instead(rivals))
            found.append(_finding(DIFFERS, run, action, action.step, message, evidence))
        lacking = [choice for choice in self._usual if choice not in tried and choice not in shown]
        for choice in lacking[:_MOST_REPORTED] if run.trial.last_step and len(odd) <= _MOST_REPORTED else ():
            action = self._examples[choice][1]
            message = phrase(
                "trial-lacks.message", call=self._their_call(choice), runs=self._runs(self._takers[choice])
            )
            found.append(_finding(LACKS, run, action, run.trial.last_step, message, [self._example(choice)]))
        return found

    def _is_usual(self, takers: int) -> bool:
        return takers == self._others if self._are_good else 2 * takers > self._others

    def _is_odd(self, choice: Choice) -> bool:
        return not self._takers[choice] if self._are_good else 2 * self._abstainers(choice) > self._others

    def _abstainers(self, own: Choice) -> int:
        return self._others - self._takers[own] + (not self._are_good)

    def _runs(self, number: int) -> Phrase:
        if self._are_good:
            return phrase("trial.good-runs", number=number, count=self._others)
        return phrase("trial.other-runs", number=number, count=self._others)

    def _alone(self, run: Entrant, action: Action) -> Phrase:
        runs = self._runs(self._abstainers(action.choice))
        return phrase(
            "trial-differs.again" if action.choice.repeat else "trial-differs.message",
            call=_call(run, action),
            runs=runs,
        )

    def _other_arguments(self, run: Entrant, action: Action, rival: Choice) -> Phrase:
        names = list(dict(sorted(set(action.choice.checksums) ^ set(rival.checksums))))
        other, their_action = self._examples[rival]
        own, theirs = run.shown(action), other.shown(their_action)
        return phrase(
            "trial-differs.arguments",
            tool=rival.tool,
            own=[_argument(name, own, theirs) for name in names],
            theirs=[_argument(name, theirs, own) for name in names],
            runs=self._runs(self._takers[rival]),
        )

    def _instead(self, rivals: Sequence[Choice]) -> Iterator[Phrase]:
        if self._idle:
            yield phrase("trial.idle", runs=self._runs(self._idle))
        for choice in rivals[:1]:
            yield phrase("trial.instead", call=self._their_call(choice), runs=self._runs(self._takers[choice]))
            yield self._example(choice)

    def _their_call(self, choice: Choice) -> str:
        return _call(*self._examples[choice])

    def _example(self, choice: Choice) -> Phrase:
        run, action = self._examples[choice]
        return phrase("trial.example", dialogue=run.name, step=action.step)


def _finding(doc: RuleDoc, run: Entrant, action: Action, step: str, message: Phrase, evidence: list[Phrase]) -> Finding:
    """Passing the user to a person changes no record, and good runs differ in it."""
    tool = action.choice.tool
    severity = Severity.NOTE if action.is_escalation or run.is_good else None
    advice = phrase("trial-differs.settle" if doc is DIFFERS else "trial-lacks.settle", tool=tool)
    return report(doc, step, message, severity=severity, tool=tool, advice=advice, evidence=evidence)


def _counterpart(own: Choice, rivals: Sequence[Choice]) -> Choice | None:
    """The others' call to the same tool that has the most arguments in common with it."""
    alike = [choice for choice in rivals if choice.tool == own.tool and choice.checksums != own.checksums]
    return None if own.repeat else max(alike, key=lambda each: len({*each.checksums} & {*own.checksums}), default=None)


def _call(run: Entrant, action: Action) -> str:
    arguments = ", ".join(f"{name}={as_text(value)}" for name, value in run.shown(action).items())
    return f"{action.choice.tool}({one_line(arguments, _WIDTH)})"


def _argument(name: str, arguments: dict[str, Value], others: dict[str, Value]) -> Phrase | str:
    """A long list is shown without the items that both have, which would push the difference out of sight."""
    if name not in arguments:
        return phrase("trial.no-argument", name=name)
    value, other = arguments[name], others.get(name)
    if isinstance(value, list) and isinstance(other, list) and len(as_text(value)) > _WIDTH // 2:
        own = [item for item in value if item not in other]
        value = ["…", *own] if 0 < len(own) < len(value) else value
    return f"{name}={one_line(as_text(value), _WIDTH)}"
