"""Two sets of runs side by side. Enter aligns a run of each set for the row under the cursor."""

from collections.abc import Iterator
from functools import partial

from tracetui.locale import worded
from tracetui.regression.compare.sets import Comparison, Row
from tracetui.report.comparison import change_of, conclusion_of, name_of, outcome_of, prompt_title
from tracetui.ui.drawing.lines import BLANK, Line, line, padded, titled
from tracetui.ui.panes.cursor_pane import Choices
from tracetui.ui.panes.text_pane import TextPane
from tracetui.ui.screens.base import Window
from tracetui.ui.screens.regression.comparison import comparison_of
from tracetui.ui.state.session import Session

_INKS = {"worse": "error", "better": "good", "higher": "warning", "lower": "warning", "+": "good", "-": "error"}
_MARKS = {"worse": "✖", "better": "✔", "higher": "↑", "lower": "↓", "unsettled": "?"}


class RunSetsScreen(Window):
    def __init__(self, session: Session, comparison: Comparison) -> None:
        super().__init__(session)
        self._comparison = comparison
        conclusion = line((str(conclusion_of(comparison)), "error bold" if comparison.is_worse else "bold"))
        self._rows = Choices[Row | str]("contrasts", conclusion)
        """A string is an agent whose prompt changed."""
        self._about = TextPane("about", titled(" → ".join(comparison.names)))
        self._rows.on_moved, self._rows.on_chosen = self._show_entry, self._align_runs
        self.panes = [self._rows, self._about]
        entries: list[Row | str] = [*comparison.rows, *comparison.prompts]
        self._rows.show((_entry_line(entry), entry) for entry in entries)
        self._show_entry()

    def _show_entry(self) -> None:
        self._about.show(partial(self._details, self._rows.choice))

    def _details(self, entry: Row | str, _: int) -> Iterator[Line]:
        if isinstance(entry, str):
            for text in self._comparison.prompts[entry]:
                yield line(("⋯" if text.startswith("@@") else text, _INKS.get(text[:1], "")))
            return
        yield line((name_of(entry), "bold"))
        yield line(change_of(entry), (f"  {outcome_of(entry)}", _INKS.get(entry.outcome, "muted")))
        if entry.section == "passed":
            yield line(str(conclusion_of(self._comparison)))  # long names push its end out of the heading
            yield from (line((str(note), "muted")) for note in self._comparison.notes)
        yield line((worded("compare.enter"), "muted"))
        for name, runs in zip(self._comparison.names, entry.concerned, strict=True):
            yield from (BLANK, titled(name)) if runs else ()
            yield from (line(run.dialogue.source, (f"  {run.dialogue.id}", "muted"), indent=2) for run in runs)

    def _align_runs(self) -> None:
        """On each side a run that the row is about or, if there is none, one that it is not about."""
        entry, sides = self._rows.choice, self._comparison.sides
        concerned = sides if isinstance(entry, str) else entry.concerned
        case = next((run.case for side in concerned[::-1] for run in side), "")
        left, right = (
            min((*some, *side), key=lambda run: run.case != case).dialogue
            for some, side in zip(concerned, sides, strict=True)
        )
        self.open_window(comparison_of(self.session, left, right))


def _entry_line(entry: Row | str) -> Line:
    if isinstance(entry, str):
        return line(("≠ ", "warning"), prompt_title(entry))
    ink = _INKS.get(entry.outcome, "muted")
    section = padded(worded(f"compare.section.{entry.section}"), 21)
    parts = [(f"{_MARKS.get(entry.outcome, ' ')} ", ink), (section, "muted"), (name_of(entry), "")]
    return Line(parts, right=[(f" {change_of(entry)}", ink)])
