"""The keys that do something with the step under the cursor."""

import asyncio
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Literal

import click
from textual import work

from tracetui.analysis.sql_text import sql_of
from tracetui.locale import Phrase, phrase, worded
from tracetui.model import Attachment, Finding, Handoff, LlmCall, Step, ToolCall, as_text
from tracetui.model.files import InputError
from tracetui.model.outline import attachment_label, headline
from tracetui.model.review import dismissal_of
from tracetui.ui.drawing.lines import Line, line
from tracetui.ui.screens.explorer.dialogue import DialogueScreen
from tracetui.ui.screens.picker import offer
from tracetui.ui.state import clipboard
from tracetui.ui.state.open_dialogue import OpenDialogue
from tracetui.ui.state.reviewing import add_marks
from tracetui.ui.state.step_nodes import StepNode


class StepActions(DialogueScreen):
    _last_copy: tuple[Step | None, int] = (None, 0)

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

    async def action_origin(self) -> None:
        opened, node = self.session.opened, self.steps.node
        if not opened or not node or not isinstance(node.step, ToolCall | Handoff):
            self.session.say(worded("ui.origin.no-call"))
            return
        from tracetui.analysis.sources import Origin, origins_of

        origins = await asyncio.to_thread(origins_of, opened.dialogue, node.step, opened.listed.setup.config)

        def jump(origin: Origin) -> None:
            if origin.step:
                self.jump_to(origin.step)
            self.session.say(str(origin.describe()), "accent" if origin.source else "warning")

        def row(origin: Origin) -> Line:
            label, ink = (origin.source.label, "muted") if origin.source else (worded("ui.origin.none"), "warning")
            return Line([(f"{origin.argument} ", "key"), (as_text(origin.value)[:200], "")], right=[(f" {label}", ink)])

        options = [(row(origin), partial(jump, origin)) for origin in origins]
        await offer(self, worded("ui.origin.title"), options, worded("ui.origin.no-values"))

    async def action_open_outside(self) -> None:
        if not (opened := self.session.opened):
            return
        own: Sequence[Attachment] = getattr(self.steps.node.step, "attachments", ()) if self.steps.node else ()
        attachments = own or opened.dialogue.attachments
        options = [(line(attachment_label(each)), partial(self._launch, each, opened)) for each in attachments]
        await offer(self, worded("ui.outside.title"), options, worded("ui.outside.nothing"))

    def action_copy_value(self) -> None:
        if not (node := self.steps.node):
            return
        values = [(phrase("ui.copy.source"), node.step.raw)] if self.detail.mode == "raw" else _values_of(node)
        last_step, turn = self._last_copy
        turn = (turn + 1) % len(values) if last_step is node.step else 0
        self._last_copy = (node.step, turn)
        what, value = values[turn]
        if len(values) > 1:
            what = phrase("ui.copy.and-next", what=what, next=values[(turn + 1) % len(values)][0])
        clipboard.copy(self.app, self.session, as_text(value, indent=2), what)

    def action_copy_report(self) -> None:
        opened, node = self.session.opened, self.steps.node
        if not opened or not node:
            return
        from tracetui.report.excerpt import markdown_report

        findings: Sequence[Finding] = node.findings
        step_id = node.step.id
        if not findings and node.inner_findings:
            step_id = min(node.inner_findings, key=lambda finding: finding.severity.rank).step
            findings = opened.findings[step_id]
        report = markdown_report(opened.dialogue, step_id, findings)
        clipboard.copy(self.app, self.session, report, phrase("ui.copy.report"))

    async def action_copy_brief(self) -> None:
        from tracetui.ui.screens.review.assistant import brief_on

        if opened := self.session.opened:
            brief = await brief_on(self.session, opened, self._prompt_step)
            clipboard.copy(self.app, self.session, str(brief), phrase("ui.copy.brief"))

    def action_ask(self) -> None:
        from tracetui.ui.screens.review.assistant import ask_screen

        if opened := self.session.opened:
            self.open_window(ask_screen(self.session, opened, self._prompt_step))

    @property
    def _prompt_step(self) -> str | None:
        return self.steps.node.step.id if self.steps.node and self.detail.mode == "prompt" else None

    def action_save_copied(self) -> None:
        clipboard.save_copied(self.session)

    @work
    async def _launch(self, attachment: Attachment, opened: OpenDialogue) -> None:
        from tracetui.workspace.attachments import viewable

        label = attachment_label(attachment)
        try:
            if not attachment.location:
                raise InputError(phrase("ui.attachment.absent"))
            target = await asyncio.to_thread(viewable, attachment, Path(opened.dialogue.source))
        except (InputError, OSError) as error:
            self.session.say(worded("ui.outside.failed", label=label, cause=str(error)), "warning")
            return
        if await asyncio.to_thread(click.launch, target) == 0:
            self.session.say(worded("ui.outside.done", label=label), "good")
        else:
            key = "ui.outside.no-viewer" if target.startswith("http") else "ui.outside.saved"
            self.session.say(worded(key, label=label, path=target), "warning")


def _values_of(node: StepNode) -> list[tuple[Phrase, object]]:
    step = node.step
    values: list[tuple[Phrase, object]] = []
    if isinstance(step, ToolCall):
        values += [
            (phrase("ui.copy.query"), sql_of(step)),
            (phrase("ui.copy.result"), step.result),
            (phrase("ui.copy.arguments"), step.arguments),
        ]
        values += [(phrase("ui.copy.repair"), finding.repair) for finding in node.findings]
    elif isinstance(step, LlmCall):
        values += [(phrase("ui.copy.response"), "\n".join(message.text for message in step.response).strip() or None)]
        values += [(phrase("ui.copy.prompt"), step.system_prompt or None)]
    text = getattr(step, "text", "") or headline(step, 10_000)
    return [(what, value) for what, value in values if value is not None] or [(phrase("ui.copy.text"), text)]
