"""The Vercel AI SDK's telemetry."""

from tracetui.locale import phrase
from tracetui.readers.span import Span
from tracetui.readers.spans.vocabularies.facts import Facts
from tracetui.readers.values import first_of, number, text_of

_OPERATIONS = ("ai.generateText", "ai.generateObject", "ai.streamText", "ai.streamObject", "ai.toolCall", "ai.embed")


def describe(span: Span) -> Facts | None:
    attributes = span.attributes
    # Langfuse puts the function's id in front of the span's name.
    operation = text_of(attributes, "ai.operationId") or span.name.rpartition(":")[2]
    if not operation.startswith(_OPERATIONS):
        return None
    facts: Facts = {"vocabulary": "vercel-ai", "switch": phrase("switch.vercel")}
    if operation.startswith("ai.toolCall"):
        return {
            **facts,
            "kind": "tool",
            "name": text_of(attributes, "ai.toolCall.name") or operation.partition(" ")[2],
            "call_id": text_of(attributes, "ai.toolCall.id"),
            "input": first_of(attributes, "ai.toolCall.args", "ai.toolCall.input"),
            "output": first_of(attributes, "ai.toolCall.result", "ai.toolCall.output"),
        }
    if operation.startswith("ai.embed"):
        return {**facts, "kind": "plumbing"}
    text = text_of(attributes, "ai.response.text", "ai.response.object", "ai.result.text", "ai.result.object")
    if not operation.endswith((".doGenerate", ".doStream")):
        return {**facts, "kind": "wrapper", "input": attributes.get("ai.prompt"), "output": text}
    response = {
        "role": "assistant",
        "content": text,
        "reasoning": attributes.get("ai.response.reasoning"),
        "tool_calls": first_of(attributes, "ai.response.toolCalls", "ai.result.toolCalls"),
    }
    first_chunk = number(attributes.get("ai.response.msToFirstChunk"))
    return {
        **facts,
        "kind": "llm",
        "prompt": attributes.get("ai.prompt.messages"),
        "response": response,
        "tools": attributes.get("ai.prompt.tools"),
        "model": text_of(attributes, "ai.response.model", "ai.model.id"),
        "input_tokens": first_of(attributes, "ai.usage.inputTokens", "ai.usage.promptTokens"),
        "output_tokens": first_of(attributes, "ai.usage.outputTokens", "ai.usage.completionTokens"),
        "first_byte": first_chunk and first_chunk / 1000,
    }
