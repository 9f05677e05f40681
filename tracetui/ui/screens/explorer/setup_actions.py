"""The keys that set something up. The windows are imported only when they are asked for."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from tracetui.analysis.sql_text import runs_query, sql_of
from tracetui.locale import worded
from tracetui.model import Severity, TableSettings, ToolCall
from tracetui.model.files import InputError
from tracetui.ui.drawing.lines import capitalised, line
from tracetui.ui.screens.base import BaseScreen
from tracetui.ui.screens.explorer.step_actions import StepActions
from tracetui.ui.screens.picker import Option, choose
from tracetui.ui.state.step_nodes import StepNode

if TYPE_CHECKING:
    from tracetui.ui.screens.setup.scene import Scene


class SetupActions(StepActions):
    async def action_set_up(self, topic: str = "") -> None:
        from tracetui.ui.screens.setup.menu import set_up

        await self.session.settled()
        await set_up(self._scene(), topic, ("prompt", "paste-prompt") if self.detail.mode == "prompt" else ())

    async def action_save_case(self) -> None:
        if not (opened := await self.session.settled()):
            return
        from tracetui.ui.screens.regression.case_checklist import checklist_for

        def keep() -> None:
            self.open_window(checklist_for(self.session, opened))

        summary = opened.listed.summary
        if summary.is_good or (summary.is_good is None and summary.severity is not Severity.ERROR):
            keep()
        else:
            wish = (line(worded("setup.case.wrong")), partial(self.action_set_up, "wish"))
            options: list[Option] = [wish, (line(worded("setup.case.right")), keep)]
            await choose(self, worded("setup.case.title"), options)

    def action_workbench(self) -> None:
        """Where the call has no table that can be read, the user is asked for one."""
        opened, node = self.session.opened, self.steps.node
        if not opened or not node:
            return
        if not (call := _query_at(node, self.steps.nodes.all)):
            self.session.say(worded("ui.workbench.no-query"))
            return
        from tracetui.ui.screens.setup.tables import table_picker
        from tracetui.ui.screens.tables.workbench import workbench_for

        config = opened.listed.setup.config

        def with_table(settings: TableSettings) -> None:
            chosen = replace(config, tables={**config.tables, call.name: settings})
            self.open_window(workbench_for(self.session, call, opened, chosen))

        async def window() -> BaseScreen:
            try:
                return await workbench_for(self.session, call, opened, config)
            except InputError as error:
                picker = table_picker(self._scene(), call.name, with_table)
                picker.call_later(self.session.say, f"{capitalised(error)}.", "warning")
                return picker

        self.open_window(window())

    def _scene(self) -> "Scene":
        from tracetui.ui.screens.setup.scene import Scene

        session = self.session
        session.follows = False
        return Scene(self, session, session.config, session.opened, self.steps.node)


def _query_at(node: StepNode, nodes: list[StepNode]) -> ToolCall | None:
    """From a turn or a sub-agent's call, the query that matters is the faulty one inside it."""
    inside = nodes[node.index : node.end]
    steps = (each.step for each in (node, *(each for each in inside if each.findings), *inside, *nodes))
    return next((s for s in steps if isinstance(s, ToolCall) and sql_of(s) is not None and runs_query(s)), None)
