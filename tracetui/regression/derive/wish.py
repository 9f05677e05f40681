"""A case for a dialogue that went wrong: what the user says must happen, where no run shows it yet."""

import re
from collections.abc import Sequence

from tracetui.locale import phrase
from tracetui.model import Dialogue
from tracetui.model.files import InputError
from tracetui.regression.casefile.case import Answer, CallPattern, Case, Expectations
from tracetui.regression.casefile.matchers import is_masked
from tracetui.regression.derive.derivation import name_from
from tracetui.regression.derive.draft import as_fact
from tracetui.text.likeness import words_of
from tracetui.text.masking import Masker


def wished_case(dialogue: Dialogue, question: str, tool: str, says: Sequence[str], never_says: Sequence[str]) -> Case:
    """It asks for nothing else, and takes the runs in which the question is asked at any turn. Raises InputError."""
    masker = Masker.of([dialogue])
    if not words_of(question):
        raise InputError(phrase("wish.no-question"))
    if not (tool or says or never_says):
        raise InputError(phrase("wish.nothing"))
    if any(is_masked(masker.text(fact)) for fact in (*says, *never_says)):
        raise InputError(phrase("draft.fact-is-secret"))
    question = masker.text(question)
    words = [".+" if is_masked(part) else re.escape(part) for part in re.findall(r"<masked[^>]*>|\w+", question)]
    answer = Answer(required=True, says=tuple(map(as_fact, says)), never_says=tuple(map(as_fact, never_says)))
    return Case(
        id=name_from(question),
        match=r"^\W*" + r"\W+".join(words) + r"\W*$",
        input=(question,),
        expect=Expectations(calls=(CallPattern(name=tool),) if tool else (), answer=answer, other_calls=True),
    )
