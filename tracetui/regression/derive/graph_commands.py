"""The LangGraph `Command`s that tools returned. A frozen tool must steer the graph as the real one did."""

from tracetui.model import Dialogue, Handoff, ToolCall, Value, scalars, walk
from tracetui.readers.spans.vocabularies.langgraph import command_in
from tracetui.readers.values import first_of, objects_in, parse_container
from tracetui.regression.casefile.case import Fixture
from tracetui.text.masking import Masker


def commands_in(dialogue: Dialogue, masker: Masker) -> dict[str, Fixture]:
    """By the id of the step. The messages of the verified run stay out, but for the tool's own."""
    found = {}
    for step in walk(dialogue.steps):
        if not isinstance(step, ToolCall | Handoff):
            continue
        for text in (text for text in scalars(step.raw) if isinstance(text, str) and '"goto"' in text):
            if command := command_in(text):
                update = first_of(parse_container(text), "update")
                update = update if isinstance(update, dict) else {}
                parts = {
                    "goto": command.goto,
                    "parent": command.is_to_parent,
                    "update": {name: value for name, value in update.items() if name != "messages"},
                }
                fixture = Fixture(
                    tool=step.name if isinstance(step, ToolCall) else step.tool,
                    result=_last_words(command.messages),
                    command={name: part for name, part in parts.items() if part} or None,
                )
                found[step.id] = masker.record(fixture)
    return found


def _last_words(messages: Value) -> Value:
    last = next(iter(list(objects_in(messages))[-1:]), {})
    return first_of(last.get("data") or last, "content") or ""
