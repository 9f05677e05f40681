"""The main screen: the list of dialogues, the open one's tree, and the detail."""

import asyncio
from functools import partial
from pathlib import Path

from textual.widget import Widget
from textual.widgets import Input

from tracetui.locale import phrase, worded
from tracetui.model import Step, one_line
from tracetui.model.review import Mark
from tracetui.ui.detail.findings import problem_lines, welcome_lines
from tracetui.ui.detail.review import verdict_parts
from tracetui.ui.drawing.lines import Line, flat, line, padded
from tracetui.ui.panes.dialogue_list import successor
from tracetui.ui.panes.dialogue_row import name_of
from tracetui.ui.panes.list_controller import ListController
from tracetui.ui.panes.text_box import TextBox
from tracetui.ui.screens.base import BaseScreen
from tracetui.ui.screens.explorer.dialogue import Sought, Wanted, has_findings
from tracetui.ui.screens.explorer.setup_actions import SetupActions
from tracetui.ui.screens.explorer.sub_agent import SubAgentScreen
from tracetui.ui.screens.picker import choose
from tracetui.ui.state.open_dialogue import OpenDialogue
from tracetui.ui.state.reviewing import add_marks, save_marks
from tracetui.ui.state.session import Session
from tracetui.ui.state.step_nodes import StepNodes, TreePlace
from tracetui.workspace.index.order.sorting import SORTS, Order
from tracetui.workspace.index.snapshot import Listed
from tracetui.workspace.problem import Problem
from tracetui.workspace.search.query import Query

_SEARCH_EXAMPLES = phrase("ui.search.examples")
_SEARCH_AGAIN_SECONDS = 3


