"""The top problems and the figures of the dialogues in the list. Enter leads to the dialogues."""

import asyncio
import math
from collections.abc import Callable, Iterator, Sequence

from textual.containers import Container
from textual.widget import Widget

from tracetui.analysis.finding_causes import cause_label, is_shared_fault
from tracetui.locale import numeral, worded
from tracetui.ui.detail.findings import finding_lines
from tracetui.ui.drawing.lines import BLANK, Line, capitalised, line, titled
from tracetui.ui.drawing.values import INDENT
from tracetui.ui.panes.cursor_pane import Choices
from tracetui.ui.panes.text_pane import TextPane
from tracetui.ui.screens.base import Window
from tracetui.ui.screens.review.report import ReportScreen
from tracetui.ui.state.session import Session
from tracetui.workspace.contrast import Contrast, Trait, contrast_of
from tracetui.workspace.index.snapshot import Listed
from tracetui.workspace.overview import Overview, Tally, overview_of
from tracetui.workspace.overview.figures import Usage, in_columns, tool_headings, usage_of
from tracetui.workspace.overview.problems import TopProblem
from tracetui.workspace.search.search import Search, covered_by
from tracetui.workspace.search.terms import exact_filter

_BAR_WIDTH = 8
_EIGHTHS = " ▏▎▍▌▋▊▉"
_SEARCH_POLL_SECONDS = 0.2


_Row = tuple[Line, str]
"""With the search that it leads to, if any."""


class OverviewScreen(Window):
    KEY_GROUPS = ("Overview", "Window")

    def __init__(self, session: Session, search: Search | None, on_search: Callable[[str], object]) -> None:
        super().__init__(session)
        self._search, self._on_search = search, on_search
        self._problems: list[TopProblem] = []
        self._list, self._example = Choices[str]("problems"), TextPane("example")
        self._figures = Choices[str]("figures", titled(worded("overview.figures")))
        self._list.on_chosen = self._figures.on_chosen = self._choose
        self._list.on_moved = self._show_example
        self.panes = [self._list, self._figures, self._example]
        self.body = [Container(self._list, self._example, id="causes"), self._figures]

    def on_mount(self) -> None:
        self.follow_changes()

    def focus_on(self, pane: Widget) -> None:
        self.set_class(pane is self._figures, "in-figures")
        super().focus_on(pane)

    def follow_changes(self) -> None:
        self.keep_up(self._add_up)

    async def action_report(self) -> None:
        await self.app.push_screen(ReportScreen(self.session, self._search))

    async def _add_up(self) -> None:
        is_searching = self._search is not None and not self._search.is_done
        dialogues = covered_by(self._search, self.session.snapshot)
        self._show(*await asyncio.to_thread(_added_up, dialogues), is_searching)
        if is_searching:
            await asyncio.sleep(_SEARCH_POLL_SECONDS)
            self.keep_up(self._add_up)

    def _show(self, overview: Overview, usage: Usage, contrast: Contrast, is_searching: bool) -> None:
        within = self._search and worded("overview.within", search=self._search.query.text)
        headline = worded("overview.searching") if is_searching else str(overview.headline)
        self._problems = overview.problems
        self._list.set_heading(titled(within or worded("overview.problems"), (f"  {headline}", "")))
        most = max((problem.times for problem in overview.problems), default=0)
        nothing = (line((worded("overview.nothing"), "warning" if overview.unchecked else "good")), "")
        self._list.show([_problem_row(problem, most) for problem in overview.problems] or [nothing])
        self._figures.show(list(_figure_rows(overview, usage, contrast))[1:])
        self._show_example(keep_place=True)

    def _show_example(self, *, keep_place: bool = False) -> None:
        problem = self._problems[self._list.cursor] if self._problems else None
        hint = [(f"  {worded('overview.enter')}", "")]
        self._example.set_heading(Line([(capitalised(problem.extent), "bold")], right=hint) if problem else BLANK)
        self._example.show(lambda _: _example_lines(problem) if problem else (), keep_place=keep_place)

    def _choose(self) -> None:
        rows = self._figures if self.focused is self._figures else self._list
        if rows.items and (search := rows.choice):
            self.action_close()
            self._on_search(self._search.query.narrowed(search) if self._search else search)


