"""One span's meaning: the facts of all vocabularies, merged and decoded."""

import re
from dataclasses import dataclass, field

from tracetui.locale import Phrase
from tracetui.model import ChatMessage, ToolSpec, Value
from tracetui.model.steps import NO_TOKEN_PARTS, TokenParts
from tracetui.readers.chat.messages import parse_tools
from tracetui.readers.chat.messages.usage import finish_reason, token_parts
from tracetui.readers.span import Span
from tracetui.readers.spans.prompts import read_prompt, read_response, system_text
from tracetui.readers.spans.vocabularies import VOCABULARIES
from tracetui.readers.spans.vocabularies.facts import Facts, Kind
from tracetui.readers.spans.vocabularies.langgraph import control_flow
from tracetui.readers.values import first_of, parse_container, read_count, text_of

_NAME_AFFIXES = re.compile(
    r"^(?:execute_tool|invoke_agent|running tool:|tool:|tool_call:|function:|tools/call) +|\.(?:tool|agent)$",
    re.IGNORECASE,
)
_FINISH_KEYS = (
    *("gen_ai.response.finish_reasons", "gen_ai.response.finish_reason", "gen_ai.completion.0.finish_reason"),
    *("llm.finish_reason", "llm.response.finish_reason", "ai.response.finishReason", "finish_reason"),
)
_TRACEBACK = "Traceback (most recent call last)"
_ABSENT: tuple[Value, ...] = (None, "", [])


@dataclass(slots=True, kw_only=True)
class Meaning:
    """Only a span that may be a model call has its prompt, response and tools decoded."""

    kind: Kind = ""
    vocabulary: str = ""
    switch: Phrase | None = None
    """What to turn on so that content is recorded."""
    name: str = ""
    """Of the tool, the agent, the guardrail or a handoff's target."""
    agent: str = ""
    """The agent or voice node that did it."""
    error: str | None = None
    input: Value = None
    output: Value = None
    system: str = ""
    prompt: list[ChatMessage] = field(default_factory=list)
    response: list[ChatMessage] = field(default_factory=list)
    tools: list[ToolSpec] = field(default_factory=list)
    model: str = ""
    input_tokens: int | None = None
    output_tokens: int | None = None
    token_parts: TokenParts = NO_TOKEN_PARTS
    first_byte: float | None = None
    finish_reason: str = ""
    call_id: str = ""
    parameters: Value = None
    """A tool's schema, which gives positional arguments their names."""
    triggered: bool | None = None
    audio: Value = None
    language: str = ""
    confidence: float | None = None
    interrupted: bool = False
    reply_delay: float | None = None
    is_voice: bool = False
    is_aside: bool = False
    """For a model call that is no part of the conversation, such as a summary of it."""
    graph_node: str = ""
    """The node of a LangGraph graph that the span itself is."""
    task: str = ""
    """LangGraph's name for one execution of the node that it is in, which stays the same when that is resumed."""
    pause: str = ""
    """What the graph asked a person when it paused here."""


def meaning_of(span: Span) -> Meaning:
    sources = [facts for describe in VOCABULARIES if (facts := describe(span))]
    merged = {key: value for facts in reversed(sources) for key, value in facts.items() if value not in _ABSENT}
    system, prompt, response, _ = (merged.pop(key, None) for key in ("system", "prompt", "response", "tools"))
    for key in ("input_tokens", "output_tokens"):
        merged[key] = read_count(merged.get(key))
    usage = merged.pop("usage", None)
    raised = control_flow(span)
    merged.update(raised or {})
    meaning = Meaning(**merged, error=_error(span) if raised is None else None)
    if meaning.kind == "llm":
        _decode_model_call(meaning, sources, system_text(system))
        counts = {key: value for key, value in span.attributes.items() if "usage" in key or "token_count" in key}
        meaning.token_parts = token_parts(usage or counts)
        meaning.finish_reason = _finish_reason(span, response, meaning.output)
    elif meaning.kind in ("agent", "wrapper", ""):
        meaning.input, meaning.output = prompt or meaning.input, meaning.output or response
        meaning.response = read_response([response], []) if meaning.kind == "agent" else []
    # A workflow is typed as an agent too, but only a real agent is given a name. A handoff's name is its target.
    is_workflow = meaning.kind == "agent" and "openinference.span.kind" in span.attributes
    if not is_workflow and meaning.kind != "handoff":
        meaning.name = meaning.name or _NAME_AFFIXES.sub("", span.name)
    return meaning


def _decode_model_call(meaning: Meaning, sources: list[Facts], system: str) -> None:
    def offered(key: str) -> list[Value]:
        return [value for facts in sources if (value := facts.get(key)) not in _ABSENT]

    inputs = offered("input")
    messages = read_prompt(offered("prompt"), inputs)
    leading = next((index for index, message in enumerate(messages) if message.role != "system"), len(messages))
    meaning.system = "\n\n".join(message.text for message in messages[:leading]) or system
    meaning.prompt = messages[leading:]
    meaning.response = read_response(offered("response"), offered("output"))
    requests = (request for request in map(parse_container, inputs) if not isinstance(request, str))
    found = next(filter(None, map(parse_tools, offered("tools"))), None)
    meaning.tools = found or next(filter(None, map(_tools_in_request, requests)), [])


def _finish_reason(span: Span, *responses: Value) -> str:
    for attributes in (span.attributes, *(event.attributes for event in span.events)):
        stated = parse_container(first_of(attributes, *_FINISH_KEYS))
        if (reason := stated[0] if isinstance(stated, list) and stated else stated) and isinstance(reason, str):
            return reason.rpartition(".")[2]
    # Most responses that are still text name no reason, and need not be parsed again.
    candidates = (each for each in responses if not isinstance(each, str) or "eason" in each)
    return next(filter(None, (finish_reason(parse_container(each)) for each in candidates)), "")


def _tools_in_request(request: Value) -> list[ToolSpec]:
    # The LangChain integration lists definitions among the messages.
    is_request = isinstance(request, dict) and "name" not in request
    return parse_tools(request if is_request else {"messages": request})


def _error(span: Span) -> str | None:
    if span.failure is None:
        return None
    for event in span.events:
        if event.name == "exception" and " " not in span.failure.strip():
            parts = (text_of(event.attributes, "exception.type"), text_of(event.attributes, "exception.message"))
            return ": ".join(filter(None, parts)) or span.failure
    summary = span.failure.partition(_TRACEBACK)[0].strip()
    return summary or span.failure or text_of(span.attributes, "error.message", "error.type")
