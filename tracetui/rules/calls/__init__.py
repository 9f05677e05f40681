"""What the agent passed to its tools, and what came back."""

from tracetui.rules.calls import (
    action_blocks_request,
    action_wrong_target,
    argument_invalid,
    argument_malformed,
    argument_missing,
    argument_ungrounded,
    call_failed,
    call_repeated,
    call_skipped,
    call_unanswered,
    check_still_fails,
    result_empty,
    tool_not_offered,
)
from tracetui.rules.rule import Rule

RULES: tuple[Rule, ...] = (
    argument_missing,
    argument_malformed,
    argument_invalid,
    argument_ungrounded,
    tool_not_offered,
    call_failed,
    result_empty,
    call_unanswered,
    call_repeated,
    call_skipped,
    action_wrong_target,
    action_blocks_request,
    check_still_fails,
)
