"""What the explorer and a sub-agent's window share: a tree, its detail, and the keys that move through them."""

from collections.abc import Callable
from typing import Literal

from textual.containers import Container
from textual.widget import Widget

from tracetui.analysis.finding_causes import is_shared_fault
from tracetui.locale import phrase, sentences, worded
from tracetui.model import Step
from tracetui.ui.panes.detail_pane import DetailPane, Mode
from tracetui.ui.panes.step_tree import StepTree
from tracetui.ui.screens.base import BaseScreen
from tracetui.ui.state.session import Session
from tracetui.ui.state.step_nodes import StepNode

Wanted = Callable[[StepNode], object]
Sought = Literal["calls", "hits", "findings"]


class DialogueScreen(BaseScreen):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.root: Step | None = None
        """The step whose inside is shown; None for the whole dialogue."""
        self.steps = StepTree(session)
        self.detail = DetailPane(session)
        self.reader = Container(self.steps, self.detail, id="reader")
        self.wants_detail = False
        """On a narrow screen the detail stays away until it is asked for."""
        self.steps.on_moved = self.show_step
        self.steps.on_chosen = self._choose

    async def drill_into(self, step: Step) -> None:
        raise NotImplementedError

    def jump_to(self, step_id: str) -> None:
        if node := self.steps.nodes.by_id.get(step_id):
            self.go_to_node(node)

    def go_beyond(self, direction: int, wanted: Wanted, what: Sought) -> None:
        """Nothing wanted is left in this tree."""
        self.session.say(worded(f"ui.no-more.{what}" if direction > 0 else f"ui.no-earlier.{what}"))

    def show_step(self, *, is_reload: bool = False) -> None:
        if not (opened := self.session.opened):
            return
        if not is_reload and self.detail.mode in ("info", "prompt"):
            self.detail.mode = "step"
        self.detail.hits = opened.query.pattern
        self.steps.show_marks({step: marks for step, marks in opened.marks.items() if step or not self.root})
        self.steps.mark_hits(opened.hits, self.detail.hits)
        self.detail.show_node(opened, self.root, self.steps.nodes, self.steps.node, is_reload=is_reload)

    def go_to_node(self, node: StepNode) -> None:
        self.steps.reveal(node)
        self.show_step()
        self.want_detail(True)

    def want_detail(self, is_wanted: bool) -> None:
        if is_wanted != self.wants_detail:
            self.wants_detail = is_wanted
            self._arrange()

    async def action_folder(self, action: str) -> None:
        """The explorer, at the bottom of the stack, acts on the folder's keys."""
        await self.app.run_action(action, self.app.screen_stack[0])

    def action_switch(self, name: Literal["outline", "calls", "machinery"]) -> None:
        is_on = not getattr(self.session.shows, name)
        setattr(self.session.shows, name, is_on)
        self.steps.refilter()
        self.show_step()
        self._arrange()
        is_idle = name == "machinery" and not any(node.is_machinery for node in self.steps.nodes.all)
        state = phrase(f"ui.{name}.{'on' if is_on else 'off'}")
        self.session.say(str(sentences(state, phrase("ui.machinery.none") if is_idle else None)))

    def action_next_call(self, direction: int) -> None:
        opened = self.session.opened
        if opened and opened.query.is_about_steps:
            self._seek(direction, self.is_hit, "hits")
        else:
            self._seek(direction, self.steps.is_listed_call, "calls")

    def action_next_finding(self, direction: int) -> None:
        self._seek(direction, has_findings, "findings")

    def is_hit(self, node: StepNode) -> bool:
        return self.session.opened is not None and node.step.id in self.session.opened.hits

    def action_mode(self, mode: Mode) -> None:
        self.detail.mode = "step" if self.detail.mode == mode else mode
        self.show_step(is_reload=True)
        self._arrange()
        if self.has_class("zoomed"):
            self.focus_on(self.detail)

    def action_toggle_wrap(self) -> None:
        self.session.wraps = not self.session.wraps
        self.detail.left = 0
        self.show_step(is_reload=True)
        self.session.say(worded("ui.wrap.on" if self.session.wraps else "ui.wrap.off"))

    def action_zoom(self) -> None:
        self.toggle_class("zoomed")
        self._arrange()

    def step_back(self) -> bool:
        """Undo the nearest thing that Esc should undo. False if there was none."""
        if self.detail.mode != "step":
            self.action_mode(self.detail.mode)
        elif self.has_class("zoomed"):
            self.action_zoom()
        elif self.focused is self.detail or (self.wants_detail and self.is_narrow and not self.session.shows.outline):
            self.wants_detail = False
            self.focus_on(self.steps)
        else:
            return False
        return True

    def focus_on(self, pane: Widget) -> None:
        pane.display = True
        super().focus_on(pane)
        self._arrange()

    def on_resize(self) -> None:
        self._arrange()

    def on_descendant_focus(self) -> None:
        self._arrange()

    def on_screen_resume(self) -> None:
        # A window above may have changed which steps are shown.
        self.steps.refilter()
        self.show_step(is_reload=True)
        self._arrange()

    def is_pane_shown(self, pane: Widget) -> bool:
        if pane is self.detail and self.is_narrow and pane is not self.focused:
            is_asked_for = self.wants_detail or self.detail.mode != "step" or self.session.shows.outline
            if self.steps.length and not is_asked_for:
                return False
        return not self.has_class("zoomed") or pane is self.focused or self.focused not in self.panes

    def _arrange(self) -> None:
        self.set_class(self.session.shows.outline, "outline")
        self.reader.set_class(self.focused is self.detail, "in-detail")
        for pane in self.panes:
            pane.display = self.is_pane_shown(pane)
        self.reader.display = self.steps.display or self.detail.display

    def _seek(self, direction: int, wanted: Wanted, what: Sought) -> None:
        if node := self.steps.find(direction, wanted):
            self.go_to_node(node)
        else:
            self.go_beyond(direction, wanted, what)

    async def _choose(self) -> None:
        node = self.steps.node
        if node and node.opens:
            await self.drill_into(node.step)
        else:
            self.focus_on(self.detail)


def has_findings(node: StepNode) -> bool:
    """A fault of a table or a prompt would stop the reader in every dialogue."""
    return not all(map(is_shared_fault, node.findings))
