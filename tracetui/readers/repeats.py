"""Keeping one copy of what a long conversation repeats: each model call is sent all that was said before it."""

import json
from collections.abc import Hashable

from tracetui.model import ChatMessage, Value


def sharing_decoder() -> json.JSONDecoder:
    """It gives the same object for equal JSON objects. It is several times slower than a plain one."""
    known: dict[Hashable, Value] = {}

    def shared(pairs: list[tuple[str, Value]]) -> Value:
        return known.setdefault(tuple([(name, _key(value)) for name, value in pairs]), dict(pairs))

    return json.JSONDecoder(strict=False, object_pairs_hook=shared)


def _key(value: Value) -> Hashable:
    if type(value) is str:
        return value
    if type(value) is list:
        return tuple(map(_key, value))
    # An inner object has been shared already. To Python 1, 1.0 and true are equal, but not as they are written.
    return id(value) if type(value) is dict else repr(value).encode()


class KnownMessages:
    def __init__(self) -> None:
        self._known: dict[tuple[int, str], ChatMessage] = {}

    def shared(self, prompt: list[ChatMessage]) -> list[ChatMessage]:
        return [self._shared(index, message) for index, message in enumerate(prompt)]

    def _shared(self, index: int, message: ChatMessage) -> ChatMessage:
        known = self._known.get((index, message.text))
        if known and known.raw == message.raw and known == message:
            return known
        self._known[index, message.text] = message
        return message
