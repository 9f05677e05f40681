"""A dialogue in the list: what it is about, and below that who, when and how long."""

import re
from pathlib import PurePath

from rich.cells import cell_len

from tracetui.analysis.summary.cost import cost_of
from tracetui.locale import phrase, worded
from tracetui.model.outline import duration_label
from tracetui.ui.detail.review import tag_parts, verdict_parts
from tracetui.ui.drawing.lines import Line, Part, padded, width_of
from tracetui.ui.drawing.times import when_labels
from tracetui.workspace.index.dialogue_summary import DialogueSummary
from tracetui.workspace.index.snapshot import Listed
from tracetui.workspace.problem import Problem

_OUTCOMES = {
    "pass": (phrase("ui.list.pass"), "good"),
    "fail": (phrase("ui.list.fail"), "error bold"),
    "unchecked": (phrase("ui.list.unsure"), "warning"),
}
_DOUBTS = {"unread": phrase("unread.mark.most"), "empty": phrase("unread.mark.empty")}
_PROBLEM_MARKS = {"broken": ("✖ ", "error"), "incomplete": ("… ", "warning"), "skipped": ("– ", "muted")}
_TRIAL = re.compile(r"(?:^|\.)(task|trial|episode|attempt|seed|variant)(?:_?id)?=(.*)", re.IGNORECASE)
_SHORTEST_NAME = 16
_BETWEEN = " · "


def problem_row(problem: Problem) -> list[Line]:
    mark, ink = _PROBLEM_MARKS[problem.state]
    state = worded(f"ui.file.{problem.kind}")
    return [Line([(mark, ink), (PurePath(problem.path).name, "muted italic")], right=[(f" {state}", ink)])]


def dialogue_row(listed: Listed, name: str, sort: str, width: int, *, is_marked: bool) -> list[Line]:
    summary = listed.summary
    if listed.replaced_by:
        return [Line([(summary.title, "muted")], 2, [(" " + worded("ui.list.earlier"), "muted")])]
    symbol = ("? " if summary.doubt else "  ", "warning")
    symbol = (f"{summary.severity.symbol} ", summary.severity) if summary.severity else symbol
    states = [*[(" ◆", "accent")] * is_marked, *_states(listed), *verdict_parts(summary.review)]
    tags = tag_parts(summary.review.tags, bool(summary.review.notes), width // 3)
    facts = _facts(summary, name, sort, width - 2 - width_of(tags))
    return [Line([symbol, (summary.title, "")], right=states), Line([(facts, "muted")], 2, tags)]


def name_of(listed: Listed) -> str:
    """The customer or the channel; else the task and trial; else the file."""
    summary = listed.summary
    trial = (" ".join(found.groups()) for found in map(_TRIAL.search, summary.trail.details) if found)
    return summary.customer or summary.channel or ", ".join(trial) or file_name_of(listed)


def file_name_of(listed: Listed) -> str:
    return PurePath(listed.summary.path).name.partition(".")[0] + (f" #{listed.number}" if listed.number else "")


def _states(listed: Listed) -> list[Part]:
    summary = listed.summary
    states = [(phrase("ui.list.stale"), "warning")] if listed.is_stale else []
    if summary.doubt:
        states.append((_DOUBTS[summary.doubt], "warning"))
    elif summary.verdict:
        states.append(_OUTCOMES[summary.verdict.outcome])
    elif summary.lacks_case:
        states.append((phrase("ui.list.no-case"), "muted italic"))
    return [(f" {state}", ink) for state, ink in states]


def _facts(summary: DialogueSummary, name: str, sort: str, width: int) -> str:
    """The fullest form that fits."""
    size = _size(summary, sort)
    long, short = ("", "") if summary.started is None else when_labels(summary.started)
    channel = summary.channel if summary.channel != name else ""
    for facts in ((name, channel, long, size), (name, long, size)):
        if cell_len(text := _BETWEEN.join(filter(None, facts))) <= width:
            return text
    for kept in ([short, size], [short or size]):
        rest = "".join(_BETWEEN + fact for fact in kept if fact)
        if (room := width - cell_len(rest)) >= min(_SHORTEST_NAME, cell_len(name)):
            return padded(name, room).rstrip() + rest
    return name


def _size(summary: DialogueSummary, sort: str) -> str:
    """Its length, unless the list is sorted by another measure."""
    if sort == "cost":
        return str(cost_of(summary.spending))
    if sort == "duration":
        return duration_label(summary.duration) if summary.duration else worded("ui.list.untimed")
    return worded("ui.list.turns", count=summary.turns)
