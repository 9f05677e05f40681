from collections.abc import Iterator

from tracetui.analysis.actions import was_turned_down
from tracetui.analysis.arguments import subject_of
from tracetui.analysis.tool_kind import is_shell_command, kind_by_words
from tracetui.analysis.turns import Place
from tracetui.locale import phrase
from tracetui.model import Finding, Handoff, Message, RuleDoc, Severity, ToolCall, as_text
from tracetui.rules.context import Context
from tracetui.rules.rule import quoted, report
from tracetui.text.deeds import Claim, announced_handoff, claims_in, kinds_of_deed, says_all_done
from tracetui.text.identifiers import name_words
from tracetui.text.likeness import words_of
from tracetui.text.requests import is_small_talk, stems_of
from tracetui.text.sentences import ends_of
from tracetui.text.statements import without_courtesies
from tracetui.text.words import sayings, says

DOC = RuleDoc("action-not-made", Severity.ERROR)

# One can add to a text or change it with no tool at all.
_DONE_IN_WORDS = frozenset({"CHANGING", "BOOKING"})
# A deed may follow from another: a cancelled order is refunded, and a receipt is sent.
_SIDE_EFFECTS = frozenset({"SENDING", "REFUNDING", "PAYING", "CHANGING"})
# Only in a reply this short does "Done" refer to the request.
SHORT_REPLY = 200
STEM_LETTERS = 5


def check(context: Context) -> Iterator[Finding]:
    if not context.has_tools or not context.has_content:
        return
    reported: set[frozenset[str]] = set()
    own_verbs = _own_verbs(context)
    can_act = not context.offered or bool(own_verbs) or any(map(context.may_act_by_name, context.offered))
    for place in context.replies:
        if not place.turn.request or _is_covered(context, place):
            continue
        has_acted = place.turn in context.acting_turns
        for claim in _further_claims(context, place) if has_acted else _claims(context, place, own_verbs):
            takes_a_tool = can_act or (claim.kinds and claim.kinds.isdisjoint(_DONE_IN_WORDS))
            if takes_a_tool and claim.kinds not in reported and _is_empty_claim(context, place, claim):
                reported.add(claim.kinds)
                yield _report(context, place, claim)
                break


def _is_covered(context: Context, place: Place[Message]) -> bool:
    """Whether an earlier call can have done whatever the reply may claim, so that it need not be read."""
    acts = filter(context.may_act, context.results_before(place))
    return any(_may_have_done_anything(context, call) for call in acts) and not says("FURTHER", place.turn.asked)


def _may_have_done_anything(context: Context, call: ToolCall) -> bool:
    return "CHANGING" in context.deeds(call.name) and not was_turned_down(call)


def _own_verbs(context: Context) -> set[str]:
    """The stem of the word that each tool's name or description starts with, unless the tool only looks up."""
    guesses = {name: kind_by_words(name, spec.description) for name, spec in context.offered.items()}
    tools = [name for name, guess in guesses.items() if not guess or guess.kind == "action"]
    firsts = (words[0] for name in tools for words in (name_words(name), words_of(context.description(name))) if words)
    return {word[:STEM_LETTERS] for word in firsts if len(word) >= STEM_LETTERS}


def _claims(context: Context, place: Place[Message], own_verbs: set[str]) -> Iterator[Claim]:
    """A word that fits any deed, such as "done", is about the one that the user asked for."""
    text, request = place.step.text, "" if place.turn.calls else place.turn.asked
    for claim in claims_in(ends_of(text), own_verbs):
        is_vague = not claim.kinds and claim.form != "state"
        is_first_deed = is_vague and all(map(context.is_lookup, context.results_before(place)))
        yield claim._replace(kinds=_asked_for(request)) if is_first_deed else claim
    # After a look-up, "Done" with a question is about the look-up.
    is_closing = len(text) < SHORT_REPLY and not (place.turn.calls and _asks(text))
    sentence = says_all_done(text, is_own_deed=bool(place.turn.calls)) if is_closing else ""
    if sentence and (kinds := _asked_for(place.turn.asked)):
        yield Claim(sentence, kinds, "change")


def _further_claims(context: Context, place: Place[Message]) -> Iterator[Claim]:
    """The user asked for two things, and the agent did one and reports both."""
    calls = place.turn.calls
    # What is said after a failure is for answer-ignores-failure to judge.
    if context.is_before(place.step, calls[-1]) or any(call.status != "ok" for call in calls):
        return
    done = (context.deeds(call.name) for call in calls if context.may_act(call))
    if left := _asked_for(place.turn.asked).difference(_SIDE_EFFECTS, *done):
        claims = (claim for claim in claims_in(ends_of(place.step.text)) if claim.form == "doer")
        yield from (claim for claim in claims if claim.kinds <= left and _fitting_tools(context, claim))


