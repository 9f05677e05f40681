"""Pipecat's voice spans, and those of Dograh's fork of it."""

import re

from tracetui.readers.span import Span
from tracetui.readers.spans.vocabularies.facts import Facts
from tracetui.readers.values import Record, first_of, flag, number, text_of

_NAME = re.compile(r"(turn|stt|tts|llm)(?:-(.+))?")
_SERVICE_MARKS = ("metrics.ttfb", "transcript", "voice_id", "vad_enabled", "is_final", "tool_count", "input", "output")
_ASIDES = ("variable-extraction", "context-summarization")
_INPUT_KEYS = ("input", "langfuse.observation.input")
_OUTPUT_KEYS = ("output", "langfuse.observation.output")


def describe(span: Span) -> Facts | None:
    if span.name == "knowledge_base_retrieval":
        return {"kind": "plumbing"}
    if span.name.startswith("qa-node-"):
        return {**_model_call(span.attributes), "is_aside": True, "agent": span.name}
    if not (name := _NAME.fullmatch(span.name)):
        return None
    attributes, (service, suffix) = span.attributes, name.groups("")
    if service == "turn":
        was_cut, delay = attributes.get("turn.was_interrupted"), attributes.get("turn.user_bot_latency_seconds")
        turn = {"kind": "turn", "interrupted": flag(was_cut), "reply_delay": number(delay)}
        return turn if "turn.number" in attributes else None
    if suffix in _ASIDES:
        return {**_model_call(attributes), "is_aside": True}
    is_speech = attributes.get("gen_ai.operation.name") in ("stt", "tts")
    if not is_speech and "stream" not in attributes and not any(mark in attributes for mark in _SERVICE_MARKS):
        return None
    facts: Facts = {"vocabulary": "pipecat", "first_byte": number(attributes.get("metrics.ttfb"))}
    if service == "llm":
        return {**facts, **_model_call(attributes), "agent": suffix, "is_voice": True}
    if service == "tts":
        return {
            **facts,
            "kind": "spoken",
            "output": first_of(attributes, "text", *_INPUT_KEYS),
            "interrupted": flag(attributes.get("tts.interrupted")),
        }
    return {
        **facts,
        "kind": "plumbing" if flag(attributes.get("is_final")) is False else "heard",
        "output": first_of(attributes, "transcript", *_OUTPUT_KEYS),
        "language": text_of(attributes, "language", "settings.language"),
        "confidence": number(attributes.get("confidence")),
    }


def _model_call(attributes: Record) -> Facts:
    return {
        "kind": "llm",
        "system": first_of(attributes, "system", "system_instruction"),
        "input": attributes.get("input"),
        "output": attributes.get("output"),
        "tools": attributes.get("tools"),
    }
