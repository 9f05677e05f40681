"""Logs that applications and benchmarks write themselves: a list of messages, or a request and its response."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from tracetui.locale import phrase
from tracetui.model import ChatMessage, Dialogue, Event, LlmCall, Role, Step, ToolSpec, Value
from tracetui.model.files import InputError
from tracetui.readers.chat.messages import is_message, parse_messages, parse_tools
from tracetui.readers.chat.messages.dialect import prompt_before
from tracetui.readers.chat.messages.usage import Usage, finish_reason, model_calls, parse_usage
from tracetui.readers.chat.run_error import run_error
from tracetui.readers.chat.shortcut import add_bare
from tracetui.readers.chat.speakers import USUAL_ROLES, other_speakers, written_role
from tracetui.readers.chat.splitting import conversations_in
from tracetui.readers.chat.transcript import Transcript
from tracetui.readers.format import JsonFormat
from tracetui.readers.times import parse_time
from tracetui.readers.values import ITEMS_TO_SAMPLE, Record, fields_of, first_of, parse_container, text_of
from tracetui.text.masking import without_credentials

_LIST_KEYS = ("messages", "traj", "trajectory", "contents", "conversation", "history", "chat_history", "items")
_REQUEST_KEYS = ("responses_create_params", "request", "request_body", "body", "params")
_RESPONSE_KEYS = ("response", "response_body", "completion")
_COLLECTION_KEYS = ("simulations", "results", "conversations", "dialogues", "runs", "data")
_ID_KEYS = ("conversation_id", "dialogue_id", "session_id", "thread_id", "custom_id", "id")
_TIME_KEYS = ("timestamp", "created_at", "createdAt", "created", "time")
_NOT_DETAILS = frozenset({*_LIST_KEYS, *_RESPONSE_KEYS, "input", "system", "instructions", "system_prompt", "object"})
_PLAIN_KEYS = frozenset({"role", "content", "name", "tool_calls", "tool_call_id", "function_call", "refusal"})
_LONGEST_DETAIL = 500

# With these, tau-bench's simulated user signals the end of a run.
_END_MARK = re.compile(r"###(?:STOP|TRANSFER|OUT-OF-SCOPE)###")


class _Log(NamedTuple):
    record: Record
    request: Record
    items: list[Value]
    response: Value


def _recognises(value: Value) -> bool:
    return _find_log(value) is not None or bool(_collections(value))


def _read(value: Value) -> Iterator[Dialogue]:
    log = _find_log(value)
    return map(_dialogue, _by_conversation(log) if log else _collected_logs(value))


def read_log(record: Record, format: str, **options: bool) -> Dialogue:
    """For a format that can be put as `messages`, with `system`, `tools`, `model`, `error` and details beside them.

    An `Event` among the messages stands for itself, and is given its id here. `options` are a `Transcript`'s.
    """
    return replace(_dialogue(_Log(record, record, record["messages"], None), **options), format=format)


def _by_conversation(log: _Log) -> list[_Log]:
    if log.record:
        return [log]
    # A list may mix whole dialogues with the lone messages of others.
    whole, lone = [], []
    for item in log.items:
        if not is_message(item) and (own := _find_log(item)) and own.record and own.items:
            whole.append(own)
        else:
            lone.append(item)
    return whole + [_Log({"id": name} if name else {}, {}, items, None) for name, items in conversations_in(lone)]


def _find_log(value: Value) -> _Log | None:
    if isinstance(value, list):
        return _Log({}, {}, value, None) if _holds_messages(value) else None
    # A lone message is a line of a longer log.
    if not isinstance(value, dict) or "role" in value:
        return None
    response = _find_response(value)
    for request in (value, *(parse_container(value[key]) for key in _REQUEST_KEYS if key in value)):
        if isinstance(request, dict) and (items := _request_items(request)) is not None:
            return _Log(value, request, items, response)
    if _is_provider_response(response):
        return _Log(value, response, [], response)
    return None


def _collected_logs(value: Value) -> Iterator[_Log]:
    strays = []
    for records in _collections(value):
        for number, record in enumerate(records, 1):
            if log := _find_log(record):
                yield log
            else:
                strays.append(number)
    if strays:
        first = phrase("file.unknown-element", number=strays[0])
        more = phrase("file.more-faults", count=len(strays) - 1)
        raise InputError(phrase("file.two-faults", first=first, second=more) if strays[1:] else first)


def _collections(value: Value) -> list[list[Value]]:
    """A wrapper's lists of logs, if one of them is under a usual key."""
    lists = {
        key: records
        for key, records in fields_of(value).items()
        if isinstance(records, list) and any(map(_find_log, records[:ITEMS_TO_SAMPLE]))
    }
    return [] if lists.keys().isdisjoint(_COLLECTION_KEYS) else list(lists.values())


