"""The detail pane: the step under the cursor, with its cause first."""

import asyncio
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from typing import Literal

from tracetui.analysis.sql_text import sql_of
from tracetui.locale import worded
from tracetui.model import Finding, LlmCall, Severity, Step, ToolCall
from tracetui.model.files import InputError
from tracetui.model.outline import is_prompt
from tracetui.ui.detail.dialogue_info import gap_lines, info_lines
from tracetui.ui.detail.findings import finding_lines, inner_finding_lines, unread_lines
from tracetui.ui.detail.model_call import llm_lines
from tracetui.ui.detail.replay import replay_lines
from tracetui.ui.detail.review import dismissed_lines, mark_lines
from tracetui.ui.detail.steps import call_lines, heading_of, raw_lines, step_lines
from tracetui.ui.detail.wait import wait_lines
from tracetui.ui.drawing.lines import BLANK, Line, titled
from tracetui.ui.panes.text_pane import Content, TextPane
from tracetui.ui.state.open_dialogue import OpenDialogue
from tracetui.ui.state.session import Session
from tracetui.ui.state.step_nodes import StepNode, StepNodes
from tracetui.workspace.index.setup import Setup

Mode = Literal["step", "raw", "info", "prompt"]

# A held key passes over table calls without replaying each.
_REPLAY_DELAY_SECONDS = 0.03


class DetailPane(TextPane):
    def __init__(self, session: Session) -> None:
        super().__init__("detail")
        self.mode: Mode = "step"
        self._session = session
        self._subject: object = None
        self._prompt_faults: tuple[object, list[Finding]] = (None, [])
        self._replay: tuple[ToolCall | None, Setup | None, list[Line]] = (None, None, [])

    def show_page(self, title: str, lines: Iterable[Line]) -> None:
        self._subject, page = None, list(lines)
        self.set_heading(titled(title))
        self.show(lambda _: page)

    def show_node(
        self, opened: OpenDialogue, root: Step | None, nodes: StepNodes, node: StepNode | None, *, is_reload: bool
    ) -> None:
        subject = (self.mode, node and node.step.id)
        keep_place, self._subject = is_reload and subject == self._subject, subject
        self.wraps = self._session.wraps
        content: Content
        if node is None or self.mode == "info":
            heading, content = titled(worded("ui.details")), partial(_info, opened, root, nodes)
        elif self.mode == "raw":
            heading, content = titled(worded("ui.raw.title")), lambda _: raw_lines(node.step)
        elif self.mode == "prompt":
            heading, content = titled(worded("ui.prompt")), lambda _: self._prompt_lines(opened, node)
        else:
            heading, content = heading_of(node.step), partial(self._node_lines, opened, nodes, node)
        self.set_heading(heading)
        self.show(
            content,
            keep_place=keep_place,
            to_anchor=self.mode == "prompt" or bool(node and node.step.id in opened.hits and self.hits),
        )

    def _replay_lines(self, call: ToolCall, opened: OpenDialogue) -> Iterator[Line]:
        """Nothing at first: the replay is asked of a worker, and the pane is laid out again when it comes."""
        setup = opened.listed.setup
        if not (setup.config.tables or setup.config.table_files) or sql_of(call) is None:
            return
        if self._replay[:2] != (call, setup):
            self._replay = (call, setup, [])
            self.run_worker(self._fetch_replay(call, opened), group="replay", exclusive=True)
        yield from self._replay[2]

    async def _fetch_replay(self, call: ToolCall, opened: OpenDialogue) -> None:
        await asyncio.sleep(_REPLAY_DELAY_SECONDS)
        setup = opened.listed.setup
        work = partial(replay_lines, call, setup.config, opened.calls_of(call.name), opened.dialogue.format)
        with suppress(InputError):  # the call's findings report it
            self._replay = (call, setup, await self._session.compute(work))
            self.lay_out()

    def _prompt_lines(self, opened: OpenDialogue, node: StepNode) -> Iterator[Line]:
        """Its faults come later, as a replay does: finding them may take reading a table."""
        from tracetui.ui.detail.prompt import prompt_for, prompt_lines

        prompt, tool, marked = prompt_for(opened, node)
        subject = (prompt, opened.listed.setup)
        if prompt and self._prompt_faults[0] != subject:
            self._prompt_faults = (subject, [])
            self.run_worker(self._fetch_prompt_faults(opened, node, subject), group="prompt", exclusive=True)
        return prompt_lines(prompt, tool, marked, self._prompt_faults[1])

    async def _fetch_prompt_faults(self, opened: OpenDialogue, node: StepNode, subject: object) -> None:
        from tracetui.workspace.prompts import called_in, check_prompt_at

        config, called = opened.listed.setup.config, called_in(self._session.snapshot)
        checked = await self._session.compute(partial(check_prompt_at, opened.dialogue, config, node.step.id, called))
        if checked and checked.remarks:
            self._prompt_faults = (subject, [each.finding for each in checked.remarks])
            self.lay_out()

    def _node_lines(self, opened: OpenDialogue, nodes: StepNodes, node: StepNode, width: int) -> Iterator[Line]:
        lines = self._sections(opened, nodes, node, width)
        # Sections start with a blank line, which the first does not need.
        if (first := next(lines, None)) and first.parts:
            yield first
        yield from lines

    def _sections(self, opened: OpenDialogue, nodes: StepNodes, node: StepNode, width: int) -> Iterator[Line]:
        step = node.step
        yield from unread_lines(opened.listed) if node.index == 0 else ()
        findings = [*node.findings, *node.inner_findings]
        is_only_noted = all(finding.severity is Severity.NOTE for finding in findings)
        if isinstance(step, ToolCall) and step.status == "ok" and is_only_noted:
            if findings:
                titles = "; ".join(dict.fromkeys(str(finding.title) for finding in findings))
                yield Line([(f"• {titles}", "note")], right=[(" " + worded("ui.see-below"), "muted")], rigid=True)
            yield from call_lines(step, width, self._replay_lines(step, opened), is_healthy=True)
            yield from finding_lines(node.findings)
            yield from inner_finding_lines(node.inner_findings)
        elif isinstance(step, ToolCall):
            yield from finding_lines(node.findings)
            yield from inner_finding_lines(node.inner_findings)
            yield from call_lines(step, width, self._replay_lines(step, opened))
        elif isinstance(step, LlmCall):
            yield from finding_lines(node.findings)
            yield from llm_lines(step, nodes.previous_llm_call(node), width)
        else:
            yield from finding_lines(node.findings)
            if node.index == 0 and is_prompt(step):  # a dialogue opens here, and what went wrong in it matters most
                yield from inner_finding_lines([each for other in nodes.all[1:] for each in other.findings])
            yield from step_lines(step, width)
            if wait := list(wait_lines(nodes, node, width)):
                yield from (BLANK, *wait)
            yield from inner_finding_lines(node.inner_findings)
        yield from dismissed_lines(opened.dismissed_at(step.id))
        if marks := opened.marks.get(step.id):
            yield from (BLANK, *mark_lines(marks))
        if node.index == 0 or (isinstance(step, ToolCall) and not (step.arguments_recorded and step.result_recorded)):
            yield from gap_lines(opened.dialogue.gaps)


def _info(opened: OpenDialogue, root: Step | None, nodes: StepNodes, width: int) -> Iterator[Line]:
    from tracetui.analysis.turns import Turns, prompt_at

    turns = Turns(opened.dialogue, opened.listed.setup.config)
    prompt = prompt_at(turns, nodes.last_own_step.id) if nodes.all else None
    return info_lines(opened, root, prompt.text if prompt else "", width)
