"""Whether an agent answered a question with a yes or a no, in whatever words."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from tracetui.analysis.consent import REQUEST
from tracetui.regression.expectations.run import Reply, Run
from tracetui.regression.expectations.same_request import likeness
from tracetui.text.likeness import words_of
from tracetui.text.requests import greetings, is_small_talk, particulars_of, stems_of
from tracetui.text.sentences import clauses_of, sentences_of
from tracetui.text.statements import admits_trouble, asks_for_detail, denies, is_understood, without_courtesies
from tracetui.text.words import says, wording

# An agent often asks who the user is before it answers.
MOST_TURNS_TO_ANSWER = 4

# A longer message asks more than its question, and a longer reply goes on to other things.
_MOST_SENTENCES_TO_ASK, _MOST_SENTENCES_TO_ANSWER = 2, 4

_BESIDE_THE_POINT = ("SUPPOSING", "ALTERNATIVE", "LOOKED", "ASKS_LEAVE")
_WHOLE_WORD = r"\b{}\b"
# "No." and "Sorry, no, it is sold out", but not "No fee applies".
_ON_ITS_OWN = r"^\W*(?:(?:\w+ )?\w+, )?{}(?:\W*$|\s*[,;:—–]| - )"
# "It is included at no cost" denies nothing that was asked.
_WITH_NO = wording("WITH_NO", r" {}(?: \w+){1,2}\W*$")


class Stance(NamedTuple):
    is_yes: bool
    is_plain: bool
    """Otherwise it only leans that way: a no can hardly be given without a hint of trouble, and a yes can."""


def closed_question(message: str) -> str:
    """The one thing that a message asks, if a yes or a no may answer it; else the empty string."""
    sentences = [sentence for sentence in sentences_of(message) if not is_small_talk(sentence)]
    asked = [sentence for sentence in sentences if sentence.endswith("?")] or sentences
    if len(asked) != 1 or len(sentences) > _MOST_SENTENCES_TO_ASK or says("OPEN_QUESTION", asked[0], _WHOLE_WORD):
        return ""
    # To "Isn't it ready?" a yes can mean either.
    return "" if says("NEGATION", without_courtesies(asked[0], "ASKS_TO_CHECK")) else asked[0]


def answer_to(question: str, replies: Sequence[Reply], run: Run) -> tuple[Stance, Reply] | None:
    """From the turn that asks it, or else the first request. None if no reply follows."""
    turns = range(greetings(run.input) + 1, len(run.input) + 1)
    asked = max(turns, key=lambda turn: likeness(question, run.said_in(turn)), default=1)
    own = closed_question(run.said_in(asked)) or question
    # "Yes" answers "Can you check?", and "Is it sold out?", in another sense than "Is it in stock?".
    is_direct = not says("ASKS_TO_CHECK", own) and _asks_if_gone(own) == _asks_if_gone(question)
    found = None
    in_reach = (reply for reply in replies if 0 <= reply.turn - asked < MOST_TURNS_TO_ANSWER)
    for turn, group in groupby(in_reach, key=lambda reply: reply.turn):
        # Earlier messages of a turn tell of the search, and the last may be mere manners.
        said = [(without_courtesies(without_courtesies(each.step.text), "SYMPATHY"), each) for each in group]
        text, reply = next((each for each in reversed(said) if not is_small_talk(each[0])), said[-1])
        stance = _stance(text, without_courtesies(question, "ASKS_TO_CHECK"), is_direct=is_direct)
        is_put_off = asks_for_detail(text) and not run.calls_in(turn)
        found = Stance(stance.is_yes, stance.is_plain and not is_put_off), reply
        if found[0].is_plain or not REQUEST.search(text):
            break
    return found


def _stance(text: str, question: str, *, is_direct: bool) -> Stance:
    stated = [sentence for sentence in sentences_of(text) if not sentence.endswith("?")]
    opening = stated[:_MOST_SENTENCES_TO_ANSWER]
    for sentence in opening if is_direct else ():
        if (is_yes := bool(says("YES_WORD", sentence, _ON_ITS_OWN))) or says("NO_WORD", sentence, _ON_ITS_OWN):
            return Stance(is_yes, is_plain=True)
    clauses = [_WITH_NO.sub("", clause) for sentence in opening for clause in clauses_of(sentence)]
    if signs := list(_signs(clauses, question)):
        # A first "it is sold out" stands. One that names a part of the question gives way to one that names more.
        _, is_yes = max(signs, key=lambda sign: sign[0]) if signs[0][0] else signs[0]
        is_known = is_understood(question) or is_understood(text)
        return Stance(is_yes, is_plain=is_known and all(other == is_yes for _, other in signs))
    # To "Is my card blocked?" the bad news is the yes.
    is_yes = _is_bad_news(" ".join(stated)) == bool(
        _asks_if_gone(question) or says("NOT_TO_BE_HAD", question) or says("RULED_OUT", question)
    )
    return Stance(is_yes, is_plain=is_yes and is_direct and bool(says("SOFT_YES", text, r"^\W*{}[.,!]")))


def _signs(clauses: list[str], question: str) -> Iterator[tuple[int, bool]]:
    """For each clause that bears on the question: how many of its words it takes up, and whether it says yes."""
    about, is_reversed = _subject(question), _asks_if_gone(question)
    is_about_supply = is_reversed or bool(says("ASKS_IF_AVAILABLE", question))
    for clause in clauses:
        if any(says(name, clause) for name in _BESIDE_THE_POINT) or says("NO_WORD", clause, _ON_ITS_OWN):
            continue
        denial = says("DENIAL", clause) or says("NO_DATA", clause) or says("NEGATION", clause)
        bar = None if says("RULED_OUT", question) else says("RULED_OUT", clause)
        mark = bar or denial or (says("AVAILABLE", clause, _WHOLE_WORD) if is_about_supply else None)
        if not mark:
            if not is_about_supply and _repeats(clause, question):
                yield len(about), True
            continue
        # "It is sold out" is about what was asked, and "Delivery is not available" is not.
        before, after = _subject(clause[: mark.start()]), _subject(clause[mark.end() :])
        shared = len(_subject(clause) & about)
        # Where it is not about supply, what is denied must be what was asked: not "it is no longer needed".
        if (shared or not before) and (is_about_supply or not after or after & about):
            if bar:  # "It is not forbidden" is a yes
                yield shared, bool(denial)
            else:
                yield shared, (denies(clause) and is_reversed) if denial else not is_reversed


def _subject(text: str) -> frozenset[str]:
    return particulars_of(re.sub(r"\d", "", without_courtesies(text, "APOLOGY")))


def _asks_if_gone(question: str) -> bool:
    return bool(says("DENIAL", without_courtesies(question, "ASKS_TO_CHECK")))


def _repeats(clause: str, question: str) -> bool:
    """As "It has been delivered" repeats "Has my parcel been delivered?", with no bad news of its own."""
    asked = [word for word in words_of(question) if particulars_of(word)]
    needed = stems_of(" ".join(asked[-1:] if says("PRONOUN", clause, r"^{}\b") else asked))
    rest = " ".join(word for word in clause.split() if not (stems_of(word) and stems_of(word) <= stems_of(question)))
    return bool(needed) and needed <= stems_of(clause) and not _is_bad_news(rest)


def _is_bad_news(text: str) -> bool:
    return (
        admits_trouble(text)
        or denies(text)
        or bool(says("NOT_TO_BE_HAD", text) or says("RULED_OUT", text))
        or "non-" in text
    )
