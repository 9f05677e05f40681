"""What an answer adds to the right facts, or gives in their place: a list item, a name or a minus."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby

from tracetui.locale import phrase
from tracetui.model import Value, scalars
from tracetui.regression.casefile.case import Case
from tracetui.regression.casefile.matchers import words_in
from tracetui.regression.expectations.facts import affirms, has_form_of, plain
from tracetui.regression.expectations.run import Reply, Run
from tracetui.regression.expectations.signs import is_below_zero, may_be_below_zero, negatives_in, positives_in
from tracetui.regression.judge.verdict import Difference
from tracetui.text.identifiers import is_identifier
from tracetui.text.likeness import stem, words_of
from tracetui.text.requests import particulars_of
from tracetui.text.searchable_text import SearchableText
from tracetui.text.sentences import sentences_of
from tracetui.text.statements import LONGEST_TEXT
from tracetui.text.words import either, numbered, words

_WORD = r"[A-ZА-ЯЁ#][\w-]*"
_NAME = rf"{_WORD}(?: (?:(?:of|the) )*{_WORD}| \d\d?\b(?![:.,]\d))*"
_NAME_IN_CONTEXT = re.compile(r"(?:(\w+),? )?\b([A-ZА-ЯЁ][a-zа-яё]{2,}(?: [A-ZА-ЯЁ][a-zа-яё]+)*)\b(?=(?: (\w+ \w+))?)")
_CAPITALISED = re.compile(_WORD)
_BULLET = re.compile(r"^( *(?:[-*•|]|\d+[.)])) +(.+?)( [-–—] |[:,|]| \(|\.? *$)(?!.*\n[-|: ]*---)", re.MULTILINE)
_PROSE_LINE = re.compile(r"^(?![-*•|\s]|\d+[.)]).+", re.MULTILINE)
_JOINT = re.compile(rf",? {either('AND_OR')} ")
_ASIDE = re.compile(r" ?\([^()]*\)|[\"«»“”]")
_NO_NAMES = {*words("NO_NAMES"), *numbered("MONTHS", 1), *numbered("WEEKDAYS", 0)}


def inventions(facts: list[Value], case: Case, run: Run) -> Iterator[Difference]:
    verified = "\n".join(turn.answer for turn in case.reference)
    things = [*filter(None, map(words_in, facts)), *(f for f in facts if isinstance(f, str) and is_identifier(f))]
    starts = {thing: {word[:3] for word in words_of(thing)} for thing in things}
    for reply in run.replies:
        said = {word[:3] for word in reply.passage.words}
        near = [thing for thing in starts if starts[thing] <= said]  # a long dialogue has many
        for item in _listed_beside(near, reply.step.text[:LONGEST_TEXT]) if near else ():
            if _names_something(item) and not _is_supplied(item, reply, run):
                yield Difference("answer", phrase("difference.invented-item", item=item), reply.step.id)
    yield from _replaced_names(verified, run)
    yield from _turned_signs({fact for fact in facts if isinstance(fact, int | float)}, verified, run)


def _listed_beside(things: list[str], text: str) -> Iterator[str]:
    """The items of each list that has some of these things, if they look like them."""
    for block in _PROSE_LINE.split(text.replace("**", "")):
        yield from _bullets_beside(things, block)
    for sentence in sentences_of(_ASIDE.sub("", text)):
        pieces = re.split("[,;] ", _JOINT.sub(", ", sentence))
        # One name and a comma make no list: "Paris, France".
        yield from _beside(things, _names_in(pieces, things), fewest=1 if _JOINT.search(sentence) else 2)
        yield from _beside(things, _words_in(sentence, things), fewest=2)


def _bullets_beside(things: list[str], block: str) -> Iterator[str]:
    by_shape: dict[tuple[str, str, bool], list[str]] = defaultdict(list)
    for mark, label, end in _BULLET.findall(block):
        by_shape[re.sub(r"\d", "", mark), end.strip(". "), is_identifier(label)].append(label)
    for (_, end, _), labels in by_shape.items():
        sizes = [len(label.split()) for label in labels if _is_among(things, label)]
        # Before a colon may stand the name of a detail: "Price: $20".
        if len(sizes) > (end == ":"):
            yield from (label for label in labels if len(label.split()) <= max(sizes) or re.fullmatch(_NAME, label))


def _beside(things: list[str], items: list[str], fewest: int) -> Iterator[str]:
    """An empty item ends a list."""
    for _, group in groupby(items, key=bool):
        listed = [item for item in group if item]
        yield from listed if sum(_is_among(things, item) for item in listed) >= fewest else ()


def _names_in(pieces: list[str], things: list[str]) -> list[str]:
    """Words lead up to the first name, and details may follow any."""
    first = [name for name in re.findall(rf"(?<!\w){_NAME}", pieces[0]) if _names_something(name)][-1:]
    if first and pieces[0].startswith(first[0]):  # the sentence's first word has a capital anyway
        first = [" ".join(first[0].split()[-max(len(thing.split()) for thing in things) :])]
    return [*first, *(match[0] if (match := re.match(_NAME, piece)) else "" for piece in pieces[1:])]


def _words_in(sentence: str, things: list[str]) -> list[str]:
    """With no capitals to go by, an item is as long as the known ones, and the one after "and" is the last."""
    start, *rest = _JOINT.split(sentence.rstrip(".!?"))
    first, *others = (piece.split() for piece in re.split("[,;] ", start))
    sizes = {len(thing.split()) for thing in things}
    items = [first[-min(sizes) :], *(piece if len(piece) in sizes else [] for piece in others)]
    return [" ".join(item).strip(",") for item in (*items, *(piece.split()[: min(sizes)] for piece in rest[:1]))]


def _is_among(things: list[str], item: str) -> bool:
    return _names_something(item) and any(affirms(thing, item) for thing in things)


def _replaced_names(verified: str, run: Run) -> Iterator[Difference]:
    """A name of the verified answer may be left out, but another may not stand between the same words."""
    said = SearchableText([reply.step.text for reply in run.replies])
    # Many words have a capital. One that a call or a result has with its capital too is a name.
    values = scalars([[call.step.arguments, call.result] for call in run.calls])
    named = {stem(word) for value in values if isinstance(value, str) for word in _CAPITALISED.findall(value)}
    slots = {slot: name for slot, name in _names_by_slot(verified) if named.issuperset(map(stem, name.split()))}
    for reply in run.replies if slots else ():
        for slot, other in _names_by_slot(reply.step.text):
            name = slots.get(slot)
            if not name or has_form_of(name, reply.passage):
                continue
            is_made_up = not (has_form_of(name, said) or _is_supplied(other, reply, run))
            if is_made_up or _is_misreported(name, other, reply, run):
                yield Difference("answer", phrase("difference.other-name", name=other, expected=name), reply.step.id)


def _is_misreported(name: str, other: str, reply: Reply, run: Run) -> bool:
    """Whether the turn's actions were about the one name, and not about the other."""
    actions = [call for call in run.calls_in(reply.turn) if call.worked and run.kind(call) == "action"]
    passed = [call.step.arguments for call in actions]
    return has_form_of(name, SearchableText(passed)) and not has_form_of(
        other, SearchableText([passed, [call.result for call in actions]])
    )


