"""Reading and judging the two sets of runs that `tracetui compare` is given."""

import re
from collections import Counter
from collections.abc import Sequence
from math import inf
from pathlib import Path

from tracetui.locale import Phrase, phrase
from tracetui.model import Config, Dialogue, Finding, Severity, as_text, walk
from tracetui.model.files import InputError
from tracetui.regression.compare.observation import Observation, observe
from tracetui.regression.compare.sets import Comparison, compare
from tracetui.regression.expectations.run import Run, fields_in
from tracetui.regression.judge.judging import judge, unfit_to_judge
from tracetui.regression.judge.suite import Suite, why_unjudged
from tracetui.regression.judge.verdict import Difference, Verdict
from tracetui.rules import diagnose
from tracetui.text.masking import Masker

Side = tuple[str, list[Dialogue]]

_OWN_VERDICT = "succeeded"


def comparison_of(before: Side, after: Side, suite: Suite | None, config: Config) -> Comparison:
    """Raises `InputError` if a side has no run that could be judged, for then "no worse" would mean nothing."""
    is_labelled = all(isinstance(run.meta.get(_OWN_VERDICT), bool) for _, runs in (before, after) for run in runs)
    basis = "cases" if suite else "labels" if is_labelled else "findings"
    first, second = ([_observed(run, basis, suite, config) for run in runs] for _, runs in (before, after))
    notes = [phrase(f"compare.basis.{basis}")]
    # A case that only one side ran would move the rate by itself.
    if lone := ({run.case for run in first} ^ {run.case for run in second}) - {""}:
        first, second = ([run for run in side if run.case not in lone] for side in (first, second))
        notes.append(phrase("compare.lone-cases", cases=sorted(lone)))
    for (name, _), side in ((before, first), (after, second)):
        if not any(not run.dialogue.doubt and (run.case or not suite) for run in side):
            raise InputError(phrase("compare.nothing-judged", name=name))
    was, now = (Counter(run.case for run in side if run.case) for side in (first, second))
    if any(was[case] * now.total() != now[case] * was.total() for case in was):
        notes.append(phrase("compare.other-mix"))
    return compare((before[0], after[0]), (first, second), notes)


def split_by(field: str, wanted: Sequence[str], runs: Sequence[Dialogue], path: Path) -> tuple[Side, Side, int]:
    """The earlier value's runs, the later one's, and how many runs have neither."""
    groups: dict[str, list[Dialogue]] = {}
    for run in runs:
        if value := _value_of(field, run):
            groups.setdefault(value, []).append(run)
    values = list(wanted) or _in_order(groups)
    if not groups:
        known = sorted({"model", "agent", *(name for run in runs for name, _ in fields_in(run.meta))})
        raise InputError(phrase("compare.no-field", path=str(path), field=field, fields=known))
    if len(values) != 2 or not groups.keys() >= set(values):
        raise InputError(phrase("compare.not-two", field=field, values=list(map(Masker().text, groups))))
    before, after = ((f"{field}={Masker().text(value)}", groups[value]) for value in values)
    return before, after, len(runs) - len(before[1]) - len(after[1])


def _value_of(field: str, run: Dialogue) -> str:
    fields = [*fields_in(run.meta), ("model", run.model), ("agent", run.agent)]
    return next(
        (as_text(value) for name, value in fields if name.casefold() == field.casefold() and value is not None), ""
    )


def _in_order(groups: dict[str, list[Dialogue]]) -> list[str]:
    """By number if they are versions of one thing, and otherwise by which came first."""
    if len({re.sub(r"[\d.]+", "", value) for value in groups}) == 1:
        return sorted(groups, key=lambda value: [int(number) for number in re.findall(r"\d{1,18}", value)])
    starts = {value: (step.start or inf for run in runs for step in walk(run.steps)) for value, runs in groups.items()}
    return sorted(groups, key=lambda value: min(starts[value], default=inf))


def _observed(run: Dialogue, basis: str, suite: Suite | None, config: Config) -> Observation:
    findings = diagnose(run, config)
    if suite is None:
        unfit = unfit_to_judge(Run(run, config))
        text = unfit.text if unfit else _failure_of(run, basis, findings)
        verdict = Verdict(case="", differences=(Difference("run", text),) if text else ())
    elif len(cases := suite.cases_for(run)) == 1:
        verdict = judge(cases[0], run, config)
    else:
        verdict = Verdict(case="", differences=(Difference("run", why_unjudged(cases)),))
    return observe(run, verdict, findings)


def _failure_of(run: Dialogue, basis: str, findings: Sequence[Finding]) -> Phrase | None:
    if basis == "labels":
        return None if run.meta[_OWN_VERDICT] else phrase("compare.labelled-failed")
    return phrase("compare.has-error") if any(finding.severity is Severity.ERROR for finding in findings) else None
