"""Ruling out, in one quick pass, the patterns that cannot match a text.

`re` tries each word of a long list at each place, while RE2 reads a text once. But it lacks look-arounds, and its words
are in ASCII. So it gets a loosened copy of each pattern, which matches wherever the pattern does, and `re` decides.
"""

import re
from collections.abc import Sequence
from functools import cache, partial
from typing import Any

_TOKEN = re.compile(
    r"(?P<one_of>\[\^?\]?(?:\\.|[^\]])*\]|\\[wdsWDS]|\\u....|[.iI])|(?P<edge>\\[AZbB]|[$^])|(?P<around>\(\?<?[=!])"
    r"|(?P<group>\(\?(?:P<\w+>|>))|\(\?[-i]*[:)]|(?:(?P<times>[*+?])|\{(?P<least>\d+)(?P<most>,\d*)?\})[+?]?|\\."
)
_ASCII = bytes(range(128))
# Up to the first digit of another script. What comes after it is taken to be in every class.
_SAMPLED = "".join(map(chr, range(0x660)))
# RE2 writes a counted repeat out.
_MOST_COUNTED = 16
_WORD_CHARACTER = re.compile(r"\w")


class Sieve:
    """For patterns without back-references or comments."""

    def __init__(self, *patterns: str) -> None:
        self._patterns = patterns
        self._compiled: dict[bool, Any] = {}

    def __call__(self, text: str) -> Sequence[int]:
        """The positions of the patterns that may match."""
        data = text.encode(errors="surrogatepass")
        is_plain = len(data) == len(text) or not _has_other_letters(data)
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


def _has_other_letters(data: bytes) -> bool:
    """Curly quotes, dashes and emoji are common in English, and end a word for RE2 as well."""
    return bool(_WORD_CHARACTER.search(data.translate(None, _ASCII).decode(errors="surrogatepass")))


def _loosened(keeps_word_edges: bool, token: re.Match[str]) -> str:
    if token["one_of"]:
        return _spelled_out(token[0])
    if token["edge"]:
        return token[0] if keeps_word_edges and token[0] == r"\b" else "(?:)"
    if token["around"] or token["group"]:
        return "(?:|" if token["around"] else "(?:"
    if token["least"]:
        least, most = int(token["least"]), (token["most"] or token["least"]).lstrip(",")
        return f"{{{min(least, _MOST_COUNTED)},{most if most and int(most) <= _MOST_COUNTED else ''}}}"
    return token["times"] or token[0]


@cache
def _spelled_out(one_of: str) -> str:
    """Its members in ASCII, and everything from its first other member on."""
    if one_of in "iI":
        return f"[{one_of}ıİ]"  # one letter to `re`, when it ignores case
    codes = [*map(ord, re.findall(one_of, _SAMPLED)), len(_SAMPLED)]
    members = "".join(rf"\x{code:02x}" for code in codes if code < len(_ASCII))
    return rf"[{members}ıİ\x{{{next(code for code in codes if code >= len(_ASCII)):x}}}-\x{{10ffff}}]"
