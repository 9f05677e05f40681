"""The parts of a page that a ℹ️ or a 🤖 opens. Each run is in one: the page's export, a sub-agent's, or a result."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile

from tracetui.readers.suvvy.html.calls.lines import CallLine
from tracetui.readers.suvvy.html.page.runs import Element, Node, Run, position, within
from tracetui.readers.suvvy.html.page.stored import is_export
from tracetui.readers.suvvy.html.wording import is_page_wording

_HEADER_SIGN = re.compile(r"(?:\W?(?:\w+\.)?|\{.{0,2000}?)(?:llm_code|[cс]hannel_name)\b", re.DOTALL)


@dataclass(eq=False)
class Panel:
    """It has no runs if its control leads nowhere."""

    root: Element
    runs: list[Run]
    is_stored: bool = False
    """Whether its one run is the value of an attribute or of a script's variable."""

    @property
    def has_content(self) -> bool:
        """Not an empty window that the page fills when something is clicked."""
        said = (run for run in self.runs if run.text not in "×✕✖🤖")
        return self.is_stored or any(run.has("verbatim") or not is_page_wording(run.text) for run in said)

    @property
    def has_header(self) -> bool:
        return any(is_export(run.text) or (_HEADER_SIGN.match(run.text) and not self.is_stored) for run in self.runs)

    @property
    def is_export(self) -> bool:
        """A call in preformatted text is more likely quoted by a result."""
        return self.has_header or any(isinstance(run, CallLine) and not run.has("verbatim") for run in self.runs)


class Holders:
    """Which panel each of a page's runs is in so far."""

    def __init__(self, page: Panel) -> None:
        self.runs, self.exports = page.runs, {page}
        self.of = dict.fromkeys(page.runs, page)

    def give(self, panel: Panel) -> Panel:
        self.of.update(dict.fromkeys(panel.runs, panel))
        return panel

    def free(self, box: Node) -> Panel:
        """The runs in it that nothing has opened, though an export around it may be open."""
        held = ((run, self.of[run]) for run in within(self.runs, box))
        runs = [run for run, holder in held if holder in self.exports and not box.holds(holder.root)]
        return Panel(box if isinstance(box, Element) else box.home, runs)

    def result_in(self, box: Element) -> Panel | None:
        """The result that this element has been opened as. Two calls may share one, but not a sub-agent."""
        holders = (self.of[run] for run in within(self.runs, box)[:1])
        return next((holder for holder in holders if holder.root is box and holder not in self.exports), None)

    def after(self, run: Run) -> Iterator[Run]:
        """What follows it in its own export, as far as that is hidden with it."""
        export = self.of[run]
        later = (self.runs[index] for index in range(position(self.runs, run.place) + 1, len(self.runs)))
        return (other for other in takewhile((run.home.hider or export.root).holds, later) if self.of[other] is export)
