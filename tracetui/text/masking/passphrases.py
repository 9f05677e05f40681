"""Telling a passphrase ("my password is open the door") from a remark about one ("my password is not working")."""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import Literal, NamedTuple

from tracetui.text.masking.secret import Found
from tracetui.text.words import wording, words

_LONGEST = 24
_WORD = re.compile(r"(?:(?<=\w) )?(\w++(?:[-'’]\w+)*+)(?!@|[.:/]\S)")
_SMALL = words("GRAMMAR_WORDS") | words("LITTLE_WORDS")


class _Word(NamedTuple):
    kind: Literal["small", "state", "talk", "plain"]
    """A state is said of a password ("expired"), and talk goes with that ("again"). A plain word is any other."""
    end: int


def is_ordinary_word(word: str) -> bool:
    """Whether it tells of a password ("expired", "required") rather than being one."""
    return bool(wording("PASSWORD_STATE").fullmatch(word)) and not re.search(r"\d", word)


def passphrase_at(text: str, start: int, *, is_announced: bool) -> Iterator[Found]:
    """`is_announced` by a plain "my password is". Without that, it takes more to tell."""
    row = _row_at(text, start)
    opening = list(takewhile(lambda word: word.kind == "plain", row))
    is_question = bool(row) and text.startswith("?", row[-1].end)
    if _is_passphrase(row, is_announced) and (is_announced or not is_question):
        yield Found(start, row[-1].end, "password")
    # A remark may follow it without a comma.
    elif len(opening) >= 3 or (
        is_announced and opening and wording("AFTER_PASSWORD", r" {}\b").match(text, opening[-1].end)
    ):
        yield Found(start, opening[-1].end, "password")


def _row_at(text: str, at: int) -> list[_Word]:
    """The words up to the end of the clause. None if the first has a digit: that is a password by itself."""
    row: list[_Word] = []
    while len(row) < _LONGEST and (match := _WORD.match(text, at)):
        if not row and len(match[1]) > 3 and re.search(r"\d", match[1]):
            break
        if wording("AFTER_PASSPHRASE", r" {}\b").match(text, at) and any(word.kind != "small" for word in row):
            break
        row.append(_Word(_kind_of(match[1].lower().replace("’", "'")), at := match.end()))
    return row


def _kind_of(word: str) -> Literal["small", "state", "talk", "plain"]:
    if word.isdecimal() or word in _SMALL or (word.partition("'")[0] in _SMALL and not word.endswith("n't")):
        return "small"
    if wording("NEGATION").fullmatch(word) or wording("PASSWORD_TALK").fullmatch(word):
        return "talk"
    if is_ordinary_word(word):
        return "state"
    return "talk" if wording("ONGOING").fullmatch(word) else "plain"


def _is_passphrase(row: list[_Word], is_announced: bool) -> bool:
    """Its plain words are weighed against those of a remark. In doubt, what was announced is masked."""
    kinds = [word.kind for word in row]
    plain, remark = kinds.count("plain"), kinds.count("state") + kinds.count("talk")
    # A remark opens with a state. In "correct horse", the same word describes the next.
    first = next((at for at, kind in enumerate(kinds) if kind in ("state", "plain")), 0)
    remark += 2 * (kinds[first : first + 1] == ["state"] and kinds[first + 1 : first + 2] != ["plain"])
    return plain >= max(1, remark) if is_announced else len(row) >= 3 and plain > max(1, 2 * remark)
