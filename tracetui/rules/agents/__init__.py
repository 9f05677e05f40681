"""Sub-agents and handoffs."""

from tracetui.rules.agents import identifier_dropped, subagent_arguments, subagent_no_call, subagent_no_data
from tracetui.rules.rule import Rule

RULES: tuple[Rule, ...] = (subagent_no_call, subagent_no_data, subagent_arguments, identifier_dropped)
