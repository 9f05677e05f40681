"""Customers' names, addresses and dates of birth. They are no secrets, since cases need them, but reports hide them."""

import re
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from tracetui.model import Dialogue, Message, ToolCall, Value, walk
from tracetui.text.likeness import folded, stem
from tracetui.text.masking.fields import embedded_json, words_in
from tracetui.text.masking.secret import MASK
from tracetui.text.requests import is_yes
from tracetui.text.words import either, numbered, wording, words

_WORD = r"[^\W\d_]+"
_CAPITALISED = rf"[A-ZÀ-ÞĀ-ŽА-ЯЁ](?![A-ZА-Я]){_WORD}(?:['’-]{_WORD})?(?![\w@])"
_NAME = re.compile(rf"{_WORD}(?:[ .,'’-]+{_WORD}){{0,5}}\.?")
_INTRODUCTION = re.compile(rf"\b(?i:{either('GIVES_NAME')})[:,]? +({_WORD}(?: {_CAPITALISED}){{0,2}})")
_HINT_OF_NAME = re.compile(rf"\b(?i:{either('MAY_GIVE_NAME')}) +({_CAPITALISED}(?: {_CAPITALISED}){{0,2}})")
_NAME_IN_REPLY = re.compile(rf"^{_WORD}(?: {_WORD}){{0,2}}(?=[.!]?$|,| ?[+\d])|\b{_CAPITALISED}(?: {_CAPITALISED})+")
# Groups with digits, with at most a word between them: `6104 номер 556677`, `12 March 1985`, `March 12, 1985`.
_GROUP = r"[^\W\d]{0,3}\d+(?:[./-]?[^\W_])*"
_MONTH = rf"(?i:{'|'.join(numbered('MONTHS', 1))})\.? "
_DIGITS = rf"(?:{_MONTH})?{_GROUP}(?:,? (?:{_WORD} |№ ?)?\d(?:[./-]?[^\W_])*){{0,3}}"
_LEAD_IN = rf"(?:\W{{1,3}}(?i:{either('NUMBER_NAME')}|{either('SECRET_IS')}|{either('DETAIL_LEAD_IN')})\b){{0,4}}"
_STATED_DETAIL = re.compile(rf"\b(?i:{either('GIVES_DETAIL')}){_LEAD_IN}[ :№#—–-]+({_DIGITS})")
_DETAIL_IN_REPLY = re.compile(rf"^(?:[^\W\d]+\W{{1,3}}){{0,2}}?({_DIGITS})")
# In JSON a line break is written `\n`, right before the next word.
_WORD_IN_TEXT = re.compile(rf"(?:\\[nrt])?({_WORD})(…?)")
_JOINS = (" ", "_", ".", "-")
_SHORTEST_DETAIL = 6
_ZIP_CODE = re.compile(r"\d{5}")


class Personal(NamedTuple):
    kind: Literal["name", "detail"]
    text: str


def personal_in(dialogue: Dialogue) -> Iterator[Personal]:
    """What its fields say of a person, and what the user says of themselves."""
    yield from _in_fields(dialogue.meta)
    question = ""
    for step in walk(dialogue.steps):
        if isinstance(step, ToolCall):
            yield from _in_fields(step.arguments, step.name, is_personal=True)
            yield from _in_fields(step.result, step.name)
        elif isinstance(step, Message) and step.role == "user":
            yield from _in_message(step, question)
        elif isinstance(step, Message):
            question = step.text if step.role != "system" else ""


class Names:
    """Each word of a name is masked in any grammatical form, but `brown` and `will` by themselves are no names."""

    def __init__(self, names: Iterable[str]) -> None:
        parts = (part for name in names if _NAME.fullmatch(name) for part in re.findall(_WORD, name))
        self._spellings = {part for part in parts if len(part) > 1 and not _is_ordinary(part)}
        self._keys = set(map(_key, self._spellings))

    def masked(self, text: str) -> str:
        found = [word for word in _WORD_IN_TEXT.finditer(text) if self._is_part(*word.groups())] if self._keys else []
        runs: list[list[re.Match[str]]] = []
        for word in found:
            if runs and text[runs[-1][-1].end() : word.start(1)] in _JOINS:
                runs[-1].append(word)
            else:
                runs.append([word])
        pieces, done = [], 0
        for run in runs:
            first = run[0][1]
            is_capitalised = first.istitle() or (first[0].isupper() and len(first) > 3)  # MIA is an airport
            if len(run) > 1 or is_capitalised or first in self._spellings:
                pieces += [text[done : run[0].start(1)], MASK]
                done = run[-1].end(1)
        return "".join(pieces) + text[done:]

    def _is_part(self, word: str, ellipsis: str) -> bool:
        is_cut = bool(ellipsis) and len(word) > 2 and any(each.startswith(word) for each in self._spellings)
        return is_cut or _key(word) in self._keys


