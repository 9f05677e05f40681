"""What cut a run short: a guardrail, a stop or an error outside any tool."""

from tracetui.rules.rule import Rule
from tracetui.rules.stops import dialogue_stopped, guardrail_tripped, step_failed

RULES: tuple[Rule, ...] = (guardrail_tripped, dialogue_stopped, step_failed)
