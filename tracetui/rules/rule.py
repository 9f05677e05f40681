"""What a rule is made of."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Protocol

from tracetui.locale import Phrase
from tracetui.model import Config, Finding, Handoff, RuleDoc, Severity, Step, ToolCall, Value, as_text, one_line
from tracetui.rules.context import Context


class Rule(Protocol):
    """A rule is a module."""

    DOC: RuleDoc

    def check(self, context: Context) -> Iterable[Finding]: ...


def report(
    doc: RuleDoc,
    step: Step | str,
    message: Phrase,
    *,
    severity: Severity | None = None,
    tool: str = "",
    advice: Phrase | None = None,
    evidence: Iterable[Phrase | None] = (),
    times: int = 1,
) -> Finding:
    """A finding with the rule's own severity and advice, about the step's own tool, unless told otherwise.

    Where the step itself is not at hand, its id will do.
    """
    own_tool = step.name if isinstance(step, ToolCall) else step.tool if isinstance(step, Handoff) else ""
    return Finding(
        rule=doc.name,
        severity=severity or doc.severity,
        message=message,
        advice=advice or doc.text("advice"),
        step=step if isinstance(step, str) else step.id,
        tool=tool or own_tool,
        evidence=tuple(fact for fact in evidence if fact),
        times=times,
    )


def as_configured(findings: Iterable[Finding], config: Config) -> Iterator[Finding]:
    """A tool's own setting wins over the general one."""
    for finding in findings:
        severity = config.rules.get(finding.rule, finding.severity)
        if tool := config.tools.get(finding.tool):
            severity = tool.rules.get(finding.rule, severity)
        if severity:
            yield finding if severity == finding.severity else replace(finding, severity=severity)


def quoted(value: Value, width: int = 160) -> str:
    return f"'{one_line(value, width)}'" if isinstance(value, str) else one_line(as_text(value), width)
