from collections.abc import Iterator
from itertools import islice

from tracetui.analysis.actions import gives_reason
from tracetui.analysis.arguments import is_blank, single_values, subject_of
from tracetui.analysis.failures import blames_arguments, is_breakdown, is_declined
from tracetui.analysis.outcomes import error_of
from tracetui.analysis.tool_kind import is_shell_command
from tracetui.analysis.turns import Place
from tracetui.locale import Phrase, phrase
from tracetui.model import Finding, RuleDoc, Severity, ToolCall, one_line
from tracetui.rules.context import Context
from tracetui.rules.rule import quoted, report
from tracetui.text.identifiers import name_words, names_identifier
from tracetui.text.likeness import is_quoted
from tracetui.text.requests import particulars_of
from tracetui.text.statements import admits_trouble, says_no_data, without_courtesies

DOC = RuleDoc("call-failed", Severity.ERROR, fixed_in="code")

# A retry, or another way to the same end, is sought among this many calls.
NEARBY = 20
# An action that took more tries than this wore the user out, even if it worked in the end.
MOST_TRIES = 2
MOST_VALUES = 20


def check(context: Context) -> Iterator[Finding]:
    places = context.all(ToolCall)
    attempts: dict[tuple[str, str], list[int]] = {}
    for position, place in enumerate(places):
        if (call := place.step).status == "error":
            is_grouped_by_error = context.is_lookup(call) or is_shell_command(call)
            about = error_of(call) if is_grouped_by_error else subject_of(call)
            attempts.setdefault((call.name, about), []).append(position)
    for positions in attempts.values():
        failed, later = [places[position] for position in positions], places[positions[-1] + 1 : positions[-1] + NEARBY]
        success = next((place for place in later if _makes_good(context, place.step, failed[-1].step)), None)
        is_alarm, reason = _judge(context, failed, success)
        by_error: dict[str, list[ToolCall]] = {}
        for place in failed:
            by_error.setdefault(error_of(place.step), []).append(place.step)
        for error, (call, *repeats) in by_error.items():
            is_first = call is failed[0].step
            key = "call-failed.message" if error else "call-failed.no-reason"
            yield report(
                DOC,
                call,
                phrase(key, tool=call.name, error=one_line(error, 300), echoes=_echoes(call)),
                severity=Severity.NOTE if not (is_alarm and is_first) else Severity.WARNING if success else None,
                times=1 + len(repeats),
                evidence=[
                    reason if is_first else None,
                    phrase("call-failed.repeated", count=len(failed)) if len(failed) > 1 else None,
                    phrase("call-failed.recovered", tool=success.step.name) if success else None,
                ],
            )


def _echoes(call: ToolCall) -> list[str]:
    """The values that the error repeats, for grouping by cause. "no" or "order" may be the error's own word too."""
    error = error_of(call).lower()
    values = (value.strip() for _, _, value in islice(single_values(call), MOST_VALUES) if isinstance(value, str))
    return [value for value in values if len(value) > 1 and value.lower() in error and particulars_of(value)]


def _judge(
    context: Context, failed: list[Place[ToolCall]], success: Place[ToolCall] | None
) -> tuple[bool, Phrase | None]:
    """Whether a person would want to change something, and why or why not."""
    if is_shell_command(failed[0].step):
        return False, phrase("call-failed.command")
    if not (failed := [place for place in failed if not is_declined(error_of(place.step))]):
        return False, phrase("call-failed.declined")
    first, last = failed[0], failed[-1]
    call, is_lookup = first.step, context.is_lookup(first.step)
    is_users = is_lookup and all(_has_only_users_values(context, place.step) for place in failed[:MOST_VALUES])
    if any(_broke_down(place.step, is_users) for place in failed):
        is_retried = success and success.turn is first.turn and success.step.arguments == call.arguments
        return not is_retried or len(failed) > MOST_TRIES, None
    if blames_arguments(error_of(call)):
        return True, None
    if is_users:
        return False, phrase("call-failed.users-value")
    if path := _own_value(context, first):
        return True, phrase("call-failed.own-value", path=path)
    if not is_lookup and len(failed) > (MOST_TRIES if success else 1):
        return True, None
    if success:
        return False, None
    reply = context.reply_after(last)
    if reply and (
        admits_trouble(reply.text) or gives_reason(last.turn, reply, last.step) or "?" in without_courtesies(reply.text)
    ):
        return False, phrase("call-failed.passed-on", reply=quoted(reply.text))
    return reply is None or context.understands(reply), None


def _broke_down(call: ToolCall, is_users: bool) -> bool:
    """An error with no result was raised, unless that is how the tool says that the user's value is unknown."""
    error = error_of(call)
    return not error or is_breakdown(error) or (call.result is None and not (is_users and says_no_data(error)))


def _has_only_users_values(context: Context, call: ToolCall) -> bool:
    values = [value for _, _, value in single_values(call) if not is_blank(value)][:MOST_VALUES]
    sources = (context.sources.supplier(call.id, value) for value in values)
    return bool(values) and all(source and source.kind == "user" for source in sources)


def _own_value(context: Context, place: Place[ToolCall]) -> str:
    """The argument whose value nobody supplied, if it is an identifier or an amount that the error quotes."""
    call, error = place.step, error_of(place.step)
    for path, name, value in () if context.blind_spot(place) else list(single_values(call))[:MOST_VALUES]:
        is_quoted_amount = type(value) in (int, float) and value > 9 and is_quoted(str(value), error)
        is_suspect = is_quoted_amount or (names_identifier(name) and not is_blank(value))
        if is_suspect and not context.sources.supplier(call.id, value):
            return path
    return ""


def _makes_good(context: Context, call: ToolCall, failed: ToolCall) -> bool:
    """The same action on the same thing, or the same look-up, perhaps by another key."""
    if call.status != "ok" or context.is_empty(call):
        return False
    if not context.is_lookup(failed):
        return call.name == failed.name and subject_of(failed) in ("", subject_of(call))
    parts = name_words(failed.name)
    subject = parts[: parts.index("by") + 1] if "by" in parts else ()
    return call.name == failed.name or (bool(subject) and name_words(call.name)[: len(subject)] == subject)
