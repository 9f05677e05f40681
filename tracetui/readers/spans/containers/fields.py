"""Ids, attributes, events and statuses, however a container spells them."""

import base64
import re

from tracetui.model import Value, as_text
from tracetui.readers.span import SpanEvent
from tracetui.readers.values import Record, first_of, objects_in, parse_container, read_count, text_of

_HEX = re.compile(r"(?:0x)?([0-9a-fA-F]+)")
_BASE64 = re.compile(r"[\w+/-]{11}=|[\w+/-]{22}==", re.ASCII)
_ERROR_CODES = ("2", "error", "status_code_error", "statuscode.error")
_SCALAR_KEYS = ("stringValue", "string_value", "boolValue", "bool_value", "doubleValue", "double_value")


def read_ids(trace: Value, span: Value, parent: Value = None) -> Record:
    """As the fields of a `Span`."""
    return {"trace_id": _read_id(trace, 32), "id": _read_id(span, 16), "parent_id": _read_id(parent, 16) or None}


def _read_id(value: Value, digits: int) -> str:
    """One spelling for an id in hex, base64 or decimal, so that copies of a span match. Zero means none."""
    if isinstance(value, int):
        value = f"{value:x}"
    if not isinstance(value, str):
        return ""
    if _BASE64.fullmatch(value):
        value = base64.b64decode(value.replace("-", "+").replace("_", "/")).hex()
    if match := _HEX.fullmatch(value):
        return match[1].lower().zfill(digits) if match[1].strip("0") else ""
    return "" if value in ("None", "null") else value


def read_attributes(value: Value) -> Record:
    """From a map, or from the `{key, value}` pairs of OTLP and Jaeger."""
    value = parse_container(value)
    if isinstance(value, dict):
        return value
    return {text_of(pair, "key"): any_value(pair.get("value")) for pair in objects_in(value)}


def flatten(attributes: Record) -> Record:
    """Dotted keys for attributes that a store has nested: `{"llm": {"model_name": …}}` is `llm.model_name`."""
    flat: Record = {}
    for key, value in attributes.items():
        if value is None:
            continue
        flat[key] = value
        if isinstance(value, dict) and not key.endswith((".value", "arguments", "result", "input", "output")):
            flat.update(flatten({f"{key}.{inner}": item for inner, item in value.items()}))
        elif isinstance(value, dict) and key in ("input", "output"):
            flat.update({f"{key}.{inner}": item for inner, item in value.items()})
        elif key.startswith(("llm.", "retrieval.")) and objects_in(value):
            flat.update(flatten({f"{key}.{index}": item for index, item in enumerate(value)}))
    return flat


def read_events(value: Value) -> tuple[SpanEvent, ...]:
    return tuple(
        SpanEvent(text_of(event, "name", "event_name"), read_attributes(event.get("attributes")))
        for event in objects_in(parse_container(value))
    )


def read_failure(status: Value, message: Value = None) -> str | None:
    """From a status object or a bare code."""
    if isinstance(status, dict):
        message = message or first_of(status, "message", "description")
        status = first_of(status, "code", "status_code", "statusCode")
    return as_text(message or "") if str(status).lower() in _ERROR_CODES else None


def any_value(value: Value) -> Value:
    if not isinstance(value, dict):
        return value
    if (scalar := first_of(value, *_SCALAR_KEYS)) is not None:
        return scalar
    if (number := first_of(value, "intValue", "int_value")) is not None:
        count = read_count(number)
        return number if count is None else count
    if (array := first_of(value, "arrayValue", "array_value")) is not None:
        return [any_value(item) for item in objects_in(first_of(array, "values"))]
    if (pairs := first_of(value, "kvlistValue", "kvlist_value")) is not None:
        return read_attributes(first_of(pairs, "values"))
    return first_of(value, "bytesValue", "bytes_value")
