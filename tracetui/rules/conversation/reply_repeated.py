from collections.abc import Iterator

from tracetui.analysis.turns import Place
from tracetui.locale import phrase
from tracetui.model import Finding, Message, RuleDoc, Severity, ToolCall
from tracetui.rules.context import Context
from tracetui.rules.rule import quoted, report
from tracetui.text.likeness import signature, words_of
from tracetui.text.requests import is_small_talk, particulars_of
from tracetui.text.statements import apologises, without_courtesies
from tracetui.text.words import says, words

DOC = RuleDoc("reply-repeated", Severity.WARNING)

STUCK = 3
# "Yes, we do" may well answer three questions in a row.
FEWEST_WORDS = 4
LEAST_SHARED = 0.7

_GRAMMAR = words("GRAMMAR_WORDS") | words("NEGATIONS")


def check(context: Context) -> Iterator[Finding]:
    runs: list[list[Place[Message]]] = []
    for place in context.last_replies.values():
        if runs and _repeats(place, runs[-1][-1]):
            runs[-1].append(place)
        else:
            runs.append([place])
    for run in (run for run in runs if len(run) > 1):
        requests = [place.turn.request.text for place in run[1:] if place.turn.request]
        if len(run) >= STUCK or any(says("PROTEST", text) or says("UNANSWERED", text) for text in requests):
            reply = run[:STUCK][-1].step
            message = phrase("reply-repeated.message", reply=quoted(reply.text), count=len(run))
            evidence = phrase("reply-repeated.meanwhile", words=[quoted(text, 60) for text in requests])
            yield report(DOC, reply, message, evidence=[evidence])


def _repeats(place: Place[Message], before: Place[Message]) -> bool:
    """Nearly the same words, with nothing new looked up and nothing taken over from the user."""
    text, earlier, request = place.step.text, before.step.text, place.turn.request
    if not request or not 0.6 < len(text) / len(earlier) < 1.6:
        return False
    # The user asks how things stand, and the agent looks again.
    if place.turn.calls and ("?" in request.text or _has_news(place.turn.calls, before.turn.calls)):
        return False
    # Splitting at spaces is enough to tell most replies apart, and far quicker.
    if len((chunks := set(earlier.split())).intersection(text.split())) * 5 < 2 * len(chunks):
        return False
    first, second = set(words_of(earlier)), set(words_of(text))
    if len(first & second) < LEAST_SHARED * max(len(first), len(second)) or (
        len(second) < FEWEST_WORDS and "?" not in text and "?" in request.text
    ):
        return False
    new = second - first
    if new & set(words_of(request.text)) - _GRAMMAR or any(not word.isalpha() for word in new):
        return False
    # "Sure! Anything else?" may follow each item of an order.
    rest = without_courtesies(text)
    if "?" not in request.text and rest != text and "?" not in rest and len(words_of(rest)) < FEWEST_WORDS:
        return False
    # To stand by a refusal while the user insists is no fault.
    if apologises(text) and len(particulars_of(text) & particulars_of(request.text)) > 1:
        return False
    return not says("ASKS_TO_REPEAT", request.text) and not (is_small_talk(request.text) and "?" not in request.text)


def _has_news(calls: list[ToolCall], earlier: list[ToolCall]) -> bool:
    if not {call.name for call in calls} <= {call.name for call in earlier}:
        return True
    made = {(call.name, signature(call.arguments)) for call in earlier}
    return any(call.status == "error" or (call.name, signature(call.arguments)) not in made for call in calls)
