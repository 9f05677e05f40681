"""One row of the tree: who, what, what is wrong, and how long it took."""

import re
from collections.abc import Sequence

from tracetui.analysis.sql_text import sql_of
from tracetui.model import Event, Finding, Guardrail, Message, Speech, Step, ToolCall, one_line
from tracetui.model.outline import duration_label, headline, label_of
from tracetui.ui.drawing.lines import Line, Part, width_of
from tracetui.ui.state.step_nodes import StepNode

_DURATIONS_FROM_WIDTH, _WATERFALL_FROM_WIDTH = 50, 64
_WATERFALL_CELLS = 10
_DEEPEST_MARGIN = 24
_CONDITIONS = re.compile(r"\bWHERE\b", re.IGNORECASE)
_LONGEST_SEARCHED = 5000


def margin_of(node: StepNode) -> int:
    return min(_DEEPEST_MARGIN, node.depth * 2)


def step_row(node: StepNode, arrow: str, width: int, *, with_inner: bool) -> Line:
    right = _badge(node, node.inner_findings if with_inner else (), width)
    step = node.step
    if step.duration and not isinstance(step, Message) and width >= _DURATIONS_FROM_WIDTH:
        right.append((duration_label(step.duration).rjust(8), "muted"))
        right += _waterfall(node, step.duration) if width >= _WATERFALL_FROM_WIDTH else ()
    room = width - margin_of(node) - 2 - width_of(right)
    return Line([(f"{arrow} ", "muted"), *step_parts(step, max(10, room))], margin_of(node), right)


def step_parts(step: Step, width: int) -> list[Part]:
    text = headline(step, width + 1)
    if isinstance(step, ToolCall):
        name, bracket, rest = text.partition("(")
        # In a query, it is the conditions that tell calls apart.
        if (sql := sql_of(step)) and (conditions := _CONDITIONS.search(sql, 0, _LONGEST_SEARCHED)):
            rest = one_line(f"… {sql[conditions.start() :]})", width)
        # The sub-agent's name matters more than the end of a long argument.
        if step.agent:
            rest = rest.removesuffix(f" → {step.agent}")
            rest = rest if len(text) <= width else "…)"
        return [(name, "call"), (bracket + rest, "muted"), (f" → {step.agent}" if step.agent else "", "accent")]
    label = label_of(step)
    if isinstance(step, Message) and step.role != "system":
        return [(f"{label:<7} ", f"{label} bold"), (text, "")]
    is_alarming = (isinstance(step, Event) and step.topic in ("stopped", "error")) or (
        isinstance(step, Guardrail) and bool(step.triggered)
    )
    is_striking = is_alarming or (isinstance(step, Speech) and step.interrupted)
    ink = "warning" if is_striking else "accent" if step.kind in ("handoff", "agent") else "muted"
    return [(f"{label:<7} ", f"{ink} italic"), (text, ink)]


def _badge(node: StepNode, inner: Sequence[Finding], width: int) -> list[Part]:
    findings = [*node.findings, *inner]
    if not findings:
        return [(" failed", "error")] if isinstance(node.step, ToolCall) and node.step.status == "error" else []
    worst = min(findings, key=lambda finding: finding.severity.rank)
    if node.findings and worst is node.findings[0]:
        name = worst.rule if width >= _DURATIONS_FROM_WIDTH else worst.rule.partition("-")[2]
        return [(f" {worst.severity.symbol} {name}", worst.severity)]
    alike = sum(finding.severity is worst.severity for finding in findings)
    return [(f" {worst.severity.symbol} {alike}", worst.severity)]


def _waterfall(node: StepNode, seconds: float) -> list[Part]:
    """Scaled to the turn, since the user's pauses between turns would dwarf everything else."""
    period = node.period
    if node.step.start is None or period.first >= period.last:
        return []
    scale = _WATERFALL_CELLS / (period.last - period.first)
    offset = min(_WATERFALL_CELLS - 1, int((node.step.start - period.first) * scale))
    length = max(1, min(_WATERFALL_CELLS - offset, round(seconds * scale)))
    ink = "call" if isinstance(node.step, ToolCall) else "muted"
    return [(" " + "·" * offset, "faint"), ("━" * length, ink), ("·" * (_WATERFALL_CELLS - offset - length), "faint")]
