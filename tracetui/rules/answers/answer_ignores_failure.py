from collections.abc import Iterator

from tracetui.analysis.outcomes import error_of
from tracetui.analysis.turns import Turn
from tracetui.locale import phrase
from tracetui.model import Finding, Message, RuleDoc, Severity, ToolCall
from tracetui.rules.context import Context
from tracetui.rules.rule import quoted, report
from tracetui.text.identifiers import name_words
from tracetui.text.statements import admits_trouble, claim_of_success

DOC = RuleDoc("answer-ignores-failure", Severity.ERROR)

REMEMBERED = 10


def check(context: Context) -> Iterator[Finding]:
    for turn in dict.fromkeys(place.turn for place in context.all(ToolCall) if place.step.status == "error"):
        yield from _check_turn(context, turn)


def _check_turn(context: Context, turn: Turn) -> Iterator[Finding]:
    failed: list[ToolCall] = []
    has_acted = False
    for place in turn.places:
        step = place.step
        if isinstance(step, ToolCall) and step.status == "error":
            failed = [*failed, step][-REMEMBERED:]
        elif isinstance(step, ToolCall) and step.status == "ok":
            has_acted |= not context.is_lookup(step)
            failed = [call for call in failed if not _makes_good(context, step, call)]
        elif isinstance(step, Message) and step.role == "agent" and failed:
            # If only a look-up failed, the claim is about the action that worked.
            blamed = [call for call in failed if not (has_acted and context.is_lookup(call))]
            if admits_trouble(step.text):
                failed.clear()
            elif blamed and (claim := claim_of_success(step.text)):
                call = blamed[-1]
                message = phrase("answer-ignores-failure.message", claim=quoted(claim), tool=call.name)
                error = phrase("evidence.error", error=quoted(error_of(call))) if error_of(call) else None
                yield report(DOC, step, message, tool=call.name, evidence=[error])
                failed.clear()


def _makes_good(context: Context, success: ToolCall, failure: ToolCall) -> bool:
    """The same tool, or another way to the same end: `send_sms` after `send_email`."""
    if context.is_lookup(success):
        return context.is_lookup(failure)
    return success.name == failure.name or name_words(success.name)[:1] == name_words(failure.name)[:1]
