"""The query has the customer's words, and the cell has the same thing in the shop's."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from enum import IntEnum
from functools import lru_cache
from itertools import pairwise, takewhile

from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA
from sqlglot import exp

from tracetui.locale import Phrase, phrase, sentences
from tracetui.model import RuleDoc, Severity
from tracetui.tables.causes.fix import Cost, Fix, match_fix, missed
from tracetui.tables.causes.matches import Match, matches_in
from tracetui.tables.causes.quoting import shown
from tracetui.tables.causes.values.sounds import by_ear, has_other_vowel, is_latin, sounds_like, spoken
from tracetui.tables.load.cells import Cells
from tracetui.tables.sql.parsing import Edit
from tracetui.text.dates import read_date
from tracetui.text.likeness import LOOK_ALIKES, Ignoring, root
from tracetui.text.words import wording, words

DOC = RuleDoc("sql-wording", Severity.ERROR)
# The sign between the sides of 160х200 is no word.
_WORD = re.compile(r"\d+(?:[.,]\d+)?|(?!(?<=\d)[xх]\d)(?!(?<=\d )[xх] \d)[^\W\d_]+")
_LINKING = words("LINKING_WORDS")
_MEASURES = [names.split("/") for names in words("MEASURES")]
_SHOP_TALK = words("SHOP_TALK")
_PURPOSE = wording("PURPOSE_WORD", r"(?P<thing>[^%]+?) (?P<purpose>{} [^\d%]+)")
_NAME_OR_AMOUNT = re.compile(r'«[^»]*»|"[^"]*"|“[^”]*”|\d+(?:[.,]\d+)? ?[^\W\d_]*')
_MOST_WORDS = 12
_MOST_CELLS = 5000
_MOST_HEARD = 40


class _Likeness(IntEnum):
    SAME = 0
    FORM = 1
    SOUND = 2
    SLIP = 3


_WHY = {
    _Likeness.FORM: "sql-wording.form",
    _Likeness.SOUND: "sql-wording.sound",
    _Likeness.SLIP: "sql-wording.slip",
}


def guesses(match: Match) -> Iterator[Fix]:
    yield from _for_phrase(match, match.text)
    yield from _without_purpose(match)
    # An agent that searches for each word on its own makes one phrase of them all the same.
    parts = _anded_with(match)
    if len(parts) > 1 and next((each for each in parts if each.is_dead), match).condition is match.condition:
        merged: list[Edit] = [(each.condition, []) for each in parts if each.condition is not match.condition]
        for fix in _for_phrase(match, " ".join(each.text for each in parts)):
            yield replace(fix, edits=(*fix.edits, *merged), cost=Cost.LOOSE_WORDS + 2)


def _without_purpose(match: Match) -> Iterator[Fix]:
    """«Стеллаж «Куб» 8 секций» may be the «стеллаж для книг». A cell that says what kind it is may be another thing."""
    asked = _PURPOSE.fullmatch(match.text)
    if asked is None or match.column.is_numeric or not 0 < len(thing := _words(asked["thing"])) <= _MOST_WORDS:
        return
    vocabulary = _vocabulary(match.column)
    found = {word: _counterparts(word, vocabulary) for word in thing}
    if not _is_telling(thing) or not all(like and likeness <= _Likeness.FORM for likeness, like in found.values()):
        return
    wanted = {word: like for word, (_, like) in found.items()}
    known = set().union(*wanted.values())
    cells = _cells_with(wanted, match.column)
    if cells and all(known.issuperset(_words(_NAME_OR_AMOUNT.sub(" ", cell))) for cell in cells):
        message = missed(match, cells, phrase("sql-wording.purpose", purpose=shown(asked["purpose"])))
        fix = match_fix(DOC, match, cells, Cost.GUESS, message, edits=_search(match, cells, list(wanted.values())))
        yield replace(fix, finding=replace(fix.finding, severity=Severity.WARNING))


def _anded_with(match: Match) -> list[Match]:
    """The searches inside its column that must all succeed, itself among them."""
    whole = match.condition
    while isinstance(whole.parent, exp.And):
        whole = whole.parent
    if not isinstance(whole, exp.And) or not match.looks_inside:
        return []
    parts = (each for each in matches_in(whole, match.replay) if each.looks_inside and not each.is_negated)
    together = set(map(id, whole.flatten(unnest=False)))
    return [each for each in parts if id(each.condition) in together and each.subject == match.subject]


def _for_phrase(match: Match, text: str) -> Iterator[Fix]:
    """Every word must be found in the cell, and every number as it is: what differs there is another product."""
    written = _words(text)
    if match.column.is_numeric or not 0 < len(written) <= _MOST_WORDS or read_date(text):
        return
    vocabulary = _vocabulary(match.column)
    found = {word: _counterparts(word, vocabulary) for word in _rejoined(written, vocabulary)}
    # The last word links nothing, and a letter before a number is a model's: `vitamin A`, `A21`.
    linking = [a for a, b in pairwise(found) if a in _LINKING and (len(a) > 1 or b.isalpha())]
    extra = [word for word, (_, like) in found.items() if word in linking or (not like and _is_talk(word))]
    wanted = {word: found[word] for word in found if word not in extra}
    if not wanted or not all(like for _, like in wanted.values()) or not _is_telling(list(wanted)):
        return
    cells = _cells_with({word: like for word, (_, like) in wanted.items()}, match.column)
    if not cells:
        return
    worst = max(likeness for likeness, _ in wanted.values())
    left_out = [word for word in extra if word not in _words(cells[0])]
    why = [_why(word, likeness, like, cells[0]) for word, (likeness, like) in wanted.items() if likeness]
    why += [phrase("sql-wording.extra", words=list(map(shown, left_out)))] if left_out else []
    message = missed(match, cells, sentences(*why) if why else phrase("sql-wording.order"))
    add_synonyms = phrase("sql-wording.add-synonyms", column=match.column.name, written=shown(text))
    advice = add_synonyms if worst == _Likeness.SOUND else None
    cost = {_Likeness.SOUND: Cost.OTHER_COLUMN + 1, _Likeness.SLIP: Cost.MORE_EDITS + 1}.get(worst, Cost.ONE_EDIT + 1)
    if not why:
        cost = Cost.LOOSE_WORDS + 1
    elif worst <= _Likeness.FORM and match.looks_inside:
        cost = Cost.ONE_EDIT - 1
    edits = _search(match, cells, [like for _, like in wanted.values()])
    yield match_fix(DOC, match, cells, cost, message, advice=advice, edits=edits)


def _words(text: str) -> list[str]:
    return _WORD.findall(_plain(text))


def _plain(text: str) -> str:
    return re.sub("['’]", "", unicodedata.normalize("NFC", text).lower().replace("ё", "е"))


def _is_telling(wanted: list[str]) -> bool:
    """A word, or several parts: the sides of a size, a model's letter and its number."""
    return any(word.isalpha() and len(word) > 2 for word in wanted) or (len(wanted) > 1 and len("".join(wanted)) > 2)


