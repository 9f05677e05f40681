from collections.abc import Iterable, Iterator

from tracetui.analysis.outcomes import error_of
from tracetui.locale import phrase
from tracetui.model import Finding, RuleDoc, Severity, ToolCall, one_line
from tracetui.rules.context import Context
from tracetui.rules.rule import report
from tracetui.text.identifiers import name_words

DOC = RuleDoc("call-failed", Severity.ERROR)

# Another way to the same end is sought among this many calls.
NEARBY = 10


def check(context: Context) -> Iterator[Finding]:
    places = context.all(ToolCall)
    last_success = {(place.turn, place.step.name): place.index for place in places if place.step.status == "ok"}
    failures: dict[tuple[str, str], list[int]] = {}
    for position, place in enumerate(places):
        if place.step.status == "error":
            failures.setdefault((place.step.name, error_of(place.step)), []).append(position)
    for (_, error), positions in failures.items():
        call, last = places[positions[0]].step, places[positions[-1]]
        is_recovered = last_success.get((last.turn, call.name), -1) > last.index
        other_way = _other_way(context, call, (place.step for place in places[positions[-1] : positions[-1] + NEARBY]))
        yield report(
            DOC,
            call,
            phrase(
                "call-failed.message" if error else "call-failed.no-reason", tool=call.name, error=one_line(error, 300)
            ),
            severity=Severity.WARNING if is_recovered or other_way else None,
            times=len(positions),
            evidence=[
                phrase("call-failed.repeated", count=len(positions)) if len(positions) > 1 else None,
                phrase("call-failed.recovered") if is_recovered else None,
                phrase("call-failed.other-way", tool=other_way) if other_way else None,
            ],
        )


def _other_way(context: Context, failed: ToolCall, later: Iterable[ToolCall]) -> str:
    """The tool that looked up the same thing by another key."""
    parts = name_words(failed.name)
    if "by" not in parts or not context.is_lookup(failed):
        return ""
    subject = parts[: parts.index("by") + 1]
    worked = (
        call.name for call in later if call.status == "ok" and call.name != failed.name and not context.is_empty(call)
    )
    return next((name for name in worked if name_words(name)[: len(subject)] == subject), "")
