"""How long a dialogue's user and its agent had to wait."""

from typing import NamedTuple

from tracetui.model import Dialogue, LlmCall, Message, walk


class Latency(NamedTuple):
    """In seconds, and only where the times were recorded."""

    replies: tuple[float, ...] = ()
    """From a user's message to the agent's next one."""
    model_calls: tuple[float, ...] = ()


def latency_of(dialogue: Dialogue) -> Latency:
    replies, asked = [], None
    for step in dialogue.steps:
        if isinstance(step, Message) and step.role != "system":
            # An export that stamps a whole turn with one time says nothing of the wait.
            if step.role == "agent" and asked is not None and step.start is not None and step.start > asked:
                replies.append(step.start - asked)
            asked = (step.end or step.start) if step.role == "user" else None
    calls = (step.duration for step in walk(dialogue.steps) if isinstance(step, LlmCall))
    return Latency(tuple(replies), tuple(filter(None, calls)))