def _holds_messages(items: Value) -> bool:
    return isinstance(items, list) and any(map(is_message, items[:ITEMS_TO_SAMPLE]))


def _request_items(request: Record) -> list[Value] | None:
    for key in _LIST_KEYS:
        if key in request and _holds_messages(items := parse_container(request[key])):
            return list(items)
    # Spans and observations have an `input` too.
    if request.keys().isdisjoint(("traceId", "trace_id", "observations")):
        asked = request.get("input")
        if _holds_messages(asked):
            return list(request["input"])
        if isinstance(asked, str) and text_of(request, "model"):
            return [{"role": "user", "content": asked}]
    if request.get("object") == "list" and _holds_messages(request.get("data")):
        return list(request["data"])
    return [] if first_of(request, "messages", "traj") == [] else None


def _find_response(record: Record) -> Value:
    response = first_of(record, *_RESPONSE_KEYS)
    if response is None:
        return record if _is_provider_response(record) else record.get("output")
    # A batch's output file keeps it in `response.body`.
    return parse_container(first_of(response, "body")) or response


def _is_provider_response(value: Value) -> bool:
    if text_of(value, "object") == "response":
        return True
    match first_of(value, "choices", "candidates"):
        case [{"message": dict()} | {"content": {"parts": list()}}, *_]:
            return True
    return False


def _dialogue(log: _Log, **options: bool) -> Dialogue:
    transcript = Transcript(keeps_empty_replies=True, **options)
    history = parse_messages(prompt_before(log.items, log.request))
    for message in history:
        transcript.add_message("system", message)
    may_cut_short = log.response is None and not transcript.failures_flagged
    history += _add_items(transcript, _with_finish_reason(log), may_cut_short=may_cut_short)
    usage = parse_usage(log.response)
    if log.response is not None:
        if not (usage and usage.finish_reason) and (reason := finish_reason(log.record)):
            usage = (usage or Usage())._replace(finish_reason=reason)
        _add_response(transcript, log, history, usage)
    wrapper, details = first_of(log.record, *_RESPONSE_KEYS), first_of(log.record, "metadata", "meta")
    if error := run_error("error", log.response, wrapper, log.record.get("info"), log.record, details):
        transcript.add_steps(error)
    # Not in the details, which count as known to the agent: it never saw the benchmark's answer.
    if task := first_of(log.record.get("info"), "task"):
        transcript.add_steps(Event(id="task", text=str(phrase("log.task")), details=task, raw=task))
    steps = transcript.steps()
    models = (step.model for step in steps if type(step) is LlmCall and step.model)
    return Dialogue(
        format=_format_name(log),
        id=text_of(log.record, *_ID_KEYS),
        steps=steps,
        model=(usage.model if usage else "") or text_of(log.request, "model") or next(models, ""),
        meta=_meta(log.record),
        unread=transcript.unread,
        guessed_roles=tuple(transcript.guessed_roles),
        tools=tuple(parse_tools(_offered(log.request) or _offered(log.response)) or _posing_tools(log.items)),
    )


def _with_finish_reason(log: _Log) -> list[Value]:
    """A reason that stands beside the messages is that of the last one."""
    if log.response is None and log.items and isinstance(last := log.items[-1], dict):
        reason = finish_reason(log.record)
        return [*log.items[:-1], {"finish_reason": reason, **last}] if reason else log.items
    return log.items


