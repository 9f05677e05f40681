"""MLflow's attributes, each of which is JSON text."""

import json
from contextlib import suppress

from tracetui.model import Value
from tracetui.readers.span import Span
from tracetui.readers.spans.vocabularies.facts import Facts, kind_called
from tracetui.readers.values import first_of, text_of


def describe(span: Span) -> Facts | None:
    if "mlflow.spanType" not in span.attributes and "mlflow.traceRequestId" not in span.attributes:
        return None
    fields = {key.removeprefix("mlflow."): _decoded(value) for key, value in span.attributes.items()}
    parameters, usage = fields.get("invocation_params"), fields.get("chat.tokenUsage")
    return {
        "vocabulary": "mlflow",
        "kind": kind_called(text_of(fields, "spanType")),
        "input": fields.get("spanInputs"),
        "output": fields.get("spanOutputs"),
        "tools": fields.get("chat.tools") or first_of(parameters, "tools"),
        "model": text_of(fields, "llm.model", "model") or text_of(parameters, "model", "model_name"),
        "input_tokens": first_of(usage, "input_tokens"),
        "output_tokens": first_of(usage, "output_tokens"),
        "usage": usage,
        "call_id": text_of(fields, "tool_call_id"),
    }


def _decoded(value: Value) -> Value:
    with suppress(TypeError, ValueError, RecursionError):
        return json.loads(value)
    return value
