"""What a call can have done, to set against what the agent says."""

from functools import lru_cache

from tracetui.analysis.outcomes import error_of, says_no
from tracetui.analysis.tool_kind import kind_by_words
from tracetui.analysis.turns import Turn
from tracetui.model import Message, ToolCall, as_text
from tracetui.text.deeds import kinds_of_deed
from tracetui.text.identifiers import name_words
from tracetui.text.requests import stems_of
from tracetui.text.words import says

# A description starts with what the tool does.
_OPENING_WORDS = 3


@lru_cache(maxsize=1024)
def deeds_of(tool: str, description: str) -> frozenset[str]:
    """The kinds of deed that a tool's name, or else its description, has a word for."""
    kinds = kinds_of_deed(" ".join(name_words(tool))) or kinds_of_deed(" ".join(description.split()[:_OPENING_WORDS]))
    # In `cancel_booking`, the booking is what gets cancelled.
    return kinds - {"BOOKING"} if "CANCELLING" in kinds else kinds


@lru_cache(maxsize=1024)
def hands_over(tool: str, description: str) -> bool:
    """Whether the tool calls in a person or another agent."""
    guess = kind_by_words(tool, description)
    is_lookup = guess is not None and guess.kind in ("lookup", "check")
    return not is_lookup and bool(says("HANDOVER_TOOL", f"{' '.join(name_words(tool))} {description[:100]}"))


def gives_reason(turn: Turn, reply: Message, failed: ToolCall) -> bool:
    """Whether the reply has two of the error's own words, which the request did not have."""
    asked = stems_of(f"{failed.name} {as_text(failed.arguments)} {turn.asked}")
    return len((stems_of(error_of(failed)[:300]) - asked) & stems_of(reply.text)) > 1


def was_turned_down(action: ToolCall) -> bool:
    """It failed, or it answered no, as with `{"booked": false}`."""
    result = action.result
    if action.status == "error" or says_no(result):
        return True
    flags = {key: value for key, value in result.items() if isinstance(value, bool)} if isinstance(result, dict) else {}
    own = deeds_of(action.name, "")
    return not any(flags.values()) and any(
        says("OUTCOME_FLAG", key, "^{}$") or own & kinds_of_deed(key) for key in flags
    )
