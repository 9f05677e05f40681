"""Eval sets and test files, current and old: dialogues as they are expected to go."""

from collections.abc import Iterator
from dataclasses import replace

from tracetui.locale import phrase
from tracetui.model import Dialogue, Event, ToolCall, Value, walk
from tracetui.readers.adk.fields import field, objects_field, text_field
from tracetui.readers.adk.invocations import is_old_turn, turn_events
from tracetui.readers.adk.session import events_dialogue, session_meta
from tracetui.readers.format import JsonFormat
from tracetui.readers.values import ITEMS_TO_SAMPLE, Record, first_of, objects_in, text_of


def turns_dialogue(turns: list[Record], format_name: str) -> Dialogue:
    dialogue = events_dialogue(turn_events(turns), format_name, results_recorded=False)
    if any(isinstance(step, ToolCall) and not step.result_recorded for step in walk(dialogue.steps)):
        return replace(dialogue, gaps=(str(phrase("adk.no-results")), *dialogue.gaps))
    return dialogue


def _recognises(value: Value) -> bool:
    if isinstance(field(value, "eval_cases"), list) or _is_turn_list(value) or _is_turn_list(_turns(value)):
        return True
    if _turns(value) == [] and field(value, "initial_state") is not None:
        return True
    return bool(text_field(value, "eval_id") and field(value, "conversation_scenario"))


def _is_turn_list(turns: Value) -> bool:
    return isinstance(turns, list) and any(
        is_old_turn(turn) or field(turn, "user_content") for turn in turns[:ITEMS_TO_SAMPLE]
    )


def _turns(case: Value) -> Value:
    return case if isinstance(case, list) else first_of(case, "conversation", "data")


def _read(value: Value) -> Iterator[Dialogue]:
    cases = [value] if field(value, "eval_cases") is None else objects_field(value, "eval_cases")
    eval_set = text_field(value, "eval_set_id")
    for case in cases:
        scenario = field(case, "conversation_scenario")
        dialogue = _scenario(scenario) if scenario else turns_dialogue(objects_in(_turns(case)), "adk-evalset")
        start = field(case, "initial_state") or field(case, "initial_session")
        state = field(case, "session_input") or field(start, "session") or start
        meta = ({"eval_set": eval_set} if eval_set else {}) | session_meta(state)
        yield replace(dialogue, id=text_field(case, "eval_id") or text_of(case, "name"), meta=meta)


def _scenario(scenario: Value) -> Dialogue:
    dialogue = turns_dialogue([{"user_content": field(scenario, "starting_prompt")}], "adk-evalset")
    text = str(phrase("adk.plan", plan=text_field(scenario, "conversation_plan")))
    gap = str(phrase("adk.only-scenario"))
    return replace(dialogue, steps=(*dialogue.steps, Event(id="plan", text=text, raw=scenario)), gaps=(gap,))


FORMAT = JsonFormat(recognises=_recognises, read=_read)
