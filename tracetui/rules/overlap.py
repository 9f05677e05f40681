"""One fault is reported once, at its cause."""

from collections import defaultdict
from dataclasses import replace

from tracetui.analysis.outcomes import error_of
from tracetui.locale import phrase
from tracetui.model import Finding, Severity, ToolCall
from tracetui.rules.context import Context
from tracetui.rules.rule import quoted

_TABLE = "sql-"
_BAD_REQUEST = (_TABLE, "argument-", "tool-not-offered")
_BAD_DELEGATION = ("subagent-no-call", "subagent-arguments", "identifier-dropped")

# A symptom, and the starts of the names of the rules that explain it at the same step or, for a sub-agent, below.
_EXPLAINED_BY = {
    "call-failed": (*_BAD_REQUEST, "call-failed"),
    "result-empty": (*_BAD_REQUEST, "subagent-no-data"),
    "subagent-no-data": (*_BAD_REQUEST, *_BAD_DELEGATION, "subagent-no-data", "call-", "step-failed", "guardrail-"),
    "subagent-arguments": ("argument-",),
    "argument-ungrounded": ("sql-typo",),
    "identifier-dropped": ("argument-missing", "argument-ungrounded"),
}
_SEEN_FROM_ABOVE = ("call-failed", "subagent-no-data")


def without_symptoms(findings: list[Finding], context: Context) -> list[Finding]:
    at_step: dict[str, list[Finding]] = defaultdict(list)
    below: dict[str, list[Finding]] = defaultdict(list)
    for finding in findings:
        at_step[finding.step].append(finding)
        turn = context.places[finding.step].turn if finding.step in context.places else None
        while turn and turn.owner:
            below[turn.owner.id].append(finding)
            turn = turn.outer

    kept: list[Finding] = []
    unsaid: dict[str, Finding] = {}
    for finding in findings:
        others = at_step[finding.step] + (below[finding.step] if finding.rule in _SEEN_FROM_ABOVE else [])
        if not any(_explains(other, finding) for other in others):
            kept.append(finding)
        elif finding.rule == "call-failed":
            unsaid[finding.step] = finding
    kept = [_with_error(each, unsaid[each.step], context) if each.step in unsaid else each for each in kept]
    return _with_bare_queries_folded(kept)


def _with_bare_queries_folded(findings: list[Finding]) -> list[Finding]:
    """An empty query with no known cause, and the sub-agent that found no data because of it, are one finding."""
    no_data = {finding.step for finding in findings if finding.rule == "subagent-no-data"}
    queries = {finding.step: finding for finding in findings if finding.rule == "sql-empty" and finding.step in no_data}
    folded = []
    for finding in findings:
        query = queries.get(finding.step)
        if query and finding.rule == "subagent-no-data":
            evidence = (*finding.evidence, query.message, *query.evidence)
            folded.append(replace(finding, evidence=evidence, advice=query.advice))
        elif finding is not query:
            folded.append(finding)
    return folded


def _explains(cause: Finding, symptom: Finding) -> bool:
    """A note does not stand in for an alarm, unless it says that the fault has been mended."""
    is_weighty = cause.severity != Severity.NOTE or symptom.severity == Severity.NOTE or cause.rule == "sql-fixed"
    return cause is not symptom and is_weighty and cause.rule.startswith(_EXPLAINED_BY.get(symptom.rule, ()))


def _with_error(finding: Finding, failed: Finding, context: Context) -> Finding:
    """The cause takes over the tool's own words from the `call-failed` that it replaces."""
    call = context.places[finding.step].step
    if not isinstance(call, ToolCall) or finding.rule.startswith(_TABLE) or not error_of(call):
        return finding
    evidence = (*finding.evidence, phrase("evidence.call-failed", error=quoted(error_of(call))))
    return replace(finding, evidence=evidence, explains=failed)
