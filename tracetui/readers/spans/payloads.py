"""Arguments, results and verdicts, without what a tracing decorator or a framework wrapped them in."""

from tracetui.model import CallResult, Value
from tracetui.readers.chat.messages import parse_messages
from tracetui.readers.spans.vocabularies.langgraph import command_in
from tracetui.readers.values import Record, decode_value, fields_of, first_of, flag, parse_container, text_of, unquoted

QUESTION_KEYS = (
    *("message", "user_message", "user_input", "user_msg", "user_query", "question", "query", "query_str"),
    *("prompt", "task", "input", "text", "inputs", "kwargs", "args"),
)
ANSWER_KEYS = ("text", "content", "answer", "final_answer", "final_output", "response", "reply", "output", "raw")

_MAX_WRAPPERS = 4
_TRIPPED_KEYS = ("triggered", "tripwire_triggered", "tripwireTriggered", "blocked", "flagged")
_PASSED_KEYS = ("passed", "allowed", "is_safe", "safe", "is_valid", "valid")


def words_in(value: Value, keys: tuple[str, ...], depth: int = 0) -> str:
    """A plain text, or the one under the first of these keys that has one."""
    value = parse_container(unquoted(value))
    if isinstance(value, str):
        return value if value.strip() not in ("", "null", "None") else ""
    if depth < _MAX_WRAPPERS and isinstance(value, dict):
        return next(filter(None, (words_in(value[key], keys, depth + 1) for key in keys if key in value)), "")
    if depth and isinstance(value, list) and len(value) == 1 and isinstance(value[0], str):
        return words_in(value[0], keys, depth + 1)
    return ""


def tool_arguments(value: Value, parameters: Value = None) -> Record:
    value = decode_value(unquoted(value))
    match value:
        case None:
            return {}
        case {"args": list(positional), "kwargs": dict(named)}:
            return {**_named(positional, parse_container(parameters)), **named}
        case {"type": "tool_call", "args": dict(arguments)}:
            return arguments
        case {"input": dict(arguments)} | {"kwargs": dict(arguments)} | {"arguments": dict(arguments)} if (
            len(value) == 1
        ):
            return arguments
        case [{"role": _}] if calls := [call for message in parse_messages(value) for call in message.calls]:
            return calls[0].arguments
        case dict():
            return value
    return _named([value], parse_container(parameters))


def _named(positional: list[Value], schema: Value) -> Record:
    properties = first_of(schema, "properties") or schema
    names = [name for name, entry in fields_of(properties).items() if isinstance(entry, dict)]
    if len(names) >= len(positional):
        return dict(zip(names, positional, strict=False))
    if len(positional) == 1:
        return positional[0] if isinstance(positional[0], dict) else {"input": positional[0]}
    return {f"arg{number}": value for number, value in enumerate(positional, 1)}


def tool_result(value: Value) -> CallResult:
    if command := command_in(value := decode_value(unquoted(value))):
        # The state that it passes on ends with the tool's own message, if it has one.
        last = command.messages[-1] if isinstance(command.messages, list) and command.messages else None
        results = [result for message in parse_messages([last]) for result in message.results]
        return results[0] if results else CallResult(value=None)
    match value:
        case {"output": {"tool_call_id": _} | {"lc": _} as message} if len(value) == 1:
            return tool_result(message)
        case {"name": _, "response": response} if value.keys() <= {"id", "name", "response"}:
            return CallResult(value=response, call_id=text_of(value, "id"))
        case {"raw_output": output, "tool_name": _}:
            return CallResult(value=output, is_error=value.get("is_error") is True)
        case [{"text": text, **others}] if others in ({}, {"type": "text"}):
            return CallResult(value=text)
        case {"tool_call_id": _} | {"lc": _} | {"type": "tool", "data": _} | [{"role": _, "parts": _}]:
            if results := [result for message in parse_messages(value) for result in message.results]:
                return results[0]
    return CallResult(value=value)


def has_tripped(verdict: Value) -> bool | None:
    """A guardrail's outcome, where its output plainly gives one."""
    verdict = parse_container(verdict)
    if (tripped := flag(first_of(verdict, *_TRIPPED_KEYS))) is not None:
        return tripped
    passed = flag(first_of(verdict, *_PASSED_KEYS))
    return None if passed is None else not passed
