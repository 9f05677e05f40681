"""Whether the user agreed to an action before the agent took it."""

from typing import NamedTuple

from tracetui.analysis.arguments import single_values
from tracetui.regression.expectations.facts import conveys
from tracetui.regression.expectations.requests import stems_of
from tracetui.regression.expectations.run import Call, Run
from tracetui.text.identifiers import identifiers_in, name_words
from tracetui.text.likeness import words_of
from tracetui.text.words import either, wording

REQUEST = wording("REQUEST", r"[?？]|\b{}\b")

_ASKS_LEAVE = wording("ASKS_LEAVE", r"\b{}(?!\w)")
_CONSENT = wording("CONSENT", r"\b{}\b")
_REFUSAL = wording("REFUSAL", r"\W*(?:\w+[,.…]+ )?{}\b")
_DENIED = wording("REFUSAL", rf"\b{{}} (?:\w+ )?{either('CONSENT')}\b")
_BRIEF_WORDS = 3
# After the user's yes, an agent may still ask for a detail or two.
_MOST_TURNS_BETWEEN = 3


class _Exchange(NamedTuple):
    """What the agent's question and the user's reply show. No one sign is enough: a yes may answer anything."""

    asks_leave: bool = False
    is_about_it: bool = False
    agrees: bool = False


def was_confirmed(action: Call, run: Run) -> bool:
    """Plainly so: the user's last message said yes to it."""
    exchange = _exchange(action, action.turn, run)
    return exchange.agrees and (exchange.asks_leave or exchange.is_about_it)


def may_be_confirmed(action: Call, run: Run) -> bool:
    """The user may also answer a proposal with a choice, or have said yes a little earlier."""
    if sum(_exchange(action, action.turn, run)) >= 2:
        return True
    for turn in range(action.turn - 1, action.turn - 1 - _MOST_TURNS_BETWEEN, -1):
        if _refuses(run.said_in(turn + 1)):
            break
        if all(_exchange(action, turn, run)):
            return True
    return False


def _exchange(action: Call, turn: int, run: Run) -> _Exchange:
    replies, answer = run.replies_in(turn - 1, turn - 1), run.said_in(turn)
    question = " ".join(reply.step.text for reply in replies)
    if not REQUEST.search(question) or _refuses(answer):
        return _Exchange()
    values = [value for _, _, value in single_values(action.step) if value and not isinstance(value, bool)]
    named = [value for value in values if any(conveys(reply.passage, value, run.returned) for reply in replies)]
    sources = (run.sources.supplier(action.step.id, value) for value in named)
    asks_leave = bool(_ASKS_LEAVE.search(question))
    is_about_it = (
        any(source is None or source.kind != "user" for source in sources)
        or (asks_leave and bool(named))
        or not stems_of(question).isdisjoint(_own_stems(action))
    )
    supplies_detail = bool(identifiers_in(answer)) or any(character.isdigit() for character in answer)
    is_brief = 0 < len(words_of(answer)) <= _BRIEF_WORDS and "?" not in answer
    agrees = (bool(_CONSENT.search(answer)) and (asks_leave or not supplies_detail)) or (
        is_brief and not supplies_detail and (asks_leave or bool(named))
    )
    return _Exchange(asks_leave, is_about_it, agrees)


def _refuses(answer: str) -> bool:
    return bool(_REFUSAL.match(answer)) and not _CONSENT.search(_DENIED.sub("", answer))


def _own_stems(action: Call) -> frozenset[str]:
    """Those of its name that are not in its arguments' names: `cancel_order(order_id)` is about cancelling."""
    name, arguments = (" ".join(name_words(text)) for text in (action.name, " ".join(action.step.arguments)))
    return stems_of(name) - stems_of(arguments)
