"""What a text says about an outcome."""

from tracetui.text.words import sayings, says, wording

# A verdict comes at the start; further on, the same words are more likely about something else.
_OPENING = 300
LONGEST_TEXT = 5000

_OWN_WORD = wording("OWN_WORDS", r"(?<![\w@./-]){}(?![\w@])")
_FOREIGN = wording("NEIGHBOURS_LETTERS")
# In running text, at least one word in this many marks the language.
_WORDS_TO_A_MARK = 12


def is_understood(text: str) -> bool:
    """Whether the text is in a language that has word lists. In any other, a word's absence proves nothing."""
    opening = text[:_OPENING]
    marks = len(_OWN_WORD.findall(opening))
    return marks * _WORDS_TO_A_MARK > opening.count(" ") and not _FOREIGN.search(opening)


def says_no_data(text: str) -> bool:
    return bool(says("NO_DATA", text[:_OPENING]))


def asks_for_detail(text: str) -> bool:
    return bool(says("ASKS_FOR_DETAIL", text[:_OPENING]))


def denies(text: str) -> bool:
    """Whether it says that something was not found, or is not to be had."""
    return bool(says("NO_DATA", text) or says("DENIAL", text))


def apologises(text: str) -> bool:
    """Whether it says outright that something went wrong."""
    return bool(says("APOLOGY", without_courtesies(text)))


def admits_trouble(text: str) -> bool:
    """Whether it so much as hints that all is not well."""
    text = without_courtesies(text)
    return any(says(name, text) for name in ("APOLOGY", "NEGATION", "SETBACK"))


def without_courtesies(text: str, listed: str = "COURTESY") -> str:
    text = text[:LONGEST_TEXT]
    for match in reversed([*sayings(listed, text)]):
        text = text[: match.start()] + text[match.end() :]
    return text
