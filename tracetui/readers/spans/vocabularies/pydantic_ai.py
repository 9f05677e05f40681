"""What pydantic-ai and Logfire record beside the GenAI conventions, or recorded before them."""

from tracetui.locale import phrase
from tracetui.readers.span import Span
from tracetui.readers.spans.vocabularies.facts import Facts
from tracetui.readers.values import first_of, objects_in, parse_container, text_of

_MARKS = ("logfire.msg", "logfire.json_schema", "model_request_parameters", "final_result", "tool_arguments")


def describe(span: Span) -> Facts | None:
    attributes = span.attributes
    if not any(mark in attributes for mark in _MARKS):
        return None
    if agent := text_of(attributes, "agent_name"):
        return {"kind": "agent", "name": agent, "output": attributes.get("final_result")}
    events = objects_in(parse_container(attributes.get("events")))
    request = parse_container(attributes.get("model_request_parameters"))
    return {
        "switch": phrase("switch.pydantic-ai"),
        "input": first_of(attributes, "tool_arguments", "request_data"),
        "output": first_of(attributes, "tool_response", "response_data"),
        "prompt": [event for event in events if event.get("event.name") != "gen_ai.choice"],
        "response": [event for event in events if event.get("event.name") == "gen_ai.choice"],
        "tools": [tool for key in ("function_tools", "output_tools") for tool in objects_in(first_of(request, key))],
    }
