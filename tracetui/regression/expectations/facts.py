"""Whether a text conveys a fact."""

import re

from tracetui.locale import Phrase, phrase
from tracetui.model import Value, as_text
from tracetui.regression.casefile.matchers import (
    IN_TEXT,
    YES_TO,
    Returned,
    describe,
    is_near,
    matcher_in,
    question_in,
    shown,
    words_in,
)
from tracetui.regression.expectations.run import Reply, Run, fields_in, identifiers_in_texts
from tracetui.regression.expectations.signs import may_be_below_zero
from tracetui.regression.expectations.yes_or_no import answer_to
from tracetui.text.dates import as_days
from tracetui.text.identifiers import is_identifier
from tracetui.text.likeness import folded, key_of, stem, words_of
from tracetui.text.mentions import mentions
from tracetui.text.patterns import UserPattern
from tracetui.text.searchable_text import SearchableText
from tracetui.text.words import wording, words

SENTENCE_END = re.compile(r"(?<=\w{3}[.!?])\s|(?<=\d[.!?])\s|\n")

_NEGATIONS = words("NEGATIONS")
_CLAUSE_END = re.compile(r"[,;:!?()—]")
_ENDING = wording("LATIN_ENDING", "(?<=\\w{4}){}$")
_NEGATION_REACH = 3
_LONGEST_ENDING = 3
_SHORTEST_STEM, _SHORTEST_ROOT = 3, 5


def conveys(passage: SearchableText, fact: Value, returned: Returned) -> bool:
    match matcher_in(fact):
        case "pattern":
            return bool(UserPattern(fact["pattern"]).search(passage.text))
        case "one_of":
            return any(conveys(passage, option, returned) for option in fact["one_of"])
        case "near":
            return any(is_near(number, fact["near"], fact["tolerance"]) for number in passage.quantities)
        case "from":
            values = (value for value in returned(fact["from"]) if not isinstance(value, dict | list))
            return any(conveys(passage, value, returned) for value in values)
    if wanted := words_in(fact):
        return any(affirms(sentence, wanted) for sentence in SENTENCE_END.split(passage.text))
    is_negative = isinstance(fact, int | float) and fact < 0
    return mentions(passage, fact) and (not is_negative or may_be_below_zero(-fact, passage.text))


def is_told(fact: Value, replies: list[Reply], run: Run) -> bool:
    if question := question_in(fact):
        answered = answer_to(question, replies, run)
        return answered is not None and answered[0].is_yes == (YES_TO in fact)
    return any(conveys(reply.passage, fact, run.returned) for reply in reversed(replies))


def affirms(sentence: str, wanted: str) -> bool:
    """Whether the sentence has these words, in any form and order, and does not deny them."""
    parts = words_of(wanted)
    if not all(part[:_SHORTEST_STEM] in folded(sentence) for part in parts):  # far quicker than what follows
        return False
    is_denial = not _NEGATIONS.isdisjoint(parts)
    said = [
        word
        for clause in map(words_of, _CLAUSE_END.split(sentence))
        for place, word in enumerate(clause)
        if is_denial or _NEGATIONS.isdisjoint(clause[max(0, place - _NEGATION_REACH) : place])
    ]
    if wanted.istitle() and len(parts) > 1 and min(map(len, parts)) > 2:
        # "Anna Ivanova and Olga Petrova" has no Anna Petrova.
        reach = len(parts) + 1
        return any(_has_all(wanted, said[start : start + reach]) for start in range(len(said)))
    return _has_all(wanted, said)


def has_form_of(wanted: str, passage: SearchableText) -> bool:
    """Whether it has each of these words somewhere, in any form."""
    return all(
        any(_is_form_of(part, word) for word in set(passage.words) if word[:2] == part[:2]) for part in words_of(wanted)
    )


def _has_all(wanted: str, said: list[str]) -> bool:
    previous = -1
    for part in words_of(wanted):
        # The "I" of "Album I" is no pronoun, so it must follow its word.
        start = previous + 1 if len(part) <= 2 else 0
        previous = next((place for place in range(start, len(said)) if _is_form_of(part, said[place])), -1)
        if previous < 0:
            return False
    return previous >= 0


def describe_fact(fact: Value, returned: Returned) -> Phrase | str:
    if matcher_in(fact) == "from" and (values := returned(fact["from"])):
        return phrase("expected.value-from", value=shown(values[0]), source=describe(fact))
    return describe(fact)


def created_by(value: Value, step: str, run: Run) -> Value:
    """`{from: tool.field}` if an action made this identifier, which will be another one next time; else None."""
    if run.first_to_act in ("", step) or not isinstance(value, str | int) or as_days(str(value)):
        return None
    value = value.lstrip("#№") if isinstance(value, str) else value
    earlier = {each.call.name for each in run.sources.before(step, as_text(value).strip()) if each.call}
    if not any(run.guess(name).kind == "action" for name in earlier):  # far quicker than finding its source
        return None
    source = run.sources.supplier(step, value)
    if not (source and source.call and run.guess(source.call.name).kind == "action"):
        return None
    result = source.call.result
    # What stands in a list is a row that the action merely showed.
    for name, held in fields_in(result, in_lists=False):
        is_it = not isinstance(held, dict | list) and key_of(as_text(held)) == key_of(as_text(value))
        if is_it and "." not in name and (isinstance(value, str) or is_identifier(held, name)):
            return {"from": f"{source.call.name}.{name}"}
    is_in_text = any(key_of(word) == key_of(as_text(value)) for word in identifiers_in_texts(result))
    return {"from": f"{source.call.name}.{IN_TEXT}"} if is_in_text else None


def unique(values: list[Value]) -> list[Value]:
    return list({as_text(value): value for value in values}.values())


def plain(number: float) -> int | float:
    return int(number) if number.is_integer() else number


def _is_form_of(word: str, other: str) -> bool:
    """ "Delivered" and "delivery" are one word, and so are «Казань» and «Казани»; "Daniel" and "Daniela" are two."""
    if stem(word) == stem(other):
        return True
    root = max(len(word), len(other)) - _LONGEST_ENDING
    if not (word.isalpha() and root >= _SHORTEST_ROOT and word[:root] == other[:root]):
        return False
    return not word.isascii() or _ENDING.sub("", word) == _ENDING.sub("", other)
