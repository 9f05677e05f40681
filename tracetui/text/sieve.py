"""Ruling out, in one quick pass, the patterns that cannot match a text.

`re` tries each word of a long list at each place, while RE2 reads a text once. But it lacks look-arounds, and its words
are in ASCII. So it gets a loosened copy of each pattern, which matches wherever the pattern does, and `re` decides.
"""

import re
from collections.abc import Sequence
from functools import cache, lru_cache, partial
from typing import Any

_TOKEN = re.compile(
    r"""(?P<one_of> \[\^?\]?(?:\\.|[^\]])*\] | \\[wdsWDS] | \\u.... | [.iI] )
    | (?P<edge> \\[AZbB] | [$^] )
    | (?P<look_around> \(\?<?[=!] )
    | (?P<group> \(\?(?:P<\w+>|>) )
    | (?P<back_reference> \\[1-9] )
    | (?: (?P<times>[*+?]) | \{(?=[\d,]+\})(?P<least>\d*)(?P<most>,\d*)?\} ) [+?]?
    | \(\?[-i]*[:)] | \\.""",
    re.VERBOSE,
)
_ASCII = bytes(range(128))
# Beyond ASCII, a class takes in each of these from its first member on: letters, punctuation.
_LOOSE = (range(0x80, 0x660), range(0x2000, 0x2070))
_IN_EVERY_CLASS = r"ıİ\x{660}-\x{1fff}\x{2070}-\x{10ffff}"
# RE2 writes a counted repeat out.
_MOST_COUNTED = 16
_PART_OF_A_WORD = re.compile(r"[\w\u0300-\u036f]")


class Sieve:
    """For patterns in the syntax of `re`, with no flag but `(?i)`."""

    def __init__(self, *patterns: str) -> None:
        self._patterns = patterns
        self._compiled: dict[bool, Any] = {}

    def __call__(self, text: str) -> Sequence[int]:
        """The positions of the patterns that may match."""
        data, is_plain = encoded(text)
        if is_plain not in self._compiled:
            self._compiled[is_plain] = self._compile(is_plain)
        return self._compiled[is_plain].Match(data) or ()

    def _compile(self, keeps_word_edges: bool) -> Any:
        import re2  # type: ignore[import-untyped]

        compiled = re2.Set.SearchSet()
        for pattern in self._patterns:
            compiled.Add(_TOKEN.sub(partial(_loosened, keeps_word_edges), pattern))
        compiled.Compile()
        return compiled


@lru_cache(maxsize=4)  # one text is asked many things in a row
def encoded(text: str) -> tuple[bytes, bool]:
    """In UTF-8, and whether it is plain: in ASCII but for a few signs, such as curly quotes, dashes and emoji."""
    data = text.encode(errors="surrogatepass")
    if len(data) == len(text) or len(data) > 1.5 * len(text):
        return data, len(data) == len(text)
    return data, not _PART_OF_A_WORD.search(data.translate(None, _ASCII).decode(errors="surrogatepass"))


def _loosened(keeps_word_edges: bool, token: re.Match[str]) -> str:
    if token["one_of"]:
        return _spelled_out(token[0])
    if token["edge"]:
        return token[0] if keeps_word_edges and token[0] == r"\b" else "(?:)"
    if token["look_around"] or token["group"]:
        return "(?:|" if token["look_around"] else "(?:"
    if token["back_reference"]:
        return "(?s:.*)"
    if token["least"] is not None:
        least, most = int(token["least"] or 0), (token["most"] or token["least"]).lstrip(",")
        return f"{{{min(least, _MOST_COUNTED)},{most if most and int(most) <= _MOST_COUNTED else ''}}}"
    return token["times"] or token[0]


@cache
def _spelled_out(one_of: str) -> str:
    if one_of in "iI":
        return f"[{one_of}ıİ]"  # one letter to `re`, when it ignores case
    members = [rf"\x{code:02x}" for code in _members(one_of, _ASCII)]
    members += [rf"\x{{{first:x}}}-\x{{{codes[-1]:x}}}" for codes in _LOOSE for first in _members(one_of, codes)[:1]]
    return f"[{''.join(members)}{_IN_EVERY_CLASS}]"


def _members(one_of: str, codes: Sequence[int]) -> list[int]:
    return list(map(ord, re.findall(one_of, "".join(map(chr, codes)))))
