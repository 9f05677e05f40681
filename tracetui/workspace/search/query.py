"""What a search asks for, and whether a dialogue answers it."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import get_args

from tracetui.analysis.summary.fields import STANDARD_FIELDS, is_named
from tracetui.locale import Phrase, phrase
from tracetui.model import Dialogue
from tracetui.regression.judge.verdict import Aspect
from tracetui.text.likeness import nearest_name
from tracetui.workspace.index.dialogue_summary import DialogueSummary
from tracetui.workspace.search import conditions
from tracetui.workspace.search.steps import StepQuery
from tracetui.workspace.search.terms import CHOICES, FILTERS, NEXT_STEP, STEP_FILTERS, Term, names, terms_in

_OPERATOR = re.compile(r""""[^"]*"?|«[^»]*»?|“[^”]*”?|(?<!\S)(OR|AND|NOT|ИЛИ)(?=\s+-?\w+:)""")


@dataclass(frozen=True)
class Query:
    wanted: tuple[StepQuery, ...] = ()
    """Each must find a step, and none of `unwanted` may."""
    unwanted: tuple[StepQuery, ...] = ()
    conditions: tuple[Term, ...] = ()
    mistake: Phrase | None = None
    """About a filter that was left out, since its value is missing or is none that it takes; or about `OR`."""
    text: str = ""

    @classmethod
    def parse(cls, text: str) -> "Query":
        wanted: list[list[Term]] = []
        unwanted, about_dialogue = [], []
        mistakes = [phrase("search.no-operator", word=word) for word in _OPERATOR.findall(text) if word]
        for term in terms_in(text):
            if mistake := _mistake_in(term):
                mistakes.append(mistake)
            elif term.name and term.name not in STEP_FILTERS:
                about_dialogue.append(term)
            elif term.is_negated:
                unwanted.append(StepQuery.of([term]))
            elif term == NEXT_STEP:
                wanted.append([])
            elif not wanted or (term.name and any(term.name == earlier.name for earlier in wanted[-1])):
                wanted.append([term])  # a filter that is given again is about another step
            else:
                wanted[-1].append(term)
        parts = (
            tuple(map(StepQuery.of, filter(None, wanted))),
            tuple(unwanted),
            tuple(about_dialogue),
            next(iter(mistakes), None),
        )
        return cls(*parts, text=text.strip()) if any(parts) else cls()

    def __bool__(self) -> bool:
        return bool(self.text)

    @property
    def is_about_steps(self) -> bool:
        """False if it only narrows the list."""
        return bool(self.wanted)

    @property
    def words(self) -> tuple[str, ...]:
        return tuple(word for step in self.wanted for word in step.words)

    @property
    def pattern(self) -> re.Pattern[str] | None:
        """Finds its words on the screen, in one group."""
        words = (re.escape(word).replace("е", "[её]") for word in sorted(self.words, key=len, reverse=True))
        return re.compile(f"({'|'.join(words)})", re.IGNORECASE) if self.words else None

    def narrowed(self, terms: str) -> str:
        """The search for those of its dialogues that these terms find too."""
        if terms in (part.strip() for part in self.text.split("&")):
            return self.text
        return f"{terms} & {self.text}"

    def hint(self, summaries: Iterable[DialogueSummary]) -> Phrase | None:
        """What is wrong with it, such as a name that is neither a filter nor a field of any of these dialogues."""
        if hint := next(filter(None, map(_unknown_rule, (*self.wanted, *self.unwanted))), None):
            return hint
        known = {*FILTERS, *STANDARD_FIELDS, *conditions.SUMMARY_FIELDS}
        others = [term for term in self.conditions if term.name not in known]
        paths = set[str]().union(*{summary.fields for summary in summaries}) if others else set()
        for term in others:
            if not any(is_named(path, term.name) for path in paths):
                if nearest := nearest_name(term.name, known | {path.rpartition(".")[2] for path in paths}):
                    return phrase("search.misspelt-filter", name=term.name, nearest=nearest)
                return phrase("search.unknown-filter", name=term.name, text=f"{term.name}:{term.value}")
        return self.mistake

    def quick_answer(self, summary: DialogueSummary) -> bool | None:
        """Whether the dialogue is found, or None if it must be read to tell."""
        is_found: bool | None = True
        for quick_answer, is_negated in self._quick_answers:
            if (answer := quick_answer(summary)) is is_negated:
                return False
            if answer is None:
                is_found = None
        return is_found

    @cached_property
    def _quick_answers(self) -> list[tuple[Callable[[DialogueSummary], bool | None], bool]]:
        return [
            *((partial(conditions.quick_answer, term), term.is_negated) for term in self.conditions),
            *((step.quick_answer, False) for step in self.wanted),
            *((step.quick_answer, True) for step in self.unwanted),
        ]

    def finds(self, summary: DialogueSummary, dialogue: Dialogue) -> bool:
        return (
            all(conditions.holds(term, summary, dialogue) != term.is_negated for term in self.conditions)
            and all(step.hits(summary, dialogue) for step in self.wanted)
            and not any(step.hits(summary, dialogue) for step in self.unwanted)
        )

    def hits(self, summary: DialogueSummary, dialogue: Dialogue) -> set[str]:
        """The ids of the steps that match."""
        return {hit for step in self.wanted for hit in step.hits(summary, dialogue)}


def _unknown_rule(step: StepQuery) -> Phrase | None:
    if not step.rule:
        return None
    from tracetui.rules import rule_docs

    rules = [*(doc.name for doc in rule_docs()), *(f"case-{aspect}" for aspect in get_args(Aspect))]
    if any(names(step.rule, rule) for rule in rules):
        return None
    if nearest := nearest_name(name := step.rule.removeprefix("="), rules):
        return phrase("search.misspelt-rule", name=name, nearest=nearest)
    return phrase("search.unknown-rule", name=name)


def _mistake_in(term: Term) -> Phrase | None:
    choices = CHOICES.get(term.name)
    if choices and not (term.value and any(choice.startswith(term.value) for choice in choices)):
        return phrase("search.takes", name=term.name, choices=choices)
    return None if term.value else phrase("search.needs-value", name=term.name)