def _is_empty_claim(context: Context, place: Place[Message], claim: Claim) -> bool:
    if claim.form == "promise" and _acts_later(context, place):
        return False
    before, request = context.results_before(place), place.turn.asked
    if _is_draft(context, place, claim):
        return False
    is_new_request = claim.form != "state" and says("FURTHER", request) and claim.kinds & _asked_for(request)
    if not is_new_request and any(_may_have_done(context, call, claim) for call in reversed(before)):
        return False
    is_own = claim.form in ("doer", "promise")
    is_news = is_own or (not _is_on_record(place, claim, before) and _is_due(context, place, claim))
    return is_news and not announced_handoff(claim.sentence)


def _is_draft(context: Context, place: Place[Message], claim: Claim) -> bool:
    """The words are a text that the user asked for, or "I've added a cola" while the order is still being taken."""
    if says("TEMPLATE", place.turn.asked) and ":\n" in place.step.text:
        return True
    if claim.form != "doer" or not says("TAKEN_DOWN", claim.sentence, r"\b{}\b"):
        return False
    later = (call for call in context.last_acts if context.is_before(place.step, call))
    return _asks(place.step.text) or any("BOOKING" in context.deeds(call.name) for call in later)


def _asks(text: str) -> bool:
    return "?" in without_courtesies(text)


def _acts_later(context: Context, place: Place[Message]) -> bool:
    lasts = (*context.last_acts, *(handoff.step for handoff in context.all(Handoff)[-1:]))
    return any(context.is_before(place.step, step) for step in lasts)


def _may_have_done(context: Context, call: ToolCall, claim: Claim) -> bool:
    if call.has_sub_agent or is_shell_command(call):
        return True
    if not context.may_act(call) or was_turned_down(call):
        return False
    deeds = context.deeds(call.name)
    if (not claim.kinds and not context.is_lookup(call)) or claim.kinds & deeds or _shows(call, claim):
        return True
    if context.is_lookup(call) and not deeds:
        return bool(stems_of(" ".join(name_words(call.name)[:1])) & stems_of(claim.sentence))
    return not deeds or "CHANGING" in deeds or (claim.form != "doer" and claim.kinds <= _SIDE_EFFECTS)


def _is_on_record(place: Place[Message], claim: Claim, before: list[ToolCall]) -> bool:
    """ "Your order has been cancelled" may report what a look-up or the user said."""
    # A list of free times is about booking too.
    if any(not claim.kinds or (claim.kinds != {"BOOKING"} and _shows(call, claim)) for call in before):
        return True
    said = f"{place.turn.previous.asked if place.turn.previous else ''} {place.turn.asked}"
    told = (verb.group() for verb in sayings("DONE", said, r"\b{}\b"))
    return any(claim.kinds & kinds_of_deed(verb) and not says("SAME_IN_THE_PAST", verb) for verb in told)


def _is_due(context: Context, place: Place[Message], claim: Claim) -> bool:
    """Whether the user is waiting for the deed. If not, "you are booked for Friday" only says how things stand."""
    turn, request = place.turn, place.turn.asked
    earlier = [
        other.step.text for other in (turn.previous.places if turn.previous else ()) if isinstance(other.step, Message)
    ]
    if claim.kinds & _asked_for(" ".join([*earlier[:1], *(text for text in earlier[1:] if "?" in text), request])):
        return True
    if turn.calls:
        # A look-up may have found the booking, but not if it only read a menu or the free times.
        looked_at = stems_of(" ".join(word for call in turn.calls for word in name_words(call.name)))
        tools = _fitting_tools(context, claim)
        is_new = claim.form == "change" and not any(map(subject_of, turn.calls))
        is_new = is_new and looked_at.isdisjoint(stems_of(" ".join([claim.sentence, *name_words(" ".join(tools))])))
        return "?" not in request and bool(tools) and (claim.kinds != {"BOOKING"} or is_new)
    if is_small_talk(request) or any(claim.kinds & other.kinds for text in earlier[1:] for other in claims_in(text)):
        return False
    if "?" in request:
        return claim.form == "change" and bool(_asked_for(request) or says("POSSIBILITY", request))
    # "Count me in" has no such verb, but it is no question either, and there is a tool for the deed.
    is_change = claim.form == "change" and claim.kinds != {"BOOKING"}
    return is_change or bool(_fitting_tools(context, claim) or _asked_for(request))


def _shows(call: ToolCall, claim: Claim) -> bool:
    text = (call.result_text or as_text(call.result))[:20_000].replace("_", " ")
    found = (word.group() for kind in claim.kinds for word in sayings(kind, text, r"\b{}\w*"))
    return any(says("DONE", word, "^{}$") or says("DONE_STATE", word, "^{}$") for word in found)


def _asked_for(text: str) -> frozenset[str]:
    """The deeds that stand in the text as something to do: "cancel it", not "my cancellation"."""
    return kinds_of_deed(" ".join(verb.group() for verb in sayings("TO_DO", text, r"\b{}\b")))


def _fitting_tools(context: Context, claim: Claim) -> list[str]:
    return [name for name in context.offered if claim.kinds & context.deeds(name) and context.may_act_by_name(name)]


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
