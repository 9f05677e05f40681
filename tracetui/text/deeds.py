"""What a reply says has been done or is being done, and what a user asks to have done."""

import re
from collections.abc import Collection, Iterator
from functools import lru_cache
from itertools import chain
from typing import Literal, NamedTuple

from tracetui.text.sentences import is_stated, promises, sentences_of, statements
from tracetui.text.statements import without_courtesies
from tracetui.text.words import sayings, says

_KINDS = ("CANCELLING", "BOOKING", "CHANGING", "REFUNDING", "SENDING", "BLOCKING", "PAYING")
# The look-ahead spares trying a long list at the end of each word.
_WHOLE_WORD = r"\b(?=\w\w){}\b"
_LEAD = 60
_LIST_ITEM = re.compile(r"[-•]|\d+[.)]")


class Claim(NamedTuple):
    sentence: str
    kinds: frozenset[str]
    """Empty for a word that fits any deed, such as "processed"."""
    form: Literal["doer", "change", "state", "promise"]
    """ "I have moved it", "it has been moved", "it is moved" or "I will move it now"."""
    word: str = ""
    """The one that names the deed, unless it is a promise."""


@lru_cache(maxsize=1024)
def kinds_of_deed(text: str) -> frozenset[str]:
    """The kinds that the text has a word for: a verb, a request, or a tool's name."""
    return frozenset(kind for kind in _KINDS if says(kind, text))


def claims_in(text: str, own_verbs: Collection[str] = (), listed: str = "DONE") -> Iterator[Claim]:
    """`own_verbs` are the stems of further words that count as deeds, such as those in the tools' names."""
    lowered = text.lower()
    own = tuple(stem for stem in own_verbs if stem in lowered)
    for sentence in sentences_of(text) if own or says(listed, text, _WHOLE_WORD) else ():
        others = (
            [verb for verb in sayings("PAST_FORM", sentence, _WHOLE_WORD) if verb[0].startswith(own)] if own else []
        )
        for verb in (*sayings(listed, sentence, _WHOLE_WORD), *others):
            # A list of states is more often a list of conditions.
            if (claim := _claim(sentence, verb)) and not (claim.form == "state" and _LIST_ITEM.match(sentence)):
                yield claim
    for sentence in promises("ABOUT_TO", text):
        if promise := says("ABOUT_TO", sentence):
            yield Claim(sentence, kinds_of_deed(promise.group()), "promise")


def says_all_done(text: str, *, is_own_deed: bool = False) -> str:
    """The sentence that reports success without saying of what; empty if there is none."""
    names = ("ALL_DONE",) if is_own_deed else ("ALL_DONE", "ALL_WELL")
    return next((sentence for name in names for sentence, _ in statements(name, text)), "")


def announced_handoff(text: str, request: str = "") -> str:
    """The sentence that says that the conversation has been, or is being, passed on; empty if there is none."""
    if not says("STAFF", text):
        return ""
    # "Someone will call you" is a handoff only in reply to a request for one.
    coming = ("WILL_JOIN", *["WILL_FOLLOW_UP"] * bool(request_for_person(request)))
    awaited = (sentence for name in coming for sentence, _ in statements(name, text))
    announcements = chain(
        (sentence for sentence, _ in statements("HANDING_OVER", text)),
        (sentence for sentence in awaited if not says("SUPPOSING", without_courtesies(sentence))),
        promises("WILL_HAND_OVER", text),
    )
    return next((sentence for sentence in announcements if says("STAFF", sentence)), "")


def request_for_person(text: str) -> str:
    """The sentence in which a user asks for one, on no condition; empty if there is none."""
    for sentence in sentences_of(text) if says("STAFF", text) else ():
        match = says("WANTS_HUMAN", sentence, r"(?:\b|^){}")
        if (
            match
            and not says("SUPPOSING", sentence)
            and not says("NEGATION", sentence[: match.start()].rpartition(",")[2])
        ):
            return sentence
    return ""


def _claim(sentence: str, verb: re.Match[str]) -> Claim | None:
    forms: tuple[Literal["doer", "change", "state"], ...] = ("doer", "change", "state")
    for form in forms:
        for lead in sayings(form.upper(), sentence[: verb.end() + _LEAD], r"(?:\b|^){}"):
            if lead.end() == verb.start() and is_stated(sentence, verb.start()) and not says("NO_NEW_DEED", sentence):
                return Claim(sentence, kinds_of_deed(verb.group()), form, verb.group())
    return None
