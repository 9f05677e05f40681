"""The keys of the screen underneath."""

from collections.abc import Iterator, Sequence

from tracetui.ui.drawing.lines import Line, line
from tracetui.ui.drawing.values import INDENT, section
from tracetui.ui.keys import KEYS
from tracetui.ui.panes.text_pane import TextPane
from tracetui.ui.screens.base import Window
from tracetui.ui.state.session import Session

_FILTERS = {
    'words "a phrase"': "All of them in one step, in any letter case",
    "tool:NAME": "Calls whose name holds this; tool:=NAME for that very name",
    "rule:NAME column:NAME": "Findings, as in rule:sql-case",
    "role:user": "Messages of the user, agent, operator or system",
    "is:error": "Also is:warning, is:note, is:failed and is:unanswered",
    "file:NAME": "Dialogues whose path holds this",
}


class HelpScreen(Window):
    def __init__(self, session: Session, groups: Sequence[str]) -> None:
        super().__init__(session)
        self._text = TextPane()
        self._text.heading = Line([("Keys", "bold")], right=[("they work on a Russian layout too", "")])
        self._text.show(lambda _: _help_lines(groups))
        self.panes = [self._text]


def _help_lines(groups: Sequence[str]) -> Iterator[Line]:
    for group in groups:
        yield from section(group)
        for key in KEYS[group]:
            yield line((" ".join(key.labels).ljust(19), "accent bold"), key.description, indent=INDENT)
    if "Folder" in groups:
        yield from section("Search")
        for term, meaning in _FILTERS.items():
            yield line((term.ljust(23), "accent"), meaning, indent=INDENT)
