"""The model, the token counts and the finish reason that a response reports, in any dialect."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from tracetui.model import ChatMessage, LlmCall, Value
from tracetui.model.steps import NO_TOKEN_PARTS, TokenParts
from tracetui.readers.values import fields_of, first_of, parse_container, text_of

_INPUT_KEYS = ("input_tokens", "prompt_tokens", "prompt_token_count", "inputTokens", "promptTokens", "promptTokenCount")
_OUTPUT_KEYS = (
    "output_tokens",
    "completion_tokens",
    "candidates_token_count",
    "outputTokens",
    "completionTokens",
    "candidatesTokenCount",
)
# Anthropic counts cached input apart from the rest, and Gemini reasoning apart from the answer.
_MORE_INPUT_KEYS = ("cache_read_input_tokens", "cache_creation_input_tokens")
_MORE_OUTPUT_KEYS = ("thoughts_token_count", "thoughtsTokenCount")
_FINISH_KEYS = ("finish_reason", "finishReason", "stop_reason", "stopReason", "done_reason")
_FINISH_HOLDERS = (
    *("choices", "candidates", "generations", "generation_info", "message"),
    *("kwargs", "response_metadata", "raw_data"),
)
_PARTS = {
    "cache_write": "cache_?(?:write|creation)",
    "cache_read": "cache_?(?:read|hit)|(?<!un)cached",
    "reasoning": "reasoning|thoughts",
}
# Protobuf's JSON writes counts as text, and a dataframe as `165.0`.
_COUNT = re.compile(r"([0-9]{1,15})(?:\.0+)?")


class Usage(NamedTuple):
    model: str = ""
    input_tokens: int | None = None
    output_tokens: int | None = None
    finish_reason: str = ""
    token_parts: TokenParts = NO_TOKEN_PARTS


def model_calls(key: str, usage: Usage | None, reply: list[ChatMessage], raw: Value, **more: Any) -> list[LlmCall]:
    """The step for the request behind a reply, if there is anything to show in it. `more` is its other fields."""
    if not usage and not any(message.reasoning for message in reply):
        return []
    return [LlmCall(id=f"{key}.llm", response=tuple(reply), raw=raw, **(usage or Usage())._asdict(), **more)]


def parse_usage(response: Value) -> Usage | None:
    """None if the response names none of them."""
    details = first_of(response, "response_metadata")
    model = text_of(response, "model", "model_version", "modelVersion") or text_of(details, "model_name", "model")
    counts = first_of(response, "usage", "usage_metadata", "usageMetadata") or first_of(details, "token_usage", "usage")
    reason = finish_reason(response)
    if not model and not counts and not reason:
        return None
    sent, received = _count(counts, _INPUT_KEYS, _MORE_INPUT_KEYS), _count(counts, _OUTPUT_KEYS, _MORE_OUTPUT_KEYS)
    return Usage(model, sent, received, reason, token_parts(counts))


def token_parts(counts: Value) -> TokenParts:
    """Providers and SDKs spell these in dozens of ways, but agree on the words."""
    found = {"cache_read": 0, "cache_write": 0, "reasoning": 0}
    for name, count in _named_counts(counts):
        if part := _part_named(name):
            found[part] = max(found[part], count)
    return TokenParts(**found) if any(found.values()) else NO_TOKEN_PARTS


def _named_counts(counts: Value) -> Iterator[tuple[str, int]]:
    for name, value in fields_of(parse_container(counts)).items():
        if match := _COUNT.fullmatch(str(value)):
            yield str(name), int(match[1])
        else:
            yield from _named_counts(value)


@lru_cache(maxsize=256)
def _part_named(name: str) -> str:
    return next((part for part, words in _PARTS.items() if re.search(words, name.lower())), "")


def finish_reason(response: Value) -> str:
    """From a response, a choice, a message, or a list that starts with one."""
    if isinstance(response, list):
        return finish_reason(response[0]) if response else ""
    if not isinstance(response, dict):
        return ""
    if reason := text_of(response, *_FINISH_KEYS) or text_of(response.get("incomplete_details"), "reason"):
        return reason.rpartition(".")[2]  # an enum may have been printed, as in `FinishReason.STOP`
    return next(filter(None, (finish_reason(response[key]) for key in _FINISH_HOLDERS if key in response)), "")


def _count(counts: Value, keys: tuple[str, ...], more_keys: tuple[str, ...]) -> int | None:
    found = [first_of(counts, *keys), *(first_of(counts, key) for key in more_keys)]
    numbers = [int(match[1]) for count in found if (match := _COUNT.fullmatch(str(count)))]
    return sum(numbers) if numbers else None
