"""A text prepared for finding values in it, however they are spelled."""

import json
import re
from bisect import bisect_left
from functools import cached_property, lru_cache
from itertools import accumulate

from tracetui.model import Value
from tracetui.text.dates import Day, days_in
from tracetui.text.dictation import written_out
from tracetui.text.figures import amounts_in, numbers_in, quantities_in
from tracetui.text.identifiers import LONGEST
from tracetui.text.likeness import LOOK_ALIKES, key_of, words_of
from tracetui.text.sieve import encoded

# Exact matches are sought in the whole text; other spellings and near misses only in this much of it.
CLOSE_READING = 200_000

_TOKEN = re.compile(r"\w[\w.@+-]*")
_ESCAPE = re.compile(r"\\[nrt\\]")
_as_json = json.JSONEncoder(ensure_ascii=False, default=str, skipkeys=True, check_circular=False).encode


class SearchableText:
    """Everything is worked out on first use, since most texts are asked little."""

    def __init__(self, content: Value) -> None:
        self._content = content
        if isinstance(content, str):
            self.text = content

    @cached_property
    def text(self) -> str:
        text = _as_json(self._content)
        return _ESCAPE.sub(" ", text) if "\\" in text else text

    @cached_property
    def words(self) -> list[str]:
        return words_of(self.text)

    @cached_property
    def key(self) -> str:
        return key_of(self.text) if encoded(self.text)[1] else "".join(self.words)

    @cached_property
    def numbers(self) -> set[float]:
        return numbers_in(self.text)

    @cached_property
    def quantities(self) -> list[float]:
        return quantities_in(self.text[:CLOSE_READING])

    @cached_property
    def amounts(self) -> list[float]:
        return amounts_in(self.text[:CLOSE_READING])

    @cached_property
    def days(self) -> set[Day]:
        return days_in(self.text[:CLOSE_READING])

    @cached_property
    def dictated(self) -> "SearchableText":
        """The same with spoken letters and numbers as characters, and Cyrillic look-alikes as Latin."""
        return SearchableText(" ".join(written_out(words_of(self.text[:CLOSE_READING]))).translate(LOOK_ALIKES))

    @cached_property
    def tokens(self) -> dict[str, str]:
        """What might be identifiers, as written, by key."""
        found = (token.rstrip(".-") for token in dict.fromkeys(_TOKEN.findall(self.text, 0, CLOSE_READING)))
        return {key_of(token): token for token in found if len(token) <= LONGEST and not _is_plain_word(token)}

    @cached_property
    def _word_ends(self) -> list[int]:
        return [0, *accumulate(map(len, self.words))]

    def holds(self, key: str) -> bool:
        """Whether whole words spell the key: `590fv` is in "590-FV" but not in "5590FV"."""
        start = self.key.find(key)
        while start >= 0:
            if self._is_edge(start, key.isdigit()) and self._is_edge(start + len(key), key.isdigit()):
                return True
            start = self.key.find(key, start + 1)
        return False

    def _is_edge(self, offset: int, of_number: bool) -> bool:
        if self._word_ends[bisect_left(self._word_ends, offset)] == offset:
            return True
        return of_number and not self.key[offset - 1 : offset + 1].isdigit()


@lru_cache(maxsize=16)
def shared_text(text: str) -> SearchableText:
    """For a prompt, which thousands of dialogues may have in common."""
    return SearchableText(text)


def _is_plain_word(token: str) -> bool:
    return token.isalpha() and not token.isupper()
