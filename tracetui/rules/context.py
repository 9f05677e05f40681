"""What all rules share about one dialogue."""

from functools import cached_property
from typing import Any

from tracetui.analysis.outcomes import holds_nothing, is_empty
from tracetui.analysis.sources import Sources
from tracetui.analysis.tool_kind import Kind, kind_of, kind_of_work
from tracetui.analysis.turns import Place, Turns, is_answer, tools_by_name, user_turns
from tracetui.locale import Phrase, phrase
from tracetui.model import LlmCall, Message, ToolCall, ToolSpec
from tracetui.text.statements import is_understood

# A chat log is the model's own input, so a prompt that is not in it did not exist.
_WHOLE_INPUT_FORMAT = "chat-log"
_FEW_WORDS = 5


class Context(Turns):
    @cached_property
    def sources(self) -> Sources:
        return Sources(self.dialogue, self.config)

    def is_lookup(self, call: ToolCall) -> bool:
        """Whether the tool only looks something up or checks it."""
        return kind_of_work(call.name, self.kind(call.name)) in ("lookup", "check")

    def is_empty(self, call: ToolCall) -> bool:
        return holds_nothing(call.result) and is_empty(call, self.kind(call.name))

    def kind(self, tool: str) -> Kind:
        if tool not in self._kinds:
            calls = [place.step for place in self.all(ToolCall) if place.step.name == tool]
            description = self.offered[tool].description if tool in self.offered else ""
            self._kinds[tool] = kind_of(calls, description, self.config).kind
        return self._kinds[tool]

    @cached_property
    def _kinds(self) -> dict[str, Kind]:
        return {}

    def reply_after(self, place: Place[Any]) -> Message | None:
        """What the agent next said, in this turn or, if the user spoke first, in the next."""
        later = (*place.turn.places[place.index + 1 :], *(place.turn.next.places if place.turn.next else ()))
        return next((other.step for other in later if is_answer(other.step)), None)

    def understands(self, message: Message) -> bool:
        """Whether its wording can be judged. A few words are taken to be in the language of the request."""
        request = self.places[message.id].turn.request
        is_brief = message.text.count(" ") < _FEW_WORDS
        return is_understood(message.text) or bool(is_brief and request and is_understood(request.text))

    def blind_spot(self, place: Place[Any]) -> Phrase | None:
        """If the agent knew something at this step that the trace does not hold: that a value may come from there."""
        step = self._first_unrecorded
        if step and self.order[step.id] < self.order[place.step.id]:
            return (
                phrase("unrecorded.result", tool=step.name)
                if isinstance(step, ToolCall)
                else phrase("unrecorded.attachment")
            )
        if not self.has_content:
            return phrase("unrecorded.content")
        is_whole_input = self.dialogue.format == _WHOLE_INPUT_FORMAT and not self.dialogue.gaps
        return None if place.setup.prompt or is_whole_input else phrase("unrecorded.prompt")

    @cached_property
    def order(self) -> dict[str, int]:
        return {step: position for position, step in enumerate(self.places)}

    @cached_property
    def has_content(self) -> bool:
        """Whether the user's words and the tools' results are recorded at all."""
        has_words = any(user_turns(self.dialogue.steps))
        return has_words and all(place.step.result_recorded or place.step.steps for place in self.all(ToolCall))

    @cached_property
    def offered(self) -> dict[str, ToolSpec]:
        """Every tool that any agent had on offer."""
        return tools_by_name(
            (*self.dialogue.tools, *(tool for place in self.all(LlmCall) for tool in place.step.tools))
        )

    @property
    def has_tools(self) -> bool:
        return bool(self.all(ToolCall) or self.offered)

    @cached_property
    def _first_unrecorded(self) -> ToolCall | Message | None:
        for place in self.places.values():
            step = place.step
            if isinstance(step, ToolCall) and step.status == "unanswered":
                return step
            if isinstance(step, Message) and step.role != "agent" and step.attachments:
                return step
        return None
