"""What all rules share about one dialogue."""

from bisect import bisect_left
from functools import cached_property
from itertools import chain, islice
from typing import Any

from tracetui.analysis.actions import deeds_of, hands_over
from tracetui.analysis.outcomes import is_empty
from tracetui.analysis.rows import Rows, lists_in
from tracetui.analysis.sources import SourceKind, Sources
from tracetui.analysis.sql_text import sql_of
from tracetui.analysis.tool_kind import Kind, configured_kind, is_shell_command, kind_by_words, kind_of, kind_of_work
from tracetui.analysis.turns import Place, Turn, Turns, is_answer, tools_by_name, user_turns
from tracetui.locale import Phrase, phrase
from tracetui.model import Config, Dialogue, Event, Handoff, LlmCall, Message, Step, ToolCall
from tracetui.text.requests import stems_of
from tracetui.text.statements import is_understood

# A chat log is the model's own input, so a prompt that is not in it did not exist.
_WHOLE_INPUT_FORMAT = "chat-log"
_FIRST_TURNS = 3
_LATEST_CALLS = 30
_LONGEST_SOURCE = 20_000


class Context(Turns):
    def __init__(self, dialogue: Dialogue, config: Config) -> None:
        super().__init__(dialogue, config)
        self.calls = [place.step for place in self.all(ToolCall)]
        self.order = {step: position for position, step in enumerate(self.places)}
        self.replies = [place for place in self.all(Message) if is_answer(place.step) and not place.turn.owner]
        """What the agent said to the user."""
        self.last_replies = {place.turn: place for place in self.replies}
        self.offered = tools_by_name(chain(dialogue.tools, *(place.step.tools for place in self.all(LlmCall))))
        """Every tool that any agent had on offer."""
        self._calls_to: dict[str, list[ToolCall]] = {}
        for call in self.calls:
            self._calls_to.setdefault(call.name, []).append(call)
        self.tool_names = {*self.offered, *self._calls_to}
        self.has_tools = bool(self.tool_names)
        self._kinds: dict[str, Kind] = {}
        self._lists: dict[str, list[Rows]] = {}

    @cached_property
    def sources(self) -> Sources:
        return Sources(self.dialogue, self.config)

    def is_lookup(self, call: ToolCall) -> bool:
        """Whether the tool only looks something up or checks it."""
        return kind_of_work(call.name, self.kind(call.name)) in ("lookup", "check")

    def is_empty(self, call: ToolCall) -> bool:
        return call.id in self._empty

    @property
    def empty_calls(self) -> list[ToolCall]:
        return list(self._empty.values())

    @cached_property
    def _empty(self) -> dict[str, ToolCall]:
        return {call.id: call for call in self.calls if is_empty(call, self.kind(call.name))}

    def found_nothing(self, call: ToolCall) -> bool:
        """Also where the result repeats the request beside an empty list."""
        if self.is_empty(call):
            return True
        fields = call.result if isinstance(call.result, dict) and call.status == "ok" else {}
        rest = (value for value in fields.values() if value and value is not True)
        return [] in fields.values() and all(
            value in call.arguments.values() or value in ("ok", "success") for value in rest
        )

    def may_act(self, call: ToolCall) -> bool:
        """Whether it can have changed anything. A tool whose name tells nothing can, unless it returned a list."""
        return call.id in self._acting

    @cached_property
    def _acting(self) -> set[str]:
        return {call.id for call in self.calls if self._may_act(call)}

    def _may_act(self, call: ToolCall) -> bool:
        if not self.is_lookup(call) or call.has_sub_agent or is_shell_command(call):
            return True
        is_told = kind_by_words(call.name, self.description(call.name)) or configured_kind(call.name, self.config)
        return not (is_told or sql_of(call) or isinstance(call.result, list))

    @cached_property
    def last_acts(self) -> list[ToolCall]:
        """Of each tool, the last call that can have changed anything."""
        return [*{call.name: call for call in self.calls if self.may_act(call)}.values()]

    @cached_property
    def acting_turns(self) -> set[Turn]:
        """Of the turns with a reply, those in which a call can have changed something."""
        return {turn for turn in self.last_replies if any(map(self.may_act, turn.calls))}

    def may_act_by_name(self, tool: str) -> bool:
        """Whether the tool's name, description or settings say that it changes something."""
        guess = configured_kind(tool, self.config) or kind_by_words(tool, self.description(tool))
        return guess.kind == "action" if guess else bool(self.deeds(tool))

    def deeds(self, tool: str) -> frozenset[str]:
        return deeds_of(tool, self.description(tool))

    def hands_over(self, tool: str) -> bool:
        return hands_over(tool, self.description(tool))

    def description(self, tool: str) -> str:
        return self.offered[tool].description if tool in self.offered else ""

    def kind(self, tool: str) -> Kind:
        if tool not in self._kinds:
            self._kinds[tool] = kind_of(self._calls_to[tool], self.description(tool), self.config).kind
        return self._kinds[tool]

    @cached_property
    def answers_from_lookups(self) -> list[tuple[Place[Message], list[ToolCall]]]:
        """The reply that ends each turn in which the agent only looked things up, with those calls."""
        return [
            (place, calls)
            for turn, place in self.last_replies.items()
            if (calls := turn.calls)
            and self.is_before(calls[-1], place.step)
            and all(
                call.result_recorded and self.is_lookup(call) and not self.may_act_by_name(call.name) for call in calls
            )
        ]

    @cached_property
    def handovers(self) -> list[Place[Any]]:
        """The steps at which a person or another agent was called in, or took over."""
        return [
            *self.all(Handoff),
            *(place for place in self.all(Message) if place.step.role == "operator"),
            *(place for place in self.all(Event) if place.step.topic == "stopped"),
            *(place for place in self.all(ToolCall) if self.hands_over(place.step.name)),
        ]

    def results_before(self, place: Place[Any]) -> list[ToolCall]:
        """The latest calls that worked before this step, in order."""
        end = bisect_left(self.calls, self.order[place.step.id], key=lambda call: self.order[call.id])
        return [call for call in self.calls[max(0, end - _LATEST_CALLS) : end] if call.status == "ok"]

    def stems_before(self, place: Place[Any], *, but_for: SourceKind | None = None) -> frozenset[str]:
        """Of all that the agent knew at this step."""
        sources = (source for source in self.sources.before(place.step.id) if source.kind != but_for)
        return frozenset().union(*(stems_of(source.passage.text[:_LONGEST_SOURCE]) for source in sources))

    def lists(self, call: ToolCall) -> list[Rows]:
        if call.id not in self._lists:
            self._lists[call.id] = list(lists_in(call.result))
        return self._lists[call.id]

    def reply_after(self, place: Place[Any]) -> Message | None:
        """What the agent next said, in this turn or, if the user spoke first, in the next."""
        following = place.turn.next.places if place.turn.next else ()
        steps = chain(islice(place.turn.places, place.index + 1, None), following)
        return next((other.step for other in steps if is_answer(other.step)), None)

    def understands(self, message: Message) -> bool:
        """Whether its wording can be judged. A terse reply is taken to be in the user's language."""
        return self._understands_user or is_understood(message.text)

    @cached_property
    def _understands_user(self) -> bool:
        return is_understood(
            " ".join(message.text for message in islice(user_turns(self.dialogue.steps), _FIRST_TURNS))
        )

    def blind_spot(self, place: Place[Any]) -> Phrase | None:
        """If the agent knew something at this step that the trace does not hold: that a value may come from there."""
        step = self._first_unrecorded
        if step and self.is_before(step, place.step):
            return (
                phrase("unrecorded.result", tool=step.name)
                if isinstance(step, ToolCall)
                else phrase("unrecorded.attachment")
            )
        if not self.has_content:
            return phrase("unrecorded.content")
        return None if place.setup.prompt or self.is_whole_input else phrase("unrecorded.prompt")

    @property
    def is_whole_input(self) -> bool:
        return self.dialogue.format == _WHOLE_INPUT_FORMAT and not self.dialogue.gaps

    def is_before(self, first: Step, second: Step) -> bool:
        return self.order[first.id] < self.order[second.id]

    @cached_property
    def has_content(self) -> bool:
        """Whether the user's words and the tools' results are recorded at all."""
        has_words = any(user_turns(self.dialogue.steps))
        return has_words and all(call.result_recorded or call.steps for call in self.calls)

    @cached_property
    def _first_unrecorded(self) -> ToolCall | Message | None:
        for place in self.places.values():
            step = place.step
            if isinstance(step, ToolCall) and step.status == "unanswered":
                return step
            if isinstance(step, Message) and step.role != "agent" and step.attachments:
                return step
        return None
