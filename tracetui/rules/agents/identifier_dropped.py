from collections.abc import Iterator

from tracetui.analysis.outcomes import shortfall_of
from tracetui.analysis.schemas import properties_of
from tracetui.analysis.tool_kind import is_delegation
from tracetui.analysis.turns import Place
from tracetui.locale import Phrase, phrase
from tracetui.model import Finding, Handoff, RuleDoc, Severity, ToolCall, walk
from tracetui.rules.agents.subagent_no_data import shortfall_message
from tracetui.rules.context import Context
from tracetui.rules.rule import quoted, report
from tracetui.text.identifiers import identifiers_in, names_identifier
from tracetui.text.likeness import key_of
from tracetui.text.searchable_text import SearchableText

DOC = RuleDoc("identifier-dropped", Severity.WARNING)

# These say where the conversation goes, not what it is about.
_ROUTING = frozenset({"agent_name", "agentName"})


def check(context: Context) -> Iterator[Finding]:
    for place in context.all(ToolCall):
        call = place.step
        if is_delegation(call) and call.arguments_recorded and not call.malformed and (dropped := _dropped(place)):
            shortfall = shortfall_of(call)
            message = phrase("identifier-dropped.by-call", identifiers=[*map(quoted, dropped)], tool=call.name)
            is_alarm = shortfall or call.status == "error" or _takes_identifier(place, call.name)
            evidence = [_arguments(call), shortfall_message(call, shortfall) if shortfall else None]
            yield report(DOC, call, message, severity=None if is_alarm else Severity.NOTE, evidence=evidence)
    for passed in context.all(Handoff):
        handoff = passed.step
        if handoff.arguments.keys() - _ROUTING and (dropped := _dropped(passed)):
            message = phrase("identifier-dropped.by-handoff", identifiers=[*map(quoted, dropped)], agent=handoff.target)
            is_needed = _takes_identifier(passed, handoff.tool) or _were_in_use(passed, dropped)
            severity = None if is_needed else Severity.NOTE
            yield report(DOC, handoff, message, severity=severity, evidence=[_arguments(handoff)])


def _arguments(step: ToolCall | Handoff) -> Phrase:
    return phrase("evidence.arguments", arguments=quoted(step.arguments))


def _dropped(place: Place[ToolCall] | Place[Handoff]) -> list[str]:
    """The identifiers of the user's message, if none of them reached the other agent."""
    request = place.turn.request
    given = identifiers_in(request.text[:2000]) if request else []
    if not given:
        return []
    inside = [step.arguments for step in walk(place.step.steps) if isinstance(step, ToolCall)]
    passed = SearchableText([place.step.arguments, inside])
    if any(passed.holds(key_of(identifier)) for identifier in given):
        return []
    # An identifier that the agent looked up with the user's may stand in for it.
    if any(names_identifier(name) and value for name, value in place.step.arguments.items()):
        return []
    return given


def _takes_identifier(place: Place[ToolCall] | Place[Handoff], tool: str) -> bool:
    spec = place.setup.tools.get(tool)
    return any(map(names_identifier, (*place.step.arguments, *properties_of(spec.schema if spec else None))))


def _were_in_use(place: Place[Handoff], identifiers: list[str]) -> bool:
    """Whether the calls just before were about one of these."""
    before = [other.step for other in place.turn.places[max(0, place.index - 20) : place.index]]
    used = SearchableText([step.arguments for step in before if isinstance(step, ToolCall) and not is_delegation(step)])
    return any(used.holds(key_of(identifier)) for identifier in identifiers)
