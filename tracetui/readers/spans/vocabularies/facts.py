"""What a vocabulary can say about a span."""

from collections.abc import Mapping
from typing import Literal, TypeAlias, TypedDict

from tracetui.locale import Phrase
from tracetui.model import Value

Kind: TypeAlias = Literal[
    "llm", "tool", "agent", "handoff", "guardrail", "retrieval", "heard", "spoken", "turn", "wrapper", "plumbing", ""
]
"""A `wrapper` only holds other spans; `plumbing` is no part of the conversation, whatever its input and output."""


class Facts(TypedDict, total=False):
    """Values are as the span has them, not yet decoded. One that is None or empty is left to the next vocabulary."""

    vocabulary: str
    switch: Phrase
    """What to turn on so that content is recorded."""
    kind: Kind
    name: str
    """Of the tool, the agent, the guardrail or a handoff's target."""
    agent: str
    """The agent or voice node that did it."""
    input: Value
    output: Value
    system: Value
    prompt: Value
    response: Value
    tools: Value
    model: str
    input_tokens: Value
    output_tokens: Value
    usage: Value
    """The provider's own counts, where no attribute's name gives them away."""
    first_byte: float | None
    call_id: str
    parameters: Value
    """A tool's schema, which gives positional arguments their names."""
    triggered: bool | None
    audio: Value
    language: str
    confidence: float | None
    interrupted: bool | None
    reply_delay: float | None
    is_voice: bool
    is_aside: bool
    """For a model call that is no part of the conversation, such as a summary of it."""
    graph_node: str
    """The node of a LangGraph graph that the span itself is."""
    task: str
    """LangGraph's name for one execution of the node that it is in, which stays the same when that is resumed."""
    pause: str
    """What the graph asked a person when it paused here."""


def numbered(attributes: Mapping[str, Value], prefix: str) -> list[dict[str, Value]]:
    """The entries of a flattened list, in order: `prefix.10.role` becomes `role` of the entry after `prefix.9`."""
    entries: dict[int, dict[str, Value]] = {}
    prefix += "."
    for key, value in attributes.items():
        if key.startswith(prefix):
            index, _, rest = key[len(prefix) :].partition(".")
            if index.isdecimal() and len(index) < 10:
                entries.setdefault(int(index), {})[rest] = value
    return [entries[index] for index in sorted(entries)]
