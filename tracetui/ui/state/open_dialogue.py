"""A dialogue made ready for the screen. The work is done off the UI thread."""

from dataclasses import dataclass

from tracetui.model import Dialogue, Finding, ToolCall
from tracetui.model.review import Mark
from tracetui.ui.state.step_nodes import StepNodes
from tracetui.workspace.index.loading import Loader
from tracetui.workspace.index.snapshot import Listed
from tracetui.workspace.search.query import Query


@dataclass(frozen=True)
class OpenDialogue:
    listed: Listed
    dialogue: Dialogue
    findings: dict[str, list[Finding]]
    """By step id."""
    nodes: StepNodes
    query: Query
    hits: frozenset[str]
    marks: dict[str, list[Mark]]
    """Tags and notes by step id. Under the empty id are the dialogue's own, and those of steps that are gone."""

    def dismissed_at(self, step: str) -> list[Finding]:
        return [each for each in self.listed.summary.dismissed if (each.step or self.dialogue.steps[0].id) == step]

    def calls_of(self, tool: str) -> list[ToolCall]:
        return [node.step for node in self.nodes.all if isinstance(node.step, ToolCall) and node.step.name == tool]


def open_dialogue(loader: Loader, listed: Listed, query: Query) -> OpenDialogue:
    dialogue = loader.load(listed.summary, listed.id)
    findings: dict[str, list[Finding]] = {}
    first = dialogue.steps[0].id if dialogue.steps else ""
    for finding in listed.summary.all_findings:
        findings.setdefault(finding.step or first, []).append(finding)
    hits = frozenset(query.hits(listed.summary, dialogue))
    nodes = StepNodes(dialogue.steps, findings)
    marks: dict[str, list[Mark]] = {}
    for mark in listed.summary.review.marks:
        if mark.kind in ("tag", "note"):
            marks.setdefault(mark.step if mark.step in nodes.by_id else "", []).append(mark)
    return OpenDialogue(listed, dialogue, findings, nodes, query, hits, marks)
