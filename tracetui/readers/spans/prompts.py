"""A model call's prompt and response as messages, including those that an instrumentation reduced to plain text."""

import re
from collections.abc import Iterator
from dataclasses import replace

from tracetui.model import CallRequest, CallResult, ChatMessage, Value, as_text
from tracetui.readers.chat.messages import parse_messages
from tracetui.readers.chat.messages.dialect import call_request, joined_text
from tracetui.readers.spans.payloads import QUESTION_KEYS, tool_arguments, words_in
from tracetui.readers.values import decode_value, first_of, objects_in, parse_container, text_of, unquoted

_ROLE_LINE = re.compile(r"^(system|user|assistant|tool|System|Human|AI|Tool): ", re.MULTILINE)
_OBSERVATION = re.compile(r"(?:Call id: \S+\s+)?Observation:\s*")
# smolagents replays calls as text, among them a call of its own making for each piece of code that the model wrote.
_REPLAYED_CALLS = "Calling tools:\n"
_CODE_RUNNER = "python_interpreter"
_REACT_CALL = re.compile(
    r"^(?:Action|Function Name): *(?P<name>[^\n]{1,100})\n+(?:Action|Function) Input:(?P<input>.*?)"
    r"(?:\n(?:Observation|Function Output):(?P<result>.*))?\Z",
    re.MULTILINE | re.DOTALL,
)
_REPR_CALL = re.compile(
    r"^ResponseFunctionToolCall\(arguments=('(?:[^'\\]|\\.)*+'), call_id='([^']*)', name='([^']*)'.*$", re.MULTILINE
)


def system_text(value: Value) -> str:
    parsed = parse_container(value)
    return (joined_text(parsed) if isinstance(parsed, list) else "") or joined_text(value)


def read_prompt(prompts: list[Value], inputs: list[Value]) -> list[ChatMessage]:
    """From the first value that holds messages; failing that, from a completion's text."""
    for value in (*prompts, *inputs):
        if any(map(_has_content, messages := parse_messages(_with_pairs(value)))):
            return list(_mended(messages))
    for value in inputs:
        if text := words_in(value, QUESTION_KEYS):
            return _split_by_role(text)
    return []


def read_response(responses: list[Value], outputs: list[Value]) -> list[ChatMessage]:
    """From the fullest of the values: each copy of a response may have lost something else."""
    candidates = [_latest(parse_messages(value)) for value in (*responses, *outputs)]
    if fullest := max(candidates, key=_fullness, default=[]):
        return fullest
    for value in outputs:
        if message := _bare_reply(unquoted(value)):
            return _latest(message)
    return []


def _has_content(message: ChatMessage) -> bool:
    return bool(message.text or message.calls or message.results or message.attachments or message.reasoning)


def _fullness(messages: list[ChatMessage]) -> tuple[int, bool, bool]:
    calls = sum(len(message.calls) for message in messages)
    return calls, any(message.text for message in messages), any(message.reasoning for message in messages)


def _latest(messages: list[ChatMessage]) -> list[ChatMessage]:
    """Some outputs repeat the prompt."""
    asked = max((index for index, message in enumerate(messages) if message.role in ("user", "system")), default=-1)
    return [_with_written_calls(message) for message in messages[asked + 1 :] if _has_content(message)]


def _bare_reply(value: Value) -> list[ChatMessage]:
    parsed = parse_container(value)
    if not parsed or parse_messages(parsed):
        return []
    if isinstance(content := first_of(parsed, "content", "parts"), list):
        return parse_messages({"role": "assistant", "content": content})
    text = text_of(parsed, "text", "content")
    # Without a text of its own it is structured output.
    return [ChatMessage(role="assistant", text=text or as_text(value), raw=value)]


def _with_pairs(value: Value) -> Value:
    """LangChain takes a message as a `(role, text)` pair too."""
    value = parse_container(value)
    match first_of(value, "messages"):
        case [[str(), str()], *_] as pairs:
            return [
                {"role": pair[0], "content": pair[-1]} if isinstance(pair, list) and pair else pair for pair in pairs
            ]
    return value


