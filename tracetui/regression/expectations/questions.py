"""Questions that a number answers. The number is due in any run whose user asks the same, in whatever words."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Literal, NamedTuple

from tracetui.analysis.consent import REQUEST
from tracetui.model import Value
from tracetui.regression.expectations.facts import plain
from tracetui.regression.expectations.run import Run
from tracetui.regression.expectations.yes_or_no import MOST_TURNS_TO_ANSWER
from tracetui.text.figures import figures_in, quantities_in
from tracetui.text.likeness import words_of
from tracetui.text.patterns import UserPattern
from tracetui.text.words import lists, wording, words

# A reply with more numbers is a listing, and there is no telling which of them is the answer.
MOST_CANDIDATES = 3


_Wanted = Literal["count", "amount", "either"]
_ASKS: dict[str, _Wanted] = {
    "ASKS_COUNT": "count",
    "ASKS_AMOUNT": "amount",
    "ASKS_PRICE": "either",
    "ASKS_NUMBER": "either",
}
_QUESTIONS = {pattern: wanted for name, wanted in _ASKS.items() for pattern in lists(name)}
_FILLER_WORDS = words("QUESTION_FILLERS")
_STEM = 4
_LARGEST_COUNT = 1000
_SENTENCE_END = re.compile(r"(?<=[.!?])\s|\n")
_TOTAL = wording("IN_TOTAL", r"\b{}\b((?:[^.!?(\n]|\.\d){0,120})")
# A list's numbering, "5 to 7 days", "5-digit" and the code "4KX7".
_NO_QUANTITY = re.compile(
    r"^ *\d+[.)]\s|\b\d{1,3}(?:(?: to |[-–])\d{1,3}\b(?![.,]\d)|-[^\W\d])|\b\d+[A-Z]+\d\w*|\b\d+[A-Z]{4}", re.MULTILINE
)


class Question(NamedTuple):
    turn: int
    opening: str
    """The words that match the pattern."""
    subject: frozenset[str]
    """The stems of what it asks about."""


def questions_in(messages: Sequence[str], pattern: str) -> Iterator[Question]:
    for turn, text in enumerate(messages, 1):
        if match := UserPattern(pattern).search(text):
            yield Question(turn, match.group(), _stems(_SENTENCE_END.split(text[match.start() : match.end() + 200])[0]))


def asked_again(pattern: str, recorded: Sequence[str], run: Run) -> Question | None:
    """The run's question that matches, unless it is plainly about something else than the recorded one."""
    subject = next((question.subject for question in questions_in(recorded, pattern)), None)
    questions = questions_in(run.input, pattern)
    return next((asked for asked in questions if not (subject and asked.subject) or subject & asked.subject), None)


def quantities_asked_for(run: Run) -> dict[str, tuple[Value, ...]]:
    """For the first question of each kind, the number that answered it."""
    found: dict[str, tuple[Value, ...]] = {}
    for pattern, wanted in _QUESTIONS.items():
        for question in islice(questions_in(run.input, pattern), 1):
            if 0 < len(numbers := [*map(plain, sorted(_answers(question, wanted, run)))]) <= MOST_CANDIDATES:
                found[pattern] = (numbers[0] if len(numbers) == 1 else {"one_of": numbers},)
    return found


def counts_in(text: str) -> set[float]:
    """The small numbers that it states."""
    statements = (each for each in _SENTENCE_END.split(_NO_QUANTITY.sub(" ", text)) if not REQUEST.search(each))
    return {number for sentence in statements for number in quantities_in(sentence) if number < _LARGEST_COUNT}


def _stems(text: str) -> frozenset[str]:
    return frozenset(word[:_STEM] for word in words_of(text) if len(word) > 2 and word not in _FILLER_WORDS)


def _answers(question: Question, wanted: _Wanted, run: Run) -> set[float]:
    """The new numbers in the first reply that has any; only its totals, if it gives some."""
    turn, _, subject = question
    for reply in run.replies_in(turn, turn + MOST_TURNS_TO_ANSWER - 1):
        text = _NO_QUANTITY.sub(" ", reply.step.text)
        numbers = _quantities(text, wanted).difference(*map(quantities_in, run.input[turn - 1 : reply.turn]))
        totals = numbers.intersection(number for rest in _TOTAL.findall(text) for number in quantities_in(rest))
        has_moved_on = reply.turn > turn and subject and subject.isdisjoint(_stems(text))
        if totals or (numbers and not has_moved_on):
            return totals or numbers
    return set()


def _quantities(text: str, wanted: _Wanted) -> set[float]:
    """Money does not answer "how many", and the end of a card's number does not answer "how much"."""
    amounts = {figure.value for figure in figures_in(text) if figure.is_money or figure.decimals}
    counts = counts_in(text)
    return {"count": counts - amounts, "amount": amounts, "either": amounts or counts}[wanted]
