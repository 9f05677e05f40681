"""The events that Dograh logs during a call, as steps."""

from dataclasses import dataclass, field, replace

from tracetui.analysis.failures import error_in
from tracetui.locale import phrase
from tracetui.model import Event, Handoff, Message, Role, Speech, Step, ToolCall, Value, as_text
from tracetui.readers.dograh.nodes import PATHWAY_RESULT
from tracetui.readers.times import parse_time
from tracetui.readers.values import Record, decode_value, fields_of, first_of, number, text_of


def steps_of(events: list[Record], *, is_spoken: bool) -> tuple[tuple[Step, ...], str]:
    """The steps, and the model that answered."""
    call = _PhoneCall()
    for place, event in enumerate(events, 1):
        call.add(str(place), event)
    steps = _with_pathways(call.steps)
    return tuple(step for step in steps if is_spoken or not isinstance(step, Speech)), call.model


@dataclass(slots=True)
class _PhoneCall:
    steps: list[Step] = field(default_factory=list)
    model: str = ""
    _open_calls: dict[str, list[int]] = field(default_factory=dict)
    """The places of the calls that have not ended, by their id or else their name."""
    _silent_calls: dict[str, int] = field(default_factory=dict)
    """By id, those that ended without a result. A timeout ends a second time, with the error."""
    _node: str = ""
    _first_bytes: dict[str, float] = field(default_factory=dict)
    """By kind of service, since it was last reported on a step."""
    _reply_delay: float | None = None

    def add(self, key: str, event: Record) -> None:
        payload = fields_of(event.get("payload"))
        kind, time = text_of(event, "type").removeprefix("rtf-"), parse_time(event.get("timestamp"))
        match kind:
            case "user-transcription":
                if payload.get("final") is not False:
                    self._add_utterance(key, event, payload, is_heard=True)
            case "bot-text":
                self._add_utterance(key, event, payload, is_heard=False)
            case "function-call-start":
                self._open_calls.setdefault(_call_key(payload), []).append(len(self.steps))
                self.steps.append(_started_call(key, event, payload, time))
            case "function-call-end":
                self._end_call(key, event, payload, time)
            case "node-transition":
                source = text_of(payload, "previous_node_name", "previous_node_id")
                self._node = text_of(payload, "node_name", "node_id") or text_of(event, "node_name")
                self.steps.append(Handoff(id=key, source=source, target=self._node, start=time, raw=event))
            case "ttfb-metric":
                self._add_first_byte(payload)
            case "latency-measured":
                self._add_reply_delay(_seconds(payload.get("latency_seconds")))
            case "pipeline-error":
                text = as_text(first_of(payload, "error", "message") or str(phrase("dograh.pipeline-failed")))
                text = str(phrase("dograh.fatal", error=text)) if payload.get("fatal") else text
                self.steps.append(Event(id=key, topic="error", text=text, details=payload, start=time, raw=event))
            case _:
                text = kind.replace("-", " ") or str(phrase("dograh.unknown-event"))
                self.steps.append(Event(id=key, topic="plumbing", text=text, details=payload, start=time, raw=event))

    def _add_utterance(self, key: str, event: Record, payload: Record, *, is_heard: bool) -> None:
        text = text_of(payload, "text")
        start = parse_time(payload.get("timestamp")) or parse_time(event.get("timestamp"))
        end = parse_time(payload.get("end_timestamp"))
        if is_heard:
            first_byte, self._reply_delay = self._first_bytes.pop("stt", None), None
            self._first_bytes.clear()
        else:
            # Older releases time only the model, and then that is the wait for the reply's first byte.
            first_bytes = [self._first_bytes.pop(service, None) for service in ("tts", "llm")]
            first_byte = next((seconds for seconds in first_bytes if seconds is not None), None)
        speech = Speech(
            id=f"{key}.speech",
            direction="heard" if is_heard else "spoken",
            text=text,
            first_byte=first_byte,
            reply_delay=self._reply_delay,
            start=start,
            end=end,
            raw=event,
        )
        self._reply_delay = None
        self.steps.append(speech)
        if text.strip():
            author = "" if is_heard else text_of(event, "node_name") or self._node
            role: Role = "user" if is_heard else "agent"
            self.steps.append(Message(id=key, role=role, text=text, author=author, start=start, end=end, raw=event))

    def _add_first_byte(self, payload: Record) -> None:
        processor = text_of(payload, "processor")
        service = text_of(payload, "kind") or next(
            (name.lower() for name in ("STT", "TTS") if name in processor), "llm"
        )
        if service == "llm":
            self.model = self.model or text_of(payload, "model")
        if (seconds := _seconds(payload.get("ttfb_seconds"))) is not None:
            self._first_bytes[service] = seconds

    def _add_reply_delay(self, seconds: float | None) -> None:
        """It is measured when the reply's sound begins, which may be before or after the reply's text is logged."""
        last = self.steps[-2] if len(self.steps) > 1 else None
        if isinstance(last, Speech) and last.direction == "spoken" and last.reply_delay is None:
            self.steps[-2] = replace(last, reply_delay=seconds)
        else:
            self._reply_delay = seconds

    def _end_call(self, key: str, event: Record, payload: Record, time: float | None) -> None:
        call_id = text_of(payload, "tool_call_id")
        places = self._open_calls.get(_call_key(payload))
        if places or call_id in self._silent_calls:
            place = places.pop(0) if places else self._silent_calls.pop(call_id)
            raw: Value = [self.steps[place].raw, event]
        else:
            place, raw = len(self.steps), event
            self.steps.append(_started_call(key, event, payload, time))
        call, result = self.steps[place], decode_value(payload.get("result"))
        assert isinstance(call, ToolCall)
        if call_id and result is None:
            self._silent_calls[call_id] = place
        error = error_in(result)
        self.steps[place] = replace(
            call,
            result=result,
            result_recorded=result is not None,
            status="error" if error else "ok",
            error=error,
            end=time,
            raw=raw,
        )


