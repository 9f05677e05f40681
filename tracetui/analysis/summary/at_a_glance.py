"""What tells a dialogue from the others in a list: what it is about, whom it was with, and when."""

import re
from collections.abc import Iterator

from tracetui.analysis.turns import opens_turn
from tracetui.model import Dialogue, Value, one_line, walk
from tracetui.model.dialogue import TITLE_WIDTH
from tracetui.text.likeness import words_of
from tracetui.text.words import words

_SAYS_NOTHING = words("SMALL_TALK") | words("GRAMMAR_WORDS") | words("SMALL_WORDS")
_CLAUSE_END = re.compile(r"[.!?,]+\s+")
_LONGEST_GREETING = 60
_MOST_GREETINGS = 5

# Names of details, as the end of their path in lower-case letters. The most telling come first.
_PERSON = "(?:customer|client|contact|caller|sender|visitor|user)"
_CUSTOMER = (
    re.compile(rf"(?:(?!user){_PERSON}|channelvariables)(?:full|first|display)?name$"),
    re.compile(rf"{_PERSON}(?:(?:full|first|display)?name)?$"),
    re.compile(rf"{_PERSON}(?:id|number|phone)$|^(?:email|phone|phonenumber)$"),
)
_CHANNEL = (re.compile(r"channel(?:name|type)?$"), re.compile(r"^(?:platform|messenger)$"))
_LONGEST_NAME = 40


def topic_of(dialogue: Dialogue) -> str:
    """The first thing that the user said beyond a greeting."""
    said = (step.text for step in dialogue.steps if opens_turn(step))
    for _, message in zip(range(_MOST_GREETINGS), said, strict=False):
        text = message.strip()[: TITLE_WIDTH * 5]
        if not _is_small_talk(text):
            while (end := _CLAUSE_END.search(text, 0, _LONGEST_GREETING)) and _is_small_talk(text[: end.start()]):
                text = text[end.end() :]
            return one_line(text, TITLE_WIDTH)
    return dialogue.title


def customer_of(dialogue: Dialogue) -> str:
    authors = (step.author for step in dialogue.steps if opens_turn(step))
    return (
        _detail(dialogue, _CUSTOMER[:2]) or one_line(next(authors, ""), _LONGEST_NAME) or _detail(dialogue, _CUSTOMER)
    )


def channel_of(dialogue: Dialogue) -> str:
    return _detail(dialogue, _CHANNEL)


def period_of(dialogue: Dialogue) -> tuple[float, float] | None:
    """Its first and its last moment, if it has times."""
    moments = [moment for step in walk(dialogue.steps) for moment in (step.start, step.end) if moment is not None]
    return (min(moments), max(moments)) if moments else None


def _is_small_talk(text: str) -> bool:
    return _SAYS_NOTHING.issuperset(words_of(text))


def _detail(dialogue: Dialogue, names: tuple[re.Pattern[str], ...]) -> str:
    details = [(re.sub("[^a-z]", "", path.lower()), text) for path, text in _texts(dialogue.meta) if text != "user"]
    return next((one_line(text, _LONGEST_NAME) for name in names for path, text in details if name.search(path)), "")


def _texts(details: dict[str, Value], prefix: str = "") -> Iterator[tuple[str, str]]:
    for name, value in details.items():
        if isinstance(value, dict):
            yield from _texts(value, f"{prefix}{name}.")
        elif isinstance(value, str | int) and not isinstance(value, bool) and str(value).strip():
            yield f"{prefix}{name}", str(value)
