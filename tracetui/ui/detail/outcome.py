"""What a call came back with, in a few words."""

import itertools
import re

from tracetui.analysis.failures import error_text
from tracetui.model import ToolCall, Value, as_text, counted, one_line
from tracetui.ui.drawing.lines import Part

_ERROR_LABEL = re.compile(r"^\s*error\s*:\s*(?=\S)", re.IGNORECASE)
_MOST_FIELDS = 8


def outcome_part(call: ToolCall, width: int) -> Part:
    if call.status == "error":
        reason = call.error or ("" if call.result is None else error_text(call.result))
        return f"✖ {one_line(_ERROR_LABEL.sub('', reason[: width * 4]), width) or 'failed'}", "error"
    if call.agent:
        return f"→ {one_line(call.agent, width)}", "accent"
    if not call.result_recorded:
        return "→ not recorded", "muted"
    if call.status == "unanswered":
        return "→ no result", "warning"
    result = call.result
    if isinstance(result, dict):  # what it merely repeats of the arguments is on the line already
        fields = itertools.islice(result.items(), _MOST_FIELDS * 2)
        result = {name: each for name, each in fields if call.arguments.get(name, ...) != each} or result
    return f"→ {one_line(_gist(result, width), width) or 'nothing'}", ""


def _gist(value: Value, width: int, depth: int = 0) -> str:
    if isinstance(value, list):
        if not value or isinstance(value[0], dict | list):
            return counted(len(value), "row") if value else "no rows"
        if not depth and len(value) <= _MOST_FIELDS:
            items = ", ".join(_gist(each, width, 2) for each in value)
            if len(items) <= width:
                return items
        return counted(len(value), "item")
    if isinstance(value, dict):
        if depth:
            return "{…}"
        fields = itertools.islice(value.items(), _MOST_FIELDS)
        return ", ".join(f"{name}: {_gist(each, width, depth + 1)}" for name, each in fields)
    return "" if value is None and not depth else as_text(value)[: width * 4]
