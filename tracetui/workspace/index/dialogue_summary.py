"""What is remembered of a dialogue: enough to list it, count its findings and find it again on disk."""

import sys
from dataclasses import replace
from typing import NamedTuple

from tracetui.model import Dialogue, Finding, Severity, ToolCall, walk
from tracetui.model.dialogue import Doubt
from tracetui.regression.judge.verdict import Verdict
from tracetui.workspace.index.setup import Setup
from tracetui.workspace.index.trail import Trail, trail_of


class FilePlace(NamedTuple):
    """Bytes that can be read on their own: a line, or a whole file."""

    path: str
    start: int
    end: int
    checksum: int
    encoding: str = ""
    """Of the file, for a line that is not plain ASCII."""


class ToolUse(NamedTuple):
    name: str
    calls: int
    failures: int
    durations: tuple[float, ...]


class DialogueSummary(NamedTuple):
    places: tuple[FilePlace, ...]
    ordinal: int
    """Its position among the dialogues or traces of its first place."""
    id: str
    identity: str
    traces: tuple[str, ...]
    title: str
    format: str
    trail: Trail
    unread: int
    doubt: Doubt | None
    findings: tuple[Finding, ...]
    severity: Severity | None
    tools: tuple[ToolUse, ...]
    verdict: Verdict | None
    """From the case that it matches, if any does."""

    @property
    def path(self) -> str:
        return self.places[0].path

    @property
    def position(self) -> tuple[str, int, int]:
        first = self.places[0]
        return first.path, first.start, self.ordinal


def summarise(dialogue: Dialogue, places: tuple[FilePlace, ...], ordinal: int, setup: Setup | None) -> DialogueSummary:
    """Without a setup the rules are not run."""
    findings: tuple[Finding, ...] = ()
    title, verdict = dialogue.title, None
    if setup:
        from tracetui.rules import diagnose

        findings = diagnose(dialogue, setup.config)
    if setup and setup.masks_secrets and findings:
        from tracetui.text.masking import Masker

        title, findings = Masker.of([dialogue]).record((title, findings))
    if setup and setup.cases:
        from tracetui.workspace.suites.judging import verdict_on

        verdict = verdict_on(replace(dialogue, source=places[0].path), setup)
    return DialogueSummary(
        places=places,
        ordinal=ordinal,
        id=dialogue.id,
        identity=dialogue.identity,
        traces=dialogue.traces,
        title=title,
        format=dialogue.format,
        trail=trail_of(dialogue),
        unread=dialogue.unread,
        doubt=dialogue.doubt,
        findings=findings,
        severity=min((finding.severity for finding in findings), key=lambda level: level.rank, default=None),
        tools=_tool_uses(dialogue),
        verdict=verdict,
    )


def _tool_uses(dialogue: Dialogue) -> tuple[ToolUse, ...]:
    by_name: dict[str, list[ToolCall]] = {}
    for step in walk(dialogue.steps):
        if isinstance(step, ToolCall):
            by_name.setdefault(step.name, []).append(step)
    return tuple(
        ToolUse(
            sys.intern(name),
            len(calls),
            sum(call.status == "error" for call in calls),
            tuple(seconds for call in calls if (seconds := call.duration) is not None),
        )
        for name, calls in by_name.items()
    )
