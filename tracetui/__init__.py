"""A terminal explorer for exported LLM-agent dialogues. The public names load when first used: see docs/python.md."""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = [
    "AgentRun",
    "Attachment",
    "CallRequest",
    "CallResult",
    "ChatMessage",
    "Dialogue",
    "Event",
    "Finding",
    "Guardrail",
    "Handoff",
    "InputError",
    "LlmCall",
    "Message",
    "Severity",
    "Speech",
    "Step",
    "ToolCall",
    "ToolSpec",
    "check",
    "load",
    "walk",
]

if TYPE_CHECKING:
    from tracetui.api import check, load
    from tracetui.model import (
        AgentRun,
        Attachment,
        CallRequest,
        CallResult,
        ChatMessage,
        Dialogue,
        Event,
        Finding,
        Guardrail,
        Handoff,
        LlmCall,
        Message,
        Severity,
        Speech,
        Step,
        ToolCall,
        ToolSpec,
        walk,
    )
    from tracetui.model.files import InputError
else:
    _HOMES = {"check": "api", "load": "api", "InputError": "model.files"}

    def __getattr__(name):
        if name not in __all__:
            raise AttributeError(f"module 'tracetui' has no attribute {name!r}")
        return getattr(import_module(f"tracetui.{_HOMES.get(name, 'model')}"), name)
