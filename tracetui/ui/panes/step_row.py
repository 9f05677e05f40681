"""A step on one line: who, what, its outcome, what is wrong, and how long it took."""

import itertools
import re
from collections.abc import Sequence

from rich.cells import cell_len

from tracetui.analysis.sql_text import sql_of
from tracetui.locale import language, worded
from tracetui.model import Event, Finding, Guardrail, Message, Speech, Step, ToolCall, Value, as_text, one_line
from tracetui.model.outline import duration_label, headline, step_label
from tracetui.model.steps import UserCall
from tracetui.ui.drawing.lines import Line, Part, padded, width_of
from tracetui.ui.state.step_nodes import StepNode

_DURATIONS_FROM_WIDTH, _WATERFALL_FROM_WIDTH = 50, 64
_WATERFALL_CELLS = 10
_DEEPEST_MARGIN = 24
_SHORT_OUTCOME = 20
_CONDITIONS = re.compile(r"\bWHERE\b", re.IGNORECASE)
_LONGEST_SEARCHED = 5000
_ERROR_LABEL = re.compile(r"^\s*error\s*:\s*(?=\S)", re.IGNORECASE)
_MOST_FIELDS = 8


def step_row(node: StepNode, lead: str, margin: int, width: int, right: list[Part], *, with_waterfall: bool) -> Line:
    step, margin = node.step, min(_DEEPEST_MARGIN, margin)
    if step.duration and not isinstance(step, Message) and width >= _DURATIONS_FROM_WIDTH:
        right = [*right, (duration_label(step.duration).rjust(8), "muted")]
        right += _waterfall(node, step.duration) if with_waterfall and width >= _WATERFALL_FROM_WIDTH else ()
    room = max(10, width - margin - len(lead) - width_of(right))
    parts = _call_with_outcome(step, room) if isinstance(step, ToolCall) else step_parts(step, room)
    return Line([(lead, "muted"), *parts], margin, right)


def _call_with_outcome(call: ToolCall, width: int) -> list[Part]:
    """The name and the outcome come first; the arguments get the room that is left."""
    name = worded("ui.call.by-user", tool=call.name) if isinstance(call, UserCall) else call.name
    name = one_line(name, max(12, width // 2))
    room = width - cell_len(name) - len("() ")
    forms = _argument_forms(call, width)
    share = room // 4 if call.status == "error" else room * 3 // 5
    outcome = _outcome(call, max(8, min(room - 6, _SHORT_OUTCOME), room - min(cell_len(forms[-1]), share) - 2))
    room -= width_of([outcome])
    arguments = next((form for form in forms if cell_len(form) <= room), None)
    arguments = padded(forms[-1], max(1, room)) if arguments is None else arguments
    return [(name, "call"), (f"({arguments}) ", "muted"), outcome]


def _outcome(call: ToolCall, width: int) -> Part:
    if call.status == "error":
        from tracetui.analysis.failures import error_text  # its patterns would delay the first frame

        reason = call.error or ("" if call.result is None else error_text(call.result))
        return "✖ " + (one_line(_ERROR_LABEL.sub("", reason[: width * 4]), width) or worded("ui.call.failed")), "error"
    if call.agent and call.has_sub_agent:
        return f"→ {one_line(call.agent, width)}", "accent"
    if not call.result_recorded:
        return "→ " + worded("ui.not-recorded"), "muted"
    if call.status == "unanswered":
        return "→ " + worded("ui.call.no-result"), "warning"
    result = call.result
    if isinstance(result, dict):  # what it merely repeats of the arguments is on the line already
        fields = itertools.islice(result.items(), _MOST_FIELDS * 2)
        result = {name: each for name, each in fields if call.arguments.get(name, ...) != each} or result
    return "→ " + (one_line(_gist(result, width), width) or worded("ui.call.nothing")), ""


def _gist(value: Value, width: int, depth: int = 0) -> str:
    if isinstance(value, list):
        if not value or isinstance(value[0], dict | list):
            return worded("ui.rows", count=len(value)) if value else worded("ui.call.no-rows")
        if not depth and len(value) <= _MOST_FIELDS:
            items = ", ".join(_gist(each, width, 2) for each in value)
            if len(items) <= width:
                return items
        return worded("ui.items", count=len(value))
    if isinstance(value, dict):
        if depth:
            return "{…}"
        fields = itertools.islice(value.items(), _MOST_FIELDS)
        return ", ".join(f"{name}: {_gist(each, width, depth + 1)}" for name, each in fields)
    return "" if value is None and not depth else as_text(value)[: width * 4]


def _argument_forms(call: ToolCall, width: int) -> list[str]:
    """The fullest first."""
    if not call.arguments_recorded or call.malformed:
        return [one_line(call.malformed or "…", width)]
    # In a query, it is the conditions that tell calls apart.
    if (sql := sql_of(call)) and (conditions := _CONDITIONS.search(sql, 0, _LONGEST_SEARCHED)):
        return [one_line(f"… {sql[conditions.start() :]}", width), one_line(sql[conditions.end() :], width)]
    values = {name: as_text(value)[: width * 2] for name, value in call.arguments.items()}
    named = ", ".join(f"{name}={value}" for name, value in values.items())
    return [one_line(named, width), one_line(", ".join(filter(None, values.values())), width)]


def step_parts(step: Step, width: int) -> list[Part]:
    if isinstance(step, ToolCall):
        return [(step.name, "call"), (f"({_argument_forms(step, width)[0]})", "muted")]
    text = headline(step, width + 1)
    label = step_label(step)
    if isinstance(step, Message) and step.role != "system":
        return [(f"{label:<7} ", f"{step.role} bold"), (text, "")]
    is_alarming = (isinstance(step, Event) and step.topic in ("stopped", "error")) or (
        isinstance(step, Guardrail) and bool(step.triggered)
    )
    is_striking = is_alarming or (isinstance(step, Speech) and step.interrupted)
    ink = "warning" if is_striking else "accent" if step.kind in ("handoff", "agent") else "muted"
    return [(f"{label:<7} ", f"{ink} italic"), (text, ink)]


def badge(node: StepNode, inner: Sequence[Finding], width: int) -> list[Part]:
    findings = [*node.findings, *inner]
    if not findings:
        return []
    worst = min(findings, key=lambda finding: finding.severity.rank)
    if node.findings and worst is node.findings[0]:
        name = worst.rule if width >= _DURATIONS_FROM_WIDTH else worst.rule.partition("-")[2]
        if language() != "en":  # a rule's name is English
            name = one_line(str(worst.title), width // (3 if isinstance(node.step, ToolCall) else 2))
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
