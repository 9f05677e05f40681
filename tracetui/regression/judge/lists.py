"""Finding lists in an answer, by some of the things that they are known to hold."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby

from tracetui.regression.expectations.facts import affirms
from tracetui.text.identifiers import is_identifier
from tracetui.text.likeness import words_of
from tracetui.text.requests import particulars_of
from tracetui.text.sentences import sentences_of
from tracetui.text.statements import LONGEST_TEXT
from tracetui.text.words import either, numbered, says, wording, words

_WORD = r"[A-ZА-ЯЁ#][\w-]*"
_NAME = rf"{_WORD}(?: (?:(?:of|the) )*{_WORD}| \d\d?\b(?![:.,]\d))*"
_BULLET = re.compile(r"^( *(?:[-*•|–—]|\d+[.)])) +(.+?)( [-–—] |[:,|]| \(|\.? *$)(?!.*\n[-|: ]*---)", re.MULTILINE)
_BARE_NAME = re.compile(rf"^(?={_NAME}$)", re.MULTILINE)
_PROSE_LINE = re.compile(r"^(?![-*•|–—\s]|\d+[.)]).+", re.MULTILINE)
_JOINT = re.compile(rf",? {either('LIST_JOINER')} ")
_OPENING = wording("OPENING_WORD", r"^{} [^,:]+, ")
_ASIDE = re.compile(r" ?\([^()]*\)|[\"«»“”]")
_PAIRS = re.compile(r"(?:[^,;]+, [^,;]+; )+[^,;]+, [^,;]+")
_NO_NAMES = {*words("NO_NAMES"), *numbered("MONTHS", 1), *numbered("WEEKDAYS", 0)}


def listed_beside(things: list[str], text: str) -> list[str]:
    """The other items of each list that has some of these things, if they look like them: "USA" is not like "Olga"."""
    looks = {thing[:2].isupper() for thing in things}
    others = (item for item in _items(things, text[:LONGEST_TEXT]) if not _is_among(things, item))
    alike = (item for item in others if item[:2].isupper() in looks)
    return [item for item in alike if names_something(item) and not says("REMARK", item, "^{}$")]


def names_something(text: str) -> bool:
    return bool(particulars_of(" ".join(word for word in words_of(text) if word not in _NO_NAMES and len(word) > 1)))


def _items(things: list[str], text: str) -> Iterator[str]:
    for block in _PROSE_LINE.split(_BARE_NAME.sub("- ", text.replace("**", ""))):
        yield from _bullets_beside(things, block)
    for whole in sentences_of(_ASIDE.sub("", text)):
        sentence = _OPENING.sub("", whole)
        if _PAIRS.fullmatch(sentence):  # "Paris, France; Rome, Italy" has two items
            sentence = re.sub(", [^;]+", "", sentence)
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
    first = [name for name in re.findall(rf"(?<!\w){_NAME}", pieces[0]) if names_something(name)][-1:]
    if first and pieces[0].startswith(first[0]):  # the sentence's first word has a capital anyway
        first = [" ".join(first[0].split()[-max(len(thing.split()) for thing in things) :])]
    if first and not (pieces[0].endswith(first[0]) or _is_among(things, first[0])):
        first = []
    return [*first, *(match[0] if (match := re.match(_NAME, piece)) else "" for piece in pieces[1:])]


def _words_in(sentence: str, things: list[str]) -> list[str]:
    """With no capitals to go by, an item is as long as the known ones, and the one after "and" is the last."""
    start, *rest = _JOINT.split(sentence.rstrip(".!?"))
    first, *others = (piece.split() for piece in re.split("[,;] ", start))
    sizes = {len(thing.split()) for thing in things}
    items = [first[-min(sizes) :], *(piece if len(piece) in sizes else [] for piece in others)]
    return [" ".join(item).strip(",") for item in (*items, *(piece.split()[: min(sizes)] for piece in rest[:1]))]


def _is_among(things: list[str], item: str) -> bool:
    return names_something(item) and any(affirms(thing, item) for thing in things)
