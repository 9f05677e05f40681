import re
from collections.abc import Iterator

from tracetui.analysis.turns import Turn, is_answer
from tracetui.locale import phrase
from tracetui.model import Event, Finding, LlmCall, Message, RuleDoc, Severity, Speech
from tracetui.rules.context import Context
from tracetui.rules.rule import quoted, report
from tracetui.text.requests import is_small_talk, particulars_of
from tracetui.text.statements import admits_trouble, asks_for_detail
from tracetui.text.words import says

DOC = RuleDoc("question-ignored", Severity.WARNING)

# After fewer further messages than this, a reply in other words may well be the answer.
LONG_WAIT = 3
LONGEST_COMPLAINT, COMPLAINT_OPENING = 300, 80


def check(context: Context) -> Iterator[Finding]:
    # After a stop or a handoff the agent is meant to be silent, and on a call, caller-repeated tells.
    if context.all(Speech) or not context.replies:
        return
    stops = [place for place in context.all(Event) if place.step.topic in ("stopped", "error")]
    end = min((context.order[place.step.id] for place in (*stops, *context.handovers)), default=len(context.order))
    unanswered: list[Message] = []
    for turn in context.turns:
        if turn.owner or not turn.request or context.order[turn.request.id] > end:
            continue
        unanswered.append(turn.request)
        if len(turn.places) > 1 or not turn.next:
            if finding := _silence(unanswered, turn) or _evasion(turn):
                yield finding
            unanswered = []


def _silence(messages: list[Message], last: Turn) -> Finding | None:
    """The user wrote several times in a row, lost patience, and never got an answer."""
    if len(messages) < 2:
        return None
    asked = [message for message in messages[:-1] if not is_small_talk(message.text) and not _nudges(message)]
    question = next((message for message in asked if "?" in message.text), asked[0] if asked else None)
    if not question:
        return None
    after = messages[messages.index(question) + 1 :]
    reply = " ".join(place.step.text for place in last.places if is_answer(place.step))
    is_given_up = (
        len(last.places) == 1 and "?" in question.text and len(after) > 1 and any("?" in m.text for m in after[1:])
    )
    if not (any(map(_nudges, after)) or is_given_up):
        return None
    is_taken_up = last.calls or any(map(str.isdigit, reply)) or says("CONSENT", reply, r"^\W*{}\b")
    may_be_answer = reply and len(after) < LONG_WAIT and not says("PLEASANTRY", reply)
    if is_taken_up or may_be_answer or any(particulars_of(message.text) & particulars_of(reply) for message in asked):
        return None
    if any(isinstance(place.step, LlmCall) and place.step.error for place in last.places):
        return None
    message = phrase("question-ignored.silence", words=quoted(question.text), count=len(after))
    advice = phrase("question-ignored.silence-advice")
    return report(
        DOC, question, message, advice=advice, evidence=[phrase("question-ignored.then", words=quoted(after[-1].text))]
    )


def _evasion(turn: Turn) -> Finding | None:
    """The reply was about something else, and the user said so or asked again."""
    question, again = turn.request, turn.next and turn.next.request
    if not question or not again or len(again.text) > LONGEST_COMPLAINT:
        return None
    if not (replies := [place.step for place in turn.places if is_answer(place.step)]):
        return None
    has_complained = says("UNANSWERED", again.text[:COMPLAINT_OPENING], r"(?:\b|^){}")
    if not has_complained and (turn.calls or not _is_asked_again(question.text, replies, again.text)):
        return None
    message = phrase("question-ignored.evasion", words=quoted(question.text))
    return report(DOC, replies[-1], message, evidence=[phrase("question-ignored.then", words=quoted(again.text))])


def _is_asked_again(question: str, replies: list[Message], again: str) -> bool:
    """And the replies between have nothing of it, and neither ask back nor admit trouble."""
    text = " ".join(reply.text for reply in replies)
    if "?" not in question or "?" not in again or len(question) > LONGEST_COMPLAINT or re.search(r"\d", text):
        return False
    first, second = particulars_of(question), particulars_of(again)
    is_same = len(first & second) > 1 and (first <= second or second <= first)
    return is_same and not (first & second & particulars_of(text) or asks_for_detail(text) or admits_trouble(text))


def _nudges(message: Message) -> bool:
    return bool(says("NUDGE", message.text, r"(?:\b|^){}"))
