"""What `adk eval` writes: the dialogue as it really went, and its scores."""

from collections.abc import Iterator
from dataclasses import replace

from tracetui.locale import Phrase, phrase
from tracetui.model import Dialogue, Event, Message, Step, Value
from tracetui.readers.adk.eval_set import turns_dialogue
from tracetui.readers.adk.fields import field, objects_field, text_field
from tracetui.readers.adk.session import NO_AGENT_TOOLS, NO_INTERNALS, events_dialogue, session_meta
from tracetui.readers.chat.messages import parse_tools
from tracetui.readers.format import JsonFormat
from tracetui.readers.values import Record, objects_in, parse_container

_FORMAT_NAME = "adk-eval-result"
_STATUSES = {"1": "passed", "2": "failed", "3": "not evaluated", "4": "informational"}


def _recognises(value: Value) -> bool:
    # Some releases write the whole document as one JSON string.
    if isinstance(value, str) and ("eval_case_results" in value or "evalCaseResults" in value):
        value = parse_container(value)
    return isinstance(field(value, "eval_case_results") or field(value, "eval_metric_result_per_invocation"), list)


def _read(value: Value) -> Iterator[Dialogue]:
    value = parse_container(value)
    return map(_case, objects_field(value, "eval_case_results") or [value])


def _case(case: Record) -> Dialogue:
    judged = objects_field(case, "eval_metric_result_per_invocation")
    turns = objects_in([field(turn, "actual_invocation") for turn in judged])
    session = field(case, "session_details")
    # The session is the same dialogue again, with times and results too.
    events = objects_field(session, "events")
    dialogue = events_dialogue(events, _FORMAT_NAME) if events else turns_dialogue(turns, _FORMAT_NAME)
    agents = _agents(turns)
    tools = {tool.name: tool for agent in agents.values() for tool in parse_tools(field(agent, "tool_declarations"))}
    prompts = [
        Message(id=f"prompt.{name}", role="system", text=text, author=name, raw=agent)
        for name, agent in agents.items()
        if (text := text_field(agent, "instructions"))
    ]
    return replace(
        dialogue,
        id=text_field(case, "eval_id"),
        steps=(*prompts, *dialogue.steps, *_failures(judged)),
        tools=tuple(tools.values()),
        meta=_meta(case) | session_meta(session),
        gaps=tuple(str(NO_AGENT_TOOLS) if prompts and gap == str(NO_INTERNALS) else gap for gap in dialogue.gaps),
    )


def _agents(turns: list[Record]) -> Record:
    listings = objects_in([field(field(turn, "app_details"), "agent_details") for turn in turns])
    return {name: agent for listing in listings for name, agent in listing.items()}


def _failures(judged: list[Record]) -> Iterator[Step]:
    for number, turn in enumerate(judged, 1):
        metrics = objects_field(turn, "eval_metric_results")
        failed = [_score(metric) for metric in metrics if _status(text_field(metric, "eval_status")) == "failed"]
        if failed:
            text = str(phrase("adk.failed-turn", turn=number, metrics=failed))
            expected = field(turn, "expected_invocation")
            yield Event(id=f"failed.{number}", text=text, details=expected and {"expected": expected}, raw=turn)


def _meta(case: Record) -> Record:
    metrics = objects_field(case, "overall_eval_metric_results")
    details = {
        "eval_set": text_field(case, "eval_set_id"),
        "status": _status(text_field(case, "final_eval_status")),
        "scores": {text_field(metric, "metric_name"): metric.get("score") for metric in metrics},
    }
    return {name: value for name, value in details.items() if value}


def _status(written: str) -> str:
    return _STATUSES.get(written) or written.lower().replace("_", " ")


def _score(metric: Record) -> Phrase:
    name, score = text_field(metric, "metric_name"), metric.get("score")
    threshold = field(metric, "threshold") or field(metric.get("criterion"), "threshold")
    return phrase("adk.metric", name=name, score=_number(score), threshold=_number(threshold))


def _number(value: Value) -> str:
    return f"{value:.3g}" if isinstance(value, float) else "?" if value is None else str(value)


FORMAT = JsonFormat(recognises=_recognises, read=_read)