class ExplorerScreen(SetupActions):
    KEY_GROUPS = ("Review", "Folder", "Dialogue", "Step", "Setup")

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.browser = ListController(session, self._show_opened)
        self.dialogues = self.browser.dialogues
        self.dialogues.on_chosen = lambda: self.focus_on(self.steps if session.opened else self.detail)
        self._search_box = TextBox("", str(_SEARCH_EXAMPLES), self._finish_typing, id="search")
        self._search_box.display = False
        self._arrival: tuple[int, Wanted] | None = None
        self._marked: OpenDialogue | None = None
        self._marked_place: TreePlace | None = None
        self.panes = [self.steps, self.detail, self.dialogues]
        self.body = [self.dialogues, self.reader, self._search_box]

    def _arrange(self) -> None:
        super()._arrange()
        self._search_box.display = bool(self._search_box.value) or self.focused is self._search_box

    def is_pane_shown(self, pane: Widget) -> bool:
        if pane is self.dialogues and self.is_narrow:
            return self.focused in (self.dialogues, self._search_box)
        return super().is_pane_shown(pane)

    def announce_changes(self) -> None:
        """Tell the windows that are open over this screen."""
        for screen in self.app.screen_stack:
            if isinstance(screen, BaseScreen):
                screen.follow_changes()

    def reword(self) -> None:
        """The language has changed."""
        self._come_forward()
        self._search_box.placeholder = str(_SEARCH_EXAMPLES)
        self.browser.relist()
        self.browser.open_again()
        self.refresh_bindings()

    async def drill_into(self, step: Step) -> None:
        self.session.follows = False
        await self.app.push_screen(SubAgentScreen(self.session, step, self))

    def go_beyond(self, direction: int, wanted: Wanted, what: Sought) -> None:
        """Findings and search hits carry on into the next dialogue that has one."""
        for index in self._indexes_ahead(direction) if what != "calls" else ():
            item = self.dialogues.items[index]
            if isinstance(item, Listed) and (wanted is not has_findings or _is_faulty(item)):
                self._arrival = (direction, wanted)
                self.browser.move_to(index)
                return
        super().go_beyond(direction, wanted, what)

    def action_back(self) -> None:
        if self.focused is not self._search_box and self.step_back():
            return
        if self._search_box.display:
            self._search_box.value = ""
            self.browser.set_query(Query())
            self._finish_typing()
        else:
            self.focus_on(self.steps if self.focused is self.dialogues else self.dialogues)

    def action_next_dialogue(self, direction: int) -> None:
        self._come_forward()
        items = self.dialogues.items
        for index in self._indexes_ahead(direction):
            if isinstance(items[index], Listed):
                self.want_detail(False)
                self.browser.move_to(index)
                is_dialogue = [isinstance(item, Listed) for item in items]
                self.session.say(worded("ui.list.place", number=sum(is_dialogue[: index + 1]), total=sum(is_dialogue)))
                return
        self.session.say(worded("ui.list.last" if direction > 0 else "ui.list.first"))

    async def action_verdict(self, verdict: str) -> None:
        if not (opened := await self.session.settled()):
            return
        following = self._next_unreviewed()
        await add_marks(self.session, opened.listed, [Mark("verdict", verdict)], phrase(f"ui.review.marked-{verdict}"))
        if following:
            self._open(following)

    async def action_clear_verdict(self) -> None:
        if (opened := await self.session.settled()) and (verdict := opened.listed.summary.review.verdict):
            await add_marks(self.session, opened.listed, [Mark("verdict", verdict).undone], phrase("ui.review.cleared"))

    async def action_next_unreviewed(self) -> None:
        await self.session.settled()
        if following := self._next_unreviewed():
            self._open(following)
        else:
            self.session.say(worded("ui.review.none-left"))

    async def action_undo(self) -> None:
        session = self.session
        if not session.undoable:
            session.say(worded("ui.review.nothing-to-undo"))
            return
        listed, marks = session.undoable.pop()
        await save_marks(session, listed, marks, phrase("ui.review.undone"))
        if search := self.browser.search:  # the mark may have taken it out of the list
            session.hold_keys(lambda: search.is_done, _SEARCH_AGAIN_SECONDS)
            await session.take_turn()
            self.browser.relist()
        self._open(listed)

    async def action_sort(self) -> None:
        now = self.dialogues.order

        async def sort(by: str) -> None:
            order = Order(by, by == now.by and not now.is_reversed)
            await asyncio.to_thread(order.sorted, self.session.snapshot.dialogues)  # prices take a moment to load
            self._come_forward()
            self.browser.sort(order)

        def row(by: str) -> Line:
            hint = worded("ui.sort.again") if by == now.by else ""
            return Line(
                [(padded(worded(f"ui.sort.{by}"), 14), "bold"), (worded(f"ui.sort.{by}.first"), "muted")],
                right=[(hint, "accent")],
            )

        options = [(row(by), partial(sort, by)) for by in SORTS]
        await choose(self, worded("ui.sort.title"), options, SORTS.index(now.by))

    def _next_unreviewed(self) -> Listed | None:
        """Down the list, and then from its top."""
        items, here = self.dialogues.items, self.dialogues.cursor
        now = self.session.opened.listed.summary.position if self.session.opened else None
        others = (
            each for each in items[here:] + items[:here] if isinstance(each, Listed) and each.summary.position != now
        )
        return next((each for each in others if not each.replaced_by and not each.summary.review.verdict), None)

    def _open(self, listed: Listed) -> None:
        if (index := self.dialogues.index_of(successor(listed, self.dialogues.items))) is not None:
            self._come_forward()
            self.want_detail(False)
            self.browser.move_to(index)

    def _indexes_ahead(self, direction: int) -> range:
        return range(self.dialogues.cursor + direction, self.dialogues.length if direction > 0 else -1, direction)

    def _come_forward(self) -> None:
        """Close the sub-agents' windows."""
        while self.app.screen is not self:
            self.app.pop_screen()

    def action_search(self) -> None:
        self._come_forward()
        self.focus_on(self._search_box)

    def on_input_changed(self, event: Input.Changed) -> None:
        # Keys that came together are all in the box by now, and need only one search.
        self.browser.set_query(Query.parse(event.input.value))

    async def action_overview(self) -> None:
        from tracetui.ui.screens.review.overview import OverviewScreen

        await self.app.push_screen(OverviewScreen(self.session, self.browser.search, self._search_for))

    async def action_report(self) -> None:
        from tracetui.ui.screens.review.report import ReportScreen

        await self.app.push_screen(ReportScreen(self.session, self.browser.search))

    def action_follow(self) -> None:
        self._come_forward()
        self.session.follows = not self.session.follows
        self.browser.relist()
        self.session.say(worded("ui.follow.on" if self.session.follows else "ui.follow.off"))

    async def open_table(self, file: Path) -> None:
        from tracetui.ui.screens.tables.table import TableScreen

        await self.app.push_screen(TableScreen(self.session, file, self.session.config))

    def action_diff(self) -> None:
        opened, marked = self.session.opened, self._marked
        if not opened:
            return
        self._marked = None if marked else opened
        self.dialogues.mark(None if marked else opened.listed.summary)
        if not marked:
            self._marked_place = self.session.place
            self.session.say(worded("ui.diff.marked"))
        elif self._marked_place is self.session.place:
            self.session.say(worded("ui.diff.unmarked"))
        else:
            from tracetui.ui.screens.regression.comparison import comparison_of

            self.open_window(comparison_of(self.session, marked.dialogue, opened.dialogue))

    def _finish_typing(self) -> None:
        self.browser.set_query(Query.parse(self._search_box.value))
        if self.focused is self._search_box:
            self.focus_on(self.steps)
        self._arrange()
        self.session.hold_keys(self.browser.has_answered)

    def _search_for(self, text: str) -> None:
        self._come_forward()
        self._search_box.value = flat(text)
        self._finish_typing()
        self.focus_on(self.dialogues)

    def _show_opened(self, result: OpenDialogue | Problem | None, place: TreePlace) -> None:
        self.session.place = place if isinstance(result, OpenDialogue) else TreePlace()
        before, self.session.opened = self.session.opened, result if isinstance(result, OpenDialogue) else None
        if isinstance(result, OpenDialogue):
            self._show_dialogue(result, place, before)
        else:
            self.steps.show(StepNodes(), TreePlace())
            self.steps.set_heading(line())
            self._show_without_dialogue(result)
        self._arrange()
        self.announce_changes()

    def _show_dialogue(self, opened: OpenDialogue, place: TreePlace, before: OpenDialogue | None) -> None:
        is_reload = place is self.steps.place
        self.steps.show(opened.nodes, place)
        self.steps.set_heading(_heading(opened))
        nodes = opened.nodes.all
        arrival, self._arrival = self._arrival, None
        if opened.query and not arrival and not (is_reload and before and before.query == opened.query):
            # With no hits to go to, leave the one that a half-typed search may have found.
            arrival = (1, self.is_hit if opened.query.is_about_steps else lambda node: not node.is_machinery)
        elif self.session.follows and nodes and not (is_reload and before and len(before.nodes.all) == len(nodes)):
            self.steps.place_cursor(self.steps.length)
        if arrival and (node := next(filter(arrival[1], nodes[:: arrival[0]]), None)):
            self.steps.reveal(node)
            self.wants_detail = arrival[1] is has_findings or self.is_hit(node)
            is_reload = False
        self.show_step(is_reload=is_reload)

    def _show_without_dialogue(self, problem: Problem | None) -> None:
        if problem:
            self.detail.show_page(worded(f"ui.file.{problem.kind}.title"), problem_lines(problem))
        elif self.session.snapshot.progress is None:
            roots, address = self.session.workspace.roots, self.session.address
            self.detail.show_page(worded("ui.welcome.heading"), welcome_lines(roots, address))
        else:
            self.detail.show_page(worded("ui.reading"), ())


def _is_faulty(listed: Listed) -> bool:
    summary = listed.summary
    return not listed.replaced_by and bool(
        summary.own_findings or summary.doubt or (summary.verdict and not summary.verdict.passed)
    )


def _heading(opened: OpenDialogue) -> Line:
    listed, summary = opened.listed, opened.listed.summary
    if listed.is_stale or listed.replaced_by:
        fact = (worded("ui.heading.stale" if listed.is_stale else "ui.heading.earlier"), "warning bold")
    elif summary.verdict and not summary.doubt:
        fact = (worded(f"ui.case.{summary.verdict.outcome}", case=one_line(summary.verdict.case, 24)), "")
    elif summary.lacks_case:
        fact = (worded("ui.case.none"), "warning")
    else:
        fact = (one_line(name_of(listed), 24), "")
    return Line([(summary.title, "bold")], right=[("  ", ""), fact, *verdict_parts(summary.review)])
