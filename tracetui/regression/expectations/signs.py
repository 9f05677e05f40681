"""Whether prose gives a number as below zero."""

from tracetui.text.figures import quantities_in
from tracetui.text.numbers import CURRENCY_SIGNS, GROUP_SPACES
from tracetui.text.searchable_text import CLOSE_READING
from tracetui.text.sentences import clauses_of, sentences_of, statements
from tracetui.text.words import says, wording

# Not the hyphen of a code, a range or a list item.
_NEGATIVE = wording(
    "MINUS", rf"(?:(?<![\w.)%-])(?<!\d )[-−]|\b{{}} )[{CURRENCY_SIGNS}]?(\d+(?:[.,]\d+|[{GROUP_SPACES}]\d\d\d)*)"
)


def negatives_in(text: str) -> set[float]:
    """The sizes of the numbers that have a minus."""
    return {size for numeral in _NEGATIVE.findall(text[:CLOSE_READING]) for size in quantities_in(numeral)[:1]}


def positives_in(text: str) -> set[float]:
    return set(quantities_in(_NEGATIVE.sub(" ", text[:CLOSE_READING])))


def is_below_zero(size: float, text: str) -> bool:
    """Plainly so, wherever the text gives it: "-5" or "5 degrees below zero"."""
    sentences = [sentence for sentence in sentences_of(text) if size in quantities_in(sentence)]
    return bool(sentences) and all(
        size not in positives_in(s) or any(statements("BELOW_ZERO", s, r"\b{}")) for s in sentences
    )


def direction_of(size: float, text: str) -> str:
    """`up` or `down` if the text says that something changed by this much in just that way; else empty."""
    clauses = [each for s in sentences_of(text) for each in clauses_of(s) if size in quantities_in(each)]
    ways = [
        way for way, name in (("up", "RISE"), ("down", "FALL")) if any(says(name, each, r"\b{}\b") for each in clauses)
    ]
    return ways[0] if len(ways) == 1 else ""


def may_be_below_zero(size: float, text: str) -> bool:
    """Words may carry the sign: a balance of -120 is in "You owe $120"."""
    is_worded = any(any(statements(name, text, r"\b{}")) for name in ("MINUS", "BELOW_ZERO", "FALL", "DECREASE"))
    return is_worded or size in negatives_in(text.replace("–", "-"))
