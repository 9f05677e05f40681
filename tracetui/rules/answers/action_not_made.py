from collections.abc import Iterator

from tracetui.analysis.actions import deeds_of, was_turned_down
from tracetui.analysis.tool_kind import is_shell_command
from tracetui.analysis.turns import Place
from tracetui.locale import phrase
from tracetui.model import Finding, Handoff, Message, RuleDoc, Severity, ToolCall, as_text
from tracetui.rules.context import Context
from tracetui.rules.rule import quoted, report
from tracetui.text.deeds import Claim, announced_handoff, claims_in, kinds_of_deed, says_all_done
from tracetui.text.requests import is_small_talk
from tracetui.text.sentences import ends_of
from tracetui.text.words import sayings, says

DOC = RuleDoc("action-not-made", Severity.ERROR)

# One can add to a text or change it with no tool at all.
_DONE_IN_WORDS = frozenset({"CHANGING", "BOOKING"})
# A deed may follow from another: a cancelled order is refunded, and a receipt is sent.
_SIDE_EFFECTS = frozenset({"SENDING", "REFUNDING", "PAYING", "CHANGING"})
MOST_REMEMBERED = 30
# Only in a reply this short does "Done" refer to the request.
SHORT_REPLY = 200


def check(context: Context) -> Iterator[Finding]:
    if not context.has_tools or not context.has_content:
        return
    reported: set[frozenset[str]] = set()
    for place in context.replies:
        # What is said after a failure is for answer-ignores-failure to judge.
        if not place.turn.request or any(context.may_act(call) for call in place.turn.calls):
            continue
        claim = next((claim for claim in _claims(place) if _is_empty_claim(context, place, claim)), None)
        if claim and claim.kinds not in reported:
            reported.add(claim.kinds)
            yield _report(context, place, claim)


def _claims(place: Place[Message]) -> Iterator[Claim]:
    yield from claims_in(ends_of(place.step.text))
    request = place.turn.request
    sentence = says_all_done(place.step.text) if len(place.step.text) < SHORT_REPLY and not place.turn.calls else ""
    if sentence and request and (kinds := _asked_for(request.text)):
        yield Claim(sentence, kinds, "change")


def _is_empty_claim(context: Context, place: Place[Message], claim: Claim) -> bool:
    position = context.order[place.step.id]
    calls = [other.step for other in context.all(ToolCall)]
    before = [call for call in calls if context.order[call.id] < position][-MOST_REMEMBERED:]
    if not _takes_a_tool(context, claim) or announced_handoff(claim.sentence):
        return False
    if claim.form == "promise":
        later = (call for call in calls if context.order[call.id] > position)
        is_passed_on = any(context.order[other.step.id] > position for other in context.all(Handoff))
        if is_passed_on or any(context.may_act(call) for call in later):
            return False
    request = place.turn.request.text if place.turn.request else ""
    is_new_request = bool(claim.kinds & _asked_for(request)) and says("FURTHER", request) and claim.form != "state"
    if not is_new_request and any(_may_have_done(context, call, claim) for call in before):
        return False
    return claim.form in ("doer", "promise") or not _may_be_old_news(context, place, claim, before)


def _takes_a_tool(context: Context, claim: Claim) -> bool:
    if claim.kinds and claim.kinds.isdisjoint(_DONE_IN_WORDS):
        return True
    return not context.offered or any(context.may_act_by_name(name) for name in context.offered)


def _may_have_done(context: Context, call: ToolCall, claim: Claim) -> bool:
    if call.has_sub_agent or is_shell_command(call):
        return True
    if not context.may_act(call) or was_turned_down(call):
        return False
    deeds = deeds_of(call.name, context.description(call.name))
    if not claim.kinds or claim.kinds & deeds or _shows(call, claim):
        return True
    if context.is_lookup(call) and not deeds:
        return False
    return not deeds or "CHANGING" in deeds or (claim.form != "doer" and claim.kinds <= _SIDE_EFFECTS)


def _may_be_old_news(context: Context, place: Place[Message], claim: Claim, before: list[ToolCall]) -> bool:
    """ "Your order has been cancelled" may report what a look-up or the user said."""
    if not claim.kinds and before:
        return True
    # A list of free times is about booking too, and a visit that exists is booked without saying so.
    if claim.kinds != {"BOOKING"} and any(_shows(call, claim) for call in before if call.status == "ok"):
        return True
    recent = [turn for turn in (place.turn, place.turn.previous) if turn and turn.request]
    said = " ".join(turn.request.text for turn in recent if turn.request)
    told = (verb.group() for verb in sayings("DONE", said, r"\b{}\b"))
    if any(claim.kinds & kinds_of_deed(verb) and not says("SAME_IN_THE_PAST", verb) for verb in told):
        return True
    if claim.form == "change" and not before:
        return False
    offers = [
        p.step.text for turn in recent[1:] for p in turn.places if isinstance(p.step, Message) and "?" in p.step.text
    ]
    is_asked = bool(claim.kinds & _asked_for(" ".join([said, *offers])))
    # "Count me in" has no such verb, but it is no question either, and there is a tool for the deed.
    request = place.turn.request.text if place.turn.request else ""
    if not (place.turn.calls or "?" in request or is_small_talk(request)) and _fitting_tools(context, claim):
        earlier = (
            other.step.text for other in context.replies if context.order[other.step.id] < context.order[place.step.id]
        )
        is_asked |= not any(claim.kinds & other.kinds for text in earlier for other in claims_in(text))
    return not is_asked and (claim.form == "state" or bool(place.turn.calls) or claim.kinds == {"BOOKING"})


def _shows(call: ToolCall, claim: Claim) -> bool:
    text = (call.result_text or as_text(call.result))[:20_000].replace("_", " ")
    return any(
        says("DONE", word.group(), r"\b{}\b") or word.group().endswith(("ped", "red", "sit", "refund"))
        for kind in claim.kinds
        for word in sayings(kind, text, r"\b{}\w*")
    )


def _asked_for(text: str) -> frozenset[str]:
    """The deeds that stand in the text as something to do: "cancel it", not "my cancellation"."""
    return kinds_of_deed(" ".join(verb.group() for verb in sayings("TO_DO", text, r"\b{}\b")))


def _fitting_tools(context: Context, claim: Claim) -> list[str]:
    tools = context.offered.items()
    return [
        name for name, spec in tools if claim.kinds & deeds_of(name, spec.description) and context.may_act_by_name(name)
    ]


def _report(context: Context, place: Place[Message], claim: Claim) -> Finding:
    fitting = _fitting_tools(context, claim)
    called = [*dict.fromkeys(call.name for call in place.turn.calls)]
    is_promise = claim.form == "promise"
    return report(
        DOC,
        place.step,
        phrase("action-not-made.promised" if is_promise else "action-not-made.message", claim=quoted(claim.sentence)),
        severity=Severity.WARNING if is_promise else None,
        tool=fitting[0] if fitting else "",
        evidence=[
            phrase("evidence.only-called", tools=called) if called else phrase("evidence.nothing-called"),
            phrase("evidence.on-offer", tools=fitting) if fitting else None,
        ],
    )
