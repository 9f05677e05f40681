"""The terms that must hold for one and the same step."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from tracetui.analysis.finding_causes import cause_of, one_to_a_cause
from tracetui.model import Dialogue, Finding, Handoff, LlmCall, Message, Step, ToolCall, Value, walk
from tracetui.model.outline import attachment_label, headline
from tracetui.text.likeness import folded
from tracetui.workspace.index.dialogue_summary import DialogueSummary
from tracetui.workspace.search.terms import Term, names


@dataclass(frozen=True)
class StepQuery:
    words: tuple[str, ...] = ()
    tool: str = ""
    rule: str = ""
    column: str = ""
    cause: str = ""
    role: str = ""
    state: str = ""

    @classmethod
    def of(cls, terms: Sequence[Term]) -> "StepQuery":
        filters = {"state" if term.name == "is" else term.name: term.value for term in terms if term.name}
        return cls(tuple(term.value for term in terms if not term.name), **filters)

    def quick_answer(self, summary: DialogueSummary) -> bool | None:
        """Whether the dialogue has a hit, or None if it must be read to tell."""
        if self._is_plain:
            return None
        uses = [use for use in summary.tools if names(self.tool, use.name)]
        if self._is_about_findings and not self._fitting(summary):
            return None if self._takes_failures and any(use.failures for use in uses) else False
        if self.tool and not uses and not self._is_about_findings:
            return False
        return None if self.words or self.role or self._means("failed") or self._means("unanswered") else True

    def hits(self, summary: DialogueSummary, dialogue: Dialogue) -> list[str]:
        """The ids of the steps that match."""
        first = dialogue.steps[0].id if dialogue.steps else ""
        faulty = {finding.step or first for finding in self._fitting(summary)}
        found = [step.id for step in walk(dialogue.steps) if self._fits(step, faulty) and self._has_words(_texts(step))]
        if not found and first and self._is_plain and self._has_words((dialogue.id, *_leaves(dialogue.meta))):
            return [first]
        return found

    @cached_property
    def _is_plain(self) -> bool:
        return self == StepQuery(self.words)

    @cached_property
    def _is_about_findings(self) -> bool:
        states = ("error", "warning", "note", "dismissed")
        return bool(self.rule or self.column or self.cause) or any(map(self._means, states))

    @property
    def _takes_failures(self) -> bool:
        return self._means("error") and not (self.rule or self.column or self.cause)

    def _means(self, state: str) -> bool:
        return bool(self.state) and state.startswith(self.state)

    def _fitting(self, summary: DialogueSummary) -> list[Finding]:
        findings = summary.dismissed if self._means("dismissed") else summary.all_findings
        return list(filter(self._fits_finding, one_to_a_cause(findings) if self.cause else findings))

    def _fits_finding(self, finding: Finding) -> bool:
        return (
            names(self.rule, finding.rule)
            and names(self.tool, finding.tool)
            and names(self.column, finding.column or "")
            and (not self.cause or names(self.cause, cause_of(finding).error))
            and (
                finding.severity.startswith(self.state) or any(map(self._means, ("failed", "unanswered", "dismissed")))
            )
        )

    def _fits(self, step: Step, faulty: set[str]) -> bool:
        if self.role and not (isinstance(step, Message) and step.role.startswith(self.role)):
            return False
        status = step.status if isinstance(step, ToolCall) else ""
        if (self._means("failed") and status != "error") or (self._means("unanswered") and status != "unanswered"):
            return False
        is_tool = isinstance(step, ToolCall) and names(self.tool, step.name)
        if self._is_about_findings:
            return step.id in faulty or (self._takes_failures and status == "error" and is_tool)
        return is_tool or not self.tool

    def _has_words(self, texts: Iterable[str]) -> bool:
        text = folded("\n".join(texts)) if self.words else ""
        return all(word in text for word in self.words)


def _texts(step: Step) -> Iterator[str]:
    match step:
        case Message():
            yield from (step.text, step.author, *map(attachment_label, step.attachments))
        case ToolCall():
            yield from (step.name, step.agent, step.error, step.malformed, step.rewritten_sql)
            yield from _leaves([step.arguments, step.result])
        case LlmCall():
            # Its history and response are steps of their own.
            yield from (step.model, step.error, step.system_prompt, *(reply.reasoning for reply in step.response))
        case Handoff():
            yield from (step.source, step.target, *_leaves(step.arguments))
        case _:
            yield headline(step, 10**7)
            yield from _leaves(getattr(step, "details", None))


def _leaves(value: Value) -> Iterator[str]:
    pending = [value]
    while pending:
        item = pending.pop()
        if isinstance(item, dict):
            pending += (*item, *item.values())
        elif isinstance(item, list | tuple):
            pending += item
        elif item is not None:
            yield str(item)