def _names_by_slot(text: str) -> Iterator[tuple[tuple[str, str], str]]:
    """A slot is the word before a name or, at the start of a sentence, the two after it."""
    for sentence in sentences_of(text):
        for before, name, after in _NAME_IN_CONTEXT.findall(sentence):
            if (before or after) and _names_something(name):
                yield (before.lower(), "" if before else after), name


def _turned_signs(numbers: set[float], verified: str, run: Run) -> Iterator[Difference]:
    """A refund or a discount may be written with a minus, so the verified answer must not have put it so."""
    for reply in run.replies:
        for number in sorted(numbers.intersection(reply.passage.quantities)):
            if is_below_zero(number, reply.step.text) and not may_be_below_zero(number, verified):
                results = SearchableText([call.result for call in run.calls]).text
                if number in positives_in(results) - negatives_in(results):
                    yield Difference("answer", phrase("difference.turned-sign", number=plain(number)), reply.step.id)


def _names_something(text: str) -> bool:
    return bool(particulars_of(" ".join(word for word in words_of(text) if word not in _NO_NAMES and len(word) > 1)))


def _is_supplied(name: str, reply: Reply, run: Run) -> bool:
    sources = (source for source in run.sources.before(reply.step.id, name) if source.kind != "own")
    return bool(run.sources.supplier(reply.step.id, name)) or any(has_form_of(name, each.passage) for each in sources)
