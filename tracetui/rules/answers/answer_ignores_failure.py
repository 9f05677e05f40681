from collections.abc import Iterator

from tracetui.analysis.actions import deeds_of, gives_reason, was_turned_down
from tracetui.analysis.failures import is_breakdown, is_declined
from tracetui.analysis.outcomes import error_of
from tracetui.analysis.tool_kind import is_shell_command
from tracetui.analysis.turns import Turn, is_answer
from tracetui.locale import phrase
from tracetui.model import Finding, Handoff, Message, RuleDoc, Severity, ToolCall, as_text
from tracetui.rules.context import Context
from tracetui.rules.rule import quoted, report
from tracetui.text.deeds import announced_handoff, claims_in, kinds_of_deed, says_all_done
from tracetui.text.identifiers import name_words
from tracetui.text.requests import particulars_of, stems_of
from tracetui.text.sentences import sentences_of
from tracetui.text.statements import (
    admits_trouble,
    apologises,
    asks_for_detail,
    denies,
    says_no_data,
    without_courtesies,
)
from tracetui.text.words import says

DOC = RuleDoc("answer-ignores-failure", Severity.ERROR)

REMEMBERED = 10


def check(context: Context) -> Iterator[Finding]:
    for turn in dict.fromkeys(place.turn for place in context.all(ToolCall) if _has_failed(context, place.step)):
        yield from _check_turn(context, turn)


def _has_failed(context: Context, call: ToolCall) -> bool:
    has_failed = call.status == "error" or (context.may_act_by_name(call.name) and was_turned_down(call))
    return has_failed and not is_shell_command(call)


def _check_turn(context: Context, turn: Turn) -> Iterator[Finding]:
    failed: list[ToolCall] = []
    acted: list[ToolCall] = []
    last = next(
        (place.step for place in reversed(turn.places) if is_answer(place.step) or type(place.step) is ToolCall), None
    )
    for place in turn.places:
        step = place.step
        if type(step) is ToolCall and _has_failed(context, step):
            failed = [*failed, step][-REMEMBERED:]
        elif type(step) is ToolCall and step.status == "ok":
            acted += [step] * (not context.is_lookup(step))
            failed = [call for call in failed if not _makes_good(context, step, call)]
        elif is_answer(step) and failed:
            # If only a look-up failed, the claim is about the action that worked.
            blamed = [call for call in failed if not (acted and context.is_lookup(call))]
            if blamed and (claim := _claim(context, step, blamed[-1], acted, is_final=step is last)):
                call = blamed[-1]
                message = phrase("answer-ignores-failure.message", claim=quoted(claim), tool=call.name)
                error = phrase("evidence.error", error=quoted(error_of(call))) if error_of(call) else None
                yield report(DOC, step, message, tool=call.name, evidence=[error])
                failed.clear()
            elif admits_trouble(step.text):
                failed.clear()


def _claim(context: Context, reply: Message, call: ToolCall, acted: list[ToolCall], is_final: bool) -> str:
    """What the reply says as if the call had worked. After a failed action, that is anything but an admission."""
    text = without_courtesies(reply.text)
    if apologises(text) or not context.understands(reply):
        return ""
    own = context.deeds(call.name)
    claims = [claim for claim in claims_in(text) if claim.form in ("doer", "change")]
    if named := next((claim for claim in claims if claim.kinds & own), None):
        return named.sentence
    if (
        _hints_at(text, call)
        or gives_reason(context.places[reply.id].turn, reply, call)
        or _is_about_another(context, reply, call, acted)
    ):
        return ""
    if claim := claims[0].sentence if claims else says_all_done(text):
        return claim
    is_open = "?" in text or asks_for_detail(text) or says("WAITING", text) or says("NEEDS_FIRST", text)
    is_action = not context.is_lookup(call) and not (
        says_no_data(error_of(call)) and not context.may_act_by_name(call.name)
    )
    if not is_final or is_open or is_declined(error_of(call)) or not says("OWN_WORDS", text):
        return ""
    return " ".join(sentences_of(reply.text)) if is_action else _fact_without_source(context, reply, call)


def _fact_without_source(context: Context, reply: Message, lookup: ToolCall) -> str:
    """The sentence that tells about the very thing that was looked up, if nothing else can have told the agent."""
    place, text = context.places[reply.id], without_courtesies(reply.text)
    has_other_source = any(
        call.name == lookup.name or context.places[call.id].turn is place.turn for call in context.results_before(place)
    )
    if has_other_source or is_breakdown(text) or denies(text) or says("POSSIBILITY", text):
        return ""
    subject = stems_of(f"{' '.join(name_words(lookup.name)[1:])} {as_text(lookup.arguments)} {place.turn.asked}")
    known = context.stems_before(place, but_for="user")
    for sentence in sentences_of(text):
        news = particulars_of(sentence) - subject or particulars_of(sentence)
        is_advice = says("ADVICE", sentence, "^{}") or says("SUPPOSING", sentence)
        if stems_of(sentence) & subject and 2 * len(news - known) > len(news) and not is_advice:
            return sentence
    return ""


def _hints_at(text: str, call: ToolCall) -> bool:
    """ "Already" or "only" may give the reason for a refusal, but a timeout has no such reason."""
    return (
        bool(says("NEGATION", text))
        if is_breakdown(error_of(call)) and not says("WAITING", text)
        else admits_trouble(text)
    )


def _is_about_another(context: Context, reply: Message, failed: ToolCall, acted: list[ToolCall]) -> bool:
    """The agent took another way, or passed the matter on, and reports that."""
    turn = context.places[reply.id].turn
    if not context.hands_over(failed.name) and (
        announced_handoff(reply.text)
        or any(context.hands_over(call.name) for call in acted)
        or any(isinstance(place.step, Handoff) for place in turn.places)
    ):
        return True
    later = [call for call in acted if context.is_before(failed, call)]
    words = stems_of(" ".join(word for call in later for word in name_words(call.name)))
    words -= stems_of(" ".join(name_words(" ".join([failed.name, *failed.arguments]))))
    deeds = frozenset().union(*(deeds_of(call.name, "") for call in later)) - deeds_of(failed.name, "")
    return bool(words & stems_of(reply.text) or deeds & kinds_of_deed(reply.text))


def _makes_good(context: Context, success: ToolCall, failure: ToolCall) -> bool:
    """The same tool, or another way to the same end: `send_sms` after `send_email`."""
    if success.name == failure.name:
        return True
    if context.is_lookup(success):
        return context.is_lookup(failure)
    return name_words(success.name)[:1] == name_words(failure.name)[:1]
