"""What is remembered of a dialogue: enough to list it, count its findings and find it again on disk."""

import re
import sys
import zlib
from dataclasses import replace
from typing import NamedTuple

from tracetui.model import Dialogue, Finding, Message, Severity, ToolCall, walk
from tracetui.regression.judge.verdict import Verdict
from tracetui.workspace.setup import Setup

_NAMES_A_RUN = re.compile(r"^(task|trial|run|episode|attempt|seed|user|model)(_?id)?$", re.IGNORECASE)


class Place(NamedTuple):
    """Bytes that can be read on their own: a line, or a whole file."""

    path: str
    start: int
    end: int
    checksum: int


class Trail(NamedTuple):
    """A checksum of each step, by which a later version of a dialogue is known."""

    said: bytes
    """Of the utterances and calls."""
    results: bytes
    run: str
    """The details that tell one run from another that went the same way."""

    def continues(self, earlier: "Trail") -> bool:
        return (
            self.run == earlier.run and self.said.startswith(earlier.said) and self.results.startswith(earlier.results)
        )


class ToolUse(NamedTuple):
    name: str
    calls: int
    failures: int
    durations: tuple[float, ...]


class Entry(NamedTuple):
    places: tuple[Place, ...]
    ordinal: int
    """Its position among the dialogues or traces of its first place."""
    id: str
    identity: str
    traces: tuple[str, ...]
    title: str
    format: str
    trail: Trail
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


def summarise(dialogue: Dialogue, places: tuple[Place, ...], ordinal: int, setup: Setup | None) -> Entry:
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
        from tracetui.workspace.judging import verdict_on

        verdict = verdict_on(replace(dialogue, source=places[0].path), setup)
    return Entry(
        places=places,
        ordinal=ordinal,
        id=dialogue.id,
        identity=dialogue.identity,
        traces=dialogue.traces,
        title=title,
        format=dialogue.format,
        trail=_trail(dialogue),
        findings=findings,
        severity=min((finding.severity for finding in findings), key=lambda level: level.rank, default=None),
        tools=_tool_uses(dialogue),
        verdict=verdict,
    )


def _trail(dialogue: Dialogue) -> Trail:
    said, results = [], []
    for step in dialogue.steps:
        if isinstance(step, Message):
            said.append(step.role + step.text)
        elif isinstance(step, ToolCall):
            said.append(f"{step.name}{step.arguments}")
            if step.status != "unanswered":
                results.append(step.result_text or str(step.result))
    run = [f"{name}={value}" for name, value in dialogue.meta.items() if _NAMES_A_RUN.search(name)]
    return Trail(_checksums(said), _checksums(results), " ".join(run))


def _checksums(texts: list[str]) -> bytes:
    return b"".join([zlib.crc32(text.encode(errors="replace")).to_bytes(4) for text in texts])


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
