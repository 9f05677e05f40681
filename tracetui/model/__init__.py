"""The immutable values that every other layer passes around."""

from tracetui.model.chat import Attachment, CallRequest, CallResult, ChatMessage, ToolSpec
from tracetui.model.config import ColumnSettings, Config, ExpectedCall, TableSettings, ToolKind, ToolSettings
from tracetui.model.dialogue import Dialogue
from tracetui.model.finding import Finding, RuleDoc, Severity
from tracetui.model.steps import (
    AgentRun,
    Event,
    Guardrail,
    Handoff,
    LlmCall,
    Message,
    Role,
    Speech,
    Status,
    Step,
    ToolCall,
    UserCall,
    walk,
    walk_with_parents,
)
from tracetui.model.text import Value, as_text, one_line, printable, scalars

__all__ = [
    "AgentRun",
    "Attachment",
    "CallRequest",
    "CallResult",
    "ChatMessage",
    "ColumnSettings",
    "Config",
    "Dialogue",
    "Event",
    "ExpectedCall",
    "Finding",
    "Guardrail",
    "Handoff",
    "LlmCall",
    "Message",
    "Role",
    "RuleDoc",
    "Severity",
    "Speech",
    "Status",
    "Step",
    "TableSettings",
    "ToolCall",
    "ToolKind",
    "ToolSettings",
    "ToolSpec",
    "UserCall",
    "Value",
    "as_text",
    "one_line",
    "printable",
    "scalars",
    "walk",
    "walk_with_parents",
]
