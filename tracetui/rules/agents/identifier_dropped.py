from collections.abc import Iterator

from tracetui.analysis.outcomes import shortfall_of
from tracetui.analysis.schemas import properties_of
from tracetui.analysis.turns import Place
from tracetui.model import Finding, Handoff, RuleDoc, Severity, ToolCall, walk
from tracetui.rules.context import Context
from tracetui.rules.rule import SHORTFALLS, listed, quoted, report
from tracetui.text.identifiers import identifiers_in, name_words, names_identifier
from tracetui.text.likeness import key_of
from tracetui.text.searchable_text import SearchableText

DOC = RuleDoc("identifier-dropped", Severity.WARNING)

# These say where the conversation goes, not what it is about.
_ROUTING = frozenset({"agent_name", "agentName"})
_AGENT_WORDS = frozenset({"agent", "specialist", "expert", "assistant"})
_NOT_AGENT_WORDS = frozenset({"get", "find", "list", "create", "update", "delete", "human", "live", "user"})


def check(context: Context) -> Iterator[Finding]:
    for place in context.all(ToolCall):
        call = place.step
        if _is_delegation(call) and call.arguments_recorded and not call.malformed and (dropped := _dropped(place)):
            shortfall = shortfall_of(call)
            message = _message(f"the call to {call.name}", dropped)
            is_alarm = shortfall or _is_needed(place, call.name, dropped)
            evidence = [
                f"Arguments: {quoted(call.arguments)}",
                f"The sub-agent then {SHORTFALLS[shortfall]}." if shortfall else "",
            ]
            yield report(DOC, call, message, severity=None if is_alarm else Severity.NOTE, evidence=evidence)
    for passed in context.all(Handoff):
        handoff = passed.step
        if handoff.arguments.keys() - _ROUTING and (dropped := _dropped(passed)):
            message = _message(f"the handoff to {handoff.target}", dropped)
            severity = None if _is_needed(passed, handoff.tool, dropped) else Severity.NOTE
            yield report(DOC, handoff, message, severity=severity, evidence=[f"Arguments: {quoted(handoff.arguments)}"])


def _message(what: str, dropped: list[str]) -> str:
    return f"The user gave {listed(map(quoted, dropped))}, which {what} does not pass on."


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


def _is_needed(place: Place[ToolCall] | Place[Handoff], tool: str, identifiers: list[str]) -> bool:
    """Whether the tool has an argument for an identifier, or the calls just before were about one of these."""
    spec = place.setup.tools.get(tool)
    if any(map(names_identifier, (*place.step.arguments, *properties_of(spec.schema if spec else None)))):
        return True
    before = [other.step for other in place.turn.places[max(0, place.index - 20) : place.index]]
    used = SearchableText(
        [step.arguments for step in before if isinstance(step, ToolCall) and not _is_delegation(step)]
    )
    return any(used.holds(key_of(identifier)) for identifier in identifiers)


def _is_delegation(call: ToolCall) -> bool:
    """Some traces leave out a sub-agent's work, so that only its name tells."""
    words = name_words(call.name)
    is_named = bool(words) and words[-1] in _AGENT_WORDS and _NOT_AGENT_WORDS.isdisjoint(words)
    return call.has_sub_agent or is_named
