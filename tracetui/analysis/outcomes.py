"""What a call or a sub-agent came back with. `failures.py` tells whether a result is an error."""

import re
from typing import Literal, TypeAlias

from tracetui.analysis.arguments import is_blank
from tracetui.analysis.tool_kind import Kind, kind_of_work
from tracetui.analysis.turns import is_answer
from tracetui.model import ToolCall, Value, as_text, walk
from tracetui.text.identifiers import identifiers_in, name_words
from tracetui.text.likeness import key_of
from tracetui.text.searchable_text import SearchableText
from tracetui.text.statements import asks_for_detail, says_no_data
from tracetui.text.words import wording, words

Shortfall: TypeAlias = Literal["no-data", "needs-detail"]

SHORT_RESULT = 200

_SCRATCHPADS = words("SCRATCHPAD_VERBS")
_WRAPPERS = frozenset(
    {"result", "results", "output", "response", "content", "text", "data", "items", "rows", "records"}
)
_EMPTY_XML = re.compile(rf"(?:<\?xml[^>]*>)?(?:\s*</?(?:{'|'.join(sorted(_WRAPPERS))}) ?/?>)+\s*", re.IGNORECASE)
_ENVELOPE = frozenset(
    {
        "status",
        "status_code",
        "success",
        "ok",
        "error",
        "errors",
        "count",
        "total",
        "page",
        "limit",
        "offset",
        "has_more",
        "columns",
    }
)


def error_of(call: ToolCall) -> str:
    return call.error or ("" if call.result is None else as_text(call.result))


def holds_nothing(result: Value) -> bool:
    """Whether a result that is no error has no data: it is blank, a list of nothing, or a few words that say so."""
    result = _unwrapped(result)
    return _is_void(result) or _says_only_no_data(result)


def is_empty(call: ToolCall, kind: Kind) -> bool:
    """Whether the call worked but found nothing. An action may well return nothing, so that does not count."""
    if call.status != "ok" or not call.result_recorded:
        return False
    result = _unwrapped(call.result)
    if result and not isinstance(result, str):
        return False
    if not _is_void(result):
        return _says_only_no_data(result) and not _adds_identifiers(call, result)
    work = kind_of_work(call.name, kind)
    return work != "action" if result == [] else work == "lookup" and _SCRATCHPADS.isdisjoint(name_words(call.name))


def says_no(result: Value) -> bool:
    """Whether a result that is no error turns the request down, as `{"verified": false}` or a declined payment does."""
    fields = result.items() if isinstance(result, dict) else ()
    return any(
        (value is False and wording("VERDICT_NAME").fullmatch(str(name)))
        or (name in words("STATE_NAMES") and wording("REFUSED").fullmatch(str(value)))
        for name, value in fields
    )


def reply_of(call: ToolCall) -> str:
    """What a sub-agent told its caller in words."""
    if isinstance(result := _unwrapped(call.result), str):
        return result
    answers = [step.text for step in walk(call.steps) if is_answer(step)]
    return answers[-1] if answers and result is None else ""


def shortfall_of(call: ToolCall) -> Shortfall | None:
    """How a sub-agent fell short, if it did."""
    if call.status != "ok" or not call.has_sub_agent:
        return None
    reply = reply_of(call)
    if is_empty(call, "agent") or (says_no_data(reply) and not _adds_identifiers(call, reply)):
        return "no-data"
    return "needs-detail" if asks_for_detail(reply) and not _adds_identifiers(call, reply) else None


def _is_void(result: Value) -> bool:
    """A program that prints its result turns null into a word."""
    if isinstance(result, str) and _EMPTY_XML.fullmatch(result):
        return True
    return is_blank(result) or result in ("None", "none", "null", "NULL", "()", "-")


def _says_only_no_data(result: Value) -> bool:
    return isinstance(result, str) and len(result) <= SHORT_RESULT and says_no_data(result)


def _adds_identifiers(call: ToolCall, text: str) -> bool:
    """ "No A-100 found, but B-200 fits" is an answer."""
    asked = SearchableText(call.arguments)
    return bool(call.arguments) and any(not asked.holds(key_of(found)) for found in identifiers_in(text[:2000]))


def _unwrapped(result: Value) -> Value:
    while isinstance(result, dict) and len(result) <= len(_ENVELOPE):
        keys = [key for key in result if key not in _ENVELOPE]
        if len(keys) != 1 or not (keys[0] in _WRAPPERS or result[keys[0]] == []):
            break
        result = result[keys[0]]
    return result
