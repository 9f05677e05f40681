"""How `tracetui compare` words and prints two sets of runs."""

from itertools import groupby

from tracetui.analysis.summary.cost import dollars_label
from tracetui.locale import Phrase, numeral, phrase, worded
from tracetui.model import Value
from tracetui.model.outline import duration_label
from tracetui.regression.compare.sets import Comparison, Row
from tracetui.regression.judge.tally import Tally
from tracetui.report.json_lines import print_json
from tracetui.report.terminal import say, styled

_MOST_ROWS = 15
_MOST_RUNS = 10_000
_COLOURS = {"worse": "red", "better": "green", "higher": "yellow", "lower": "yellow", "+": "green", "-": "red"}


def name_of(row: Row) -> str:
    return worded(f"compare.measure.{row.name or 'passed'}") if row.section in ("passed", "measures") else row.name


def change_of(row: Row) -> str:
    return " → ".join(_figure(row, value) for value in row.values)


def outcome_of(row: Row) -> Phrase:
    if (more := row.contrast.more_runs) is None:
        return phrase(f"compare.outcome.{row.outcome}")
    return phrase("compare.outcome.unsettled", count=more) if more <= _MOST_RUNS else phrase("compare.outcome.slight")


def conclusion_of(comparison: Comparison) -> Phrase:
    before, after = comparison.names
    outcome = "worse" if comparison.is_worse else "better" if comparison.rows[0].outcome == "better" else "not-worse"
    return phrase(f"compare.conclusion.{outcome}", before=before, after=after)


def prompt_title(agent: str) -> str:
    return worded("compare.prompt-of", agent=agent) if agent else worded("compare.prompt")


def print_comparison(comparison: Comparison) -> None:
    say(styled(" → ".join(comparison.names), bold=True))
    for note in comparison.notes:
        say(styled(str(note), dim=True))
    for section, group in groupby(comparison.rows, key=lambda row: row.section):
        rows = list(group)
        say("\n" + styled(worded(f"compare.section.{section}"), bold=True))
        shown = [row for number, row in enumerate(rows) if number < _MOST_ROWS or row.outcome in _COLOURS]
        width = max(len(change_of(row)) for row in shown)
        for row in shown:
            outcome = styled(f"({outcome_of(row)})", _COLOURS.get(row.outcome), dim=row.outcome not in _COLOURS)
            say(f"  {change_of(row):<{width}}  {styled(name_of(row))} {outcome}")
        if len(rows) > len(shown):
            say("  " + worded("compare.more", count=len(rows) - len(shown)))
    for agent, lines in comparison.prompts.items():
        say("\n" + styled(prompt_title(agent), bold=True))
        for line in lines:
            say("  " + styled("⋯" if line.startswith("@@") else line, _COLOURS.get(line[:1])))
    say("\n" + styled(str(conclusion_of(comparison)), "red" if comparison.is_worse else None, bold=True))


def print_comparison_records(comparison: Comparison) -> None:
    notes = list(map(str, comparison.notes))
    before, after = comparison.names
    print_json({"section": "summary", "before": before, "after": after, "worse": comparison.is_worse, "notes": notes})
    for row in comparison.rows:
        first, second = map(_record, row.values)
        contrast = {"outcome": row.outcome, "p_value": row.contrast.chance, "more_runs": row.contrast.more_runs}
        print_json({"section": row.section, "name": row.name, "before": first, "after": second, **contrast})
    for agent, lines in comparison.prompts.items():
        print_json({"section": "prompts", "name": agent, "diff": lines})


def _record(value: Tally | float | None) -> Value:
    if isinstance(value, Tally):
        return {"runs": value.runs, "count": value.passed, "rate": value.rate, "interval": value.interval}
    return value


def _figure(row: Row, value: Tally | float | None) -> str:
    if value is None:
        return "–"
    if isinstance(value, Tally):
        low, high = value.interval
        return f"{value} ({value.rate:.0%}, {low * 100:.0f}–{high:.0%})" if row.section == "passed" else str(value)
    if row.section == "measures" and row.name in ("cost", "latency"):
        return dollars_label(value) if row.name == "cost" else duration_label(value)
    return numeral(value, ",.0f" if value >= 100 else ".2f")
