"""A sub-agent's own dialogue, in a window over its caller's."""

from tracetui.locale import worded
from tracetui.model import AgentRun, Step, ToolCall, one_line
from tracetui.ui.drawing.lines import Line, Part, width_of, with_keys
from tracetui.ui.panes.caption import Caption
from tracetui.ui.screens.explorer.setup_actions import SetupActions
from tracetui.ui.state.session import Session
from tracetui.ui.state.step_nodes import StepNode, StepNodes


class SubAgentScreen(SetupActions):
    KEY_GROUPS = ("Sub-agent", "Review", "Folder", "Dialogue", "Step", "Setup")

    def __init__(self, session: Session, step: Step, caller: SetupActions) -> None:
        super().__init__(session)
        self.root: Step = step
        self._caller = caller
        self._dialogue_place = session.place
        self._source: StepNodes | None = None
        self._breadcrumb = Caption()
        self.panes = [self.steps, self.detail]
        self.body = [self._breadcrumb, self.reader]

    def on_mount(self) -> None:
        self.follow_changes()

    def follow_changes(self) -> None:
        if self not in self.app.screen_stack:
            return
        opened = self.session.opened
        node = opened.nodes.by_id.get(self.root.id) if opened else None
        if not opened or not node or self.session.place is not self._dialogue_place:
            while self in self.app.screen_stack:
                self.app.pop_screen()
            self.session.say(worded("ui.sub-agent.closed"), "warning")
            return
        if opened.nodes is not self._source:
            self.root, self._source = node.step, opened.nodes
            self.steps.show(StepNodes(node.step.steps, opened.findings), self.steps.place)
            self.steps.set_heading(Line([(_name_of(node.step), "bold")]))
            back = with_keys(worded("ui.sub-agent.back"))
            self._breadcrumb.show(Line(self._crumbs(opened.dialogue.title, node), right=back))
            self.show_step(is_reload=True)
            self._arrange()

    async def drill_into(self, step: Step) -> None:
        await self.app.push_screen(SubAgentScreen(self.session, step, self))

    def jump_to(self, step_id: str) -> None:
        if step_id in self.steps.nodes.by_id:
            super().jump_to(step_id)
        else:
            self.app.pop_screen()
            self._caller.jump_to(step_id)

    def action_back(self) -> None:
        if not self.step_back():
            self.app.pop_screen()

    def _crumbs(self, title: str, node: StepNode) -> list[Part]:
        path = [each.step for each in reversed((node, *node.ancestors)) if each.opens]
        names = [one_line(title, 30), *map(_name_of, path)]
        while len(names) > 2 and width_of([(" › ".join(names), "")]) > self.app.size.width - 24:
            names[:2] = ["…"]
        return [*((f"{name} › ", "muted") for name in names[:-1]), (names[-1], "accent bold")]


def _name_of(step: Step) -> str:
    return step.agent or step.name if isinstance(step, ToolCall) else step.name if isinstance(step, AgentRun) else ""
