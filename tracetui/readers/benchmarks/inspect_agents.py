"""The agents that an Inspect sample's calls ran. Only its events have their work."""

from dataclasses import dataclass, field

from tracetui.readers.values import Record, first_of, objects_in, text_of


@dataclass
class InnerAgent:
    name: str
    is_handoff: bool = False
    """It carried on its caller's conversation, and was given no task of its own."""
    messages: list[Record] = field(default_factory=list)


def inner_agents(sample: Record) -> dict[str, InnerAgent]:
    """By the id of the call that ran each."""
    pool = objects_in(first_of(sample.get("events_data"), "messages") or sample.get("message_pool"))
    agents: dict[str, InnerAgent] = {}
    owners: dict[str, InnerAgent | None] = {}
    waiting_spans: dict[str, str] = {}
    calls: dict[str, Record] = {}
    for event in objects_in(sample.get("events")):
        kind, name, owner = event.get("event"), text_of(event, "name"), owners.get(text_of(event, "span_id"))
        if kind == "span_begin":
            span, parent = text_of(event, "id"), text_of(event, "parent_id")
            owners[span] = owners.get(parent)
            if event.get("type") == "tool":
                waiting_spans[name] = span
            elif event.get("type") == "agent" and (call := calls.get(parent)):
                owners[span] = agents.setdefault(text_of(call, "id"), InnerAgent(name, bool(call.get("agent"))))
        elif kind == "tool":
            # A call is recorded as its span begins.
            if span := waiting_spans.pop(text_of(event, "function"), ""):
                calls[span] = event
            if owner:
                result = {"tool_call_id": event.get("id"), "content": event.get("result"), "error": event.get("error")}
                owner.messages.append({"role": "tool", **result})
        elif kind == "model" and owner:
            if not owner.messages and not owner.is_handoff:
                owner.messages += _prompt(event, pool)
            for choice in objects_in(first_of(event.get("output"), "choices"))[:1]:
                owner.messages += [{**reply, "name": owner.name} for reply in objects_in([choice.get("message")])]
    return agents


def _prompt(request: Record, pool: list[Record]) -> list[Record]:
    """Newer logs keep each message once, and a request has ranges of them."""
    pooled = [message for start, end in request.get("input_refs") or () for message in pool[start:end]]
    return pooled or objects_in(request.get("input"))
