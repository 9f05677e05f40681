"""Dialogue in, findings out."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from tracetui.locale import phrase
from tracetui.model import Config, Dialogue, Finding, RuleDoc, Severity, ToolCall, fleeting
from tracetui.rules import agents, answers, calls, conversation, policies, prompts, stops, trials, voice
from tracetui.rules.context import Context
from tracetui.rules.overlap import without_symptoms
from tracetui.rules.policies.enforcement import Enforcement
from tracetui.rules.rule import as_configured, quoted, report
from tracetui.tables import dialogue_findings
from tracetui.text.patterns import SlowPattern

RULES = tuple(rule for family in (calls, answers, conversation, agents, prompts, stops, voice) for rule in family.RULES)
RULE_CRASHED = RuleDoc("rule-crashed", Severity.WARNING, fixed_in="code")


class Examination(NamedTuple):
    findings: tuple[Finding, ...]
    policies: tuple[tuple[int, bool], ...]
    """The position of each policy that applied, and whether it had the data to judge."""
    empty_calls: list[ToolCall]
    """All of them, even where `result-empty` is off or gives way to a rule that names the cause."""


def diagnose(dialogue: Dialogue, config: Config) -> tuple[Finding, ...]:
    """The findings in step order, worst first within a step."""
    return examine(dialogue, config).findings


def examine(dialogue: Dialogue, config: Config) -> Examination:
    context = Context(dialogue, config)
    enforcement = Enforcement(context)
    found = _guarded("sql-*", lambda _: dialogue_findings.diagnose_tables(dialogue, config), context)
    for rule in RULES:
        found += _guarded(rule.DOC.name, rule.check, context)
    found += _guarded("policy-*", lambda _: enforcement.findings(), context)
    findings = without_symptoms(list(as_configured(found, config)), context) if found else []
    if findings and (otherwise := dialogue.read_otherwise()):
        sure = {(finding.rule, finding.step) for finding in diagnose(otherwise, config)}
        findings = [finding for finding in findings if (finding.rule, finding.step) in sure]
    findings.sort(key=lambda finding: (context.order.get(finding.step, -1), finding.severity.rank))
    context.release()
    return Examination(tuple(findings), tuple(enforcement.applied.items()), context.empty_calls)


def rule_docs() -> tuple[RuleDoc, ...]:
    """The text of every rule, the table rules included."""
    from tracetui.rules import prompt_text

    others = (*prompt_text.DOCS, *policies.DOCS, *trials.DOCS, *dialogue_findings.docs(), RULE_CRASHED)
    return (*(rule.DOC for rule in RULES), *others)


def _guarded(name: str, check: Callable[[Context], Iterable[Finding]], context: Context) -> list[Finding]:
    try:
        return list(check(context))
    except SlowPattern as error:
        message = phrase("rule-crashed.slow-pattern", rule=name, cause=error.cause)
        return [report(RULE_CRASHED, next(iter(context.places), ""), message, advice=phrase("rule-crashed.rewrite"))]
    except Exception as error:
        fleeting.note()
        message = phrase("rule-crashed.message", rule=name, error=type(error).__name__)
        evidence = [phrase("evidence.error", error=quoted(str(error)))] if str(error) else []
        return [report(RULE_CRASHED, next(iter(context.places), ""), message, evidence=evidence)]