def _key(word: str) -> str:
    """«Павел» loses its vowel in «Павлу»."""
    return re.sub("е(?=[влц]$)", "", stem(folded(word)))


def _is_ordinary(word: str) -> bool:
    """`Guest` or `Yes`, where a name was expected."""
    is_small = word.lower() in words("SMALL_TALK") or (word.islower() and word in words("GRAMMAR_WORDS"))
    return is_small or bool(wording("PERSON").fullmatch(word))


def _in_message(message: Message, question: str) -> Iterator[Personal]:
    text = message.text.strip()
    names = [message.author, *_INTRODUCTION.findall(text), *_HINT_OF_NAME.findall(text)]
    if len(names) == 1 and wording("ASKS_NAME").search(question):
        names += filter(_may_be_name, _NAME_IN_REPLY.findall(text))
    yield from (Personal("name", name) for name in names)
    yield from (Personal("detail", found[0]) for found in re.finditer(either("STREET_ADDRESS"), text))
    details = _STATED_DETAIL.findall(text)
    details += _DETAIL_IN_REPLY.findall(text) if wording("GIVES_DETAIL", r"\b{}").search(question) else []
    # An agent may repeat only the number, without the series.
    details += [group for detail in details for group in re.findall(_GROUP, detail)]
    yield from (Personal("detail", detail) for detail in details if len(detail) >= _SHORTEST_DETAIL)


def _may_be_name(reply: str) -> bool:
    is_even = len({word[0].isupper() for word in reply.split()}) == 1  # unlike "One moment"
    return is_even and not is_yes(reply) and words("GRAMMAR_WORDS").isdisjoint(reply.lower().split())


def _in_fields(value: Value, owner: str = "", *, is_personal: bool = False) -> Iterator[Personal]:
    """`owner` is the field or the tool that holds it. An address is a shop's as likely as not, unless `is_personal`."""
    value = embedded_json(value) or value
    if isinstance(value, list | tuple):
        for item in value:
            yield from _in_fields(item, owner, is_personal=is_personal)
    if not isinstance(value, dict):
        return
    fields = [(words_in(str(name)), item) for name, item in value.items()]
    is_person = bool(wording("PERSONS_RECORD", r"\b{}").search(words_in(owner)))
    has_contact = any(wording("CONTACT_NAME").search(name) for name, _ in fields)
    is_personal |= is_person or any(wording("PERSON", r"^{}\b").search(name) for name, _ in fields)
    is_personal |= any(wording("NAME_FIELD").fullmatch(name) for name, _ in fields)
    for name, item in fields:
        yield from _in_fields(item, name, is_personal=is_personal)
        for text in (each.strip() for each in (item if isinstance(item, list) else [item]) if isinstance(each, str)):
            if _names_person(name, text, is_person or has_contact):
                yield Personal("name", text)
            elif (len(text) >= _SHORTEST_DETAIL or _ZIP_CODE.fullmatch(text)) and _is_detail(name, is_personal):
                yield Personal("detail", text)


def _names_person(field: str, text: str, is_of_person: bool) -> bool:
    if wording("NAME_FIELD").fullmatch(field) or (is_of_person and wording("BARE_NAME").fullmatch(field)):
        return True
    # A `client` may also be "current" or "web".
    return text[:1].isupper() and bool(wording("PERSON", "{}s?").fullmatch(field))


def _is_detail(field: str, is_personal: bool) -> bool:
    return bool(wording("PRIVATE_FIELD").search(field) or (is_personal and wording("ADDRESS_FIELD").fullmatch(field)))
