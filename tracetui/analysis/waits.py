"""How long a caller waited for a spoken reply, and on what."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from tracetui.model import LlmCall, Speech, Step, ToolCall

# Less than this is the rounding of times, not a stage.
_LEAST_SECONDS = 0.005


class Wait(NamedTuple):
    seconds: float
    stages: dict[str, float | None]
    """Of `speech`, `model`, `tool`, `synthesis` and `other`, those that took part; None where it was not timed."""


def reply_delay(heard: Speech | None, spoken: Speech) -> float | None:
    if spoken.reply_delay is None and heard and heard.end is not None and spoken.start is not None:
        return spoken.start - heard.end + (spoken.first_byte or 0)
    return spoken.reply_delay


def wait_in(turn: Iterable[Step]) -> Wait | None:
    """From the end of the caller's words to the first sound of the reply."""
    heard, work = None, []
    for step in turn:
        if not isinstance(step, Speech):
            work.append(step)
        elif step.direction == "heard":
            heard = step
        else:
            seconds = reply_delay(heard, step)
            return None if seconds is None or not 0 <= seconds < math.inf else _split(seconds, heard, work, step)
    return None


def _split(seconds: float, heard: Speech | None, work: Sequence[Step], spoken: Speech) -> Wait:
    until = math.inf if spoken.start is None else spoken.start
    speech = heard.first_byte if heard else None
    if speech is None and heard and heard.end is not None and spoken.start is not None:
        overrun = heard.end - (spoken.start + (spoken.first_byte or 0) - seconds)
        speech = overrun if overrun > _LEAST_SECONDS else None
    calls = [step for step in work if isinstance(step, ToolCall)]
    model_calls = [step for step in work if isinstance(step, LlmCall)]
    tool, model = _covered(calls, until), _covered(model_calls, until)
    if model and tool:  # a model's span may enclose the calls that it made
        model = (_covered([*calls, *model_calls], until) or 0) - tool
    stages = {"speech": speech, "model": model, **({"tool": tool} if calls else {}), "synthesis": spoken.first_byte}
    other = seconds - sum(filter(None, stages.values()))
    return Wait(seconds, stages | ({"other": other} if other > _LEAST_SECONDS else {}))


def _covered(steps: Sequence[Step], until: float) -> float | None:
    """The time in which any of them ran, so that parallel calls count once."""
    periods = sorted((each.start, min(each.end, until)) for each in steps if each.start and each.end)
    total, reached = 0.0, -math.inf
    for start, end in periods:
        total += max(0, end - max(start, reached))
        reached = max(reached, end)
    return total if periods else None
