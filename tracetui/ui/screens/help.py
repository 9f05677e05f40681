"""The keys of the screen underneath."""

from collections.abc import Iterator, Sequence
from functools import partial

from tracetui.locale import Phrase, phrase, worded
from tracetui.ui.drawing.lines import Line, Part, line, titled, wrapped
from tracetui.ui.drawing.values import INDENT, section
from tracetui.ui.keys import KEYS
from tracetui.ui.panes.text_pane import TextPane
from tracetui.ui.screens.base import Window
from tracetui.ui.state.session import Session

_FILTERS = {
    'words "a phrase"': phrase("ui.filter.words"),
    "tool:NAME": phrase("ui.filter.tool"),
    "rule:NAME column:NAME": phrase("ui.filter.rule"),
    "role:user": phrase("ui.filter.role"),
    "is:error": phrase("ui.filter.is"),
    'cause:"not found"': phrase("search.help.cause"),
    "tool:A tool:B  A & B": phrase("search.help.again"),
    "file:NAME": phrase("ui.filter.file"),
    "verdict:bad tag:NAME": phrase("search.help.review"),
    "FIELD:VALUE": phrase("search.help.field"),
    "-TERM": phrase("search.help.negation"),
}


class HelpScreen(Window):
    def __init__(self, session: Session, groups: Sequence[str]) -> None:
        super().__init__(session)
        text = TextPane(heading=titled(worded("ui.help.title"), (worded("ui.help.layout"), "")))
        text.show(partial(_help_lines, groups))
        self.panes = [text]


def _help_lines(groups: Sequence[str], width: int) -> Iterator[Line]:
    for group in groups:
        yield from section(worded(f"ui.keys.{group.lower()}"))
        for key in KEYS[group]:
            yield from _entry((" ".join(key.labels or ["…"]).ljust(19), "accent bold"), key.description, width)
    if "Folder" in groups:
        yield from section(worded("ui.keys.search"))
        for term, meaning in _FILTERS.items():
            yield from _entry((term.ljust(23), "accent"), meaning, width)


def _entry(term: Part, meaning: Phrase, width: int) -> Iterator[Line]:
    first, *rest = wrapped(line(str(meaning), indent=INDENT + len(term[0])), width)
    yield from (line(term, *first.parts, indent=INDENT), *rest)
