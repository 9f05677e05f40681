"""Whether the users of two runs ask for the same."""

import re
from collections.abc import Sequence
from itertools import zip_longest

from tracetui.regression.casefile.case import Case
from tracetui.regression.casefile.matchers import fits_masked
from tracetui.regression.expectations.run import Run
from tracetui.text.identifiers import identifiers_in
from tracetui.text.likeness import words_of
from tracetui.text.requests import MOST_WORDS_OF_A_YES, from_request, greetings, is_small_talk, is_yes, stems_of


def likeness(a: str, b: str) -> float:
    """The share of their words that two messages have in common, identifiers apart: from 0 to 1."""
    first, second = (stems_of(text) - stems_of(" ".join(identifiers_in(text))) for text in (a, b))
    return 2 * len(first & second) / (len(first) + len(second) or 1)


def shared_turns(recorded: Sequence[str], said: Sequence[str]) -> int:
    """How many messages two inputs start with in common, greetings apart. Case and punctuation do not count."""
    recorded, said = from_request(recorded), from_request(said)
    pairs = enumerate(zip(recorded, said, strict=False))
    return next((turn for turn, (a, b) in pairs if not _is_same(a, b)), min(len(recorded), len(said)))


def matching_turns(case: Case, run: Run) -> dict[int, int]:
    """For each recorded turn whose answer is due in this run too, the run's turn."""
    recorded, said = case.input, run.input
    shared, skipped, skipped_now = shared_turns(recorded, said), greetings(recorded), greetings(said)
    # Where the users part after a mere statement, the agents may each have asked for something else.
    has_parted = 0 < shared < min(len(recorded) - skipped, len(said) - skipped_now)
    due = shared - (has_parted and "?" not in said[skipped_now + shared - 1])
    turns = {skipped + turn: skipped_now + turn for turn in (*range(1, due + 1), *_last_of_the_same_course(case, run))}
    questions = {stems_of(text): turn for turn, text in enumerate(said, 1) if "?" in text}
    # The same question, further on or in another order of words.
    later = ((turn, stems_of(text)) for turn, text in enumerate(recorded, 1) if "?" in text)
    return {turn: questions[stems] for turn, stems in later if len(stems) > 1 and stems in questions} | turns


def _last_of_the_same_course(case: Case, run: Run) -> list[int]:
    """The turn that ends the business, if the same tools were called turn for turn and the user asks nothing new."""
    made = [{call.name for call in turn.calls} for turn in case.reference[greetings(case.input) :]]
    turns = range(greetings(run.input) + 1, len(run.input) + 1)
    made_now = [{call.name for call in run.calls_in(turn) if not call.callers} for turn in turns]
    is_same = all(a == b for a, b in zip_longest(made, made_now, fillvalue=set[str]()))
    last = [turn for turn, names in enumerate(made, 1) if names and is_same][-1:]
    said = run.input[greetings(run.input) :]
    return [turn for turn in last if "?" not in said[turn - 1] and all(map(is_small_talk, said[turn:]))]


def _is_same(recorded: str, said: str) -> bool:
    if fits_masked(recorded, said) or (stems_of(said) and stems_of(said) == stems_of(recorded)):
        return True
    return all(
        is_yes(text) and len(words_of(text)) <= MOST_WORDS_OF_A_YES and not re.search(r"\d", text)
        for text in (recorded, said)
    )
