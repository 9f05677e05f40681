"""What a search asks for, and which steps of a dialogue answer it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tracetui.model import Dialogue, Finding, Handoff, LlmCall, Message, Step, ToolCall, Value, walk
from tracetui.model.outline import attachment_label, headline
from tracetui.workspace.index.dialogue_summary import DialogueSummary

STATES = ("error", "warning", "note", "failed", "unanswered")
ROLES = ("user", "agent", "operator", "system")

_TERM = re.compile(r'(?:(tool|rule|column|role|is|file):)?(?:"([^"]*)"?|(\S*))', re.IGNORECASE)


@dataclass(frozen=True)
class Query:
    """Every word and filter must hold for one and the same step. All are kept in folded case."""

    words: tuple[str, ...] = ()
    tool: str = ""
    rule: str = ""
    column: str = ""
    role: str = ""
    state: str = ""
    file: str = ""

    @classmethod
    def parse(cls, text: str) -> "Query":
        words, filters = [], {}
        for name, quoted, bare in _TERM.findall(text):
            value = (quoted or bare).casefold()
            if name:
                filters["state" if name.lower() == "is" else name.lower()] = value
            elif value:
                words.append(value)
        return cls(tuple(words), **filters)

    def __bool__(self) -> bool:
        return self != Query()

    @property
    def is_about_steps(self) -> bool:
        """False if it only narrows the list to some files."""
        return self != Query(file=self.file)

    @property
    def mistake(self) -> str:
        for name, value, known in (("is", self.state, STATES), ("role", self.role, ROLES)):
            if not any(choice.startswith(value) for choice in known):
                return f"{name}: takes {', '.join(known)}"
        return ""

    def quick_answer(self, summary: DialogueSummary) -> bool | None:
        """Whether the dialogue has a hit, or None if it must be read to tell."""
        if self.file not in summary.path.casefold():
            return False
        has_finding = any(map(self._fits_finding, summary.findings))
        if self._is_about_findings and not has_finding:
            return None if self._means("error") and any(use.failures for use in summary.tools) else False
        if self.words or self.role or self._means("failed") or self._means("unanswered"):
            return None
        if self._is_about_findings:
            return True
        return not self.tool or any(_names(self.tool, use.name) for use in summary.tools)

    def hits(self, dialogue: Dialogue, findings: Sequence[Finding]) -> list[str]:
        """The ids of the steps that match, in order."""
        if self.file not in dialogue.source.casefold():
            return []
        first = dialogue.steps[0].id if dialogue.steps else ""
        faulty = {finding.step or first for finding in findings if self._fits_finding(finding)}
        found = [step.id for step in walk(dialogue.steps) if self._fits(step, faulty) and self._has_words(_texts(step))]
        is_plain = self == Query(self.words, file=self.file)
        if not found and first and is_plain and self._has_words(iter((dialogue.id, *_leaves(dialogue.meta)))):
            return [first]
        return found

    @property
    def _is_about_findings(self) -> bool:
        return bool(self.rule or self.column) or any(map(self._means, ("error", "warning", "note")))

    def _means(self, state: str) -> bool:
        return bool(self.state) and state.startswith(self.state)

    def _fits_finding(self, finding: Finding) -> bool:
        return (
            _names(self.rule, finding.rule)
            and _names(self.tool, finding.tool)
            and _names(self.column, finding.column or "")
            and (finding.severity.startswith(self.state) or self._means("failed") or self._means("unanswered"))
        )

    def _fits(self, step: Step, faulty: set[str]) -> bool:
        if self.mistake or (self.role and not (isinstance(step, Message) and step.role.startswith(self.role))):
            return False
        status = step.status if isinstance(step, ToolCall) else ""
        if (self._means("failed") and status != "error") or (self._means("unanswered") and status != "unanswered"):
            return False
        is_tool = isinstance(step, ToolCall) and _names(self.tool, step.name)
        if self._is_about_findings:
            is_failure = self._means("error") and status == "error" and not self.rule and not self.column
            return step.id in faulty or (is_failure and is_tool)
        return is_tool or not self.tool

    def _has_words(self, texts: Iterator[str]) -> bool:
        text = "\n".join(texts).casefold() if self.words else ""
        return all(word in text for word in self.words)


def exact_filter(name: str, value: str) -> str:
    """The search term for this very tool, rule or column, and not those whose names hold it."""
    return f'{name}:"={value}"' if re.search(r"\s", value) else f"{name}:={value}"


def _names(wanted: str, name: str) -> bool:
    return wanted[1:] == name.casefold() if wanted.startswith("=") else wanted in name.casefold()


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
