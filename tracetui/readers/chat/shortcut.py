"""Most messages of most logs are OpenAI's bare text, or calls with their results right behind them.

For speed alone, those become steps here at once. The dialects and a `Transcript` would make the same steps of them.
"""

from tracetui.analysis.failures import error_in
from tracetui.model import Message, Role, Step, ToolCall, Value
from tracetui.readers.chat import pseudo_tools
from tracetui.readers.values import decode_text

_ROLES: dict[str, Role] = {"system": "system", "user": "user", "assistant": "agent"}
_SAID = frozenset({"role", "content", "tool_calls"})
_ASKED = frozenset({"id", "type", "index", "function"})
_RETURNED = frozenset({"role", "content", "tool_call_id", "name"})


def add_bare(steps: list[Step], items: list[Value], place: int) -> int:
    """Adds the steps of the items from `place` on. Returns the place of the first that there may be more to."""
    while place < len(items) and type(item := items[place]) is dict:
        written, text, requests = item.get("role"), item.get("content"), item.get("tool_calls")
        role = _ROLES.get(written) if type(written) is str else None
        # An SDK's dump has its unused fields too.
        if not role or (not _SAID.issuperset(item) and any(map(item.get, item.keys() - _SAID))):
            break
        calls = _answered_calls(items, place) if role == "agent" and requests and type(requests) is list else ()
        if requests and not calls:
            break
        # Reasoning in tags, or a simulated user's end mark, would have to be taken out.
        if type(text) is str and text and not text.isspace() and ("###" if role == "user" else "<") not in text:
            steps.append(Message(id=str(place), role=role, text=text, raw=item))
        elif text not in (None, "") or not calls:
            break
        steps += calls
        place += 1 + len(calls)
    return place


def _answered_calls(items: list[Value], place: int) -> list[ToolCall]:
    """All the calls of a message, or none."""
    asker, calls = items[place], list[ToolCall]()
    for answer_at, request in enumerate(asker["tool_calls"], place + 1):
        try:
            answer, call_id, function = items[answer_at], request["id"], request["function"]
            name, written, text = function["name"], function["arguments"], answer["content"]
            answered = answer["role"], answer["tool_call_id"], answer.get("name", name)
        except (LookupError, TypeError):
            return []
        are_texts = type(call_id) is type(name) is type(written) is type(text) is str and call_id and name
        is_bare = are_texts and _ASKED.issuperset(request) and _RETURNED.issuperset(answer)
        if answered != ("tool", call_id, name) or not is_bare or pseudo_tools.may_be_one(name):
            return []
        if not isinstance(arguments := decode_text(written), dict):
            return []
        error = error_in(result := decode_text(text))
        calls.append(
            ToolCall(
                id=f"{place}.call{len(calls)}",
                name=name,
                arguments=arguments,
                result=result,
                result_text=text,
                status="error" if error else "ok",
                error=error,
                call_id=call_id,
                raw=[asker, answer],
            )
        )
    return calls
