"""The value is a misspelling of a cell."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import NamedTuple

from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

from tracetui.locale import Phrase, phrase, sentences
from tracetui.model import Finding, RuleDoc, Severity
from tracetui.tables.causes.fix import Cost, Fix, match_fix, missed, with_evidence
from tracetui.tables.causes.matches import Match
from tracetui.tables.causes.quoting import shown
from tracetui.tables.causes.values import customer_words
from tracetui.tables.causes.values.sounds import by_ear, has_other_vowel, is_latin
from tracetui.text.dates import read_date
from tracetui.text.likeness import Ignoring, fragment, has_word, respell, stem

DOC = RuleDoc("sql-typo", Severity.ERROR)
_ALPHABETS = {"LATIN": "sql-typo.latin", "CYRILLIC": "sql-typo.cyrillic"}
_DASHES = {"-": "sql-typo.hyphen", "–": "sql-typo.en-dash", "—": "sql-typo.em-dash", "−": "sql-typo.minus"}
_LATIN_KEYS, _CYRILLIC_KEYS = "qwertyuiop[]asdfghjkl;'zxcvbnm,.`", "йцукенгшщзхъфывапролджэячсмитьбюё"
_OTHER_LAYOUT = str.maketrans(_LATIN_KEYS + _CYRILLIC_KEYS, _CYRILLIC_KEYS + _LATIN_KEYS)
_CODE = re.compile(r"(?!.*\d[xх×*]\d)\S+", re.IGNORECASE)
_NUMBER = re.compile(r"\d+(?:[.,]\d\d?(?![.,]?\d))?")
_LETTERS = re.compile(r"[^\W\d_]+")
_DOUBT = phrase("sql-typo.doubt")
_SHORT_WORD = 5
_MOST_RIVALS = 3
_LONGEST = 200


class _Near(NamedTuple):
    distance: int
    meant: str
    """A cell, or some words of one."""
    cells: list[str]


def fixes(match: Match) -> Iterator[Fix]:
    """Spellings that differ only to a computer."""
    if match.column.is_numeric:
        return
    for level, cost in ((Ignoring.LOOK_ALIKES, Cost.LOOK_ALIKE), (Ignoring.PUNCTUATION, Cost.PUNCTUATION)):
        for ladder, is_inside, extra in ((match.near, match.looks_inside, 0), (match.near_inside, True, 8)):
            cells = [cell for cell in ladder.get(level, ()) if not _has_lost_point(match.text, cell)]
            if not cells:
                continue
            meant = fragment(cells[0], match.text, level) if is_inside or match.is_like else cells[0]
            if (extra or (is_inside and level == Ignoring.PUNCTUATION)) and not has_word(cells[0], meant):
                continue
            detail = _look_alike(match.text, meant) if level == Ignoring.LOOK_ALIKES else phrase("sql-typo.punctuation")
            yield _fix(match, cells, cost + extra, meant, is_inside, detail, phrase("sql-typo.spell-plainly"))


def guesses(match: Match) -> Iterator[Fix]:
    """Spellings a few keystrokes away."""
    text, column = match.text, match.column
    if len(text) > _LONGEST or "%" in text or read_date(text) or not (allowed := _allowed_edits(text)):
        return
    for near in _plausible(_whole_cells(match, allowed), text, are_codes=column.is_unique or column.is_numeric):
        yield _edited(match, near, is_inside=match.looks_inside)
    if column.is_numeric:
        return
    yield from _in_other_layout(match)
    for near in _plausible(_words_of_cells(match, allowed), text, are_codes=False):
        yield _edited(match, near, is_inside=True, extra_cost=1 if match.looks_inside else 4)


def _in_other_layout(match: Match) -> Iterator[Fix]:
    text, column = match.text.lower(), match.column
    if text.isascii() == "".join(column.sample).isascii() or not any(map(str.isalpha, text)):
        return
    retyped = text.translate(_OTHER_LAYOUT)
    if cells := list(column.holding(retyped)):
        meant = fragment(cells[0], retyped, Ignoring.CASE)
        yield _fix(match, cells, Cost.ONE_EDIT, meant, True, phrase("sql-typo.layout"))


def _allowed_edits(text: str) -> int:
    """Short values and numbers have many neighbours that are no misspellings of them."""
    length = len(respell(text, Ignoring.PUNCTUATION))
    if not any(map(str.isalpha, text)):
        return int(length >= 6)
    if sum(map(str.isdecimal, text)) * 3 >= length:
        return int(length >= 4)
    return (length >= 4) + (length >= 8) + (length >= 16)


def _whole_cells(match: Match, allowed: int) -> list[_Near]:
    column, level = match.column, Ignoring.PUNCTUATION
    near = process.extract(
        respell(match.text, level), column.respelled(level), scorer=OSA.distance, score_cutoff=allowed, limit=20
    )
    return [_Near(distance, column.distinct[at], [column.distinct[at]]) for _, distance, at in near if distance]


def _words_of_cells(match: Match, allowed: int) -> list[_Near]:
    column, level = match.column, Ignoring.PUNCTUATION
    wanted, size = respell(match.text, level), len(re.findall(r"\w+", match.text))
    # With few edits, one of a few more pieces of the text must be intact. That is quick to look for.
    step = max(len(wanted) // (allowed + 1), 2)
    pieces = re.compile(
        "|".join(re.escape(wanted[start : start + step]) for start in range(0, len(wanted) - step + 1, step))
    )
    keys = {i: key for i, key in enumerate(column.respelled(level)) if len(key) > len(wanted) and pieces.search(key)}
    spellings: dict[str, int] = {}
    for _, _, index in process.extract(wanted, keys, scorer=fuzz.partial_ratio, score_cutoff=65, limit=30):
        cell = column.distinct[index]
        words = list(re.finditer(r"\w+", cell))
        for first, last in zip(words, words[size - 1 :], strict=False):
            part = cell[first.start() : last.end()]
            if part != cell and 0 < (distance := OSA.distance(wanted, respell(part, level))) <= allowed:
                spellings[part] = distance
    nearest = sorted(spellings, key=spellings.__getitem__)[: _MOST_RIVALS + 1]
    return [_Near(spellings[part], part, list(column.holding(part, Ignoring.NOTHING))) for part in nearest]


def _plausible(near: list[_Near], text: str, are_codes: bool) -> list[_Near]:
    """A code among many just as near is simply another code, and so is the same name with another number."""
    near = [each for each in near if not _is_renumbered(text, each.meant, are_codes)]
    near = [each for each in near if not _has_lost_point(text, each.meant) and not _has_other_mark(text, each.meant)]
    near = [each for each in near if not any(map(_is_other_word, text.lower().split(), each.meant.lower().split()))]
    rivals = sum(each.distance == near[0].distance for each in near)
    return [] if rivals > _MOST_RIVALS and any(map(str.isdecimal, text)) else near[:_MOST_RIVALS]


def _is_renumbered(text: str, cell: str, are_codes: bool) -> bool:
    """`iPhone 15` and `iPhone 14`, `140х200` and `160х200`. Only in a code, such as `5590FV`, may a digit be a slip."""
    ours, theirs = (re.sub(r"\D", "", each) for each in (text, cell))
    if ours and ours == theirs:  # `iPhone 14 Pro` is no slip for `iPhone 14`, nor `Galaxy A21` for `Galaxy S21`.
        return not _CODE.fullmatch(text) and _model_marks(text) != _model_marks(cell)
    is_short = max(len(ours), len(theirs)) <= 2
    return ours != theirs and not (are_codes and _CODE.fullmatch(text) and _CODE.fullmatch(cell) and not is_short)


def _has_lost_point(text: str, cell: str) -> bool:
    """`15 л` and `1,5 л`."""
    ours, theirs = ({number.replace(",", ".") for number in _NUMBER.findall(each)} for each in (text, cell))
    return not {each.replace(".", "") for each in ours - theirs}.isdisjoint(
        each.replace(".", "") for each in theirs - ours
    )


def _has_other_mark(text: str, cell: str) -> bool:
    """Beside a name, a short word is a size, a unit or a model: `XL` and `XXL`, `мг` and `г`, `Pro` and `Air`."""
    ours, theirs = ([respell(word, Ignoring.LOOK_ALIKES) for word in _LETTERS.findall(each)] for each in (text, cell))
    gone, come = [word for word in ours if word not in theirs], [word for word in theirs if word not in ours]
    changed = [(a, b) for a, b in zip_longest(gone, come, fillvalue="") if sorted(a) != sorted(b)]  # A swap is a slip.
    pairs = [(a, b) for a, b in changed if max(len(a), len(b)) < _SHORT_WORD]
    if any(set(a) == set(b) and len(set(a)) <= 2 and len(a) != len(b) and b.upper() in cell for a, b in pairs):
        return True
    is_far = any(OSA.distance(a, b) > 1 for a, b in pairs)
    return " " in text.strip() and (is_far or any(0 < len(word) <= 2 for pair in changed for word in pair))


def _is_other_word(written: str, word: str) -> bool:
    """Russian words lie close together: «стол» and «стул», «детская» and «женская». A slip sounds much the same."""
    if is_latin(word) or not word.isalpha() or len(written) != len(word) or sorted(written) == sorted(word):
        return False
    if by_ear(written) == by_ear(word):
        return has_other_vowel(written, word)
    return OSA.distance(stem(written), stem(word)) > (len(word) > _SHORT_WORD) + (len(word) > 9)


def _model_marks(text: str) -> tuple[int, str]:
    """What marks a model: how many words follow its number, and a lone letter before that."""
    letter = re.search(r"\b([^\W\d])\d", text)
    return len(re.split(r"\d", text)[-1].split()), respell(letter[1], Ignoring.LOOK_ALIKES) if letter else ""


def _edited(match: Match, near: _Near, is_inside: bool, extra_cost: int = 0) -> Fix:
    distance, meant, cells = near
    cost = extra_cost + (Cost.ONE_EDIT if distance == 1 else Cost.MORE_EDITS)
    if stem(match.text) == stem(meant) and " " not in match.text:  # «Москве» for «Москва» is nobody's slip.
        detail = phrase("sql-typo.other-form", meant=shown(meant))
        fix = _fix(match, cells, cost, meant, is_inside, detail, customer_words.DOC.text("advice"))
        return replace(fix, finding=replace(fix.finding, mistyped=None))
    key = "sql-typo.apart" if meant == cells[0] else "sql-typo.apart-from"
    fix = _fix(match, cells, cost, meant, is_inside, phrase(key, meant=shown(meant), count=distance))
    return replace(fix, finding=with_evidence(fix.finding, _DOUBT))


def _fix(
    match: Match, cells: list[str], cost: int, meant: str, is_inside: bool, why: Phrase, advice: Phrase | None = None
) -> Fix:
    edits = match.respelled_as(cells, meant, Ignoring.CASE, is_inside)
    fix = match_fix(DOC, match, cells, cost, missed(match, cells, why), advice=advice, edits=edits)
    return replace(fix, finding=replace(fix.finding, mistyped=(match.text, meant)))


def _look_alike(written: str, meant: str) -> Phrase:
    ours, theirs = (unicodedata.normalize("NFC", "".join(text.lower().split())) for text in (written, meant))
    pair = next(((a, b) for a, b in zip(ours, theirs, strict=False) if a != b), None)
    if pair is None:
        return phrase("sql-typo.look-alike")
    return phrase("sql-typo.character", ours=_character(*pair), theirs=_character(*reversed(pair)))


def _character(character: str, rival: str) -> Phrase | str:
    alphabet, rival_alphabet = (unicodedata.name(each, "?").split()[0] for each in (character, rival))
    if not character.isalpha() or alphabet not in _ALPHABETS:
        return phrase(_DASHES[character]) if character in _DASHES else f"'{character}' (U+{ord(character):04X})"
    return f"'{character}'" if alphabet == rival_alphabet else phrase(_ALPHABETS[alphabet], character=character)


def with_origin(found: Finding, said: Sequence[str]) -> Finding:
    """Says who made the typo, if it is one, going by what the customer said before the call."""
    if found.mistyped is None:
        return found
    (written, meant), text, advice = found.mistyped, "\n".join(said).lower(), found.advice
    if not said:
        origin = phrase("sql-typo.by-unknown")
    elif has_word(text, written.lower().strip()):
        origin = phrase("sql-typo.by-customer", written=shown(written))
    elif has_word(text, meant.lower()):
        origin, advice = phrase("sql-typo.by-agent", meant=shown(meant)), phrase("sql-typo.copy-exactly")
        found = replace(found, evidence=tuple(fact for fact in found.evidence if fact != _DOUBT))
    else:
        origin = phrase("sql-typo.not-by-customer", written=shown(written))
    return replace(found, message=sentences(found.message, origin), advice=advice, mistyped=None)