def _add_items(transcript: Transcript, items: list[Value], *, may_cut_short: bool) -> Iterator[ChatMessage]:
    """The shortcut gives no messages, and judges a result by its wording."""
    speakers: dict[str, Role] | None = None
    done = 0
    for place, item in enumerate(items):
        if may_cut_short and place >= done:
            done = add_bare(steps := list[Step](), items, place)
            transcript.add_steps(*steps)
        if place < done:
            continue
        if speakers is None and first_of(item, "role") not in USUAL_ROLES:
            speakers = other_speakers(items)
        if isinstance(item, Event):
            transcript.add_steps(replace(item, id=str(place)))
            continue
        written = written_role(item) if speakers else ""
        role = speakers.get(written) if speakers else None
        if role in ("user", "agent") and written not in transcript.guessed_roles:
            guess = phrase("log.role-as-user" if role == "user" else "log.role-as-agent", role=written)
            transcript.add_steps(Event(id=f"{place}.role", text=str(guess), raw=item))
            transcript.guessed_roles.append(written)
        yield from _add_item(transcript, str(place), item, role)


def _add_item(transcript: Transcript, key: str, item: Value, role: Role | None) -> list[ChatMessage]:
    messages = parse_messages(item)
    has_details = not (isinstance(item, dict) and item.keys() <= _PLAIN_KEYS)
    # A result's error is its call's.
    may_have_died = has_details and not any(message.results or message.calls for message in messages)
    error = run_error(f"{key}.error", item) if may_have_died else None
    if not messages and not error and not parse_tools(item if is_message(item) else None):
        transcript.add_unread(key, item)
    time = parse_time(first_of(item, *_TIME_KEYS)) if has_details else None
    for number, message in enumerate(messages):
        place = f"{key}.{number}" if number else key
        if message.role == "assistant":
            usage = (parse_usage(message.raw) or parse_usage(item)) if has_details and not number else None
            transcript.add_steps(*model_calls(place, usage, [message], message.raw, start=time))
        if message.role == "user" and "###" in message.text and (mark := _END_MARK.search(message.text)):
            transcript.add_message(place, replace(message, text=_END_MARK.sub("", message.text).strip()), time)
            transcript.add_steps(Event(id=f"{place}.end", text=str(phrase("log.end-mark", mark=mark[0])), raw=item))
        else:
            transcript.add_message(place, message, time, role=role)
    if error:
        transcript.add_steps(replace(error, start=time))
    return messages


def _add_response(transcript: Transcript, log: _Log, history: list[ChatMessage], usage: Usage | None) -> None:
    response = log.response
    if isinstance(response, str):
        response = {"role": "assistant", "content": response}
    elif isinstance(response, dict) and "role" not in response:
        response = {key: value for key, value in response.items() if key not in ("messages", "contents", "input")}
    messages = parse_messages(response)
    # Some recorders append the response to the history as well.
    if messages and history[-len(messages) :] == messages:
        del history[-len(messages) :]
        unseen = []
    else:
        unseen = messages
    time = parse_time(first_of(response, *_TIME_KEYS))
    first = len(log.items)
    system = "\n\n".join(message.text for message in history if message.role == "system")
    sent = tuple(message for message in history if message.role != "system")
    requests = model_calls(str(first), usage, messages, log.response, start=time, system_prompt=system, history=sent)
    transcript.add_steps(*requests)
    if not messages and log.response and not usage and not run_error("", response):
        transcript.add_unread(str(first), log.response)
    for place, message in enumerate(unseen, first):
        transcript.add_message(str(place), message)


def _offered(record: Value) -> Value:
    return first_of(record, "tools", "functions") or first_of(first_of(record, "config", "toolConfig"), "tools")


def _posing_tools(items: list[Value]) -> list[ToolSpec]:
    return parse_tools({"messages": items}) if items and first_of(items[-1], "role") == "tool" else []


def _format_name(log: _Log) -> str:
    if "traj" in log.record or "reward_info" in log.record:
        return "tau-bench"
    return "responses" if "input" in log.request or text_of(log.response, "object") == "response" else "chat-log"


def _meta(record: Record) -> Record:
    """The record's short fields, such as a benchmark's task, trial and reward."""
    meta = {
        "task" if key == "task_id" else key: value
        for key, value in record.items()
        if key not in _NOT_DETAILS
        and (isinstance(value, int | float) or (isinstance(value, str) and 0 < len(value) <= _LONGEST_DETAIL))
    }
    further = {
        "reward": first_of(record.get("reward_info"), "reward"),
        "metadata": first_of(record, "metadata", "meta") or None,
    }
    return dict(without_credentials(meta | {key: value for key, value in further.items() if value is not None}))


FORMAT = JsonFormat(recognises=_recognises, read=_read)