@lru_cache(maxsize=8)
def _vocabulary(column: Cells) -> frozenset[str]:
    return frozenset(_words(" \0 ".join(set(" ".join(column.distinct).split()))))


def _rejoined(written: list[str], vocabulary: frozenset[str]) -> list[str]:
    """Words that the column writes as one are put together, and one that it writes as two is cut."""
    result: list[str] = []
    for word in written:
        cuts = [(word[:at], word[at:]) for at in range(2, len(word) - 1)] if word not in vocabulary else []
        halves = next((pair for pair in cuts if word.isalpha() and vocabulary.issuperset(pair)), None)
        if result and word.isalpha() and word not in vocabulary and result[-1] + word in vocabulary:
            result[-1] += word
        else:
            result += halves if halves and not _counterparts(word, vocabulary)[1] else [word]
    return result


def _is_talk(word: str) -> bool:
    return root(word) in map(root, _SHOP_TALK)


def _same_measure(word: str) -> set[str]:
    """`л` for `литров`."""
    fitting = (names for names in _MEASURES if any(word == n or (len(n) > 3 and _are_forms(word, n)) for n in names))
    return {name for names in fitting for name in names}


def _are_forms(a: str, b: str) -> bool:
    """The stemmer cuts some nouns as if they were verbs, so the words are also compared less their last vowels."""
    bare = (re.sub("(?<=...)(?:[аеиоуыьюяй]+|[ая]ми?|[ая]х|[ое][вм])$", "", word) for word in (a, b))
    return root(a) == root(b) or len(set(bare)) == 1


