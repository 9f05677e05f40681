"""What a call came back with, in a few words."""

import itertools
import re

from tracetui.locale import worded
from tracetui.model import ToolCall, Value, as_text, one_line
from tracetui.ui.drawing.lines import Part

_ERROR_LABEL = re.compile(r"^\s*error\s*:\s*(?=\S)", re.IGNORECASE)
_MOST_FIELDS = 8


def outcome_part(call: ToolCall, width: int) -> Part:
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
