"""What a vocabulary can say about a span."""

from collections.abc import Mapping
from typing import Literal, TypeAlias

from tracetui.model import Value
from tracetui.readers.values import Record, first_of

Kind: TypeAlias = Literal[
    "llm", "tool", "agent", "handoff", "guardrail", "retrieval", "heard", "spoken", "turn", "wrapper", "plumbing", ""
]
"""A `wrapper` only holds other spans; `plumbing` is no part of the conversation, whatever its input and output."""


Facts: TypeAlias = Record
"""Some fields of `Meaning`, not yet decoded. One that is None or empty is left to the next vocabulary.

`usage` may give the provider's own token counts too, where no attribute's name gives them away.
"""

_KINDS: dict[str, Kind] = {
    **dict.fromkeys(("llm", "generation", "chat_model", "chat", "completion"), "llm"),
    **dict.fromkeys(("embedding", "evaluator", "memory", "parser", "prompt", "rerank", "reranker"), "plumbing"),
    "tool": "tool",
    "agent": "agent",
    "handoff": "handoff",
    "guardrail": "guardrail",
    "retriever": "retrieval",
}


def kind_called(word: str) -> Kind:
    """The tracers that give their spans a type use much the same words for it."""
    return _KINDS.get(word.lower(), "")


def numbered(attributes: Mapping[str, Value], prefix: str) -> list[Record]:
    """The entries of a flattened list, in order: `prefix.10.role` becomes `role` of the entry after `prefix.9`."""
    entries: dict[int, Record] = {}
    prefix += "."
    for key, value in attributes.items():
        if key.startswith(prefix):
            index, _, rest = key[len(prefix) :].partition(".")
            if index.isdecimal() and len(index) < 10:
                entries.setdefault(int(index), {})[rest] = value
    return [entries[index] for index in sorted(entries)]


def numbered_calls(message: Mapping[str, Value], prefix: str, inner: str = "") -> list[Value]:
    """The calls of a flattened message. The keys of each begin with `inner`."""
    return [
        {
            "id": call.get(f"{inner}id"),
            "name": first_of(call, f"{inner}name", f"{inner}function.name"),
            "arguments": first_of(call, f"{inner}arguments", f"{inner}function.arguments"),
        }
        for call in numbered(message, prefix)
    ]