def _split_by_role(text: str) -> list[ChatMessage]:
    """OpenLIT and LangChain write a whole prompt as lines of `role: text`."""
    if not _ROLE_LINE.match(text):
        return [ChatMessage(role="user", text=text, raw=text)]
    pieces = _ROLE_LINE.split(text)[1:]
    lines = zip(pieces[::2], pieces[1::2], strict=True)
    return parse_messages([{"role": role.lower(), "content": said.rstrip("\n")} for role, said in lines])


def _mended(messages: list[ChatMessage]) -> Iterator[ChatMessage]:
    """Calls and results that were sent as the text of another role."""
    called: set[str] = set()
    has_answered = False
    for message in messages:
        results: list[ChatMessage] = []
        if message.role == "assistant" and message.name in called and not message.calls:
            message = _as_result(message, message.text, message.name)
        elif message.role == "user" and has_answered and (label := _OBSERVATION.match(message.text)):
            message = _as_result(message, message.text[label.end() :], "")
        elif len(message.results) == 1 and (calls := _listed_calls(message.results[0].value)):
            message = ChatMessage(role="assistant", calls=calls, raw=message.raw)
        elif message.role == "assistant" and (calls := _replayed_calls(message.text)):
            if calls[0].name == _CODE_RUNNER and not isinstance(calls[0].arguments.get("code"), str):
                continue
            message = replace(message, text="", calls=calls)
        elif message.role == "assistant":
            message, results = _with_written_calls(message), _written_results(message)
        has_answered = has_answered or message.role == "assistant"
        called.update(call.name for call in message.calls)
        yield message
        yield from results


def _as_result(message: ChatMessage, text: str, name: str) -> ChatMessage:
    return ChatMessage(role="tool", results=(CallResult(value=decode_value(text), name=name),), raw=message.raw)


def _with_written_calls(message: ChatMessage) -> ChatMessage:
    if message.calls:
        return message
    if '"function"' in message.text[:200] and (calls := _listed_calls(parse_container(message.text))):
        return replace(message, text="", calls=calls)
    if calls := tuple(map(_repr_call, _REPR_CALL.findall(message.text))):
        return replace(message, text=_REPR_CALL.sub("", message.text).strip(), calls=calls)
    if step := _react_step(message):
        thought = message.text[: step.start()].strip("`\n ").removeprefix("Thought:").strip()
        call = CallRequest(name=step["name"].strip(), arguments=tool_arguments(step["input"].strip("`\n ") or None))
        return replace(message, text="", reasoning=message.reasoning or thought, calls=(call,))
    return message


def _written_results(message: ChatMessage) -> list[ChatMessage]:
    step = _react_step(message)
    return [_as_result(message, step["result"].strip(), "")] if step and step["result"] else []


def _react_step(message: ChatMessage) -> re.Match[str] | None:
    """The ReAct format, in which the model writes its call as lines of text."""
    if message.calls or "Final Answer:" in message.text or " Input:" not in message.text:
        return None
    return _REACT_CALL.search(message.text)


def _listed_calls(value: Value) -> tuple[CallRequest, ...]:
    if not isinstance(value, list) or not value or first_of(first_of(value[0], "function"), "arguments") is None:
        return ()
    return tuple(map(call_request, objects_in(value)))


def _replayed_calls(text: str) -> tuple[CallRequest, ...]:
    return _listed_calls(parse_container(text[len(_REPLAYED_CALLS) :])) if text.startswith(_REPLAYED_CALLS) else ()


def _repr_call(fields: tuple[str, str, str]) -> CallRequest:
    written, call_id, name = fields
    arguments = parse_container(f"[{written}]")
    return call_request({"name": name, "call_id": call_id, "arguments": arguments[0]})
