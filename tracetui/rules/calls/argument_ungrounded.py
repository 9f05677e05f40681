from collections.abc import Iterator
from itertools import islice

from tracetui.analysis.arguments import single_values
from tracetui.analysis.sources import embedded_identifiers
from tracetui.analysis.turns import Place
from tracetui.locale import phrase, sentences
from tracetui.model import Finding, Handoff, RuleDoc, Severity, ToolCall
from tracetui.rules.context import Context
from tracetui.rules.rule import quoted, report
from tracetui.rules.unsourced import Unsourced, judge_identifier
from tracetui.text.identifiers import is_identifier

DOC = RuleDoc("argument-ungrounded", Severity.WARNING)

# Of one call's identifiers.
MOST_JUDGED, MOST_REPORTED = 200, 10


def check(context: Context) -> Iterator[Finding]:
    seen: set[str] = set()
    places: list[Place[ToolCall] | Place[Handoff]] = [*context.all(ToolCall), *context.all(Handoff)]
    for place in sorted(places, key=lambda place: context.order[place.step.id]):
        yield from islice(_check_call(context, place, seen), MOST_REPORTED)


def _check_call(context: Context, place: Place[ToolCall] | Place[Handoff], seen: set[str]) -> Iterator[Finding]:
    for path, identifier, is_in_prose in islice(_identifiers(place.step, seen), MOST_JUDGED):
        if identifier not in seen:
            seen.add(identifier)
            verdict = judge_identifier(context, place, identifier)
            # Prose may name a product or a standard from general knowledge.
            if verdict and (verdict.near_miss or not is_in_prose):
                yield _report(place.step, path, identifier, verdict)


def _identifiers(call: ToolCall | Handoff, seen: set[str]) -> Iterator[tuple[str, str, bool]]:
    for argument in single_values(call):
        if argument.value in seen:
            continue
        if is_identifier(argument.value, argument.name):
            yield argument.path, str(argument.value).strip(), False
        else:
            for found in embedded_identifiers(argument):
                yield argument.path, found, True


def _report(call: ToolCall | Handoff, path: str, identifier: str, verdict: Unsourced) -> Finding:
    message = sentences(phrase("argument-ungrounded.message", value=quoted(identifier), path=path), verdict.hint)
    return report(DOC, call, message, severity=verdict.severity, evidence=[verdict.caveat])
