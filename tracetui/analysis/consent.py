"""Whether the user agreed to an action before the agent took it."""

from typing import NamedTuple

from tracetui.analysis.arguments import single_values
from tracetui.analysis.sources import Sources
from tracetui.analysis.turns import is_answer, opens_turn
from tracetui.model import Dialogue, Handoff, ToolCall, as_text, walk_with_parents
from tracetui.text.figures import quantities_in
from tracetui.text.identifiers import name_words
from tracetui.text.likeness import words_of
from tracetui.text.mentions import mentions
from tracetui.text.requests import is_yes, refuses, stems_of
from tracetui.text.searchable_text import SearchableText
from tracetui.text.words import wording

REQUEST = wording("REQUEST", r"[?？]|\b{}\b")
ASKS_LEAVE = wording("ASKS_LEAVE", r"\b{}(?!\w)")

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


class Consent:
    """What the agent asked and the user answered, turn by turn. What agents tell each other is no consent."""

    def __init__(self, dialogue: Dialogue, sources: Sources) -> None:
        self._sources = sources
        self._turns = [("", "")]
        self._turn_of: dict[str, int] = {}
        replies: list[str] = []
        for step, parents in walk_with_parents(dialogue.steps):
            is_own = not any(isinstance(parent, ToolCall) for parent in parents)
            if is_own and opens_turn(step):
                self._turns.append((" ".join(replies), step.text))
                replies = []
            elif is_own and is_answer(step):
                replies.append(step.text)
            self._turn_of[step.id] = len(self._turns) - 1

    def last_exchange(self, action: ToolCall | Handoff) -> tuple[str, str]:
        """The user's last message before the action, and before it what the agent had said."""
        return self._turns[self._turn_of[action.id]]

    def was_given(self, action: ToolCall | Handoff) -> bool:
        """Plainly so: the user's last message said yes to it."""
        exchange = self._exchange(action, *self.last_exchange(action))
        return exchange.agrees and (exchange.asks_leave or exchange.is_about_it)

    def may_be_given(self, action: ToolCall | Handoff) -> bool:
        """The user may also answer a proposal with a choice, or have said yes a little earlier."""
        if self.was_given(action):
            return True
        last = self._turn_of[action.id]
        for turn in range(last, max(0, last - 1 - _MOST_TURNS_BETWEEN), -1):
            question, answer = self._turns[turn]
            if refuses(answer):
                break
            exchange = self._exchange(action, question, answer)
            if (
                exchange.asks_leave
                and exchange.is_about_it
                and (exchange.agrees or (exchange.chooses and turn == last))
            ):
                return True
        return False

    def _exchange(self, action: ToolCall | Handoff, question: str, answer: str) -> _Exchange:
        if not REQUEST.search(question) or refuses(answer) or _sets_other_terms(answer, action):
            return _Exchange()
        values = [value for _, _, value in single_values(action) if value and not isinstance(value, bool)]
        passage = SearchableText(question)
        named = [value for value in values if mentions(passage, value)]
        sources = (self._sources.supplier(action.id, value) for value in named)
        asks_leave = bool(ASKS_LEAVE.search(question))
        # `cancel_order(order_id)` is about cancelling.
        name = action.name if isinstance(action, ToolCall) else action.target
        deed = _name_stems(name) - _name_stems(" ".join(action.arguments))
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


def _sets_other_terms(answer: str, action: ToolCall | Handoff) -> bool:
    """As in "Yes, but make it $50", where the action has no 50 and no later yes takes the condition back."""
    conditions = (found[1] for found in _CONDITION.finditer(answer) if not is_yes(answer[found.end() :]))
    terms = {number for rest in conditions for number in quantities_in(rest)}
    return bool(terms) and terms.isdisjoint(SearchableText(action.arguments).numbers)


def _name_stems(name: str) -> frozenset[str]:
    return stems_of(" ".join(name_words(name)))
