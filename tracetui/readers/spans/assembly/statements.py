"""What a span around a whole run says that the user asked, and what they got."""

import re
from typing import NamedTuple

from tracetui.model import ChatMessage, Value, as_text
from tracetui.readers.chat.messages import parse_messages
from tracetui.readers.spans.payloads import ANSWER_KEYS, QUESTION_KEYS, words_in
from tracetui.readers.spans.prompts import read_prompt
from tracetui.readers.values import first_of, parse_container, unquoted

_SENTENCE_WORDS = 3
_OBJECT_REPR = re.compile(r"[A-Z]\w*\(\w+=|<[\w.]+ object at 0x")


class StatedQuestion(NamedTuple):
    messages: list[ChatMessage]
    """The last is the user's; any others are the conversation so far."""
    is_guess: bool
    """A function's short argument may be a topic or an id rather than the user's words."""

    @property
    def opening(self) -> str:
        return next(message.text for message in self.messages if message.role == "user")


class StatedAnswer(NamedTuple):
    text: str
    is_data: bool
    """It is the run's return value rather than words, and stands in for a reply only if there is none."""
    messages: list[ChatMessage]
    """The whole conversation, if the run returns it."""


def question_in(value: Value) -> StatedQuestion | None:
    value = parse_container(unquoted(value))
    messages = [message for message in read_prompt([], [value]) if message.role != "system"] if value else []
    if not messages or messages[-1].role != "user":
        return None
    is_argument = first_of(value, "args") and messages[-1].text == words_in(value, QUESTION_KEYS[-1:])
    return StatedQuestion(messages, bool(is_argument) and len(messages[-1].text.split(maxsplit=3)) < _SENTENCE_WORDS)


def answer_in(value: Value) -> StatedAnswer | None:
    value = parse_container(unquoted(value))
    if messages := parse_messages(value):
        last = messages[-1]
        return StatedAnswer(last.text if last.role == "assistant" else "", False, messages)
    if isinstance(blocks := first_of(value, "content"), list):
        return answer_in({"role": "assistant", "content": blocks})
    if text := words_in(value, ANSWER_KEYS):
        return StatedAnswer(text, bool(_OBJECT_REPR.match(text)), [])
    return StatedAnswer(as_text(value), True, []) if value and not isinstance(value, str) else None