def _counterparts(word: str, vocabulary: frozenset[str]) -> tuple[_Likeness, set[str]]:
    """The column's words that are this one, and how far they are from it."""
    if not word.isalpha():
        return _Likeness.SAME, {word, word.replace(",", "."), word.replace(".", ",")} & vocabulary
    own = [each for each in vocabulary if each[0] == word[0]] if len(word) > 2 else []
    forms = {each for each in own if each[:3] == word[:3] and _are_forms(word, each)}
    forms |= _same_measure(word) & vocabulary
    if len(word) == 1 and word in vocabulary:  # The «с» of «с23» is not the preposition that other cells have.
        forms |= _heard(word, _foreign(word, vocabulary))
    if word in vocabulary or forms:
        return _Likeness.SAME if word in vocabulary else _Likeness.FORM, forms | ({word} & vocabulary)
    if heard := _heard(word, _foreign(word, vocabulary)):
        return _Likeness.SOUND, heard
    near = process.extract(word, vocabulary, scorer=OSA.distance, score_cutoff=3, limit=20) if len(word) > 4 else []
    slips = [(distance, each) for each, distance, _ in near if each.isalpha() and _is_slip(word, each)]
    return _Likeness.SLIP, {each for distance, each in slips if distance == slips[0][0]}


def _foreign(word: str, vocabulary: frozenset[str]) -> list[str]:
    return [each for each in vocabulary if is_latin(each) != is_latin(word) and each.isalpha()]


def _heard(word: str, foreign: list[str]) -> set[str]:
    """Of words in the other alphabet."""
    if len(word) <= 2:
        twins = {each for each in foreign if each.translate(LOOK_ALIKES) == word.translate(LOOK_ALIKES)}
        return twins or {each for each in foreign if len(each) <= len(word) and spoken(each) == spoken(word)}
    if len(foreign) > 10 * _MOST_HEARD:
        nearest = process.extract(word, foreign, scorer=fuzz.ratio, processor=by_ear, limit=_MOST_HEARD)
        foreign = [each for each, _, _ in nearest]
    if is_latin(word):
        return {each for each in foreign if sounds_like(word, each)}
    exact = {each for each in foreign if sounds_like(each, word)}
    # A brand is declined like any noun: «айфона», «тойоты».
    bare = re.sub("(?<=...)(?:[аеиуыюя]|[ое][вмй]|[ая]ми?|[ая]х)$", "", word)
    return exact or {each for each in foreign if any(sounds_like(each, bare + end) for end in ("", "а"))}


def _is_slip(written: str, word: str) -> bool:
    """A word with a prefix more is another word, and so is a short one with another letter."""
    if written.endswith(word) or word.endswith(written) or written.startswith(word):
        return False
    distance = min(OSA.distance(written, word), OSA.distance(root(written), root(word)))
    if not is_latin(written) and by_ear(root(written)) == by_ear(root(word)):
        return distance <= 2 and not has_other_vowel(written, word)
    return len(root(word)) > 5 and distance <= 1 and written[0] == word[0]


def _cells_with(wanted: dict[str, set[str]], column: Cells) -> list[str]:
    rarest = re.compile("|".join(map(re.escape, max(wanted.values(), key=lambda like: min(map(len, like))))))
    likely = [cell for cell in column.distinct if rarest.search(_plain(cell))][:_MOST_CELLS]
    return sorted((cell for cell in likely if _holds(_words(cell), wanted)), key=len)


def _holds(cell: list[str], wanted: dict[str, set[str]]) -> bool:
    """A number stays with the number or the letter before it: 200х160 is not 160х200, nor is A21 S21."""
    if any(like.isdisjoint(cell) for like in wanted.values()):
        return False
    pairs = list(pairwise(cell))
    bound = [(a, b) for a, b in pairwise(wanted) if not b.isalpha() and (len(a) == 1 or not a.isalpha())]
    return all(any(first in wanted[a] and second in wanted[b] for first, second in pairs) for a, b in bound)


def _why(word: str, likeness: _Likeness, like: set[str], cell: str) -> Phrase:
    return phrase(_WHY[likeness], written=shown(word), meant=shown(_spellings(cell, like)[0]))


def _spellings(cell: str, like: set[str]) -> list[str]:
    return [word for word in _WORD.findall(cell) if _plain(word) in like] or [min(like)]


def _opening(spellings: list[str]) -> str:
    return "".join(each[0] for each in takewhile(lambda each: len(set(each)) == 1, zip(*spellings, strict=False)))


def _search(match: Match, cells: list[str], wanted: list[set[str]]) -> tuple[Edit, ...]:
    """A search for the words as the cells spell them, if it finds these cells and no others. Else they are listed."""
    texts = [_opening([_spellings(cell, like)[0] for cell in cells]) for like in wanted]
    keys = match.column.respelled(Ignoring.CASE)
    for text in texts:
        keys = [key for key in keys if text.lower() in key]
    is_exact = all(texts) and len(keys) == len(cells) and not match.is_listed
    return match.searching_for(texts) if is_exact and (match.is_like or len(cells) > 1) else ()
