from collections.abc import Iterator

from tracetui.analysis.actions import deeds_of
from tracetui.analysis.arguments import subject_of
from tracetui.analysis.failures import blames_arguments, is_breakdown
from tracetui.analysis.outcomes import error_of
from tracetui.analysis.turns import user_turns
from tracetui.locale import phrase
from tracetui.model import Finding, Message, RuleDoc, Severity, ToolCall, Value
from tracetui.rules.context import Context
from tracetui.rules.rule import quoted, report
from tracetui.text.deeds import kinds_of_deed
from tracetui.text.statements import says_no_data
from tracetui.text.words import says, words

DOC = RuleDoc("action-blocks-request", Severity.WARNING)

_STATE_NAMES = words("STATE_NAMES")


def check(context: Context) -> Iterator[Finding]:
    if all(call.status != "error" for call in context.calls):
        return
    asked: dict[str, Message] = {}
    actions = [
        (call, subject) for call in context.calls if not context.is_lookup(call) and (subject := subject_of(call))
    ]
    last_success = {(call.name, subject): context.order[call.id] for call, subject in actions if call.status == "ok"}
    done: dict[str, ToolCall] = {}
    for call, subject in actions:
        if call.status == "ok":
            done[subject] = call
        elif (
            call.status == "error"
            and subject in done
            and last_success.get((call.name, subject), -1) < context.order[call.id]
            and _is_blocked(context, call, done[subject], subject)
        ):
            blocker = done.pop(subject)
            asked = asked or _first_asked(context)
            is_foreseeable = _was_asked_before(context, call, blocker, asked)
            yield report(
                DOC,
                blocker,
                phrase("action-blocks-request.message", tool=blocker.name, subject=quoted(subject), blocked=call.name),
                severity=None if is_foreseeable else Severity.NOTE,
                evidence=[
                    phrase("evidence.error", error=quoted(error_of(call))),
                    phrase("action-blocks-request.foreseeable" if is_foreseeable else "action-blocks-request.later"),
                ],
            )


def _is_blocked(context: Context, call: ToolCall, blocker: ToolCall, subject: str) -> bool:
    """Whether it was refused for the state that the earlier action left the thing in."""
    error = error_of(call)
    if is_breakdown(error) or blames_arguments(error) or says_no_data(error):
        return False
    earlier = (other for other in context.results_before(context.places[blocker.id]) if subject_of(other) == subject)
    before, after = [state for other in earlier if (state := _state(other))], _state(blocker)
    if before and after:
        return bool(after != before[-1])
    return bool(
        says("IN_THE_WAY", error) or kinds_of_deed(error) & (deeds_of(blocker.name, "") - deeds_of(call.name, ""))
    )


def _state(call: ToolCall) -> Value:
    fields = call.result if isinstance(call.result, dict) else {}
    return next((value for name, value in fields.items() if name in _STATE_NAMES), None)


def _first_asked(context: Context) -> dict[str, Message]:
    """The user's first message with a word for each kind of deed."""
    messages = reversed([*user_turns(context.dialogue.steps)])
    return {kind: message for message in messages for kind in kinds_of_deed(message.text)}


def _was_asked_before(context: Context, blocked: ToolCall, blocker: ToolCall, asked: dict[str, Message]) -> bool:
    if context.places[blocked.id].turn is context.places[blocker.id].turn:
        return True
    wanted = context.deeds(blocked.name) - context.deeds(blocker.name)
    return any(context.is_before(asked[kind], blocker) for kind in wanted & asked.keys())
