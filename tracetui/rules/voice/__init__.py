"""Speech in a voice call."""

from tracetui.rules.rule import Rule
from tracetui.rules.voice import caller_repeated, reply_slow, transcript_empty, transcript_unsure

RULES: tuple[Rule, ...] = (transcript_empty, transcript_unsure, caller_repeated, reply_slow)
