"""What a text says about an outcome."""

import re

from tracetui.text.words import wording

# A verdict comes at the start; further on, the same words are more likely about something else.
_OPENING = 300

_NO_DATA = wording("NO_DATA", r"\b{}")
_ASKS = wording("ASKS_FOR_DETAIL", r"\b{}")
_TROUBLE = wording("TROUBLE", r"\b{}")
_SUCCESS = wording("SUCCESS", r"\b{}")
_COURTESY = wording("COURTESY", r"\b{}[^.!?\n]*")
_OWN_WORD = wording("OWN_WORDS", r"\b{}\b")
_FOREIGN = wording("NEIGHBOURS_LETTERS")
# In running text, at least one word in this many marks the language.
_WORDS_TO_A_MARK = 8


def is_understood(text: str) -> bool:
    """Whether the text is in a language that has word lists. In any other, a word's absence proves nothing."""
    opening = text[:_OPENING]
    marks = len(_OWN_WORD.findall(opening))
    return marks * _WORDS_TO_A_MARK > opening.count(" ") and not _FOREIGN.search(opening)


def says_no_data(text: str) -> bool:
    return bool(_NO_DATA.search(text, 0, _OPENING))


def asks_for_detail(text: str) -> bool:
    return bool(_ASKS.search(text, 0, _OPENING))


def admits_trouble(text: str) -> bool:
    return bool(_TROUBLE.search(_COURTESY.sub("", text)))


def claim_of_success(text: str) -> str:
    """The first sentence that says that something was done; empty if there is none."""
    return next((sentence for sentence in re.split(r"(?<=[.!?])\s|\n", text) if _SUCCESS.search(sentence)), "")
