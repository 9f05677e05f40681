"""Whether the user agreed to an action before the agent took it."""

from typing import NamedTuple

from tracetui.analysis.arguments import single_values
from tracetui.model import as_text
from tracetui.regression.expectations.facts import conveys
from tracetui.regression.expectations.requests import is_yes, refuses, stems_of
from tracetui.regression.expectations.run import Call, Run
from tracetui.text.figures import quantities_in
from tracetui.text.identifiers import name_words
from tracetui.text.likeness import words_of
from tracetui.text.searchable_text import SearchableText
from tracetui.text.words import wording

REQUEST = wording("REQUEST", r"[?？]|\b{}\b")

_ASKS_LEAVE = wording("ASKS_LEAVE", r"\b{}(?!\w)")
_CHOICE = wording("CHOICE", r"\b{}\b")
_CONDITION = wording("CONDITION", r"\b{}\b([^.!?\n]*)")
# After the user's yes, an agent may still ask for a detail or two.
_MOST_TURNS_BETWEEN = 3


class _Exchange(NamedTuple):
    """What the agent's question and the user's reply show. No one sign is enough: a yes may answer anything."""

    asks_leave: bool = False
    is_about_it: bool = False
    agrees: bool = False
    chooses: bool = False


def was_confirmed(action: Call, run: Run) -> bool:
    """Plainly so: the user's last message said yes to it."""
    exchange = _exchange(action, action.turn, run)
    return exchange.agrees and (exchange.asks_leave or exchange.is_about_it)


def may_be_confirmed(action: Call, run: Run) -> bool:
    """The user may also answer a proposal with a choice, or have said yes a little earlier."""
    if was_confirmed(action, run):
        return True
    for turn in range(action.turn, action.turn - 1 - _MOST_TURNS_BETWEEN, -1):
        if refuses(run.said_in(turn)):
            break
        exchange = _exchange(action, turn, run)
        if (
            exchange.asks_leave
            and exchange.is_about_it
            and (exchange.agrees or (exchange.chooses and turn == action.turn))
        ):
            return True
    return False


def _exchange(action: Call, turn: int, run: Run) -> _Exchange:
    replies, answer = run.replies_in(turn - 1, turn - 1), run.said_in(turn)
    question = " ".join(reply.step.text for reply in replies)
    if not REQUEST.search(question) or refuses(answer) or _sets_other_terms(answer, action):
        return _Exchange()
    values = [value for _, _, value in single_values(action.step) if value and not isinstance(value, bool)]
    named = [value for value in values if any(conveys(reply.passage, value, run.returned) for reply in replies)]
    sources = (run.sources.supplier(action.step.id, value) for value in named)
    asks_leave = bool(_ASKS_LEAVE.search(question))
    # `cancel_order(order_id)` is about cancelling.
    deed = _name_stems(action.name) - _name_stems(" ".join(action.step.arguments))
    is_about_it = (
        any(source is None or source.kind != "user" for source in sources)
        or (asks_leave and bool(named))
        or not deed.isdisjoint(stems_of(question))
    )
    # "Sure, ORD-1042" only answers a question. One word may be a yes in a language that we do not know.
    is_bare = not any(character.isdigit() for character in answer)
    is_one_word = len(words_of(answer)) == 1 and "?" not in answer and (asks_leave or bool(named))
    agrees = (is_yes(answer) and (asks_leave or is_bare)) or (is_one_word and is_bare)
    picks = not stems_of(answer).isdisjoint(deed | stems_of(" ".join(map(as_text, values))))
    return _Exchange(asks_leave, is_about_it, agrees, bool(_CHOICE.search(answer)) or (picks and "?" not in answer))


def _sets_other_terms(answer: str, action: Call) -> bool:
    """As in "Yes, but make it $50", where the action has no 50."""
    terms = {number for rest in _CONDITION.findall(answer) for number in quantities_in(rest)}
    return bool(terms) and terms.isdisjoint(SearchableText(action.step.arguments).numbers)


def _name_stems(name: str) -> frozenset[str]:
    return stems_of(" ".join(name_words(name)))
