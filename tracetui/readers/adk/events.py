"""ADK's events become steps."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from dataclasses import field as data_field
from typing import Literal

from tracetui.locale import Phrase, phrase, worded
from tracetui.model import ChatMessage, Event, Handoff, Message, Role, Speech, Step, Value
from tracetui.readers.adk.fields import field, text_field
from tracetui.readers.adk.streaming import whole_events
from tracetui.readers.chat.messages import parse_messages
from tracetui.readers.chat.messages.usage import model_calls, parse_usage
from tracetui.readers.chat.pseudo_tools import handoff_target
from tracetui.readers.chat.transcript import Transcript
from tracetui.readers.times import parse_time
from tracetui.text.masking import without_credentials

# ADK itself makes these calls, to ask something of the client.
_OWN_REQUESTS = {"adk_request_confirmation": "confirmation", "adk_request_credential": "sign-in"}
_TRANSCRIPTIONS: tuple[tuple[str, Role, Literal["heard", "spoken"]], ...] = (
    ("input_transcription", "user", "heard"),
    ("output_transcription", "agent", "spoken"),
)


@dataclass(slots=True)
class _Entry:
    key: str
    event: dict[str, Value]
    author: str
    messages: list[ChatMessage]
    sub_agents: dict[str, list["_Entry"]] = data_field(default_factory=dict)
    """What the agents that this event called did, by call id."""
    is_nested: bool = False


def event_steps(events: list[dict[str, Value]], *, results_recorded: bool = True) -> tuple[Step, ...]:
    entries = [_entry(place, event) for place, event in whole_events(events)]
    _nest_sub_agents(entries)
    return _steps([entry for entry in entries if not entry.is_nested], results_recorded)


def _entry(place: int, event: dict[str, Value]) -> _Entry:
    author, content = text_field(event, "author"), event.get("content")
    # The content's own role misleads: results, and even ADK's own calls, come under `user`.
    role, name = ("user", "") if author == "user" else ("model", author)
    messages = parse_messages({"role": role, "content": field(content, "parts") or text_field(event, "content")})
    return _Entry(str(place), event, author, [replace(message, name=name, raw=event) for message in messages])


def _nest_sub_agents(entries: list[_Entry]) -> None:
    """Events that an agent writes between a call of its name and the result are that call's work."""
    open_calls: dict[str, tuple[_Entry, str, list[_Entry]]] = {}
    for entry in entries:
        if entry.author == "user":
            # An agent that talks with the user is a part of the conversation itself.
            open_calls.clear()
        elif entry.author in open_calls:
            open_calls[entry.author][2].append(entry)
        for message in entry.messages:
            for call in message.calls:
                if call.name != entry.author and call.call_id:
                    open_calls.setdefault(call.name, (entry, call.call_id, []))
            for result in message.results:
                if result.name != entry.author and result.name in open_calls:
                    caller, call_id, work = open_calls.pop(result.name)
                    caller.sub_agents[call_id] = work
                    for inner in work:
                        inner.is_nested = True


def _steps(entries: list[_Entry], results_recorded: bool) -> tuple[Step, ...]:
    transcript = Transcript(results_recorded=results_recorded, results_updated=True)
    asked_for: set[str] = set()
    for entry in entries:
        time = parse_time(entry.event.get("timestamp"))
        reply = [message for message in entry.messages if message.role == "assistant"]
        requests = model_calls(entry.key, parse_usage(entry.event), reply, entry.event, agent=entry.author, start=time)
        transcript.add_steps(*requests, *_speech(entry, time), *_own_requests(entry, time))
        sub_agents = {call_id: _steps(work, results_recorded) for call_id, work in entry.sub_agents.items() if work}
        for number, message in enumerate(entry.messages):
            key = f"{entry.key}.{number}" if number else entry.key
            transcript.add_message(key, _without_own_requests(message), time, sub_agents)
            asked_for.update(handoff_target(call.name, call.arguments) for call in message.calls)
        # Any tool or callback can transfer too, with no call to show it.
        if target := text_field(entry.event.get("actions"), "transfer_to_agent"):
            if target not in asked_for:
                key = f"{entry.key}.handoff"
                transcript.add_steps(Handoff(id=key, source=entry.author, target=target, start=time, raw=entry.event))
            asked_for.clear()
        transcript.add_steps(*_side_effects(entry, time))
    return transcript.steps()


def _speech(entry: _Entry, time: float | None) -> Iterator[Step]:
    event = entry.event
    for name, role, direction in _TRANSCRIPTIONS:
        if text := text_field(field(event, name), "text").strip():
            key, is_cut = f"{entry.key}.{direction}", role == "agent" and event.get("interrupted") is True
            yield Speech(id=key, direction=direction, text=text, interrupted=is_cut, start=time, raw=event)
            if all(message.text.strip() != text for message in entry.messages):
                author = entry.author if role == "agent" else ""
                yield Message(id=f"{key}.text", role=role, text=text, author=author, start=time, raw=event)


def _own_requests(entry: _Entry, time: float | None) -> Iterator[Step]:
    for message in entry.messages:
        requests = [(call.name, "requested", call.arguments) for call in message.calls]
        replies = [(result.name, "answered", result.value) for result in message.results]
        for number, (name, verb, details) in enumerate(requests + replies):
            if name in _OWN_REQUESTS:
                key, text = f"{entry.key}.{verb}{number}", worded(f"adk.{_OWN_REQUESTS[name]}-{verb}")
                yield Event(id=key, text=text, details=without_credentials(details), start=time, raw=entry.event)


def _without_own_requests(message: ChatMessage) -> ChatMessage:
    calls = tuple(call for call in message.calls if call.name not in _OWN_REQUESTS)
    results = tuple(result for result in message.results if result.name not in _OWN_REQUESTS)
    return replace(message, calls=calls, results=results)


def _side_effects(entry: _Entry, time: float | None) -> Iterator[Step]:
    event, actions = entry.event, entry.event.get("actions")

    def note(name: str, text: str | Phrase, **more: Value) -> Event:
        return Event(id=f"{entry.key}.{name}", text=str(text), start=time, raw=event, **more)

    # ADK gives an empty reply its finish reason as an error code, even if that is the ordinary one.
    code, message = text_field(event, "error_code"), text_field(event, "error_message")
    if (code or message) and code.rpartition(".")[2] != "STOP":
        yield note("error", ": ".join(filter(None, (code, message))), topic="error")
    if event.get("interrupted") is True and not field(event, "output_transcription"):
        yield note("interrupted", phrase("adk.interrupted"))
    if field(actions, "escalate") is True:
        yield note("escalated", phrase("adk.escalated", agent=entry.author))
    if invocation := text_field(actions, "rewind_before_invocation_id"):
        yield note("rewound", phrase("adk.rewound", invocation=invocation))
    for name, text, details in (
        ("state", phrase("adk.state"), field(actions, "state_delta")),
        ("artifacts", phrase("adk.artifacts"), field(actions, "artifact_delta")),
        ("summary", phrase("adk.summary"), field(actions, "compaction")),
        ("output", phrase("adk.output", agent=entry.author), event.get("output")),
    ):
        if details:
            yield note(name, text, topic="plumbing", details=without_credentials(details))
