"""The terms that are about a whole dialogue: its file, its review, its case and its own fields."""

import operator
import re
from contextlib import suppress
from fnmatch import fnmatchcase

from tracetui.analysis.summary.fields import STANDARD_FIELDS, field_values, is_named
from tracetui.model import Dialogue, Value, as_text
from tracetui.model.review import tags_in
from tracetui.text.likeness import folded
from tracetui.workspace.index.dialogue_summary import DialogueSummary
from tracetui.workspace.search.terms import Term, names

SUMMARY_FIELDS = ("customer", "channel")

_COMPARISON = re.compile(r"([<>]=?|=|)(.*)", re.DOTALL)
_OPERATORS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
# Longer runs of digits are ids, which a float would round.
_NUMBER = re.compile(r"-?\d{0,15}(?:[.,]\d+)?(?:e[+-]?\d+)?")


def quick_answer(term: Term, summary: DialogueSummary) -> bool | None:
    """Whether it holds, negation aside. None if the dialogue must be read to tell."""
    review, judged = summary.review, summary.verdict
    match term.name:
        case "file":
            return term.value.replace("\\", "/") in folded(summary.path).replace("\\", "/")
        case "tag":
            return any(_matches(wanted, tag) for wanted in tags_in(term.value) for tag in review.tags)
        case "note":
            return any(_matches(f"*{term.value}*", note.text) for note in review.notes)
        case "verdict":
            return any(each.startswith(term.value) for each in (review.verdict or "none", case_outcome(summary)))
        case "case":
            return judged is not None and names(term.value, judged.case)
    if term.name in SUMMARY_FIELDS and _matches(term.value, getattr(summary, term.name)):
        return True
    return None if term.name in STANDARD_FIELDS or any(is_named(path, term.name) for path in summary.fields) else False


def holds(term: Term, summary: DialogueSummary, dialogue: Dialogue) -> bool:
    if (answer := quick_answer(term, summary)) is not None:
        return answer
    return any(_matches(term.value, value) for value in field_values(dialogue, term.name))


def case_outcome(summary: DialogueSummary) -> str:
    """Empty if no case is about the dialogue. One that was not understood earns no pass."""
    return "" if not summary.verdict else "unchecked" if summary.doubt else summary.verdict.outcome


def _matches(wanted: str, value: Value) -> bool:
    """The whole value, so that `v2` is not `v20`. `*` stands for any text, and `<` and `>` compare."""
    text = folded(as_text(value)).strip()
    sign, rest = _COMPARISON.findall(wanted)[0]
    if text == wanted or (sign == "=" and text == rest):
        return True
    if value in (None, ""):
        return False
    # Langfuse gives a yes or no as 1 or 0.
    number, limit = int(value) if isinstance(value, bool) else _number(text), _number(rest)
    if sign in _OPERATORS:
        if limit is None:  # dates written year first sort as text
            return bool(rest) and bool(_OPERATORS[sign](text[: len(rest)], rest))
        return number is not None and bool(_OPERATORS[sign](number, limit))
    if "*" in wanted:
        return not sign and fnmatchcase(text, re.sub(r"[?\[]", r"[\g<0>]", wanted))
    return isinstance(value, int | float) and limit is not None and number == limit


def _number(text: str) -> float | None:
    with suppress(ValueError):
        if _NUMBER.fullmatch(text):
            return float(text.replace(",", "."))
    return None
