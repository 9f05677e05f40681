"""Calls that should have been made and were not."""

from collections.abc import Iterator
from typing import NamedTuple

from tracetui.analysis.turns import Place, Turn
from tracetui.model import ExpectedCall, Handoff, LlmCall, Message, ToolCall, as_text, walk
from tracetui.rules.context import Context
from tracetui.text.patterns import UserPattern
from tracetui.text.requests import has_words, particulars_of, stems_of
from tracetui.text.statements import asks_for_detail, without_courtesies
from tracetui.text.words import says

# How many times the agent may ask something back before it has to make the call.
MOST_QUESTIONS = 3


class SkippedCall(NamedTuple):
    tool: str
    words: str
    """The part of the user's message that asked for it."""
    answer: Place[Message]


def skipped_calls(context: Context) -> Iterator[SkippedCall]:
    """The config's expected calls that did not happen."""
    if not context.config.expected_calls:
        return
    answers = {place.turn: place for place in context.all(Message) if place.step.role == "agent"}
    before = {turn.next: turn for turn in answers}
    for turn, answer in answers.items():
        if turn.request is None or turn.owner:
            continue
        matches = {want.tool: words for want in context.config.expected_calls if (words := asking(want, turn.asked))}
        for tool, words in matches.items():
            is_covered = turn in before and _was_just_called(context, tool, answers[before[turn]], turn.asked)
            if not is_covered and not _is_called_in_time(tool, turn, answers):
                yield SkippedCall(tool, words, answer)


def asking(want: ExpectedCall, message: str) -> str:
    """The part of the message that asks for the call; empty if none does."""
    if want.words:
        return message if any(has_words(message, words) for words in want.words) else ""
    match = UserPattern(want.when).search(message)
    return match.group() or message if match else ""


def idle_sub_agents(context: Context) -> Iterator[tuple[ToolCall, Place[Message]]]:
    """Each call whose sub-agent might have called something but only answered, with that answer."""
    answers = {
        p.turn.owner.id: (p.turn.owner, p) for p in context.all(Message) if p.turn.owner and p.step.role == "agent"
    }
    for call, answer in answers.values():
        inside = list(walk(call.steps))
        is_toolless = any(isinstance(step, LlmCall) for step in inside) and not answer.setup.tools
        if not is_toolless and not any(isinstance(step, ToolCall | Handoff) for step in inside):
            yield call, answer


def _was_just_called(context: Context, tool: str, reply: Place[Message], message: str) -> bool:
    """The turn before made the call, and the message answers that turn's question or brings up nothing new."""
    steps = walk(place.step for place in reply.turn.places)
    calls = [step for step in steps if isinstance(step, ToolCall) and tool in (step.name, step.agent)]
    seen = [as_text([call.arguments, call.result])[:20_000] for call in calls if call.status == "ok"]
    triggers = [
        " ".join(want.words) or asking(want, message) for want in context.config.expected_calls if want.tool == tool
    ]
    known = stems_of(" ".join([*seen, *triggers, reply.turn.asked, reply.step.text]))
    is_answer = "?" in without_courtesies(reply.step.text) and "?" not in message
    return bool(seen) and (is_answer or particulars_of(message) <= known)


def _is_called_in_time(tool: str, first: Turn, answers: dict[Turn, Place[Message]]) -> bool:
    turn = first
    for _ in range(MOST_QUESTIONS + 1):
        for step in walk(place.step for place in turn.places):
            if isinstance(step, ToolCall) and tool in (step.name, step.agent):
                return True
            if isinstance(step, Handoff) and tool in (step.tool, step.target):
                return True
        reply = answers[turn].step.text if turn in answers else "?"
        if not turn.next or not ("?" in reply or asks_for_detail(reply) or says("NEEDS_FIRST", reply)):
            return False
        turn = turn.next
    return False
