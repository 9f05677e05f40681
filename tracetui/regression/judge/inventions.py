"""What an answer adds to the right facts, or gives in their place: a list item, a name or a sign."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from tracetui.locale import phrase
from tracetui.model import Value, scalars
from tracetui.regression.casefile.case import Case
from tracetui.regression.casefile.matchers import words_in
from tracetui.regression.expectations.facts import has_form_of, plain
from tracetui.regression.expectations.run import Reply, Run
from tracetui.regression.expectations.signs import (
    direction_of,
    is_below_zero,
    may_be_below_zero,
    negatives_in,
    positives_in,
)
from tracetui.regression.judge.lists import listed_beside, names_something
from tracetui.regression.judge.verdict import Difference
from tracetui.text.figures import quantities_in
from tracetui.text.identifiers import is_identifier
from tracetui.text.likeness import stem, words_of
from tracetui.text.searchable_text import SearchableText
from tracetui.text.sentences import sentences_of

_NAME_IN_CONTEXT = re.compile(r"(?:(\w+),? )?\b([A-ZА-ЯЁ][a-zа-яё]{2,}(?: [A-ZА-ЯЁ][a-zа-яё]+)*)\b(?=(?: (\w+ \w+))?)")
_CAPITALISED = re.compile(r"[A-ZА-ЯЁ][\w-]*")


def inventions(facts: list[Value], case: Case, run: Run) -> Iterator[Difference]:
    verified = [turn.answer for turn in case.reference]
    things = [*filter(None, map(words_in, facts)), *(f for f in facts if isinstance(f, str) and is_identifier(f))]
    starts = {thing: {word[:3] for word in words_of(thing)} for thing in things}
    for reply in run.replies:
        said = {word[:3] for word in reply.passage.words}
        near = [thing for thing in starts if starts[thing] <= said]  # a long dialogue has many
        for item in listed_beside(near, reply.step.text) if near else ():
            if not _is_supplied(item, reply, run):
                yield Difference("answer", phrase("difference.invented-item", item=item), reply.step.id)
    yield from _replaced_names(verified, run)
    yield from _turned_signs({abs(fact) for fact in facts if isinstance(fact, int | float)}, verified, run)


def _replaced_names(verified: list[str], run: Run) -> Iterator[Difference]:
    """A name of the verified answer may be left out, but another may not stand between the same words."""
    said = SearchableText([reply.step.text for reply in run.replies])
    is_said = cache(lambda name: has_form_of(name, said))
    # Many words have a capital. One that a call or a result has with its capital too is a name.
    values = scalars([[call.step.arguments, call.result] for call in run.calls])
    named = {stem(word) for value in values if isinstance(value, str) for word in _CAPITALISED.findall(value)}
    pairs = (pair for answer in verified for pair in _names_by_slot(answer))
    slots = {slot: name for slot, name in pairs if named.issuperset(map(stem, name.split()))}
    for reply in run.replies if slots else ():
        for slot, other in _names_by_slot(reply.step.text):
            name = slots.get(slot)
            if not name or has_form_of(name, reply.passage):
                continue
            is_made_up = not (is_said(name) or _is_supplied(other, reply, run))
            if is_made_up or _is_misreported(name, other, reply, run):
                yield Difference("answer", phrase("difference.other-name", name=other, expected=name), reply.step.id)


def _is_misreported(name: str, other: str, reply: Reply, run: Run) -> bool:
    """Whether the turn's actions were about the one name, and not about the other."""
    actions = [call for call in run.calls_in(reply.turn) if call.worked and run.kind(call) == "action"]
    passed = [call.step.arguments for call in actions]
    known = SearchableText([passed, [call.result for call in actions]])
    return has_form_of(name, SearchableText(passed)) and not has_form_of(other, known)


def _names_by_slot(text: str) -> Iterator[tuple[tuple[str, str], str]]:
    """A slot is the word before a name or, at the start of a sentence, the two after it."""
    for sentence in sentences_of(text):
        for before, name, after in _NAME_IN_CONTEXT.findall(sentence):
            if (before or after) and names_something(name):
                yield (before.lower(), "" if before else after), name


def _turned_signs(numbers: set[float], verified: list[str], run: Run) -> Iterator[Difference]:
    """A refund or a discount may be written with a minus, so the verified answer must not have put it so."""
    giving: dict[float, str] = defaultdict(str)
    for answer in verified:
        for number in numbers.intersection(quantities_in(answer)):
            giving[number] += f"{answer}\n"
    for reply in run.replies:
        text = reply.step.text
        for number in sorted(numbers.intersection(reply.passage.quantities)):
            way = direction_of(number, text)
            if (way and direction_of(number, giving[number]) not in (way, "")) or (
                is_below_zero(number, text)
                and not any(may_be_below_zero(number, answer) for answer in verified)
                and _is_positive(number, run)
            ):
                yield Difference("answer", phrase("difference.turned-sign", number=plain(number)), reply.step.id)


def _is_positive(number: float, run: Run) -> bool:
    results = SearchableText([call.result for call in run.calls]).text
    return number in positives_in(results) - negatives_in(results)


def _is_supplied(name: str, reply: Reply, run: Run) -> bool:
    sources = (source for source in run.sources.before(reply.step.id, name) if source.kind != "own")
    return bool(run.sources.supplier(reply.step.id, name)) or any(has_form_of(name, each.passage) for each in sources)
