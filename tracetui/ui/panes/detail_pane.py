"""The detail pane: the step under the cursor, with its cause first."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain
from typing import Literal

from tracetui.analysis.sql_text import sql_of
from tracetui.locale import worded
from tracetui.model import LlmCall, Severity, Step, ToolCall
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
from tracetui.ui.state.deferred import Deferred
from tracetui.ui.state.open_dialogue import OpenDialogue
from tracetui.ui.state.session import Session
from tracetui.ui.state.step_nodes import StepNode, StepNodes

Mode = Literal["step", "raw", "info", "prompt"]


class DetailPane(TextPane):
    def __init__(self, session: Session) -> None:
        super().__init__("detail")
        self.mode: Mode = "step"
        self._session = session
        self._subject: object = None
        self._prompt_check, self._replay = Deferred(self, session, self.lay_out), Deferred(self, session, self.lay_out)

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
        is_hit = bool(node and node.step.id in opened.hits and self.hits)
        self.show(content, keep_place=keep_place, to_anchor=self.mode == "prompt" or is_hit)

    def _replay_lines(self, call: ToolCall, opened: OpenDialogue) -> Iterator[Line]:
        """If it fails, the call's findings say so."""
        setup = opened.listed.setup

        def make_work() -> Callable[[], list[Line]]:
            return partial(replay_lines, call, setup.config, opened.calls_of(call.name), opened.dialogue.format)

        is_replayed = (setup.config.tables or setup.config.table_files) and sql_of(call) is not None
        if is_replayed and isinstance(lines := self._replay.get((call, setup), make_work), list):
            yield from lines

    def _prompt_lines(self, opened: OpenDialogue, node: StepNode) -> Iterator[Line]:
        """Its faults come later, as a replay does: finding them may take reading a table."""
        from tracetui.ui.detail.prompt import prompt_for, prompt_lines
        from tracetui.workspace.prompts import CheckedPrompt, called_in, check_prompt_at

        prompt, tool, marked = prompt_for(opened, node)
        setup = opened.listed.setup

        def make_work() -> Callable[[], CheckedPrompt | None]:
            called = called_in(self._session.snapshot)
            return partial(check_prompt_at, opened.dialogue, setup.config, node.step.id, called)

        checked: object = self._prompt_check.get((prompt, setup), make_work) if prompt else None
        faults = [each.finding for each in checked.remarks] if isinstance(checked, CheckedPrompt) else []
        return prompt_lines(prompt, tool, marked, faults)

    def _node_lines(self, opened: OpenDialogue, nodes: StepNodes, node: StepNode, width: int) -> Iterator[Line]:
        lines = self._sections(opened, nodes, node, width)
        # Sections start with a blank line, which the first does not need.
        if (first := next(lines, None)) and first.parts:
            yield first
        yield from lines

    def _call_lines(self, call: ToolCall, opened: OpenDialogue, node: StepNode, width: int) -> Iterator[Line]:
        """Mere notes stand below a healthy call's result."""
        findings = [*node.findings, *node.inner_findings]
        is_healthy = call.status == "ok" and all(finding.severity is Severity.NOTE for finding in findings)
        if is_healthy and findings:
            titles = "; ".join(dict.fromkeys(str(finding.title) for finding in findings))
            yield Line([(f"• {titles}", "note")], right=[(" " + worded("ui.see-below"), "muted")], rigid=True)
        own = call_lines(call, width, self._replay_lines(call, opened), is_healthy=is_healthy)
        remarks = chain(finding_lines(node.findings), inner_finding_lines(node.inner_findings))
        yield from chain(own, remarks) if is_healthy else chain(remarks, own)

    def _sections(self, opened: OpenDialogue, nodes: StepNodes, node: StepNode, width: int) -> Iterator[Line]:
        step = node.step
        yield from unread_lines(opened.listed) if node.index == 0 else ()
        if isinstance(step, ToolCall):
            yield from self._call_lines(step, opened, node, width)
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
