"""The value is only a part of the cell, or the cell only a part of the value."""

import re
from collections.abc import Iterator
from itertools import islice

from tracetui.locale import phrase, sentences
from tracetui.model import RuleDoc, Severity
from tracetui.tables.causes.fix import Cost, Fix, match_fix
from tracetui.tables.causes.matches import Match
from tracetui.tables.causes.quoting import some_cells
from tracetui.tables.causes.values import customer_words
from tracetui.tables.suvvy_settings import Flag
from tracetui.text.likeness import Ignoring, fragment, has_word, stem
from tracetui.text.words import words as word_list

DOC = RuleDoc("sql-partial", Severity.ERROR)
_KEYWORD_ADVICE = phrase("sql-partial.key-word")
_NEGATIONS = word_list("NEGATIONS")
_EXAMINED = 200
_SHORTEST_STEM = 3


def fixes(match: Match) -> Iterator[Fix]:
    if match.column.is_numeric:
        return
    for level, cells in match.near_inside.items():
        if level <= Ignoring.SPACES:
            yield from _inside(match, level, cells)


def _inside(match: Match, level: Ignoring, cells: list[str]) -> Iterator[Fix]:
    whole = [cell for cell in cells[:_EXAMINED] if has_word(cell, fragment(cell, match.text, level))]
    is_small_number = match.text.isdecimal() and len(match.text) < 4
    if is_small_number and not whole and match.is_dead:
        whole = [cell for cell in cells[:_EXAMINED] if re.findall(r"\d+", cell) == [match.text]]
    if not whole and (len(match.text) < 3 or is_small_number or not match.is_dead):
        return
    # A search for '%1%' would find 10 and 21 as well.
    is_listed = is_small_number or (bool(whole) and match.is_listed)
    cells = whole + cells[_EXAMINED:] if is_listed else list(dict.fromkeys(whole[:1] + cells))
    is_pattern = match.is_like and len(match.parts) > 1
    message = phrase("sql-partial.position" if is_pattern else "sql-partial.whole", **match.facts(cells))
    flags: list[Flag] = ["partial"]
    if level == Ignoring.CASE and not match.ignores_case:
        flags.append("ignore_case")
        message = sentences(message, phrase("sql-partial.case-too"))
    elif level > Ignoring.CASE:
        message = sentences(message, phrase("sql-partial.spaces-too"))
    cost = (Cost.WHOLE_WORDS if whole else Cost.PART_OF_WORD) + (level > Ignoring.NOTHING)
    is_settable = match.obeys_settings and level <= Ignoring.CASE and not is_small_number
    switches = {(match.column.name, flag): True for flag in flags if is_settable}
    others = phrase("sql-partial.also-in", cells=some_cells(cells[1:], 3)) if len(cells) > 1 else None
    edits = match.respelled_as(cells, match.text, level, not is_listed)
    yield match_fix(DOC, match, cells, cost, message, others, edits=edits, switches=switches)


def guesses(match: Match) -> Iterator[Fix]:
    """The cell holds the same words in another order, or only some of them."""
    text, column = match.text.lower(), match.column
    words = re.findall(r"\w+", text)
    if len(words) < 2 or column.is_numeric or not any(map(str.isalpha, text)) or "%" in text:
        return
    keys = column.holding("")
    longest = max(words, key=len)
    scrambled = [c for c, key in keys.items() if longest in key and all(has_word(key, word) for word in words)]
    if scrambled:
        message = phrase("sql-partial.other-order", **match.facts(scrambled))
        edits = () if match.is_listed else match.searching_for(words)
        yield match_fix(DOC, match, scrambled, Cost.LOOSE_WORDS, message, advice=_KEYWORD_ADVICE, edits=edits)
    else:
        yield from _shortened(match, words, keys)
    shorter = [c for c, key in keys.items() if key in text and len(key) >= 4 and has_word(text, key)]
    shorter = shorter or _with_fewer_words(words, keys)
    shorter = [cell for cell in shorter if not _is_other_model(text, keys[cell])]
    for cell in sorted(shorter, key=len, reverse=True)[:2]:
        message = phrase("sql-partial.says-more", **match.facts([cell]))
        cost = Cost.LOOSE_WORDS + 1 if len(cell) * 2 > len(text) else Cost.GUESS
        yield match_fix(DOC, match, [cell], cost, message, advice=_KEYWORD_ADVICE)


def _is_other_model(text: str, cell: str) -> bool:
    """`iPhone 14 Pro`, `iPhone XS Max`, `Кровать 140х200` and `Кофе без кофеина` say more, and are other things."""
    rest = text.replace(cell, "", 1) if cell in text else ""
    last = cell.split()[-1]
    is_model = any(map(str.isdecimal, cell)) or len(last) <= 2
    is_denied = not _NEGATIONS.isdisjoint(set(text.split()) - set(cell.split()))
    return is_denied or any(map(str.isdecimal, rest)) or (is_model and not text.endswith(last))


def _with_fewer_words(words: list[str], keys: dict[str, str]) -> list[str]:
    """`Чайник Bosch` for `чайник электрический Bosch`. A number may not be left out: it tells models apart."""
    needed = {words[0], words[-1], *filter(lambda word: not word.isalpha(), words)}
    likely = ((c, set(re.findall(r"\w+", key))) for c, key in keys.items() if words[0] in key and words[-1] in key)
    return [cell for cell, own in islice(likely, _EXAMINED) if needed <= own < set(words) and len(own) * 2 > len(words)]


def _shortened(match: Match, words: list[str], keys: dict[str, str]) -> Iterator[Fix]:
    """`чайник электрический` for `Чайник электр.`."""
    stems = [stem(word) for word in words]
    openings = [each[:_SHORTEST_STEM] for each in stems]
    likely = (cell for cell, key in keys.items() if "." in key and all(opening in key for opening in openings))
    cells = [cell for cell in islice(likely, _EXAMINED) if all(_has_form(keys[cell], each) for each in stems)]
    if cells:
        cells.sort(key=len)
        message = phrase("sql-partial.other-endings", **match.facts(cells))
        yield match_fix(DOC, match, cells, Cost.LOOSE_WORDS + 1, message, advice=customer_words.DOC.text("advice"))


def _has_form(cell: str, wanted: str) -> bool:
    """A word that ends in a full stop is taken as shortened. Numbers must be the same."""
    return any(
        stem(word) == wanted
        or (bool(stop) and word.isalpha() and len(word) >= _SHORTEST_STEM and wanted.startswith(word))
        for word, stop in re.findall(r"(\w+)(\.?)", cell)
    )
