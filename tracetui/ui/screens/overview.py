"""The folder's findings and tools, added up. Enter leads to the dialogues."""

from collections.abc import Callable, Sequence

from tracetui.model import counted
from tracetui.ui.drawing.lines import Line, line, padded
from tracetui.ui.panes.cursor_pane import Choices
from tracetui.ui.screens.base import Window
from tracetui.ui.state.session import Session
from tracetui.workspace.overview import TOOL_COLUMNS, FindingGroup, Overview, ToolTotals, overview_of

Row = FindingGroup | ToolTotals


class OverviewScreen(Window):
    def __init__(self, session: Session, on_search: Callable[[str], object]) -> None:
        super().__init__(session)
        self._on_search = on_search
        self._overview = Overview(0, 0, [], [])
        self._groups, self._tools = Choices(id="groups"), Choices(id="tools")
        self._groups.on_chosen = self._tools.on_chosen = self._choose
        self._tools.heading = Line([("Tools", "bold")], right=[(TOOL_COLUMNS, "")])
        self.panes = [self._groups, self._tools]

    def on_mount(self) -> None:
        self.follow_changes()

    def follow_changes(self) -> None:
        self.run_worker(self._add_up, thread=True, exclusive=True)

    def _add_up(self) -> None:
        self.app.call_from_thread(self._show, overview_of(self.session.snapshot.current))

    def _show(self, overview: Overview) -> None:
        group_row, tool_row = self._groups.cursor, self._tools.cursor
        before, self._overview = self._overview, overview
        self._groups.set_heading(Line([("Findings", "bold")], right=[(str(overview.headline), "")]))
        rule_width = max((len(group.rule) for group in overview.groups), default=0)
        rows = [_group_line(group, rule_width, self.is_narrow) for group in overview.groups]
        self._groups.show(rows or [line(("Nothing was found.", "warning" if overview.unchecked else "good"))])
        self._tools.show([_tool_line(totals) for totals in overview.tools])
        _keep_row(self._groups, group_row, before.groups, overview.groups)
        _keep_row(self._tools, tool_row, before.tools, overview.tools)

    async def _choose(self) -> None:
        pane = self._tools if self.focused is self._tools else self._groups
        rows = self._overview.tools if pane is self._tools else self._overview.groups
        if rows:
            self.action_close()
            self._on_search(rows[pane.cursor].search)


def _keep_row(pane: Choices, cursor: int, before: Sequence[Row], after: Sequence[Row]) -> None:
    searches = [row.search for row in after]
    if cursor < len(before) and before[cursor].search in searches:
        pane.keep_cursor(searches.index(before[cursor].search))


def _group_line(group: FindingGroup, rule_width: int, is_narrow: bool) -> Line:
    rule = (f"{group.severity.symbol} {padded(group.rule, rule_width)}  ", group.severity)
    # The cure names the column and the count itself, so on a narrow screen it stands alone.
    if is_narrow and group.cure:
        return Line([rule, (group.cure, "good")])
    count = (f" {counted(group.dialogues, 'dialogue')}", "muted")
    return Line([rule, (f"{group.subject}  ", ""), (group.cure, "good")], right=[count])


def _tool_line(totals: ToolTotals) -> Line:
    return Line([(totals.name, "call")], right=[(totals.columns, "warning" if totals.failures else "")])
