"""The keys that tag the open dialogue or a step, note something on it, or dismiss a finding."""

from functools import partial
from typing import Literal

from tracetui.locale import phrase, worded
from tracetui.model import Finding
from tracetui.model.review import dismissal_of
from tracetui.ui.drawing.lines import Line
from tracetui.ui.screens.explorer.step_actions import StepActions
from tracetui.ui.screens.picker import offer
from tracetui.ui.state.reviewing import add_marks


class ReviewActions(StepActions):
    async def action_edit(self, kind: Literal["tag", "note"]) -> None:
        if opened := await self.session.settled():
            from tracetui.ui.screens.review.mark_editor import MarkEditor

            node = self.steps.node
            await self.app.push_screen(MarkEditor(self.session, kind, opened.listed, node.step if node else None))

    async def action_dismiss_finding(self) -> None:
        opened = await self.session.settled()
        if not opened or not (node := self.steps.node):
            return
        listed = opened.listed

        async def toggle(finding: Finding) -> None:
            mark, is_dismissed = dismissal_of(finding), listed.summary.review.dismisses(finding)
            done = phrase("ui.review.restored" if is_dismissed else "ui.review.dismissed-now", title=finding.title)
            await add_marks(self.session, listed, [mark.undone if is_dismissed else mark], done)

        def row(finding: Finding) -> Line:
            ink = "muted strike" if finding in listed.summary.dismissed else finding.severity
            return Line([(f"{finding.severity.symbol} {finding.title}", ink), (f"  {finding.message}", "muted")])

        # A case's differences are shown among the findings, but only the case can change them.
        own = [each for each in node.findings if each in listed.summary.findings] + opened.dismissed_at(node.step.id)
        findings = own or [each for each in node.inner_findings if each in listed.summary.findings]
        options = [(row(each), partial(toggle, each)) for each in findings]
        await offer(self, worded("ui.review.which"), options, worded("ui.review.no-finding"))
