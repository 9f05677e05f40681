from collections.abc import Iterator

from tracetui.locale import phrase
from tracetui.model import Finding, RuleDoc, Severity
from tracetui.rules.context import Context
from tracetui.rules.rule import quoted, report
from tracetui.text.deeds import announced_handoff
from tracetui.text.sentences import ends_of
from tracetui.text.words import says

DOC = RuleDoc("handoff-not-made", Severity.ERROR)


def check(context: Context) -> Iterator[Finding]:
    if context.handovers or not context.has_tools:
        return
    for place in context.replies:
        request = place.turn.asked
        # A ticket or a message to the staff passes the matter on too.
        if place.turn in context.acting_turns or not (claim := announced_handoff(ends_of(place.step.text), request)):
            continue
        # A look-up may show that the matter is with the staff, and the user may only ask what would happen.
        is_described = (place.turn.calls and says("HANDED_OVER", claim)) or (
            "?" in request and says("WHAT_IF", request)
        )
        if is_described and not says("STAFF", request):
            continue
        if any(
            context.may_act_by_name(call.name) and says("TICKET", call.name.replace("_", " "))
            for call in context.results_before(place)
        ):
            return
        tools = [name for name in context.offered if context.hands_over(name)]
        # Some platforms call in a person when the reply has a set phrase, and that leaves no step.
        is_sure = bool(tools) or context.is_whole_input
        yield report(
            DOC,
            place.step,
            phrase("handoff-not-made.message", claim=quoted(claim)),
            severity=None if tools else Severity.WARNING if is_sure else Severity.NOTE,
            tool=tools[0] if tools else "",
            evidence=[phrase("evidence.on-offer", tools=tools) if tools else phrase("handoff-not-made.no-tool")],
        )
        return
