"""Mozilla's any-agent, which has names of its own beside the GenAI ones."""

from tracetui.readers.span import Span
from tracetui.readers.spans.vocabularies.facts import Facts
from tracetui.readers.values import objects_in, parse_container


def describe(span: Span) -> Facts | None:
    output, arguments = span.attributes.get("gen_ai.output"), span.attributes.get("gen_ai.tool.args")
    if output is None and arguments is None:
        return None
    calls = [
        {"name": call["tool.name"], "arguments": call.get("tool.args")}
        for call in objects_in(parse_container(output))
        if "tool.name" in call
    ]
    return {
        "vocabulary": "any-agent",
        "input": arguments,
        "output": output,
        "response": {"role": "assistant", "tool_calls": calls} if calls else None,
    }
