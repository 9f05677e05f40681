"""What all rules share about one dialogue."""

from functools import cached_property
from typing import Any

from tracetui.analysis.sources import Sources
from tracetui.analysis.turns import Place, Turns, tools_by_name, user_turns
from tracetui.model import LlmCall, Message, ToolCall, ToolSpec

# A chat log is the model's own input, so a prompt that is not in it did not exist.
_WHOLE_INPUT_FORMAT = "chat-log"


class Context(Turns):
    @cached_property
    def sources(self) -> Sources:
        return Sources(self.dialogue, self.config)

    def unrecorded(self, place: Place[Any]) -> str:
        """What the agent knew at this step but the trace does not hold, such as "the prompt"; empty if nothing."""
        step, reason = self._first_blind_spot
        if reason and self.order[step] < self.order[place.step.id]:
            return reason
        if not self.has_content:
            return "a message or a result"
        is_whole_input = self.dialogue.format == _WHOLE_INPUT_FORMAT and not self.dialogue.gaps
        return "" if place.setup.prompt or is_whole_input else "the prompt"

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
    def _first_blind_spot(self) -> tuple[str, str]:
        for place in self.places.values():
            step = place.step
            if isinstance(step, ToolCall) and step.status == "unanswered":
                return step.id, f"the result of {step.name}"
            if isinstance(step, Message) and step.role != "agent" and step.attachments:
                return step.id, "what an attachment shows"
        return "", ""
