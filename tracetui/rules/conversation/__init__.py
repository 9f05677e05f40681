"""Whether the user got a reply, and was heard."""

from tracetui.rules.conversation import (
    call_as_text,
    handoff_not_made,
    human_request_ignored,
    question_ignored,
    reply_cut_off,
    reply_empty,
    reply_repeated,
)
from tracetui.rules.rule import Rule

RULES: tuple[Rule, ...] = (
    call_as_text,
    reply_empty,
    reply_cut_off,
    reply_repeated,
    question_ignored,
    human_request_ignored,
    handoff_not_made,
)
