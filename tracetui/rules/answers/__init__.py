"""What the agent told the user, against what it did and found."""

from tracetui.rules.answers import (
    action_not_made,
    answer_denies_result,
    answer_from_nothing,
    answer_ignores_failure,
    answer_miscounts,
    answer_ungrounded,
    answer_wrong_row,
    result_placeholder,
    time_ungrounded,
)
from tracetui.rules.rule import Rule

RULES: tuple[Rule, ...] = (
    answer_ungrounded,
    time_ungrounded,
    answer_wrong_row,
    answer_ignores_failure,
    action_not_made,
    answer_denies_result,
    answer_from_nothing,
    answer_miscounts,
    result_placeholder,
)
