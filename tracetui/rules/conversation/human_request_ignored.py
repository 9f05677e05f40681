from collections.abc import Iterator

from tracetui.locale import phrase
from tracetui.model import Finding, RuleDoc, Severity
from tracetui.rules.context import Context
from tracetui.rules.rule import quoted, report
from tracetui.text.deeds import request_for_person
from tracetui.text.words import says

DOC = RuleDoc("human-request-ignored", Severity.WARNING)

# A long message that mentions a person among other things is seldom a plain request for one.
LONGEST_REQUEST = 300


def check(context: Context) -> Iterator[Finding]:
    for turn, answer in context.last_replies.items():
        reply = answer.step
        if len(turn.asked) > LONGEST_REQUEST or not (asked := request_for_person(turn.asked)):
            continue
        # To say that nobody is there, or how to reach them, is an answer. So is a question before the handoff.
        is_answered = any(
            says(name, reply.text) for name in ("STAFF", "HANDING_OVER", "WILL_HAND_OVER", "OTHER_CHANNEL")
        )
        is_passed_on = any(
            place.turn in (turn, turn.next) or context.is_before(place.step, reply) for place in context.handovers
        )
        if not is_answered and not is_passed_on and context.understands(reply):
            evidence = [phrase("evidence.reply", reply=quoted(reply.text))]
            yield report(DOC, reply, phrase("human-request-ignored.message", words=quoted(asked)), evidence=evidence)
            return
