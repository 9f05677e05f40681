"""A dialogue as the rows of a chat, with its findings and notes beside their steps."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from tracetui.analysis.finding_causes import is_shared_fault
from tracetui.locale import phrase
from tracetui.model import Dialogue, Finding, Message, Severity, Step, ToolCall, one_line, walk_with_parents
from tracetui.model.outline import is_told, outcome_of, whole_text
from tracetui.report.censor import Censor
from tracetui.report.listing import facts_of, worst_of
from tracetui.workspace.index.snapshot import Listed
from tracetui.workspace.search.ids import short_id, short_step_id

MOST_STEPS = 400
_AROUND_A_MARK = 10
_LONGEST_TEXT = 10_000
_LINE_WIDTH = 160


class Remark(NamedTuple):
    """A finding in words."""

    severity: Severity
    title: str
    message: str
    evidence: list[str]
    advice: str
    repair: str


@dataclass
class Row:
    kind: str
    """A message's role, `call`, `event`, or empty for a hidden step that only carries its remarks."""
    text: str = ""
    """For a call, its name and arguments on one line."""
    anchor: str = ""
    depth: int = 0
    speaker: str = ""
    outcome: str = ""
    has_failed: bool = False
    arguments: str = ""
    result: str = ""
    remarks: list[Remark] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


class Chat(NamedTuple):
    id: str
    title: str
    facts: list[str]
    severity: Severity | None
    verdict: str
    tags: list[str]
    notes: list[str]
    own_notes: list[str]
    """Without those on its steps."""
    rows: list[Row]


def remark_of(finding: Finding, censor: Censor) -> Remark:
    message, advice, repair = (censor.text(part or "") for part in (finding.message, finding.advice, finding.repair))
    return Remark(finding.severity, str(finding.title), message, [*map(censor.text, finding.evidence)], advice, repair)


def anchor_of(listed: Listed, step: str) -> str:
    return f"{short_id(listed)}-{short_step_id(step).encode(errors='replace').hex()}" if step else short_id(listed)


def chat_of(listed: Listed, dialogue: Dialogue, censor: Censor, *, with_rows: bool) -> Chat:
    """The prompt and the dialogue's own details are left out: they hold the business's and the customer's affairs."""
    summary, review = listed.summary, listed.summary.review
    facts = [*facts_of(listed._replace(summary=summary._replace(customer=""))), dialogue.model]
    return Chat(
        id=short_id(listed),
        title=censor.text(summary.title),
        facts=[censor.text(fact) for fact in facts if fact],
        severity=worst_of(summary),
        verdict=review.verdict,
        tags=[censor.text(f"#{tag}") for tag in review.tags],
        notes=[censor.text(note.text) for note in review.notes],
        own_notes=[*map(censor.text, review.texts("note"))],
        rows=list(_rows(listed, dialogue, censor)) if with_rows else [],
    )


def _rows(listed: Listed, dialogue: Dialogue, censor: Censor) -> Iterator[Row]:
    summary = listed.summary
    first = dialogue.steps[0].id if dialogue.steps else ""
    findings, notes = defaultdict(list), defaultdict(list)
    for finding in summary.all_findings:
        if not is_shared_fault(finding):
            findings[finding.step or first].append(finding)
    for mark in summary.review.marks:
        if mark.step and mark.kind in ("note", "tag"):
            notes[mark.step].append(mark.text if mark.kind == "note" else f"#{mark.text}")
    marked = {*findings, *notes}
    steps = [pair for pair in walk_with_parents(dialogue.steps) if pair[0].id in marked or is_told(pair[0])]
    done = 0
    for index in [*_kept([step.id in marked for step, _ in steps]), len(steps)]:
        if index > done:
            yield Row("event", str(phrase("report.steps-left-out", count=index - done)))
        done = index + 1
        for step, parents in steps[index:done]:
            row = _row(step, censor, is_in_call=any(isinstance(parent, ToolCall) for parent in parents))
            row.anchor, row.depth = anchor_of(listed, step.id), sum(map(is_told, parents))
            row.remarks = [remark_of(finding, censor) for finding in findings[step.id]]
            row.notes = [*map(censor.text, notes[step.id])]
            yield row


def _kept(is_marked: list[bool]) -> list[int]:
    """Of a very long dialogue, the marked steps, what is around them, and then its start."""
    marked = [index for index, flag in enumerate(is_marked) if flag]
    around = (index + offset for index in marked for offset in range(-_AROUND_A_MARK, _AROUND_A_MARK + 1))
    wanted = dict.fromkeys(index for index in (*marked, *around, *range(MOST_STEPS)) if 0 <= index < len(is_marked))
    return sorted(list(wanted)[:MOST_STEPS])


def _row(step: Step, censor: Censor, *, is_in_call: bool) -> Row:
    if not is_told(step):
        return Row("")
    if isinstance(step, Message):
        role = {"user": "caller", "agent": "sub-agent"}.get(step.role, step.role) if is_in_call else step.role
        return Row(role, censor.excerpt(whole_text(step), _LONGEST_TEXT), speaker=str(phrase(f"report.role.{role}")))
    if not isinstance(step, ToolCall):
        return Row("event", censor.headline(step, 3 * _LINE_WIDTH))
    sign, result = outcome_of(step, censor.excerpt)
    return Row(
        "call",
        censor.headline(step, _LINE_WIDTH),
        outcome=one_line(f"{sign} {result}", _LINE_WIDTH),
        has_failed=step.status == "error",
        arguments=censor.excerpt(step.malformed or step.arguments or ""),
        result=result,
    )