def _call_key(payload: Record) -> str:
    return text_of(payload, "tool_call_id", "function_name")


def _seconds(value: Value) -> float | None:
    return seconds if (seconds := number(str(value))) is not None and 0 <= seconds < 1e6 else None


def _started_call(key: str, event: Record, payload: Record, time: float | None) -> ToolCall:
    arguments = decode_value(payload.get("arguments"))
    return ToolCall(
        id=key,
        name=text_of(payload, "function_name") or "(unnamed)",
        call_id=text_of(payload, "tool_call_id"),
        arguments=arguments if isinstance(arguments, dict) else {},
        arguments_recorded=arguments is not None,
        malformed="" if isinstance(arguments, dict | None) else as_text(arguments),
        status="unanswered",
        start=time,
        raw=event,
    )


def _with_pathways(steps: list[Step]) -> list[Step]:
    """The call that follows an edge becomes part of the transition next to it. A custom tool stays a call."""
    merged: dict[int, Step] = dict(enumerate(steps))
    for place, step in enumerate(steps):
        if not isinstance(step, Handoff) or not step.source:
            continue
        # An edge may have a phrase to say, which comes between the call and the transition.
        before = place - 3 if place > 2 and _is_spoken(steps[place - 2]) else place - 1
        places = [near for near in (before, place + 1) if _may_be_pathway(merged.get(near))]
        if before != place - 1 and before in places and _distance(steps[before], step) > 0:
            places.remove(before)
        if places:
            call = merged.pop(min(places, key=lambda near: _distance(steps[near], step)))
            assert isinstance(call, ToolCall)
            merged[place] = replace(step, tool=call.name, raw=[call.raw, step.raw])
    return list(merged.values())


def _is_spoken(step: Step) -> bool:
    return isinstance(step, Speech) and step.direction == "spoken"


def _may_be_pathway(step: Step | None) -> bool:
    return isinstance(step, ToolCall) and not step.arguments and step.result in (PATHWAY_RESULT, None)


def _distance(call: Step, transition: Step) -> float:
    """How many seconds outside the call the transition was logged."""
    if call.start is None or transition.start is None:
        return 0.0
    return max(call.start - transition.start, transition.start - (call.end or transition.start), 0.0)