def _added_up(dialogues: Sequence[Listed]) -> tuple[Overview, Usage, Contrast]:
    summaries = [listed.summary for listed in dialogues]
    return overview_of(dialogues), usage_of(summaries), contrast_of(summaries)


def _bar(count: int, most: int) -> str:
    whole, rest = divmod(math.ceil(count / most * _BAR_WIDTH * 8), 8)
    return ("█" * whole + _EIGHTHS[rest].strip()).ljust(_BAR_WIDTH)


def _problem_row(problem: TopProblem, most: int) -> _Row:
    parts = [
        (f"{numeral(problem.times).rjust(len(numeral(most)))}× ", "bold"),
        (f"{problem.severity.symbol} ", problem.severity),
        (cause_label(problem.example), ""),
        (f"  {problem.subject}", "muted"),
    ]
    return Line(parts, right=[(f" {_bar(problem.times, most)}", problem.severity)]), problem.search


def _example_lines(problem: TopProblem) -> Iterator[Line]:
    if problem.cure:
        yield line((str(problem.cure), "good bold"))
    yield from list(finding_lines([problem.example]))[1:]
    if not is_shared_fault(problem.example):
        yield line((worded("overview.example-from", title=problem.example_in.summary.title), "muted"))


def _figure_rows(overview: Overview, usage: Usage, contrast: Contrast) -> Iterator[_Row]:
    yield from _tally_rows(worded("overview.cases"), overview.cases)
    yield from _tally_rows(worded("overview.reviews"), [*overview.verdicts, *overview.tags])
    if contrast.gaps:
        yield from _heading(str(contrast.headline))
    for gap in contrast.gaps:
        yield line(str(gap.trait.label)), _search_for(gap.trait)
        yield line((str(gap.shares), "muted"), indent=INDENT), _search_for(gap.trait)
    yield from _heading(worded("overview.usage"), in_columns(tool_headings()[-2:]) if usage.spreads else "")
    for label, spread in usage.spreads:
        cells = in_columns([spread.median, spread.high])
        yield Line([(str(label), "")], right=[(f" {spread.chart}", "accent"), (cells, "")]), ""
    yield from ((line((str(total), "muted")), "") for total in usage.totals)
    if overview.tools:
        yield from _heading(worded("overview.tools"), in_columns(tool_headings()))
    for tool in overview.tools:
        cells, ink = in_columns(tool.cells), "warning" * bool(tool.failures)
        yield Line([(tool.name, "call")], right=[(cells, ink)]), tool.search


def _search_for(trait: Trait) -> str:
    tool = exact_filter("tool", trait.name)
    return {
        "finding": f"{exact_filter('rule', trait.name)} {exact_filter('tool', trait.value)}",
        "called": tool,
        "not-called": f"-{tool}",
        "failed": f"{tool} is:failed",
        "setting": exact_filter(f'"{trait.name}"' if " " in trait.name else trait.name, trait.value),
    }[trait.kind]


def _tally_rows(title: str, tallies: Sequence[Tally]) -> Iterator[_Row]:
    if tallies:
        yield from _heading(title)
    most = max((tally.dialogues for tally in tallies), default=0)
    for tally in tallies:
        bar = (_bar(tally.dialogues, most), "error" if tally.is_bad else "accent")
        yield Line([(tally.label, "")], right=[(f" {numeral(tally.dialogues)} ", ""), bar]), tally.search


def _heading(title: str, columns: str = "") -> list[_Row]:
    return [(BLANK, ""), (titled(title, (columns, "muted")), "")]
