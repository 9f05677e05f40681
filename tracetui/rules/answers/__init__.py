"""What the agent told the user."""

from tracetui.rules.answers import answer_ignores_failure, answer_ungrounded
from tracetui.rules.rule import Rule

RULES: tuple[Rule, ...] = (answer_ungrounded, answer_ignores_failure)
