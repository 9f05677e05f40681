"""How `tracetui test` prints its results."""

from collections import Counter

from tracetui.locale import numeral, phrase, worded
from tracetui.model import Value
from tracetui.regression.compare.baseline import Change
from tracetui.regression.judge.results import Results
from tracetui.regression.judge.tally import Tally, mean_pass_k
from tracetui.regression.judge.verdict import ASPECTS, Difference, Verdict, aspect_name
from tracetui.report.json_lines import print_json
from tracetui.report.terminal import say, styled

_MOST_DIFFERENCES = 20
_LARGEST_K = 8
_MARKS = {"pass": ("✔", "green"), "fail": ("✖", "red"), "unchecked": ("?", "yellow")}
_COLOURS = {"passing": "green", "fixed": "green", "flaky": "yellow", "unchanged": None, "new": None}


def print_records(results: Results, changes: dict[str, Change]) -> None:
    summaries = {case: _summary(tally, changes.get(case)) for case, tally in results.tallies().items()}
    for verdict in (*results.verdicts, *results.without_runs()):
        print_json(_record(verdict, summaries[verdict.case]))
    for run in results.owed():
        blank = Verdict(case="", source=run.source, dialogue=run.dialogue)
        reason = {"aspect": "run", "message": str(run.reason), "step": None}
        unjudged = {"passed": False, "differences": [reason], "aspects": dict.fromkeys(ASPECTS, "unchecked")}
        print_json(_record(blank, _summary(Tally(1, 0), None)) | unjudged)


def _record(verdict: Verdict, summary: dict[str, Value]) -> dict[str, Value]:
    return {
        "case": verdict.case or None,
        "source": verdict.source,
        "dialogue": verdict.dialogue,
        "passed": verdict.passed,
        "differences": list(map(_difference, verdict.differences)),
        "unchecked": list(map(_difference, verdict.unchecked)),
        "aspects": verdict.aspects(),
        "path": verdict.path or None,
        "kept": verdict.kept or None,
        "summary": summary,
    }


def print_report(results: Results, changes: dict[str, Change]) -> None:
    tallies = results.tallies()
    causes = {verdict.case: verdict.differences[0].message for verdict in results.without_runs()}
    for case, verdicts in results.by_case().items():
        say(styled(case, bold=True))
        files = Counter(verdict.source for verdict in verdicts)
        for verdict in verdicts:
            _print_verdict(verdict, with_id=files[verdict.source] > 1)
        if not verdicts:
            say(styled(f"  ✖ {causes[case]}", "red"))
        elif len(verdicts) > 1:
            say(f"  {_rates([tallies[case]])}: {_coloured(tallies[case].state)}")
        say()
    if changes:
        _print_changes(changes, tallies)
    judged = [tally for tally in tallies.values() if tally.runs]
    passing = sum(tally.state == "passing" for tally in judged)
    totals = [worded("test.cases-passed", passed=passing, count=len(tallies))]
    totals += [_rates(judged)] if len(judged) > 1 else []
    totals += [worded("test.not-judged", count=len(results.owed()))] if results.owed() else []
    say(styled("; ".join(totals), "green" if results.passed else "red", bold=True))


def _difference(difference: Difference) -> dict[str, Value]:
    return {"aspect": difference.aspect, "message": difference.message, "step": difference.step or None}


def _summary(tally: Tally, change: Change | None) -> dict[str, Value]:
    before = change and change.before and {"runs": change.before.runs, "passed": change.before.passed}
    return {
        "runs": tally.runs,
        "passed": tally.passed,
        "state": tally.state,
        "pass_k": {str(k): tally.pass_k(k) for k in _ks(tally.runs)},
        "baseline": change and {"change": change.name, "too_few_runs": change.too_few_runs, "before": before},
    }


def _ks(runs: int) -> range:
    return range(1, min(runs, _LARGEST_K) + 1)


def _rates(tallies: list[Tally]) -> str:
    total = Tally.of_all(tallies)
    ks = _ks(min(tally.runs for tally in tallies))
    chances = "".join(f", pass^{k} {numeral(mean_pass_k(tallies, k), '.2f')}" for k in ks[1:] if k in (2, 4, ks[-1]))
    return worded("test.runs-passed", tally=str(total), rate=total.rate) + chances


def _state(name: str) -> str:
    return worded(f"test.state.{name.replace(' ', '-')}")


def _coloured(name: str) -> str:
    return styled(_state(name), _COLOURS.get(name, "red"), bold=True)


def _print_verdict(verdict: Verdict, with_id: bool) -> None:
    name = verdict.source + (f" {verdict.dialogue}" if with_id else "")
    name += f" ({phrase('test.path', name=verdict.path)})" if verdict.path else ""
    say(f"  {styled(*_MARKS[verdict.outcome])} {styled(name)}")
    if verdict.differences or verdict.unchecked:
        marks = (f"{aspect_name(aspect)} {styled(*_MARKS[state])}" for aspect, state in verdict.aspects().items())
        say("      " + "  ".join(marks))
    for difference in verdict.differences[:_MOST_DIFFERENCES]:
        say(f"      {styled(aspect_name(difference.aspect) + ':', 'red')} {styled(difference.message)}")
    if (more := len(verdict.differences) - _MOST_DIFFERENCES) > 0:
        say(f"      {phrase('test.more-differences', count=more)}")
    for message in list(dict.fromkeys(difference.message for difference in verdict.unchecked))[:_MOST_DIFFERENCES]:
        say(styled(f"      {phrase('test.not-checked', message=message)}", dim=True))
    for hint in verdict.hints:
        say(styled(f"      {hint}", dim=True))


def _print_changes(changes: dict[str, Change], tallies: dict[str, Tally]) -> None:
    say(styled(worded("test.against-baseline"), bold=True))
    width = max(len(_state(name)) for name in ("regressed", *(change.name for change in changes.values())))
    none = phrase("test.no-runs")
    for case, change in changes.items():
        now = tallies.get(case)
        doubt = f" ({phrase('test.too-few-runs')})" if change.too_few_runs else ""
        padding = " " * (width - len(_state(change.name)))
        counts = f"{change.before or none} → {now if now and now.runs else none}"
        say(f"  {_coloured(change.name)}{padding}  {styled(case)}  {counts}{doubt}")
    say()
