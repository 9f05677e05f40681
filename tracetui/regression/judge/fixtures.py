"""Comparing a run's tool results with a case's fixtures."""

from collections.abc import Iterator
from itertools import product

from tracetui.locale import phrase
from tracetui.model import Config, Dialogue, ToolCall, Value, as_text, one_line, walk
from tracetui.readers.values import decode_value
from tracetui.regression.casefile.case import Case, Fixture
from tracetui.regression.casefile.matchers import comparable, fits_masked, is_masked
from tracetui.regression.expectations.run import Run
from tracetui.regression.judge.verdict import Difference


def strays(case: Case, dialogue: Dialogue, config: Config) -> Iterator[Difference]:
    """The results that cannot have come from the fixtures, and so came from a real system."""
    run = Run(dialogue, config, case.kinds)
    for call in run.calls:
        step = call.step
        # A sub-agent words its answer anew each time.
        if not isinstance(step, ToolCall) or not _has_outcome(step) or run.kind(call) == "agent":
            continue
        own = [fixture for fixture in case.fixtures if fixture.tool == step.name]
        due = [fixture for fixture in own if _answers(fixture, step)]
        if not due and not call.failed and run.kind(call) == "action":
            due = own
        if due and not any(_has_outcome_of(fixture, step) for fixture in due):
            got, held = (one_line(as_text(v), 100) for v in (step.error or step.result, due[0].error or due[0].result))
            yield Difference("run", phrase("difference.real-system", tool=step.name, result=got, fixture=held), step.id)


def unmet_override(variant: Case, run: Run) -> Iterator[Difference]:
    """A run that never met the failure shows nothing of how the agent takes it."""
    if not variant.overrides:
        return
    tools = list(dict.fromkeys(fixture.tool for fixture in variant.overrides))
    calls = [call.step for call in run.calls if isinstance(call.step, ToolCall) and call.name in tools]
    pairs = product(variant.overrides, filter(_has_outcome, calls))
    if any(_answers(fixture, call) and _has_outcome_of(fixture, call) for fixture, call in pairs):
        return
    if blind := next((call for call in calls if not call.result_recorded), None):
        yield Difference("tools", phrase("difference.result-unrecorded", tool=blind.name), blind.id, "unrecorded")
    else:
        names = [phrase("call.bare", tool=tool) for tool in tools]
        yield Difference(
            "tools", phrase("difference.override-unmet", tools=names), calls[0].id if calls else run.last_step
        )


def overrides_shown(variant: Case, dialogue: Dialogue) -> int:
    """How many of a variant's fixtures the run got; none if it got something else in place of one."""
    calls = [step for step in walk(dialogue.steps) if isinstance(step, ToolCall) and _has_outcome(step)]
    shown = set()
    for call in calls:
        due = [number for number, fixture in enumerate(variant.overrides) if _answers(fixture, call)]
        got = {number for number in due if _has_outcome_of(variant.overrides[number], call)}
        if due and not got:
            return 0
        shown |= got
    return len(shown)


def _has_outcome(call: ToolCall) -> bool:
    return call.result_recorded and call.status != "unanswered"


def _answers(fixture: Fixture, call: ToolCall) -> bool:
    return fixture.tool == call.name and (fixture.arguments is None or _is_same(fixture.arguments, call.arguments))


def _has_outcome_of(fixture: Fixture, call: ToolCall) -> bool:
    if fixture.error:
        # Each SDK wraps an error in words of its own, or hides it.
        return call.status == "error" or fixture.error in as_text(call.result)
    return _is_same(_unwrapped(decode_value(fixture.result)), _unwrapped(call.result))


def _unwrapped(result: Value) -> Value:
    """ADK puts a result that is no object under `result`."""
    return result["result"] if isinstance(result, dict) and result.keys() == {"result"} else result


def _is_same(recorded: Value, actual: Value) -> bool:
    if is_masked(recorded):
        return fits_masked(recorded, as_text(actual))
    if isinstance(recorded, dict) and isinstance(actual, dict):
        return all(_is_same(recorded.get(key), actual.get(key)) for key in recorded | actual)
    if isinstance(recorded, list) and isinstance(actual, list):
        return len(recorded) == len(actual) and all(map(_is_same, recorded, actual))
    if recorded is None or actual is None:
        return all(value in (None, "", "null", "None") for value in (recorded, actual))
    if isinstance(recorded, bool) or isinstance(actual, bool):
        return str(recorded).lower() == str(actual).lower()
    return bool(comparable(recorded) == comparable(actual))
