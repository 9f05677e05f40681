"""Finding secrets that are already known, however they are written and wherever they are cut off."""

import json
import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from urllib.parse import quote

from tracetui.text.masking.said import as_digits
from tracetui.text.masking.secret import Found, Kind
from tracetui.text.masking.shapes import DIGIT_RUN
from tracetui.text.words import wording

_SHORTEST = 3
# Shorter secrets, and words, occur by chance inside other words and numbers.
_UNMISTAKABLE = 12
_LONGEST_CUT = 400
_GOES_ON_BEFORE = re.compile(r"(?:[^\W_](?<!\\[nrt])(?<!%[\dA-F]{2})|\d\.(?=\d))")
_GOES_ON_AFTER = re.compile(r"[^\W_]|(?<=\d)\.\d")
_ELLIPSIS = re.compile(r"…|\.\.\.")


class KnownSecrets:
    """Indexed by their first characters, so that the time to search a text does not grow with their number."""

    def __init__(self, secrets: Mapping[str, Kind]) -> None:
        self._kinds = {spelling: kind for secret, kind in secrets.items() for spelling in _spellings(secret, kind)}
        self._lengths: dict[str, set[int]] = {}
        for spelling in self._kinds:
            self._lengths.setdefault(spelling[:_SHORTEST], set()).add(len(spelling))
        self._forwards = sorted(self._kinds)
        self._backwards = sorted(spelling[::-1] for spelling in self._kinds)

    def find(self, text: str) -> Iterator[Found]:
        if not self._kinds:
            return
        for start in range(len(text)):
            for length in self._lengths.get(text[start : start + _SHORTEST], ()):
                secret, end = text[start : start + length], min(start + length, len(text))
                if (kind := self._kinds.get(secret)) and (_is_unmistakable(secret) or _is_bare(text, start, end)):
                    yield Found(start, end, kind)
        for run in re.finditer(DIGIT_RUN, text):
            if (kind := self._kinds.get(as_digits(run[0]))) and _is_bare(text, *run.span()):
                yield Found(*run.span(), kind)
        yield from (Found(start, end, "key") for start, end in _cut_off(text, self._forwards))
        for start, end in _cut_off(text[::-1], self._backwards):
            if not re.fullmatch(r"\d{4}", text[len(text) - end : len(text) - start]):  # "…1111" names a card
                yield Found(len(text) - end, len(text) - start, "key")


def _spellings(secret: str, kind: Kind) -> set[str]:
    spellings = {secret, secret.lower(), json.dumps(secret)[1:-1], json.dumps(secret, ensure_ascii=False)[1:-1]}
    spellings.add(quote(secret, safe="", errors="replace"))
    if kind == "account" or (kind == "code" and not re.search(r"\d[^\W\d]|[^\W\d]\d", secret)):
        spellings.add(re.sub(r"\W", "", secret) if kind == "account" else as_digits(secret))
    return {spelling for spelling in spellings if len(spelling) >= _SHORTEST}


def _is_unmistakable(secret: str) -> bool:
    return len(secret) >= _UNMISTAKABLE and not secret.isalpha()


def _is_bare(text: str, start: int, end: int) -> bool:
    is_whole = _starts_word(text, start) and not _GOES_ON_AFTER.match(text, end)
    return is_whole and not _is_amount(text, start, end)


def _is_amount(text: str, start: int, end: int) -> bool:
    """A price may equal a short code. To mask it would spoil the finding, and give the code away."""
    if not may_be_amount(text[start:end]):
        return False
    from tracetui.text.numbers import CURRENCY_SIGNS  # the readers import this module, and need none of that one

    before = rf"""(?:(?<!\d)(?<!\d )[{CURRENCY_SIGNS}] ?|(?<![^\W_]){{}}[\\"'*]*[:=]?[ \\"'*]{{0,4}})$"""
    return bool(
        wording("AMOUNT_LABEL", before).search(text, max(0, start - 30), start)
        or wording("CURRENCY", rf" ?(?:[{CURRENCY_SIGNS}%]|{{}})(?! ?\d)").match(text, end)
    )


def may_be_amount(text: str) -> bool:
    return bool(re.fullmatch(r"[1-9]\d{2,5}", text))


def _starts_word(text: str, start: int) -> bool:
    before = (_GOES_ON_BEFORE.match(text, start - back) for back in (1, 2) if start >= back)
    return not text[start].isalnum() or not any(match and match.end() == start for match in before)


def _cut_off(text: str, secrets: Sequence[str]) -> Iterator[tuple[int, int]]:
    """The start of one of the sorted secrets, just before an ellipsis."""
    earliest = 0
    for ellipsis in _ELLIPSIS.finditer(text):
        end = ellipsis.start()
        for start in range(max(earliest, end - _LONGEST_CUT), end - _SHORTEST + 1):
            index = bisect_left(secrets, text[start:end])
            if index < len(secrets) and secrets[index].startswith(text[start:end]) and _starts_word(text, start):
                yield start, end
                break
        earliest = ellipsis.end()
