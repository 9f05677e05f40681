"""What a call or a sub-agent came back with."""

from tracetui.analysis.arguments import is_blank
from tracetui.analysis.turns import is_answer
from tracetui.model import ToolCall, Value, as_text, walk
from tracetui.text.identifiers import identifiers_in, name_words
from tracetui.text.likeness import key_of
from tracetui.text.searchable_text import SearchableText
from tracetui.text.statements import asks_for_detail, says_no_data

SHORT_RESULT = 200

_LOOKUP_WORDS = frozenset({"get", "find", "search", "list", "lookup", "fetch", "query", "read", "retrieve", "table"})
_WRAPPERS = frozenset(
    {"result", "results", "output", "response", "content", "text", "data", "items", "rows", "records"}
)
_ENVELOPE = frozenset({"status", "success", "ok", "count", "total", "page", "limit", "offset", "has_more", "columns"})


def is_lookup(tool: str) -> bool:
    return not _LOOKUP_WORDS.isdisjoint(name_words(tool))


def error_of(call: ToolCall) -> str:
    return call.error or ("" if call.result is None else as_text(call.result))


def is_empty(call: ToolCall) -> bool:
    """Whether the call worked but brought nothing. An action may well return nothing, so that does not count."""
    if call.status != "ok" or not call.result_recorded:
        return False
    result = _unwrapped(call.result)
    if isinstance(result, str) and result.strip():
        return len(result) <= SHORT_RESULT and _is_only_no_data(call, result)
    return result == [] or (is_blank(result) and is_lookup(call.name))


def reply_of(call: ToolCall) -> str:
    """What a sub-agent told its caller in words."""
    if isinstance(result := _unwrapped(call.result), str):
        return result
    answers = [getattr(step, "text", "") for step in walk(call.steps) if is_answer(step)]
    return answers[-1] if answers and result is None else ""


def came_back_without(call: ToolCall) -> str:
    """How a sub-agent fell short: "found no data" or "asked for more detail". Empty if it did not."""
    if not call.has_sub_agent or call.status != "ok":
        return ""
    reply = reply_of(call)
    if _is_only_no_data(call, reply) or is_empty(call):
        return "found no data"
    return "asked for more detail" if asks_for_detail(reply) and not _adds_identifiers(call, reply) else ""


def _is_only_no_data(call: ToolCall, text: str) -> bool:
    return says_no_data(text) and not _adds_identifiers(call, text)


def _adds_identifiers(call: ToolCall, text: str) -> bool:
    """ "No A-100 found, but B-200 fits" is an answer."""
    asked = SearchableText(call.arguments)
    return bool(call.arguments) and any(not asked.holds(key_of(found)) for found in identifiers_in(text[:2000]))


def _unwrapped(result: Value) -> Value:
    while isinstance(result, dict) and len(result) <= len(_ENVELOPE):
        keys = [key for key in result if key not in _ENVELOPE]
        if len(keys) != 1 or not (keys[0] in _WRAPPERS or (result[keys[0]] == [] and keys[0] != "errors")):
            break
        result = result[keys[0]]
    return result
