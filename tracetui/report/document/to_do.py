"""Where the change that a finding asks for is made."""

from typing import Literal, TypeAlias

from tracetui.model import Finding

Place: TypeAlias = Literal["prompt", "table", "settings", "code"]

# By the start of the rule's name. Any other rule's advice is about the prompt.
_PLACES: dict[Place, tuple[str, ...]] = {
    "settings": (
        *("table-settings", "table-unreadable", "sql-pre-query", "sql-limit", "sql-mismatch", "sql-fixed"),
        *("argument-malformed", "tool-not-offered", "guardrail-", "dialogue-stopped", "transcript-", "caller-"),
        *("reply-cut-off", "call-as-text", "policy-unchecked"),
    ),
    "table": (
        *("table-", "sql-date-format", "sql-text-number", "sql-wrong-column", "sql-unknown-column", "sql-absent"),
        *("sql-syntax", "sql-empty", "sql-total-row", "sql-error-cell"),
    ),
    "code": (
        "result-placeholder",
        "reply-empty",
        "call-failed",
        "call-unanswered",
        "argument-invalid",
        "step-failed",
        "rule-crashed",
        "case-",
    ),
}


def place_of(finding: Finding) -> Place:
    return next((place for place, rules in _PLACES.items() if finding.rule.startswith(rules)), "prompt")
