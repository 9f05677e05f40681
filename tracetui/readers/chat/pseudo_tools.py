"""Calls that are really a handoff, or the agent's final answer."""

import re
from collections.abc import Mapping
from functools import lru_cache

from tracetui.model import Value, as_text

# These hand over to whichever agent their argument names.
TRANSFER_TOOLS = frozenset({"transfer_to_agent", "transfer_to_other_agent"})
_HANDOFF_PREFIX = re.compile(r"transfer_(?:back_)?to_|handoff to |handoff_to_")
# LangGraph's and AutoGen's.
_ANNOUNCEMENT = re.compile(
    r"Successfully transferred (?:back )?to ([\w-]+)|Transferred to ([\w-]+), adopting the role .*"
)
_FINAL_ANSWER = re.compile(r"final_answer|final_output|final_result(?:_[A-Z]\w*)?|set_model_response")


@lru_cache(maxsize=256)
def may_be_one(name: str) -> bool:
    return name in TRANSFER_TOOLS or bool(named_agent(name)) or is_final_answer(name)


def handoff_target(name: str, arguments: Mapping[str, Value], result: Value = None) -> str:
    """The agent that a call passes the conversation to, or the empty string if it is an ordinary tool.

    `transfer_to_savings` may move money and `transfer_to_human_agents` does real work, so `transfer_to_<agent>` counts
    only with the result that an SDK gives its handoffs. Without a result, see `named_agent`.
    """
    if name in TRANSFER_TOOLS:
        return as_text(arguments.get("agent_name") or arguments.get("agentName") or "")
    if not (agent := named_agent(name)):
        return ""
    if isinstance(result, dict) and result.keys() == {"assistant"}:
        return as_text(result["assistant"])
    announced = _ANNOUNCEMENT.fullmatch(result) if isinstance(result, str) else None
    return agent if announced and is_handoff_to(name, announced[1] or announced[2]) else ""


def named_agent(name: str) -> str:
    """`billing` for `transfer_to_billing`. It is a handoff only if the trace has an agent of that name."""
    prefix = _HANDOFF_PREFIX.match(name)
    return name[prefix.end() :] if prefix and name not in TRANSFER_TOOLS else ""


def is_handoff_to(name: str, agent: str) -> bool:
    """Whether a tool is the one that an SDK makes for handing over to this agent."""
    return bool(named := named_agent(name)) and _letters(named) == _letters(agent)


def is_final_answer(name: str) -> bool:
    """Whether a tool only carries the agent's answer."""
    return _FINAL_ANSWER.fullmatch(name) is not None


def final_answer_text(arguments: Mapping[str, Value]) -> str:
    """What a final-answer tool says."""
    return as_text(next(iter(arguments.values())) if len(arguments) == 1 else dict(arguments))


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower()))
