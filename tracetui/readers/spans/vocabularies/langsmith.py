"""The fields of a LangSmith run."""

from tracetui.locale import phrase
from tracetui.readers.chat.messages import parse_messages
from tracetui.readers.chat.messages.usage import parse_usage
from tracetui.readers.span import Span
from tracetui.readers.spans.vocabularies.facts import Facts, kind_called
from tracetui.readers.values import first_of, text_of


def describe(span: Span) -> Facts | None:
    if not isinstance(run := span.attributes.get("langsmith.run"), dict):
        return None
    kind, inputs, outputs = kind_called(text_of(run, "run_type")), run.get("inputs"), run.get("outputs")
    # What is not an object gets wrapped in one.
    output = outputs["output"] if isinstance(outputs, dict) and outputs.keys() == {"output"} else outputs or None
    extra = run.get("extra")
    facts: Facts = {
        "vocabulary": "langsmith",
        "switch": phrase("switch.langsmith"),
        "kind": kind,
        "input": inputs,
        "output": output,
    }
    if kind != "llm":
        return {**facts, "call_id": text_of(extra, "tool_call_id")}
    replies = (message.raw for message in parse_messages(output))
    usages = [usage for holder in (output, *replies, {"usage": run}) if (usage := parse_usage(holder))]
    prompts = first_of(inputs, "prompts")
    return {
        **facts,
        "input": prompts[0] if prompts and isinstance(prompts, list) else inputs,
        "tools": first_of(first_of(extra, "invocation_params"), "tools", "functions"),
        "model": text_of(span.attributes.get("metadata"), "ls_model_name") or usages[0].model,
        "input_tokens": next(filter(None, (usage.input_tokens for usage in usages)), None),
        "output_tokens": next(filter(None, (usage.output_tokens for usage in usages)), None),
    }
